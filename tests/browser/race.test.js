// The first screen: its controls, and what its canvases show.
import assert from "node:assert/strict";
import { browserTest, copied, inChromium, magradJson, resize, rest, SCREENS, setTheme } from "./harness.js";
import { recordText } from "./legible.js";
import {
  addressOf,
  card,
  choose,
  closeDialog,
  holdingAt,
  pickOptimizer,
  pixels,
  reload,
  scrubTo,
  step,
  text,
  type,
  value,
  waitForStep,
  waitForText,
} from "./page.js";
import { openSetup, RACERS } from "./views.js";

const COST_MENU = "#cost [aria-haspopup]";

/** The share of a map's pixels that are bluer than they are red exactly where the paper's label is 1. */
function agreementWithZebra({ width, height, rgba }) {
  const agrees = (_, index) => {
    const [x1, x2] = [((index % width) + 0.5) / width, 1 - (Math.floor(index / width) + 0.5) / height];
    const label = Math.abs(Math.round(10 ** x1 - 10 ** x2)) % 2;
    return rgba[4 * index + 2] >= rgba[4 * index] === (label === 1);
  };
  return Array.from({ length: width * height }).filter(agrees).length / (width * height);
}

/** The rows of a chart's table, header first. */
async function chartTable(page, chart) {
  await choose(page, `#${chart} [aria-haspopup]`, "Show as a table");
  await page.waitForSelector("dialog table");
  const rows = await page.$$eval("dialog tr", (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  await closeDialog(page);
  return rows;
}

const written = (page) =>
  page.$eval("#cost-chart", (canvas) => canvas.words.map(({ text }) => text).join("|"));

browserTest("the page opens paused, fits a laptop, and shows the paper's target", async ({ open }) => {
  const page = await open();
  await rest(page);
  assert.equal(await text(page, "#play"), "Race");
  assert.equal(await text(page, "#position"), "0 / 10,000");
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), SCREENS.laptop.height);
  assert.ok(agreementWithZebra(await pixels(page, "#target-map")) > 0.97);
  assert.deepEqual(await pixels(page, card(0, "canvas")), await pixels(page, card(3, "canvas")), "one start");
});

browserTest("Race draws every racer's curve, and maps that learn the stripes", async ({ open }) => {
  const page = await open("", { prepare: recordText });
  await page.select("#speed", "Infinity");
  await page.click("#play");
  await rest(page);
  assert.equal(await step(page), 10_000);
  const { runs } = await magradJson("run");
  const costs = runs.map((run) => run.cost_last100);
  const leader = ["MAGrad", "Adam", "RMSProp", "SGD"][costs.indexOf(Math.min(...costs))];
  assert.match(await text(page, "#verdict"), new RegExp(`^${leader} (leads|and .* level) on this seed`));
  const peak = `MAGrad peaks at ${Number(runs[0].peak_cost.toPrecision(2))}, step ${runs[0].peak_step}`;
  for (const words of ["coin flip", peak]) assert.ok((await written(page)).includes(words), words);

  const chart = await pixels(page, "#cost-chart");
  for (const colour of RACERS) assert.ok(chart.places(colour).length > 40, colour);
  for (const [index, run] of runs.entries()) {
    const shown = [run.cost_last100.toFixed(3), `${(100 * run.test_accuracy).toFixed(1)}%`];
    assert.deepEqual(await page.$$eval(card(index, "dd"), (all) => all.map((it) => it.textContent)), shown);
    const agreement = agreementWithZebra(await pixels(page, card(index, "canvas")));
    assert.ok(Math.abs(agreement - run.test_accuracy) < 0.06, `${run.opt}: ${agreement}`);
  }
  const [mean, geometric] = [runs[0].mean_r, runs[0].geometric_r].map((r) => r.toFixed(4));
  assert.equal(await text(page, "#ratio-means"), `mean ${mean}, geometric mean ${geometric}`);
  await page.click(card(1, ".map"));
  await rest(page);
  assert.deepEqual((await pixels(page, "#ratio-chart")).places(RACERS[0]), []);
  assert.equal(await text(page, "#ratio-racer :checked"), "Adam");
});

browserTest("Step, Pause, the slider, Restart and New move the race", async ({ open }) => {
  const page = await open("", { prepare: holdingAt(6) });
  await rest(page);
  const start = await pixels(page, card(0, "canvas"));
  for (let press = 0; press < 3; press++) await page.click("#step");
  await rest(page);
  assert.equal(await step(page), 3);

  await page.click("#play");
  await waitForStep(page, 6);
  await page.click("#play");
  await rest(page);
  assert.equal(await text(page, "#play"), "Resume");
  await page.click("#scrub");
  await rest(page);
  assert.ok(Math.abs((await step(page)) - 5000) < 50);
  assert.notDeepEqual(await pixels(page, card(0, "canvas")), start);

  await page.click("#restart");
  await rest(page);
  assert.deepEqual(await pixels(page, card(0, "canvas")), start);
  await page.click("#new-seed");
  await rest(page);
  assert.notEqual(await value(page, "#seed"), "1");
  assert.notDeepEqual(await pixels(page, card(0, "canvas")), start);
});

