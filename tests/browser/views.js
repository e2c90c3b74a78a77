// Steps that the tests of problems and figures share.
import { settle } from "./harness.js";
import { addressOf, keysOf, rest } from "./page.js";

/** The settings in the link of the race on screen, once the address has caught up with `expected`. */
export async function settings(page, expected = {}) {
  await page.waitForFunction(
    (expected) => {
      const link = new URLSearchParams(location.hash.slice(1));
      return Object.entries(expected).every(([key, value]) => link.get(key) === value);
    },
    {},
    expected,
  );
  return keysOf(await addressOf(page));
}

export async function openSetup(page) {
  await page.click("#setup");
  await page.waitForSelector(".picker canvas[width]");
  await page.waitForSelector("dialog [name=steps]");
}

export async function pick(page, problem) {
  await page.click(`.picker [value=${problem}]`);
  await page.waitForSelector(`.picker [value=${problem}][aria-pressed=true]`);
}

export async function closeDialog(page) {
  const count = await page.$$eval("dialog", (dialogs) => dialogs.length);
  await page.keyboard.press("Escape");
  await page.waitForFunction((count) => document.querySelectorAll("dialog").length < count, {}, count);
}

/** Waits for the landscape's map to show `step`, and gives its description. */
export async function mapAt(page, step) {
  const map = await page.waitForSelector(`#landscape-map[aria-label*="at step ${step}."]`);
  await rest(page);
  await settle(page);
  return map.evaluate((canvas) => canvas.ariaLabel);
}

/**
 * A canvas's or an image's pixels. `at` takes shares of the width and height, from the top left, and
 * `places` gives the pixels that are close to a colour.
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
  const data = Buffer.from(encoded, "base64");
  return {
    width,
    height,
    at: (across, down) =>
      data.toString(
        "hex",
        ...[0, 3].map((skip) => 4 * (Math.floor(down * height) * width + Math.floor(across * width)) + skip),
      ),
    places(hex) {
      const [colour, found] = [Buffer.from(hex, "hex"), []];
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (colour.every((part, index) => Math.abs(part - data[4 * pixel + index]) < 10))
          found.push([pixel % width, Math.floor(pixel / width)]);
      }
      return found;
    },
  };
}

/** From src/plot/theme.rs, in the light theme. */
export const RACERS = ["cf3f12", "0b66d4", "00805c", "8a3fb8"];
export const CLASSES = ["f7e6bd", "54709e", "c9797d"];
