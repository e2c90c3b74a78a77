import assert from "node:assert/strict";
import { assertAccessible, browserTest, magradJson, rest, SCREENS } from "./harness.js";
import { addressOf, choose, closeDialog, pixels, textOf, type, waitForText } from "./page.js";
import { CLASSES, openSetup, pick, settings } from "./views.js";

const target = async (page) => (await rest(page), pixels(page, "#target-map"));

/** How often the colour changes along the middle row. */
function crossings(map) {
  const row = Array.from({ length: map.width }, (_, x) => map.at(x / map.width, 0.5)).filter((colour) =>
    CLASSES.includes(colour),
  );
  return row.filter((colour, x) => x > 0 && colour !== row[x - 1]).length;
}

async function slide(page, key, presses) {
  await page.focus(`dialog [data-control=${key}] [type=range]`);
  for (let left = Math.abs(presses); left > 0; left--)
    await page.keyboard.press(presses > 0 ? "ArrowRight" : "ArrowLeft");
}

async function openPainter(page) {
  await choose(page, "#target [aria-haspopup]", "Paint points");
  const { x, y, width, height } = await (await page.waitForSelector(".paint canvas[width]")).boundingBox();
  return (across, up) => [x + across * width, y + (1 - up) * height];
}

/** Each painted point in the link, as x1, x2 and class, once there are `count`. */
async function painted(page, count) {
  await page.waitForFunction(
    (count) => new URLSearchParams(location.hash).get("points")?.length === 4 * count,
    {},
    count,
  );
  const bytes = [...Buffer.from((await settings(page)).get("points"), "base64url")];
  const share = (cell) => Math.round(cell / 25.6) / 10;
  return Array.from({ length: count }, (_, at) => [
    share(bytes[3 * at]),
    share(bytes[3 * at + 1]),
    bytes[3 * at + 2],
  ]);
}

browserTest("every thumbnail picks its problem, and looks like it", async ({ open }) => {
  const page = await open("steps=100");
  await openSetup(page);
  const thumbnails = await page.$$eval(".picker canvas", (all) =>
    all.map((canvas) => [canvas.closest("button").value, canvas.toDataURL()]),
  );
  assert.equal(new Set(thumbnails.map(([, picture]) => picture)).size, 18);
  for (const [problem] of thumbnails.toReversed()) await pick(page, problem);

  await pick(page, "xor");
  for (const map of [await pixels(page, ".picker [value=xor] canvas"), await target(page)]) {
    assert.deepEqual(
      [map.at(0.25, 0.25), map.at(0.75, 0.25), map.at(0.25, 0.75)],
      [CLASSES[1], CLASSES[0], CLASSES[0]],
    );
  }
  await pick(page, "formula");
  assert.equal(
    await page.$eval("dialog [name=formula]", (input) => input.value),
    "mod(round(10^x1 - 10^x2), 2)",
  );
  await type(page, "dialog [name=formula]", "floor(3*x1)");
  await settings(page, { formula: "floor(3*x1)" });
  const bands = await target(page);
  assert.deepEqual(
    [0.15, 0.5, 0.85].map((across) => bands.at(across, 0.5)),
    CLASSES,
  );
});

browserTest("the sliders change the stripes, the training points and their noise", async ({ open }) => {
  const page = await open("steps=100");
  // 10^x1 − 10^0.5 runs from −2.2 to 6.8, and so passes nine halves.
  assert.equal(crossings(await target(page)), 9);
  await openSetup(page);
  await slide(page, "stripes", -2);
  await settings(page, { stripes: "0.5" });
  assert.equal(crossings(await target(page)), 4);

  await pick(page, "formula");
  await type(page, "dialog [name=formula]", "x1 > 0.5");
  await settings(page, { formula: "x1 > 0.5" });
  const leftHalf = async () => {
    const map = await pixels(page, ".picked canvas");
    return CLASSES.slice(0, 2).map(
      (colour) => map.places(colour).filter(([x]) => x < 0.45 * map.width).length,
    );
  };
  const [plain] = await leftHalf();
  await slide(page, "samples", -7);
  await settings(page, { samples: "200" });
  const [dotted, wrong] = await leftHalf();
  assert.ok(dotted < 0.95 * plain, "the points show");
  await slide(page, "noise", 6);
  await page.click("dialog [type=checkbox]");
  await settings(page, { noise: "0.3", "view.cost": "both" });
  assert.ok((await leftHalf())[1] > wrong + 40, "wrong labels show");
});

browserTest("the network is built with buttons, and the command builds the same one", async ({ open }) => {
  const page = await open("steps=20&problem=circle&opt=adam");
  await openSetup(page);
  for (const feature of ["x1^2", "x1*x2", "x2^2", "x1*x2"])
    await page.click(`.features [value="${feature}"]`);
  await page.locator("::-p-text(Add a layer)").click();
  await page.click('[aria-label="Fewer units in layer 1"]');
  await page.click('[aria-label="More units in layer 2"]');
  await page.select("dialog [name=activation]", "relu");
  await page.select("dialog [name=init]", "he");
  await slide(page, "l2", 6);
  await settings(page, {
    features: "x1^2;x2^2",
    hidden: "64,24",
    activation: "relu",
    init: "he",
    l2: "0.001",
  });
  const weights = 5 * 64 + 65 * 24 + 25;
  assert.match(await textOf(page, ".layer-text"), /1,905 weights/);
  const { runs } = await magradJson("run", await addressOf(page), "--weights");
  assert.equal(runs[0].weights.length, weights);

  await type(page, "dialog [name=features]", "log(x1)");
  await waitForText(page, "[data-control=features] .error", "not finite");
  await type(page, "dialog [name=hidden]", "1,1,1,1,1,1,1,1");
  await page.locator("::-p-text(Add a layer)").click();
  await waitForText(page, "[data-control=hidden] .error", "up to 8 widths");
  await settings(page, { hidden: "1,1,1,1,1,1,1,1", features: "x1^2;x2^2" });
});

