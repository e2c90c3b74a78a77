// Steps that the tests of problems and figures share.
import { rest } from "./harness.js";
import { addressOf, keysOf } from "./page.js";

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
  await rest(page);
  return keysOf(await addressOf(page));
}

export async function openSetup(page) {
  await page.click("#setup");
  await page.waitForSelector(".picker canvas[width]");
  await rest(page);
}

export async function pick(page, problem) {
  await page.click(`.picker [value=${problem}]`);
  await page.waitForSelector(`.picker [value=${problem}][aria-pressed=true]`);
}

/** Waits for the landscape's map to show `step`, and gives its description. */
export async function mapAt(page, step) {
  const map = await page.waitForSelector(`#landscape-map[aria-label*="at step ${step}."]`);
  await rest(page);
  return map.evaluate((canvas) => canvas.ariaLabel);
}

/** From src/plot/theme.rs, in the light theme. */
export const RACERS = ["cf3f12", "0b66d4", "00805c", "8a3fb8"];
export const CLASSES = ["f7e6bd", "54709e", "c9797d"];
