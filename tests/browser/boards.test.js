// Digits, MNIST-1D, modular sums and tables of categories in the page, and the ravine's condition number.
import assert from "node:assert/strict";
import { browserTest, inChromium, magradJson, rest, scratchFile, screenshot } from "./harness.js";
import {
  addressOf,
  assertCommandAgrees,
  card,
  closeDialog,
  fingerprintsOf,
  pixels,
  scrubTo,
  text,
  waitForText,
} from "./page.js";
import { openSetup, pick, settings } from "./views.js";

const [WRONG, HOLE] = ["b23442", "ffffff"];

/** The share of a picture that has a colour. */
async function shareOf(page, selector, colour) {
  await rest(page);
  const picture = await pixels(page, selector);
  return picture.places(colour).length / (picture.width * picture.height);
}

async function openPicked(open, problem, link = "", options = {}) {
  const page = await open(link, options);
  await openSetup(page);
  await pick(page, problem);
  await closeDialog(page);
  return page;
}

browserTest(
  "each problem gives the command's bits, in the page and in a worker, offline",
  async ({ open }) => {
    const page = await open("", { offline: true });
    for (const problem of [
      "digits&test-share=0.3",
      "mnist1d",
      "mnist1d&samples=50&noise=0.2",
      "modular&modulus=7",
    ]) {
      const link = `problem=${problem}&steps=20&hidden=8&opt=adam`;
      const expected = fingerprintsOf(await magradJson("run", link));
      for (const draw of [true, false]) {
        const report = await page.evaluate((link, draw) => window.magrad.run(link, { draw }), link, draw);
        assert.deepEqual(fingerprintsOf(report), expected, link);
      }
    }
  },
);

inChromium("the digits load only for a link that needs them, which then replays", async ({ open }) => {
  const loadsDigits = (page) =>
    page.evaluate(() =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("/digits-")),
    );
  const first = await open("problem=mnist1d");
  await rest(first);
  assert.equal(await loadsDigits(first), false);

  const { link } = await magradJson("run", "problem=digits&steps=30&opt=adam");
  const page = await open(link);
  await waitForText(page, ".notice", "30");
  await rest(page);
  assert.equal(await loadsDigits(page), true);
  assert.equal(await text(page, "#question"), "Which optimizer learns to read digits?");
  assert.equal(await page.evaluate(() => location.hash), `#${link}`);
  await waitForText(page, "#pair", "Alpaydin");
});

browserTest("picked digits are read better and better", async ({ open }) => {
  const page = await openPicked(open, "digits", "opt=adam");
  assert.equal(await shareOf(page, "#target-map", WRONG), 0);
  const before = await shareOf(page, card(0, "canvas"), WRONG);
  await scrubTo(page, 1000);
  assert.ok(before > 0.1 && (await shareOf(page, card(0, "canvas"), WRONG)) < before / 3);
  await assertCommandAgrees(await addressOf(page));
});

inChromium("picked modular sums are learnt by heart, and grokked later", async ({ open }) => {
  const page = await openPicked(open, "modular", "opt=adam");
  const holesAt = async (step) => (await scrubTo(page, step), shareOf(page, card(0, "canvas"), HOLE));
  const [untrained, byHeart, grokked] = [await holesAt(0), await holesAt(100), await holesAt(2000)];
  // 5 sums in 23 are held out, and a dot covers part of each.
  assert.ok(
    untrained > 0.8 && byHeart > 0.08 && byHeart < 0.22 && grokked < 0.02,
    `${[untrained, byHeart, grokked]}`,
  );
});

inChromium("a table of categories has confusion matrices, or maps if asked", async ({ open }) => {
  const row = (_, at) =>
    `${["red", "green", "blue"][at % 3]},${at % 7 < 3 ? "flat" : "round"},${at % 3 ? "edible" : "deadly"}`;
  const data = scratchFile(
    "caps.csv",
    ["colour,cap,verdict", ...Array.from({ length: 105 }, row)].join("\n"),
  );
  const page = await open((await magradJson("run", "--data", data, "--steps", "50")).link);
  await waitForText(page, "#pair", "right answers lie on the diagonal");
  await rest(page);
  const matrix = await pixels(page, card(1, "canvas"));
  assert.deepEqual(
    [matrix.at(0.1, 0.1), matrix.at(0.9, 0.1), matrix.at(0.9, 0.9)],
    ["426496", "eef0f4", "426496"],
  );
  await screenshot(page, "confusion-cards");
  await page.select("#pair select", "maps");
  await waitForText(page, "#pair", "held at");
  await settings(page, { "view.cards": "maps" });
});

inChromium("the ravine's slider reshapes it", async ({ open }) => {
  const page = await openPicked(open, "ravine");
  const ground = async () => (await rest(page), (await pixels(page, "#landscape-map")).rgba);
  const before = await ground();
  await page.focus("#landscape-card [data-control=condition] [type=range]");
  await page.keyboard.press("Home");
  await waitForText(page, "#landscape code", "(x^2 + 1*y^2) / 20");
  assert.ok(!before.equals(await ground()));
  await settings(page, { condition: "1" });
  await screenshot(page, "ravine-condition");
});