browserTest("points are painted, erased, cleared and raced with the mouse", async ({ open }) => {
  const page = await open("steps=200&samples=10", { offline: true });
  const place = await openPainter(page);
  await page.mouse.click(...place(0.2, 0.9));
  await page.click('.tools [value="2"]');
  await page.mouse.click(...place(0.7, 0.1));
  assert.deepEqual(await painted(page, 2), [
    [0.2, 0.9, 0],
    [0.7, 0.1, 1],
  ]);
  await page.click('.tools [value=""]');
  await page.mouse.click(...place(0.21, 0.9));
  assert.deepEqual(await painted(page, 1), [[0.7, 0.1, 0]]);
  await page.click(".paint [name=clear]");
  await waitForText(page, ".tally", "No points yet");
  await waitForText(page, "#job", "all 10 points");
  await page.click(".paint [name=undo]");
  await page.click(".paint [name=undo]");
  await painted(page, 2);

  await page.click(".paint [name=clear]");
  for (const [tool, up] of [
    ["0", 0.8],
    ["1", 0.2],
  ]) {
    await page.click(`.tools [value="${tool}"]`);
    await page.mouse.move(...place(0.1, up));
    await page.mouse.down();
    await page.mouse.move(...place(0.9, up), { steps: 2 });
    await page.mouse.up();
  }
  await page.select("#speed", "Infinity");
  await page.click(".paint [name=race]");
  await settings(page, { at: "200", samples: null });
  await rest(page);
  const answers = await pixels(page, ".racer canvas");
  const isBluish = (colour) => colour.slice(4) > colour.slice(0, 2);
  assert.deepEqual(
    [answers.at(0.5, 0.03), answers.at(0.5, 0.97)].map(isBluish),
    CLASSES.slice(0, 2).map(isBluish),
  );
  await page.click("#target-map");
  await waitForText(page, ".tally", "of class 1");
});

browserTest("points are painted with the keyboard", async ({ open }) => {
  const page = await open("steps=100");
  await openPainter(page);
  await page.focus(".paint canvas");
  for (const key of [" ", "1", ...Array(5).fill("ArrowUp"), "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await painted(page, 2), [
    [0.5, 0.5, 0],
    [0.5, 0.7, 1],
  ]);
  await page.keyboard.down("Shift");
  for (const key of Array(3).fill("ArrowRight")) await page.keyboard.press(key);
  await page.keyboard.up("Shift");
  assert.match(await textOf(page, ".tally"), /1 of class 0, \d\d of class 1/);
  await page.keyboard.down("Control");
  await page.keyboard.press("z");
  await page.keyboard.up("Control");
  await waitForText(page, ".tally", "1 of class 0, 1 of class 1");
  for (const key of ["e", ...Array(3).fill("ArrowLeft"), " "]) await page.keyboard.press(key);
  assert.deepEqual(await painted(page, 1), [[0.5, 0.5, 0]]);
});

browserTest(
  "a finger sprays points without scrolling the dialog",
  async ({ open }) => {
    const page = await open("steps=100", { screen: { ...SCREENS.phone, hasTouch: true } });
    const place = await openPainter(page);
    await page.touchscreen.touchStart(...place(0.5, 0.1));
    for (const up of [0.3, 0.6, 0.9]) await page.touchscreen.touchMove(...place(0.5, up));
    await page.touchscreen.touchEnd();
    await settings(page, { problem: "painted" });
    assert.match(await textOf(page, ".tally"), /Points: (99|10\d) of class 0/);
    await assertAccessible(page);
  },
  { only: "chromium" },
);

browserTest("hidden units are shown as the weights make them, and follow the race", async ({ open }) => {
  const link = "steps=30&hidden=3,130&activation=relu&opt=sgd&opt=adam";
  const page = await open(link, { offline: true });
  await choose(page, ".racer:last-of-type [aria-haspopup]", "Hidden units");
  await waitForText(page, ".units .step", "Step 0");
  await page.click(".units [name=play]");
  await waitForText(page, ".units .step", "Step 30");
  const rows = () =>
    page.$$eval(".units tbody tr", (all) =>
      all.map((row) => [...row.cells].map((cell) => Number(cell.textContent))),
    );

  const { weights } = (await magradJson("run", link, "--weights")).runs[1];
  const table = await rows();
  assert.equal(table.length, 3);
  table.forEach(([, , highest, outgoing], unit) => {
    const [across, up, bias] = weights.slice(3 * unit);
    const corner = Math.max(0, Math.sqrt(3) * (Math.abs(across) + Math.abs(up)) + bias);
    assert.ok(Math.abs(highest - corner) < 0.1, `${highest} against ${corner}`);
    const length = Math.hypot(...Array.from({ length: 130 }, (_, next) => weights[9 + 4 * next + unit]));
    assert.ok(Math.abs(outgoing / length - 1) < 0.005);
  });
  const picture = await pixels(page, ".units img");
  assert.ok(
    picture.places("0e6e78").length > 100 && !picture.places("c46a18").length,
    "ReLU is never negative",
  );

  await page.select(".units [name=page]", "Layer 2, units 129 to 130");
  await page.waitForSelector('.units img[alt*="129 to 130"]');
  assert.deepEqual(
    (await rows()).map(([unit]) => unit),
    [129, 130],
  );
  await closeDialog(page);
});