inChromium("the default race is paced to 12 s, with its opening drawn out", async ({ open }) => {
  // Each frame is told that 50 ms have passed, however long it really took.
  const steadyClock = (page) =>
    page.evaluateOnNewDocument(() => {
      const request = requestAnimationFrame;
      window.steps = [];
      performance.now = () => 50 * window.steps.length;
      window.requestAnimationFrame = (callback) =>
        request(() => {
          callback(performance.now());
          window.steps.push(Number(document.querySelector("#scrub").value));
        });
    });
  const page = await open("hidden=4&batch=8", { prepare: steadyClock });
  await rest(page);
  await page.click("#play");
  await page.waitForFunction(() => window.steps.at(-1) === 10_000, { polling: 100 });
  const steps = await page.evaluate(() => window.steps);
  const seconds = (wanted) => (steps.findIndex((at) => at >= wanted) - steps.indexOf(1)) / 20 + 0.15;
  for (const [wanted, due] of [
    [10, 1.5],
    [300, 3],
    [10_000, 12],
  ]) {
    assert.ok(Math.abs(seconds(wanted) - due) < 0.25, `step ${wanted} came after ${seconds(wanted)} s`);
  }
});

inChromium("with reduced motion, the step axis does not zoom and nothing eases", async ({ open }) => {
  const page = await open("steps=8000&at=20", { prepare: recordText });
  const motion = async (value) => {
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value }]);
    await rest(page);
    const eases = await page.$$eval("*", (all) =>
      all.some((it) => getComputedStyle(it).transitionDuration !== "0s"),
    );
    return { zoomed: !/\b8,?000\b|\b8k\b/.test(await written(page)), eases };
  };
  assert.deepEqual(await motion("reduce"), { zoomed: false, eases: false });
  assert.deepEqual(await motion("no-preference"), { zoomed: true, eases: true });
});

browserTest("a card changes its racer, and the old curve stays as a ghost", async ({ open }) => {
  const page = await open("steps=1000&opt=adam:lr=0.01&opt=sgd&at=1000");
  await rest(page);
  const sizes = [];
  for (const button of ["larger", "larger", "larger", "smaller"]) {
    await page.click(card(0, `.${button}`));
    sizes.push(await value(page, card(0, "input")));
  }
  assert.deepEqual(sizes, ["0.02", "0.05", "0.1", "0.05"]);
  await rest(page);
  await type(page, card(0, "input"), "0");
  await rest(page);
  assert.equal(await step(page), 1000);
  const haunted = await pixels(page, "#cost-chart");
  await reload(page);
  await rest(page);
  assert.notDeepEqual(haunted, await pixels(page, "#cost-chart"));

  await pickOptimizer(page, "momentum", 1);
  await choose(page, card(1, "[aria-haspopup]"), "Parameters");
  await type(page, "dialog [name=momentum]", "1.5");
  assert.match(await text(page, "dialog form > .error"), /momentum must be at least 0 and less than 1/);
  await type(page, "dialog [name=momentum]", "0.5");
  await rest(page);
  assert.match(await addressOf(page), /opt=adam:lr=0&opt=momentum:lr=[\d.]+,momentum=0.5&/);
});

browserTest(
  "a racer's own settings show on its card and its map, and so does batch noise",
  async ({ open }) => {
    const page = await open("steps=150&hidden=8&opt=lbfgs");
    await choose(page, card(0, "[aria-haspopup]"), "Parameters");
    await page.waitForSelector("dialog [name=activation]");
    await page.select("dialog [name=activation]", "relu");
    await type(page, "dialog [name=batch]", "2");
    await waitForText(page, card(0, ".edits"), "batch=2, activation=relu");
    await waitForText(page, "#invitation", "their own batch and activation");
    await scrubTo(page, 150);
    await rest(page);
    assert.match(await text(page, card(0, ".error")), /larger batch/);
    const map = await pixels(page, card(0, "canvas"));

    const wholeRace = await open("steps=150&hidden=8&batch=2&activation=relu&opt=lbfgs&at=150");
    await rest(wholeRace);
    assert.deepEqual(await pixels(wholeRace, card(0, "canvas")), map);
  },
);

