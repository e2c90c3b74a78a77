// Nothing on screen outlives what it was about: dialogs, half-typed text, errors and the browser's history.
import assert from "node:assert/strict";
import { browserTest, inChromium, rest, ROOT } from "./harness.js";
import {
  addressOf,
  card,
  choose,
  closeDialog,
  copyLink,
  holdingAt,
  keysOf,
  step,
  text,
  type,
  value,
  waitForStep,
  waitForText,
  pickOptimizer,
} from "./page.js";
import { mapAt, openSetup, pick, settings } from "./views.js";

const SMALL = "steps=300&hidden=4&batch=8";
const MENU = "[aria-haspopup]";

/** Presses Back, and waits until the page has followed. */
async function back(page) {
  await page.evaluate(
    () => new Promise((resolve) => (addEventListener("hashchange", resolve, { once: true }), history.back())),
  );
  await rest(page);
}

async function reload(page) {
  await page.reload();
  await page.waitForFunction(() => window.magrad);
  await rest(page);
}

/** Types over a field's text, and presses nothing more. */
async function halfType(page, selector, typed) {
  await page.$eval(selector, (field) => (field.focus(), field.select()));
  await page.keyboard.type(typed);
}

const colours = (page) =>
  page.$$eval(".racer", (all) => all.map((it) => it.style.getPropertyValue("--racer")));

browserTest("Back closes every dialog about the race that it undoes", async ({ open }) => {
  const page = await open(SMALL);
  for (const [button, label] of [
    [card(0, MENU), "Parameters"],
    [card(0, MENU), "Edit rule"],
    [card(0, MENU), "Inside a step"],
    [card(0, MENU), "Hidden units"],
    [`#target ${MENU}`, "Paint points"],
    ["#setup"],
  ]) {
    await choose(page, card(0, MENU), "Remove");
    await (label ? choose(page, button, label) : page.click(button));
    await page.waitForSelector("dialog[open]");
    await back(page);
    assert.equal(await page.$("dialog[open]"), null, label);
    assert.equal(await value(page, card(0, ".optimizer")), "magrad");
  }
});

inChromium("colours and the r chart follow their racers when one is removed", async ({ open }) => {
  const page = await open(`${SMALL}&at=50`);
  await page.click(card(2, ".map"));
  const before = await colours(page);
  await choose(page, card(0, MENU), "Remove");
  await rest(page);
  assert.deepEqual(await colours(page), before.slice(1));
  assert.equal(await text(page, "#ratio-racer :checked"), "RMSProp");
  const other = await open(await copyLink(page));
  assert.deepEqual(await colours(other), before.slice(1));
  assert.equal(await text(other, "#ratio-racer :checked"), "RMSProp");
});

browserTest("a link copied over a half-typed step size has it, and its fingerprints", async ({ open }) => {
  const page = await open("steps=3000&opt=adam&at=3000");
  await rest(page);
  await halfType(page, card(0, "input"), "0.03");
  const link = await copyLink(page);
  assert.equal(keysOf(link).get("opt"), "adam:lr=0.03");
  const other = await open(link);
  await waitForText(other, ".notice", "step 3,000: the fingerprints match");
});

inChromium("after an edit in play, Back and a reload keep the step", async ({ open }) => {
  const page = await open(SMALL, { prepare: holdingAt(20) });
  await page.click("#play");
  await waitForStep(page, 20);
  const held = await step(page);
  await page.click(card(1, ".larger"));
  await reload(page);
  assert.deepEqual([await step(page), await value(page, card(1, "input"))], [held, "0.02"]);
  await back(page);
  assert.deepEqual([await step(page), await value(page, card(1, "input"))], [held, "0.01"]);
});

inChromium("one action is one entry in the history, however quick or long", async ({ open }) => {
  const page = await open("problem=ravine&steps=50");
  await mapAt(page, 0);
  const entries = async () => (await addressOf(page), page.evaluate(() => history.length));
  const before = await entries();
  await page.$eval(card(0, ".larger"), (button) => (button.click(), button.click()));
  assert.equal(await entries(), before + 2);
  const { x, y } = await (await page.$("#landscape-map")).boundingBox();
  await page.mouse.move(x + 150, y + 150);
  await page.mouse.down();
  for (const across of [170, 190, 210]) {
    await page.mouse.move(x + across, y + 150);
    await addressOf(page);
  }
  await page.mouse.up();
  assert.equal(await entries(), before + 3);
  await openSetup(page);
  await pick(page, "moons");
  assert.equal(await entries(), before + 4);
});

