import assert from "node:assert/strict";
import {
  assertAccessible,
  browserTest,
  downloaded,
  magradJson,
  rest,
  SCREENS,
  screenshot,
} from "./harness.js";
import { addressOf, choose, keysOf, pixels, step, text, type, waitForText } from "./page.js";
import { RACERS } from "./views.js";

const RACE = "problem=circle&hidden=8,8&steps=400&opt=sgd:lr=0.5&opt=adam";
const fromMenu = (page, chart, label) => choose(page, `#${chart} [aria-haspopup]`, label);
const keyOf = async (page, key) => (await rest(page), keysOf(await addressOf(page)).get(key));

async function savedRows(page, chart, label = "numbers as CSV") {
  const { bytes } = await downloaded(page, () => fromMenu(page, chart, label));
  return String(bytes)
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(","));
}

browserTest("a measure chosen in mid-race is filled in, with the command's numbers", async ({ open }) => {
  const page = await open(`${RACE}&at=400`);
  await rest(page);
  await page.select("#measure", "sharpness");
  assert.equal(await keyOf(page, "view.measure"), "sharpness");
  const { runs } = await magradJson("run", RACE, "--measure", "sharpness");
  assert.equal(await keyOf(page, "fp"), runs.map((run) => run.fingerprint).join());
  const rows = await savedRows(page, "ratio");
  const line = (name) => rows.filter((row) => row[0] === name).map((row) => [Number(row[3]), Number(row[5])]);
  assert.deepEqual(
    [line("SGD"), line("Adam")],
    runs.map((run) => run.measures.sharpness),
  );
  assert.deepEqual(line("SGD stability bound").at(-1), [400, 4]);
  assert.notDeepEqual((await pixels(page, "#ratio-chart")).places(RACERS[1]), []);
  assert.equal((await savedRows(page, "ratio", "every step as CSV"))[0].at(-1), "sharpness");
  await assertAccessible(page);
  await screenshot(page, "measure-sharpness");

  await page.select("#measure", "v");
  await waitForText(page, "#ratio-means", "SGD is left out of v");
  await page.select("#measure", "gradient_norm");
  const names = async () => [...new Set((await savedRows(page, "ratio")).slice(1).map(([name]) => name))];
  await fromMenu(page, "ratio", "by layer");
  assert.deepEqual(await names(), ["layer 1", "layer 2", "layer 3"]);
  await screenshot(page, "measure-layers");
  await fromMenu(page, "ratio", "Against depth");
  assert.deepEqual(await names(), ["SGD", "Adam"]);
  await screenshot(page, "measure-depth");
});

browserTest("a slow measure says so, and Cancel puts r back", async ({ open }) => {
  const page = await open("hidden=2048,2048&problem=circle&opt=sgd&samples=1024");
  await rest(page);
  await page.select("#measure", "sharpness");
  await waitForText(page, "#verdict", "Measuring sharpness");
  await page.click("#cancel");
  assert.equal(await keyOf(page, "view.measure"), null);
});

browserTest("a drag or the keys zoom both charts, and there is a way back", async ({ open }) => {
  const page = await open(`${RACE}&at=400&view.measure=weight_norm`);
  await rest(page);
  const { x, y, width, height } = await (await page.$("#cost-chart")).boundingBox();
  await page.mouse.move(x + 0.6 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.3 * width, y + height / 2, { steps: 3 });
  await page.mouse.up();
  const [from, to] = (await keyOf(page, "view.zoom")).split(",").map(Number);
  assert.ok(from > 60 && from < 140 && to > 200 && to < 300, `${from} to ${to}`);
  const steps = (await savedRows(page, "ratio")).slice(1).map((row) => Number(row[3]));
  assert.deepEqual([Math.min(...steps), Math.max(...steps)], [from, to]);
  await screenshot(page, "measure-zoom");
  await page.click("#cost .unzoom");
  assert.equal(await keyOf(page, "view.zoom"), null);

  // A pointer on a chart moves the place being read.
  await page.mouse.move(0, 0);
  await page.keyboard.press("Home");
  await page.keyboard.press("+");
  assert.equal(await keyOf(page, "view.zoom"), "0,200");
  await page.keyboard.press("-");
  assert.equal(await keyOf(page, "view.zoom"), null);

  await fromMenu(page, "cost", "By examples seen");
  await fromMenu(page, "cost", "on a log axis");
  assert.deepEqual((await savedRows(page, "cost")).at(-1).slice(2, 5).toSpliced(1, 1), [
    "examples seen",
    "40000",
  ]);
  await screenshot(page, "measure-axes");
});

browserTest("play pauses where the judge says that each racer reaches the target", async ({ open }) => {
  const { runs } = await magradJson("run", RACE, "--score", "to-target", "--target", "0.3");
  const page = await open(RACE);
  await fromMenu(page, "cost", "Target cost");
  await type(page, "dialog [name=target]", "low");
  await waitForText(page, "dialog .error", "low");
  await page.click("dialog [name=pause]");
  await assertAccessible(page);
  await screenshot(page, "measure-target-dialog");
  await type(page, "dialog [name=target]", "0.3");
  await page.select("#speed", "Infinity");
  for (const expected of [...new Set(runs.map((run) => run.score).sort((a, b) => a - b)), 400]) {
    await page.click("#play");
    await rest(page);
    assert.equal(await step(page), expected);
  }
  assert.equal(
    await text(page, "#target-steps"),
    `Test cost 0.3: SGD by step ${runs[0].score}; Adam by step ${runs[1].score}.`,
  );
  await screenshot(page, "measure-target");
});

browserTest("a phone opens on the measure that its link names", async ({ open }) => {
  const link = `${RACE}&at=400&view.measure=update_norm&view.by=layer&view.target=0.3&view.zoom=0,200`;
  const page = await open(link, { screen: SCREENS.phone });
  await page.waitForSelector("#ratio-chart", { visible: true });
  await screenshot(page, "measure-phone-layers");
  await page.select("#measure", "sharpness");
  await screenshot(page, "measure-phone-sharpness");
  await page.select("#measure", "r");
  await screenshot(page, "measure-phone-r");
  await page.tap(".chart-switch [value=cost]");
  await screenshot(page, "measure-phone-target");
});