browserTest("racers are added up to twelve, and removed down to one", async ({ open }) => {
  const page = await open("steps=100&opt=sgd&at=100");
  await rest(page);
  const cards = () => page.$$eval(".racer .optimizer", (all) => all.map((name) => name.value));
  await pickOptimizer(page, "lion");
  for (let added = 2; added < 12; added++) await choose(page, card(0, "[aria-haspopup]"), "Duplicate");
  assert.deepEqual(await cards(), ["sgd", "lion", ...Array(10).fill("sgd")]);
  assert.ok(await page.$("#add-racer[hidden]"));
  await choose(page, card(0, "[aria-haspopup]"), "Remove");
  while ((await cards()).length > 1) await choose(page, card(1, "[aria-haspopup]"), "Remove");
  assert.deepEqual(await cards(), ["lion"]);
  await page.click(card(0, "[aria-haspopup]"));
  assert.doesNotMatch(await text(page, ":popover-open"), /Remove/);
});

browserTest("a bad value is named, and the race and the text are kept", async ({ open }) => {
  const page = await open("steps=200&at=200");
  await rest(page);
  const address = await addressOf(page);
  await type(page, card(1, "input"), "1,000");
  assert.match(await text(page, ".notice"), /1,000 is not a number; use a decimal point/);
  assert.equal(await value(page, card(1, "input")), "1,000");

  await page.click(".notice .icon");
  await openSetup(page);
  await type(page, "dialog [name=hidden]", "5000");
  await page.waitForSelector("dialog [name=hidden][aria-invalid]");
  assert.match(await text(page, "dialog [data-control=hidden] .error"), /4,096/);
  await type(page, "dialog [name=hidden]", "4096,4096,4096,4096,4096");
  assert.match(await text(page, "dialog [data-control=hidden] .error"), /1 GiB/);
  assert.equal(await addressOf(page), address);

  await type(page, "dialog [name=hidden]", "7");
  await type(page, "dialog [name=samples]", "300");
  await rest(page);
  assert.match(await text(page, "#job"), /2–7–1 network.* 100 of 300 points/);
  assert.equal(await text(page, card(0, "dt")), "early-stopped", "what decides the lead on a fixed set");
});

inChromium("a scheduled racer's map follows a change in the number of steps", async ({ open }) => {
  const race = "hidden=8&batch=8&opt=adam:lr=0.3,schedule=cosine&at=20";
  const page = await open(`${race}&steps=21`);
  await rest(page);
  await openSetup(page);
  await type(page, "dialog [name=steps]", "900");
  await rest(page);
  const map = await pixels(page, card(0, "canvas"));
  const other = await open(`${race}&steps=900`);
  await rest(other);
  assert.deepEqual(map, await pixels(other, card(0, "canvas")));
});

browserTest("news passes by itself, and an error stays", async ({ open }) => {
  const page = await open();
  const outlastsItsTime = () =>
    page.$eval(".notice", (notice) => (window.heldTimers.forEach((fire) => fire()), notice.isConnected));
  await copied(page, () => page.click("#copy-link"));
  assert.equal(await outlastsItsTime(), false);
  await type(page, "#seed", "x");
  assert.equal(await outlastsItsTime(), true);
});

inChromium("the system's theme recolours the race, and is no edit", async ({ open }) => {
  const page = await open("steps=100&at=100", { theme: "light" });
  const colour = () => page.$eval(card(0), (racer) => racer.style.getPropertyValue("--racer").slice(1));
  assert.equal(await colour(), RACERS[0]);
  await type(page, "#seed", "x");
  await setTheme(page, "dark");
  await rest(page);
  assert.notEqual(await colour(), RACERS[0]);
  assert.ok((await pixels(page, "#cost-chart")).places(await colour()).length > 40);
  assert.match(await text(page, ".notice code"), /^x$/);
  assert.equal(await value(page, "#seed"), "x");
  await type(page, "#seed", "2");
  assert.equal(await page.$(".notice"), null);
});

browserTest("a racer that diverges says so, and the others go on", async ({ open }) => {
  const link = "steps=300&activation=relu&opt=sgd:lr=1e12&opt=adam";
  const page = await open(`${link}&at=300`);
  await rest(page);
  const { runs } = await magradJson("run", link);
  assert.match(
    await text(page, card(0, ".error")),
    new RegExp(`step ${runs[0].diverged_at}\\b.*smaller step size`),
  );
  assert.equal(await text(page, card(1, "dd")), runs[1].cost_last100.toFixed(3));
  await scrubTo(page, 1);
  await rest(page);
  assert.equal(await text(page, card(0, ".error")), "");
});

inChromium("the cost is shown by gradients or seconds, and against the test cost", async ({ open }) => {
  const link = "steps=200&hidden=8&samples=100&opt=sgd&opt=psgd";
  const page = await open(`${link}&at=200`);
  const lastRow = async (choice) => {
    await choose(page, COST_MENU, choice);
    await rest(page);
    return (await chartTable(page, "cost")).at(-1);
  };
  const { runs } = await magradJson("run", link);
  const [, ...both] = await lastRow("Training against test");
  assert.deepEqual(
    [both[1], both[3]].map(parseFloat),
    runs.map((run) => Number(run.test_cost.toPrecision(4))),
  );
  assert.deepEqual((await lastRow("By gradient")).slice(0, 3), [
    "mean over gradient evaluations 398 to 400",
    "none",
    "none",
  ]);
  assert.match((await lastRow("By seconds"))[0], /^mean over seconds on this device [\d.]*[1-9]/);
});