browserTest("a refusal goes with its cause, and Enter tries again", async ({ open }) => {
  const page = await open("problem=landscape&formula=x^2%2By^2&start=-1,1&steps=50");
  await mapAt(page, 0);
  const [formula, start] = ["#landscape [name=formula]", "#landscape-card [name=start]"];
  await type(page, formula, "sqrt(x) + y^2");
  await page.waitForSelector(`${formula}[aria-invalid]`);
  await type(page, start, "2,1");
  await page.focus(formula);
  await page.keyboard.press("Enter");
  await settings(page, { formula: "sqrt(x) + y^2" });
  assert.equal(await text(page, "#landscape .error"), "");

  await type(page, formula, "x^2 + y^2");
  await type(page, start, "here");
  await page.waitForSelector(`${start}[aria-invalid]`);
  await rest(page);
  await page.click("#landscape-map");
  assert.equal(await value(page, start), (await settings(page)).get("start"));
  assert.equal(await text(page, "#landscape-card .error"), "");
});

inChromium("a painting outlasts another problem and a reload", async ({ open }) => {
  const page = await open(SMALL);
  const openPainter = async () => {
    await choose(page, `#target ${MENU}`, "Paint points");
    await page.waitForSelector(".paint canvas[width]");
  };
  await openPainter();
  await page.click(".paint canvas");
  await closeDialog(page);
  await openSetup(page);
  await pick(page, "moons");
  await settings(page, { problem: "moons" });
  await reload(page);
  await openPainter();
  assert.equal(await text(page, ".tally"), "Points: 1 of class 0.");
  await page.click(".paint [name=clear]");
  await closeDialog(page);
  await openPainter();
  assert.match(await text(page, ".tally"), /^No points/);
});

browserTest(
  "another optimizer loses no settings, and the arrow keys step from what was typed",
  async ({ open }) => {
    const page = await open(`${SMALL}&opt=adam:lr=0.3,beta1=0.5`);
    await pickOptimizer(page, "adamw", 0);
    assert.equal(await value(page, card(0, ".optimizer")), "adamw");
    await pickOptimizer(page, "adam", 0);
    await settings(page, { opt: "adam:lr=0.3,beta1=0.5" });
    await type(page, card(0, "input"), "0.5", "ArrowUp");
    await settings(page, { opt: "adam:lr=1,beta1=0.5" });
  },
);

inChromium("text that is being typed outlasts frames, and not Back", async ({ open }) => {
  const page = await open(SMALL, { prepare: holdingAt(5) });
  await page.click("#new-seed");
  await page.click("#play");
  await halfType(page, card(1, "input"), "0.0");
  await page.evaluate(() => (window.heldAt = 12));
  await waitForStep(page, 12);
  assert.equal(await value(page, card(1, "input")), "0.0");
  await back(page);
  assert.equal(await value(page, card(1, "input")), "0.01");
});

inChromium("Back undoes the dark theme, and a link keeps it", async ({ open }) => {
  const page = await open(SMALL, { theme: "light" });
  const theme = () => page.evaluate(() => document.documentElement.dataset.theme);
  await choose(page, "#page-menu", "Dark theme");
  await page.evaluate(() => (location.hash = "seed=5"));
  await page.waitForFunction(() => document.querySelector("#seed").value === "5");
  assert.equal(await theme(), "dark");
  await back(page);
  assert.equal(await theme(), "dark");
  await back(page);
  assert.equal(await theme(), "light");
});

