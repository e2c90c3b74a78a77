// The page's views, which everyone.test.js walks, and the steps to them that other tests share.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { checkHandIns, editCopyOf, finishPart, importTable, openTool, shown } from "./classroom.js";
import { rest, ROOT } from "./harness.js";
import { addressOf, card, choose, closeDialog, keysOf, type, waitForText } from "./page.js";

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

const SHORT_RACE = "steps=300&at=300";
const SMALL_NETWORK = "steps=60&hidden=8&batch=16";
const rule = (title) => encodeURIComponent(`# ${title}\nparam lr = 0.1\nw = w - lr * g`);
/** Namesakes, twins, a mid-run change, a racer that diverges, and the longest title that a rule can have. */
const LONG_NAMES = [
  "opt=cautious-adamw:lr=0.00025,beta2=0.98,weight_decay=0.001",
  "opt=cautious-adamw:lr=0.00025,beta2=0.9995,weight_decay=0.01",
  "opt=barzilai-borwein&opt=barzilai-borwein&opt=sgd:lr=0.215&opt=sgd:lr=1e38",
  `rule=${rule("Wonderful Momentum Mk II")}`,
].join("&");
const CHANGE = "edit=5@20:lr=0.000125";
const LONG = { longNames: true };

/** Looks at the dialog that is opening, with its folds open, and closes it. */
export async function lookAtDialog(page, look, sight, options) {
  await page.waitForSelector("dialog[open]");
  await rest(page);
  assert.ok(await page.$("dialog:focus-within"), `${sight} does not take the focus`);
  await page.$$eval("dialog details", (folds) => folds.forEach((fold) => (fold.open = true)));
  await look(page, sight, options);
  await page.focus("dialog[open] button");
  await closeDialog(page);
}

/** Looks at the menu of `button`, and at each dialog that it leads to. Gives how many there were. */
async function lookAtMenu(page, look, button, sight) {
  await page.click(button);
  const labels = await page.$$eval(":popover-open :enabled", (items) =>
    items.map((item) => item.textContent),
  );
  await look(page, sight, LONG);
  await page.$eval(":popover-open", (menu) => menu.hidePopover());
  // The file picker is the browser's own.
  const dialogs = labels.filter((label) => /…$|matrix|a table$/.test(label) && !/ file/.test(label));
  for (const label of dialogs) {
    await choose(page, button, label);
    await lookAtDialog(page, look, `${sight}, ${label}`, LONG);
  }
  return dialogs.length;
}

/** A view that is one link, once `selector` is on show. */
const linked =
  (link, selector = "main", options = {}) =>
  async ({ open, look }) => {
    const page = await open(link);
    await page.waitForSelector(selector, { visible: true });
    await look(page, "as opened", options);
  };

const study =
  (kind, link) =>
  async ({ open, look }) => {
    const page = await open(`${link}&view.tab=${kind === "paper" ? kind : "compare"}&study.kind=${kind}`);
    await page.waitForSelector(`#study-${kind}[data-state="complete"]`);
    await rest(page);
    await page.$$eval(`#study-${kind} details`, (folds) => folds.forEach((fold) => (fold.open = true)));
    await look(page, "complete", LONG);
  };
const TWO_LONG_NAMES = LONG_NAMES.split("&", 2).join("&");

/**
 * Each view leads a page through some of its states, and calls `look(page, sight, options)` at each. `open(link)` gives
 * the page, and the options are those of `illegibleText`.
 */
