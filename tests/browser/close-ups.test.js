// The views beside the charts, and Setup beside the race.
import assert from "node:assert/strict";
import { assertAccessible, browserTest, downloaded, inChromium, resize, rest, SCREENS } from "./harness.js";
import {
  assertCommandAgrees,
  card,
  choose,
  closeDialog,
  copyLink,
  holdingAt,
  pixels,
  scrubTo,
  shortenFrames,
  text,
  type,
  waitForText,
} from "./page.js";
import { openSetup, pick, RACERS, settings } from "./views.js";

const MENU = "[aria-haspopup]";
const SMALL = "hidden=8&samples=100&steps=400";
const box = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

browserTest("the network's landscape is drawn, linked and saved, and changes no result", async ({ open }) => {
  const page = await open(`${SMALL}&at=400`);
  await choose(page, `#cost ${MENU}`, "network’s landscape");
  await waitForText(page, "#weights .finding", "from MAGrad");
  await rest(page);
  assert.match(await text(page, "#weights .hint"), /^Step 400; costs are on 100 training points/);
  const map = await pixels(page, "#weights canvas");
  for (const colour of RACERS)
    assert.ok(
      map.places(colour).some(([, y]) => y > 60),
      colour,
    );

  await page.select("#weights select + select", "");
  await waitForText(page, "#weights .finding", "from the start");
  const link = await copyLink(page);
  await assertCommandAgrees(link);
  const finding = await text(page, "#weights .finding");
  await choose(page, `#weights ${MENU}`, "Save as a figure");
  await page.waitForSelector('.proof[aria-busy="false"] img');
  const { bytes } = await downloaded(page, () => page.click(".figure [value=svg]"));
  assert.match(bytes.toString(), /MAGrad: \d+% in the plane[^]*first main direction/);

  const phone = await open(link, { screen: SCREENS.phone });
  await waitForText(phone, "#weights .finding", finding);
  await assertAccessible(phone);
  await phone.click("#weights [aria-label^=Close]");
  assert.equal((await settings(phone, { "view.weights": null })).get("at"), "400");
});

inChromium("the landscape says why it is missing, follows play, and can be cancelled", async ({ open }) => {
  const page = await open(`${SMALL}&view.weights=1,2`, { prepare: holdingAt(50) });
  await waitForText(page, "#weights .status", "have not left the start");
  await page.click("#play");
  await waitForText(page, "#weights .finding", "from MAGrad");
  assert.equal(await text(page, "#play"), "Pause");
  await scrubTo(page, 0);
  await waitForText(page, "#weights .status", "have not left the start");
  assert.equal((await pixels(page, "#weights canvas")).places(RACERS[0]).length, 0);

  // Cancel is pressed in the frame in which it appears, so the survey cannot end first.
  await shortenFrames(page);
  await page.$eval("#weights .status button", (button) => {
    const press = new MutationObserver(() => button.hidden || (press.disconnect(), button.click()));
    press.observe(button, { attributeFilter: ["hidden"] });
  });
  await scrubTo(page, 300);
  await waitForText(page, "#weights .status", "Cancelled");
  await rest(page);
  assert.equal(await text(page, "#weights .finding"), "");
  await page.click("#weights .status button");
  await waitForText(page, "#weights .hint", "Step 300;");
});

browserTest("an enlarged map follows the race and its racer", async ({ open }) => {
  const page = await open("steps=400&stripes=0.3");
  await choose(page, card(1, MENU), "Enlarge the map");
  await page.waitForSelector("#enlarged");
  await rest(page);
  const MAP = "#enlarged .map + .map canvas";
  const before = await pixels(page, MAP);
  assert.ok(before.width > 2 * (await box(page, card(1, ".map"))).width);
  await scrubTo(page, 400);
  await rest(page);
  const after = await pixels(page, MAP);
  assert.ok(!after.rgba.equals(before.rgba));
  await assertAccessible(page);

  await choose(page, card(0, MENU), "Remove");
  await settings(page, { "view.enlarged": "1" });
  assert.equal(await text(page, "#enlarged :checked"), "Adam");
  await choose(page, card(0, MENU), "Remove");
  await page.waitForSelector("#enlarged", { hidden: true });
});

browserTest("on a wide screen Setup stands beside the race, which stays in use", async ({ open }) => {
  const page = await open("steps=400");
  await openSetup(page);
  assert.ok((await box(page, "main")).right <= (await box(page, "dialog")).left + 1);
  const before = await pixels(page, "#target-map");
  await pick(page, "blobs");
  await rest(page);
  assert.ok(!(await pixels(page, "#target-map")).rgba.equals(before.rgba));
  await page.click("#step");
  await waitForText(page, "#position", "1 / 400");
  await type(page, "dialog [name=batch]", 7);
  await waitForText(page, "#job", "7 fresh points");

  await resize(page, SCREENS.phone);
  await page.waitForSelector("dialog:modal");
  await resize(page, SCREENS.laptop);
  await page.waitForSelector("dialog.side[open]:not(:modal)");
  await page.click("#setup");
  await page.waitForSelector("dialog", { hidden: true });
  await openSetup(page);
  await page.focus("#play");
  await closeDialog(page);
});