inChromium("an address with no settings, or an unknown key, is explained", async ({ open }) => {
  const page = await open("seed=9&study.kind=swep");
  assert.match(await text(page, ".notice"), /left out.*swep is not one of/);
  await choose(page, "#page-menu", "Open a link");
  await type(page, "#pasted-link", "https://example.org/lab/", "Tab");
  await page.click("dialog .primary");
  assert.match(await text(page, ".notice"), /settings come after #/);
  assert.equal(await value(page, "#seed"), "9");
});

inChromium("a part that cannot be loaded offers a reload, which keeps the race", async ({ open, errors }) => {
  const page = await open("seed=9");
  await page.setOfflineMode(true);
  await page.click("#setup");
  await waitForText(page, ".notice", "could not be loaded");
  await page.setOfflineMode(false);
  await Promise.all([page.waitForNavigation(), page.click(".notice .row .button")]);
  await page.waitForFunction(() => window.magrad);
  await openSetup(page);
  assert.equal(await value(page, "#seed"), "9");
  errors.length = 0;
});

const study = (kind, name) => `#study-${kind} [data-part=${name}]`;

inChromium("a sweep keeps its Apply and its place while one of its races is looked at", async ({ open }) => {
  const options = "study.kind=sweep&study.seeds=2&study.tuning-seeds=1&study.grid=0.01,0.1&study.refine=no";
  const page = await open(`problem=ravine&steps=50&view.tab=compare&${options}`);
  await page.waitForSelector(study("sweep", "apply"), { visible: true });
  await rest(page);
  const openLastRace = () =>
    page.$$eval('#study-sweep button[title="Open as a race"]', (all) => {
      all.at(-1).closest("details")?.setAttribute("open", "");
      all.at(-1).scrollIntoView();
      const place = scrollY;
      all.at(-1).click();
      return place;
    });
  const place = await openLastRace();
  await rest(page);
  await back(page);
  assert.ok(place > 0);
  assert.equal(await page.evaluate(() => scrollY), place);
  await openLastRace();
  await rest(page);
  await page.click("#tab-compare");
  await page.waitForSelector(study("sweep", "apply"), { visible: true });
});

inChromium("a heat map offers what it can draw, and says when its form has changed", async ({ open }) => {
  const page = await open("problem=ravine&steps=30&opt=sgd&opt=adam&view.tab=compare");
  await page.locator("::-p-text(Heat map)").click();
  const offered = () => page.$$eval("#study-map [name=against] option", (all) => all.map((it) => it.value));
  assert.equal(await text(page, study("map", "error")), "");
  assert.deepEqual(
    (await offered()).filter((name) => ["lr", "beta1", "samples"].includes(name)),
    [],
  );
  await page.click(study("map", "run"));
  await page.waitForSelector("#study-map[data-state=complete]");
  assert.ok(await page.$(`${study("map", "other-options")}[hidden]`));
  await page.select("#study-map [name=racer]", "2");
  assert.ok((await offered()).includes("beta1"));
  await page.waitForSelector(study("map", "other-options"), { visible: true });
});

inChromium("a study's failure goes when it is resumed", async ({ open }) => {
  const failing = () => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (job) {
      if (window.isMended) return post.call(this, job);
      setTimeout(() => this.onerror(new ErrorEvent("error", { message: "Out of memory." })));
    };
  };
  const link = "problem=ravine&steps=30&gradient-noise=1&view.tab=compare&study.kind=compare&study.seeds=2";
  const page = await open(link, { prepare: (page) => page.evaluateOnNewDocument(failing) });
  await waitForText(page, ".notice", "failed");
  await page.$eval(study("compare", "resume"), (resume) => ((window.isMended = true), resume.click()));
  await page.waitForSelector("#study-compare[data-state=complete]");
  assert.equal(await page.$(".notice"), null);
});

inChromium("a lesson outlasts a reload, and its link does not give the answer", async ({ open }) => {
  const page = await open("class.lesson=bigger-step");
  await page.locator("[name=choice]").click();
  await page.click("#banner form button");
  await page.locator("#banner [data-part=skip]").click();
  await page.waitForSelector("#banner [data-part=outcome]", { visible: true });
  const [outcome, link] = [await text(page, "[data-part=outcome]"), await copyLink(page)];
  await addressOf(page);
  await reload(page);
  await page.waitForSelector("#banner [data-part=outcome]", { visible: true });
  assert.equal(await text(page, "[data-part=outcome]"), outcome);

  const other = await open(link);
  await other.waitForSelector("#banner [name=choice]", { visible: true });
  await rest(other);
  assert.equal(await step(other), 0);
});

inChromium("the Table tile names the table being raced, when that came in a file", async ({ open }) => {
  const page = await open(SMALL);
  const [chooser] = await Promise.all([
    page.waitForFileChooser(),
    choose(page, "#page-menu", "Open an experiment"),
  ]);
  await chooser.accept([`${ROOT}/tests/fixtures/v1/large-table.magrad`]);
  await waitForText(page, "#question", "your table");
  await openSetup(page);
  await page.click(".picker [value=table]");
  await waitForText(page, ".import-status", "The race is on");
});
