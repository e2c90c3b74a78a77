// The introduction, the gallery and the link preview.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  assertFits,
  browserTest,
  magrad,
  OFFLINE_URL,
  rest,
  ROOT,
  SCREENS,
  screenshot,
  siteUrl,
} from "./harness.js";
import { pixels, step, text, textOf, waitForText } from "./page.js";
import { CLASSES, settings } from "./views.js";

const read = (file) => JSON.parse(readFileSync(resolve(ROOT, "www/welcome", file), "utf8"));
const gallery = read("gallery.json");

/** Waits for every picture of the gallery, however far down it is, and gives their addresses. */
const loadPictures = (page) =>
  page.$$eval(".gallery img", (images) =>
    Promise.all(
      images.map((image) =>
        Object.assign(image, { loading: "eager" })
          .decode()
          .then(() => image.src),
      ),
    ),
  );

test("the gallery's pictures were made from its links as they stand", () => {
  const sources = Object.fromEntries(gallery.map(({ id, link, picture }) => [id, { link, picture }]));
  assert.deepEqual(read("pictures/sources.json"), sources, "run tools/site/pictures.js");
  assert.deepEqual(
    readdirSync(resolve(ROOT, "www/welcome/pictures"))
      .filter((file) => file.endsWith(".webp"))
      .sort(),
    gallery.flatMap(({ id }) => [`${id}-dark.webp`, `${id}-light.webp`]).sort(),
  );
});

browserTest(
  "a link on the first screen leads to the introduction, and leaves the race as it is",
  async ({ open }) => {
    const page = await open("seed=5&at=40", { screen: SCREENS.phone });
    await rest(page);
    assert.ok(await (await page.$("#about")).isIntersectingViewport({ threshold: 1 }));
    await page.click("#about");
    await page.waitForSelector(".welcome canvas[width]");
    assert.equal((await settings(page, { "view.tab": "about" })).get("seed"), "5");
    assert.equal(await page.evaluate(() => document.activeElement.id), "welcome-title");

    const stripes = await pixels(page, ".welcome canvas");
    for (const colour of CLASSES.slice(0, 2)) assert.ok(stripes.places(colour).length > 500);
    const rules = await page.$$eval(".rules pre", (boxes) => boxes.map((box) => box.textContent.split("\n")));
    for (const [place, name] of ["adagrad", "magrad"].entries())
      assert.deepEqual(
        rules[place],
        (await magrad("optimizers", name)).stdout.match(/^[^#\n].*/gm).slice(-2),
      );
    assert.equal(await text(page, ".rules mark"), "mean(v)");
    await loadPictures(page);
    await assertFits(page);
    await assertAccessible(page);
    await screenshot(page, "welcome-phone", { fullPage: true });

    await page.click("#tab-race");
    await rest(page);
    assert.equal(await step(page), 40);
  },
);

browserTest("the gallery works offline, in the reader's theme, and Back returns to it", async ({ open }) => {
  const requests = [];
  const prepare = (page) => page.on("request", (request) => requests.push(request.url()));
  const page = await open("view.tab=about&view.theme=dark", { offline: true, prepare });
  await page.waitForSelector(".gallery img[src]");
  const addresses = await loadPictures(page);
  for (const [place, { id }] of gallery.entries()) {
    const file = readFileSync(resolve(ROOT, `www/welcome/pictures/${id}-dark.webp`));
    assert.ok(addresses[place].endsWith(file.toString("base64")), id);
  }
  await assertAccessible(page);
  await screenshot(page, "welcome-dark");

  await page.click(".gallery a:has([data-picture=saddle])");
  await waitForText(page, "#position", "200 / 200");
  assert.match(await textOf(page, "#landscape-title"), /saddle/i);
  assert.deepEqual(await page.evaluate(() => [document.documentElement.dataset.theme, scrollY]), ["dark", 0]);
  await page.evaluate(() => history.back());
  await page.waitForSelector(".gallery", { visible: true });
  assert.deepEqual(
    requests.filter((url) => !/^(data|blob):/.test(url) && !url.startsWith(OFFLINE_URL)),
    [],
  );
});

browserTest("the site has icons and a link preview", async ({ open }) => {
  const page = await open();
  const tag = (selector) => page.$eval(selector, (tag) => tag.href ?? tag.content);
  assert.match(await tag("link[rel=icon]"), /^data:image\/svg/);
  assert.equal(await tag('[property="og:title"]'), "MAGrad Lab");
  for (const [selector, size] of [
    ["link[rel=apple-touch-icon]", [180, 180]],
    ['[property="og:image"]', [1200, 630]],
  ]) {
    const response = await fetch(new URL(await tag(selector), await siteUrl()));
    const picture = await pixels(page, Buffer.from(await response.arrayBuffer()), "image/png");
    assert.deepEqual([picture.width, picture.height], size);
    assert.ok(picture.places(CLASSES[1]).length > 1000);
  }
});
