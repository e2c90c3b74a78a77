// Works the first screen's real controls.
import assert from "node:assert/strict";
import { copied, magradJson, settle } from "./harness.js";

/** Waits until the race has stopped and the picture is final. */
export async function rest(page) {
  await settle(page);
  await page.waitForFunction(() => !document.body.hasAttribute("data-working"));
}

/** The address, once written. The page holds a write back for up to 250 ms, and timers fire in order. */
export const addressOf = (page) =>
  page.evaluate(() => new Promise((resolve) => setTimeout(() => resolve(location.href), 300)));

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent.trim());
export const value = (page, selector) => page.$eval(selector, (element) => element.value);
export const step = async (page) => Number(await value(page, "#scrub"));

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

/** A canvas's `{width, height, colours}`, with each pixel as `0xrrggbb`. */
export function pixels(page, selector) {
  return page.$eval(selector, (canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const colour = (_, index) => (data[4 * index] << 16) | (data[4 * index + 1] << 8) | data[4 * index + 2];
    return { width, height, colours: Array.from({ length: width * height }, colour) };
  });
}
