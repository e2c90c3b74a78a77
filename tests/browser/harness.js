// Runs tests against dist/ in real browsers, and gives them what several tests need.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import axe from "axe-core";
import { serve } from "../../tools/site/serve.js";
import { browserNames, launch } from "./browsers.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const OFFLINE_URL = pathToFileURL(resolve(ROOT, "dist/magrad-lab.html")).href;
export const SCREENS = {
  laptop: { width: 1366, height: 768 },
  projector: { width: 1024, height: 768 },
  phone: { width: 390, height: 844 },
  sideways: { width: 667, height: 375 },
};
export const THEMES = ["light", "dark"];
export const PATIENCE_MS = Number(process.env.MAGRAD_PATIENCE_MS ?? 240_000);

let server, folder;
const browsers = {};

after(async () => {
  for (const running of [...Object.values(browsers), server]) await (await running)?.close();
  if (folder) rmSync(folder, { recursive: true });
});

/** The path of a file that lasts until the tests end. With `contents`, it is written too. */
export function scratchFile(name, contents) {
  const path = resolve((folder ??= mkdtempSync(resolve(tmpdir(), "magrad-"))), name);
  if (contents !== undefined) writeFileSync(path, contents);
  return path;
}

/** The site's address. It is a sub-path, as on most static hosts. */
export async function siteUrl() {
  server ??= serve(ROOT, 0);
  return `${(await server).url}dist/`;
}

/**
 * Declares a test for each browser, or for the one that `only` names. The body gets `{browser, errors, open}`.
 * The test fails if anything is left in `errors`, which collects console errors and uncaught exceptions.
 *
 * `open(link, {offline, screen, theme, prepare, ready, isFresh})` gives a page on a link's fragment, once it is ready.
 * `prepare(page)` runs before the page loads. With `isFresh`, it shares no storage with the test's other pages.
 */
export function browserTest(name, body, { only } = {}) {
  for (const browser of browserNames.filter((each) => each === (only ?? each))) {
    test(`${name} (${browser})`, async () => {
      const running = await (browsers[browser] ??= launch(browser));
      const profiles = [await running.createBrowserContext()];
      const errors = [];
      try {
        const openIn = async (link, options) => {
          if (options?.isFresh) profiles.push(await running.createBrowserContext());
          return open(profiles.at(options?.isFresh ? -1 : 0), errors, link, options);
        };
        await body({ browser, errors, open: openIn });
      } catch (failure) {
        if (errors.length) console.error("The page reported:", errors);
        throw failure;
      } finally {
        for (const profile of profiles) await profile.close();
      }
      assert.deepEqual(errors, [], "the page reported errors");
    });
  }
}

export const inChromium = (name, body) => browserTest(name, body, { only: "chromium" });

/** Runs in the page. Only a slow machine would see a notice pass, so long timers wait in `window.heldTimers`. */
function holdLongTimers() {
  const start = setTimeout;
  window.heldTimers = [];
  window.setTimeout = (callback, delay, ...args) =>
    delay > 5000 ? -window.heldTimers.push(callback) : start(callback, delay, ...args);
}

async function open(context, errors, link = "", options = {}) {
  const { offline = false, screen = SCREENS.laptop, theme, prepare, ready = true } = options;
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.setViewport(screen);
  if (theme) await setTheme(page, theme);
  await page.evaluateOnNewDocument(holdLongTimers);
  await prepare?.(page);
  const fragment = link.slice(link.indexOf("#") + 1);
  await page.goto((offline ? OFFLINE_URL : await siteUrl()) + (fragment && `#${fragment}`));
  if (ready) await page.waitForFunction(() => window.magrad && !("arranging" in document.body.dataset));
  // A click lands where its target was a moment before, so the layout must be final first.
  const click = page.click.bind(page);
  page.click = async (...args) => {
    await page.waitForSelector("body:not([data-arranging])");
    return click(...args);
  };
  return page;
}

/** Sets the system's colour scheme. Chromium only. */
export async function setTheme(page, theme) {
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
  await settle(page);
}

/** Waits for transitions to end and for the page to be drawn. */
export function settle(page) {
  return page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
    await Promise.allSettled(transitions.map(({ finished }) => finished));
    await frame();
  });
}

/** Waits until the race has stopped, nothing is loading, and every picture is final. */
export async function rest(page) {
  await settle(page);
  await page.waitForFunction(
    () => !document.querySelector('[data-working], [data-arranging], [aria-busy="true"]'),
  );
}

/** Gives the page another screen, and waits until it has been told. */
export async function resize(page, screen) {
  await page.setViewport(screen);
  const isTold = ({ width, deviceScaleFactor = 1 }) =>
    innerWidth === width && devicePixelRatio === deviceScaleFactor;
  await page.waitForFunction(isTold, {}, screen);
  await settle(page);
}

/** Runs the `magrad` command, and gives `{code, stdout, stderr}`. */
export async function magrad(...args) {
  const program = resolve(ROOT, process.env.MAGRAD_COMMAND ?? "target/debug/magrad");
  const result = await promisify(execFile)(program, args, { maxBuffer: 1 << 28 }).catch((failure) => {
    if (typeof failure.code !== "number") throw failure;
    return failure;
  });
  return { code: result.code ?? 0, stdout: result.stdout, stderr: result.stderr };
}

/** Runs the `magrad` command with `--json`, which must succeed, and gives the result. */
export async function magradJson(...args) {
  const { code, stdout, stderr } = await magrad(...args, "--json");
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

/** Gives the text that `action` makes the page copy. */
export async function copied(page, action) {
  await page.evaluate(() => {
    window.copiedText = undefined;
    navigator.clipboard.writeText = async (text) => void (window.copiedText = text);
  });
  await action();
  return (await page.waitForFunction(() => window.copiedText)).jsonValue();
}

/** Gives the `{name, bytes}` of the file that `action` makes the page save, through a link with `download`. */
export async function downloaded(page, action) {
  await page.evaluate(() => {
    window.savedFile = undefined;
    HTMLAnchorElement.prototype.click = async function () {
      const [name, reader] = [this.download, new FileReader()];
      reader.onload = () => (window.savedFile = { name, url: reader.result });
      reader.readAsDataURL(await (await fetch(this.href)).blob());
    };
  });
  await action();
  const { name, url } = await (await page.waitForFunction(() => window.savedFile)).jsonValue();
  return { name, bytes: Buffer.from(url.slice(url.lastIndexOf(",") + 1), "base64") };
}

/** What axe-core finds wrong with the page as it stands. */
export async function violations(page) {
  await rest(page);
  await settle(page);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
  });
}

export async function assertAccessible(page, view = "the page") {
  assert.deepEqual(await violations(page), [], `${view} is not accessible`);
}

/** Fails if the page, or a dialog that is open, scrolls sideways. */
export async function assertFits(page, view = "the page") {
  await rest(page);
  const tooWide = await page.$$eval("html, dialog[open]", (boxes) =>
    boxes
      .filter((box) => box.scrollWidth > box.clientWidth + 1)
      .map((box) => `${box.localName}: ${box.scrollWidth}px`),
  );
  assert.deepEqual(tooWide, [], `${view} scrolls sideways at ${page.viewport().width}px`);
}

/** Saves target/screenshots/NAME.png, for a person to look at. */
export async function screenshot(page, name, options = {}) {
  const gallery = resolve(ROOT, "target/screenshots");
  mkdirSync(gallery, { recursive: true });
  await rest(page);
  await page.screenshot({ path: `${gallery}/${name}.png`, ...options });
}