inChromium("costs of zero or less are drawn as they are, and give no r", async ({ open }) => {
  // One step of 0.5 down x² + y² lands exactly on 0, and the same hill sunk by 3 is never positive.
  const bowl = "problem=landscape&steps=20&at=20&opt=sgd:lr=0.5&formula=x^2%2By^2";
  const page = await open(bowl, { prepare: recordText });
  await rest(page);
  assert.match(await written(page), /SGD reaches zero, step 2/);
  assert.match(await text(page, "#ratio-means"), /r has no value/);

  await page.evaluate((link) => window.magrad.run(link), `${bowl}-3`);
  await rest(page);
  assert.doesNotMatch(await written(page), /reaches zero/);
  assert.deepEqual((await chartTable(page, "cost")).at(-1), ["step 20", "-3"]);
  assert.deepEqual((await chartTable(page, "ratio")).at(-1), ["step 20", "none", "none"]);
  await choose(page, COST_MENU, "Logarithmic");
  await rest(page);
  assert.match(await written(page), /SGD goes below zero, step 1/);
});

inChromium("a chart of the test cost does not mark the training cost's zero", async ({ open }) => {
  const memorised = "problem=circle&samples=2&hidden=8&opt=sgd:lr=1000&steps=20&at=20&view.scale=log";
  const page = await open(memorised, { prepare: recordText });
  await rest(page);
  assert.match(await written(page), /reaches zero, step 3/);
  await choose(page, COST_MENU, "Test cost");
  await rest(page);
  assert.doesNotMatch(await written(page), /reaches zero/);
});

inChromium("canvases have one pixel for each of the screen's", async ({ open }) => {
  const page = await open("steps=100&at=100");
  for (const ratio of [1, 1.5, 3]) {
    await resize(page, { ...SCREENS.projector, width: 1000 + 8 * ratio, deviceScaleFactor: ratio });
    await rest(page);
    const sizes = await page.$$eval("#panel-race canvas", (all) =>
      all.map((it) => [it.width, it.clientWidth]),
    );
    for (const [device, css] of sizes) assert.equal(device, Math.round(css * ratio));
  }
});

browserTest("the race is run and read from the keyboard, and its outcome is said once", async ({ open }) => {
  const page = await open("steps=300");
  await page.$eval("#announcer", (region) => {
    window.said = [];
    new MutationObserver(() => window.said.push(region.textContent)).observe(region, { childList: true });
  });
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.$(`${selector}:focus-visible`)); presses++) {
      assert.ok(presses < 40, `Tab never reached ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await page.select("#speed", "Infinity");
  await tabTo("#play");
  await page.keyboard.press("Enter");
  await rest(page);
  await resize(page, SCREENS.projector);
  await rest(page);
  assert.deepEqual(await page.evaluate(() => window.said), [await text(page, "#verdict")]);

  await tabTo("#cost-chart");
  await page.keyboard.press("End");
  assert.match(await text(page, "#announcer"), /^mean over steps \d+ to 300, MAGrad [\d.]+, Adam [\d.]+/);
  await tabTo(card(0, "[aria-haspopup]"));
  for (const key of ["Enter", "End", "Enter"]) await page.keyboard.press(key);
  assert.equal(await value(page, card(0, ".optimizer")), "adam");
  await tabTo(card(0, "input"));
  await page.keyboard.press("ArrowUp");
  assert.equal(await value(page, card(0, "input")), "0.02");
});

inChromium("a phone has large targets, maps three across, and terms that answer a tap", async ({ open }) => {
  const page = await open("steps=300&at=300", {
    screen: { ...SCREENS.phone, hasTouch: true, isMobile: true },
  });
  await rest(page);
  const boxes = (selector) =>
    page.$$eval(selector, (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  for (const { width, height, bottom } of await boxes(".transport :is(.button, input, select)")) {
    assert.ok(width >= 44 && height >= 44 && bottom <= SCREENS.phone.height);
  }
  const tops = (await boxes(".card")).map(({ top }) => top);
  assert.equal(tops.filter((top) => top === tops[0]).length, 3);

  await page.tap(".seed .term");
  await waitForText(page, ":popover-open", "starting weights");
  await page.tap(".chart-switch [value=ratio]");
  await page.waitForSelector("#ratio-chart", { visible: true });
  await rest(page);
  await page.tap("#ratio-chart");
  await waitForText(page, "#ratio .readout", "step");
});