export const VIEWS = {
  "the first screen": linked(""),
  "the introduction and the gallery": linked("view.tab=about", ".welcome canvas[width]"),
  "a finished race": linked(`${SHORT_RACE}&view.target=0.6&view.zoom=0,200`),
  "an embedded race": linked(`${SHORT_RACE}&view.embed=1`),
  "a refused link": linked("opt=adma", ".notice"),
  "a measure by layer": linked(`${SHORT_RACE}&view.measure=update_norm&view.by=layer`),
  "an enlarged map": linked(`${SMALL_NETWORK}&${TWO_LONG_NAMES}&at=60&view.enlarged=2`, "#enlarged", LONG),
  "the network's landscape": linked(
    `${SMALL_NETWORK}&${TWO_LONG_NAMES}&at=60&view.weights=1,2`,
    "#weights",
    LONG,
  ),
  "MNIST-1D": linked("problem=mnist1d&hidden=8&at=5", "#pair"),
  "modular addition": linked("problem=modular&hidden=8&at=5", "#pair"),

  async "long names, with every menu and dialog"({ open, look }) {
    const page = await open(`${SMALL_NETWORK}&${LONG_NAMES}&${CHANGE}&seed=4294967295&at=40`);
    await look(page, "race", LONG);
    let dialogs = 0;
    for (const [sight, within] of Object.entries({
      page: ".masthead",
      cost: "#cost",
      target: "#target",
      card: card(0),
    }))
      dialogs += await lookAtMenu(page, look, `${within} [aria-haspopup=menu]`, `${sight} menu`);
    assert.ok(dialogs >= 12, `only found ${dialogs} dialogs`);
    await page.click("#setup");
    await lookAtDialog(page, look, "setup", LONG);
    await page.click(card(0, ".optimizer"));
    await lookAtDialog(page, look, "optimizer picker");
  },

  async "inside other steps"({ open, look }) {
    const page = await open(`${SMALL_NETWORK}&opt=soap&opt=line-search&at=20`);
    for (const [place, sight] of ["matrices", "a line search"].entries()) {
      await choose(page, card(place, "[aria-haspopup]"), "Inside a step");
      await lookAtDialog(page, look, sight);
    }
    await choose(page, card(0, "[aria-haspopup]"), "Edit rule");
    await type(page, "dialog textarea", "w = w - sqr(g)");
    await page.waitForSelector(".rule-marks mark");
    await lookAtDialog(page, look, "a mistake in a rule");
  },

  async "a landscape"({ open, look }) {
    const page = await open(`problem=beale&steps=100&at=100&${LONG_NAMES}`);
    await mapAt(page, 100);
    await look(page, "long names", LONG);
    const ravine = await open("problem=ravine&condition=1000000&start=-3.125,0.0625&steps=100&at=100");
    await mapAt(ravine, 100);
    await look(ravine, "ravine");
    await lookAtMenu(ravine, look, "#landscape [aria-haspopup=menu]", "menu");
  },

  async "a table"({ open, look }) {
    const page = await open("steps=300");
    await importTable(page, () => look(page, "preview"));
    await look(page, "race");
    const digits = await open("problem=digits&hidden=8&at=20");
    await digits.waitForSelector("#pair");
    await look(digits, "digits");
    await choose(digits, card(0, "[aria-haspopup]"), "Confusion matrix");
    await lookAtDialog(digits, look, "confusion matrix");
  },

  "a comparison": study("compare", `${SMALL_NETWORK}&${LONG_NAMES}&study.seeds=6`),
  "a sweep": study("sweep", `${SMALL_NETWORK}&${TWO_LONG_NAMES}&study.seeds=3&study.tuning-seeds=1`),
  "a heat map": study("map", `${SMALL_NETWORK}&study.against=batch&study.rows=4,8,16&study.seeds=2`),
  "a trend": study("over", `${SMALL_NETWORK}&${TWO_LONG_NAMES}&study.rows=2,4,8&study.seeds=2`),
  "the suite": study("suite", "opt=adam&opt=sgd&study.workloads=noisy&study.trials=3&study.seeds=2"),
  "the paper": study("paper", "study.steps=60&study.batch=16&study.seeds=3&study.tuning-seeds=1"),

  async lessons({ open, look }) {
    const page = await open("view.tab=lessons");
    await page.waitForSelector("[data-lesson]");
    await look(page, "list");
    await page.click('[data-lesson="momentum"]');
    await page.waitForSelector(".lesson");
    await look(page, "question");
    await finishPart(page, 1);
    await look(page, "answer");
    for (const lesson of ["mean-ratio"]) {
      const other = await open(`class.lesson=${lesson}`);
      await finishPart(other, 1);
      await look(other, lesson);
    }
  },

  async "a lecturer's course, and the editor"({ open, look }) {
    const page = await open(readFileSync(`${ROOT}/tests/fixtures/v2/course-link.txt`, "utf8").trim());
    await shown(page, "received");
    await look(page, "course");
    await page.click('[data-part="course"] [data-lesson="1"]');
    await page.waitForSelector(".lesson math");
    await look(page, "formulas");
    await finishPart(page, 1);
    await page.click('[data-part="onward"]');
    await page.waitForSelector(".lesson legend:dir(rtl)");
    await finishPart(page, 1);
    await look(page, "right to left");

    await editCopyOf(page, "Why momentum?");
    await page.locator("summary::-p-text(A measure along the race)").click();
    await type(page, '[name="claims 1"]', "edge > slow", "Tab");
    await look(page, "a part");
    await page.click(".outline button");
    await look(page, "a lesson");
    await page.click('[data-part="preview"]');
    await finishPart(page, 1);
    await look(page, "a false claim");
  },

  async assignments({ open, look }) {
    const page = await open("view.tab=lessons");
    await openTool(page, "make");
    await lookAtDialog(page, look, "make");
    await openTool(page, "check");
    await checkHandIns(
      page,
      "steps=9&class.goal=test_cost<1",
      "Ada Lovelace #steps=9\nBo #steps=8\nCy forgot",
    );
    await lookAtDialog(page, look, "check");
    const student = await open(
      `${SHORT_RACE}&class.task=Tune it.&class.goal=test_cost<1&class.lock=seed,optimizer`,
    );
    await waitForText(student, ".assignment", "Goal met");
    await look(student, "goal met");
    await (await shown(student, "hand-in")).click();
    await lookAtDialog(student, look, "hand in");
  },
};
