// Works the first screen's real controls.
import assert from "node:assert/strict";
import { copied, magradJson } from "./harness.js";

/** The address, once written. The page holds a write back for up to 250 ms, and timers fire in order. */
export const addressOf = (page) =>
  page.evaluate(() => new Promise((resolve) => setTimeout(() => resolve(location.href), 300)));

export async function reload(page) {
  await addressOf(page);
  await page.reload();
  await page.waitForFunction(() => window.magrad);
}

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent.trim());
export const textOf = (page, selector) => page.$eval(selector, (element) => element.innerText);
export const value = (page, selector) => page.$eval(selector, (element) => element.value);
export const step = async (page) => Number(await value(page, "#scrub"));

export function waitForText(page, selector, text) {
  return page.waitForFunction(
    (selector, text) => document.querySelector(selector)?.innerText.includes(text),
    {},
    selector,
    text,
  );
}

/** For `prepare`: play stands still, though it is not paused, from step `window.heldAt` on. That starts at `step`. */
export const holdingAt = (step) => (page) =>
  page.evaluateOnNewDocument((step) => {
    const request = requestAnimationFrame;
    let [last, clock] = [0, 0];
    window.heldAt = step;
    window.requestAnimationFrame = (callback) =>
      request((time) => {
        if (document.querySelector("#scrub").value < window.heldAt) clock += time - last;
        last = time;
        callback(clock);
      });
  }, step);

/** From now on each frame's time runs out at once, so work in slices takes many frames on any machine. */
export const shortenFrames = (page) =>
  page.evaluate(() => {
    let clock = performance.now();
    performance.now = () => (clock += 1000);
  });

export const waitForStep = (page, least) =>
  page.waitForFunction((least) => document.querySelector("#scrub").value >= least, {}, least);

/** A selector within the card of the racer at `index`. */
export const card = (index, part = "") => `#cards > :nth-child(${index + 1} of .racer) ${part}`;

/** Replaces a field's text from the keyboard, and commits it. */
export async function type(page, selector, typed, commit = "Enter") {
  await page.waitForSelector(selector, { visible: true });
  await page.$eval(selector, (field) => (field.focus(), field.select()));
  await page.keyboard.type(String(typed));
  await page.keyboard.press(commit);
}

/** Opens a menu and presses the first item whose text holds `label`. */
export async function choose(page, button, label) {
  await page.click(button);
  const find = (part) =>
    [...document.querySelectorAll(":popover-open button")].find((item) => item.textContent.includes(part));
  await (await page.waitForFunction(find, {}, label)).click();
}

/** Gives the racer at `index` an optimizer through the picker or, with no index, adds a racer. */
export async function pickOptimizer(page, name, index) {
  await page.click(index === undefined ? "#add-racer" : card(index, ".optimizer"));
  await page.waitForSelector(".methods input");
  await page.type(".methods input", name);
  await page.click(`.methods button[value="${name}"]`);
  await page.waitForFunction(() => !document.querySelector(".methods"));
}

/** Closes the top dialog. It leaves the page, and its feature hears of that, a frame later. */
export async function closeDialog(page) {
  const count = await page.$$eval("dialog[open]", (dialogs) => dialogs.length);
  await page.keyboard.press("Escape");
  await page.waitForFunction((count) => document.querySelectorAll("dialog").length < count, {}, count);
}

export function scrubTo(page, wanted) {
  const move = (slider, to) => {
    slider.value = to;
    slider.dispatchEvent(new Event("input"));
  };
  return page.$eval("#scrub", move, wanted);
}

export async function copyLink(page) {
  const link = await copied(page, () => page.click("#copy-link"));
  await page.$eval(".notice .icon", (dismiss) => dismiss.click());
  return link;
}

export const keysOf = (link) => new URLSearchParams(link.slice(link.indexOf("#") + 1));
export const fingerprintsOf = (report) => report.runs.map((run) => run.fingerprint);

/** Fails unless a link copied at the last step has the fingerprints that the command computes from it. */
export async function assertCommandAgrees(link) {
  assert.deepEqual(keysOf(link).get("fp").split(","), fingerprintsOf(await magradJson("run", link)));
}

/**
 * A canvas's or an image's pixels.
 * @param {string | Buffer} source A selector, or the bytes of a file of media type `type`.
 */
export async function pixels(page, source, type) {
  const given = type ? `data:${type};base64,${source.toString("base64")}` : source;
  const { width, height, encoded } = await page.evaluate(async (given) => {
    const isFile = given.startsWith("data:");
    const picture = isFile ? Object.assign(new Image(), { src: given }) : document.querySelector(given);
    await picture.decode?.();
    const { width, height } = picture;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(picture, 0, 0, width, height);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([context.getImageData(0, 0, width, height).data]));
    await new Promise((resolve) => (reader.onload = resolve));
    return { width, height, encoded: reader.result.split(",")[1] };
  }, given);
  return Object.assign(new Pixels(), { width, height, rgba: Buffer.from(encoded, "base64") });
}

/** Colours are six hexadecimal digits. */
class Pixels {
  /** Takes shares of the width and height, from the top left. */
  at(across, down) {
    const start = 4 * (Math.floor(down * this.height) * this.width + Math.floor(across * this.width));
    return this.rgba.toString("hex", start, start + 3);
  }

  /** The x and y of each pixel that is close to a colour. */
  places(hex) {
    const [colour, found] = [Buffer.from(hex, "hex"), []];
    for (let pixel = 0; pixel < this.width * this.height; pixel++) {
      if (colour.every((part, index) => Math.abs(part - this.rgba[4 * pixel + index]) < 10))
        found.push([pixel % this.width, Math.floor(pixel / this.width)]);
    }
    return found;
  }
}
