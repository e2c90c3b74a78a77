// Walks every tab, menu and dialog. Each must pass axe-core in both themes, and fit every screen.
// With MAGRAD_SCREENSHOTS=1 it also saves each view in target/screenshots. Only Chromium can be told the theme.
import assert from "node:assert/strict";
import { checkHandIns, finishPart, importTable, openTool, shown } from "./classroom.js";
import {
  assertAccessible,
  assertFits,
  inChromium,
  resize,
  rest,
  SCREENS,
  screenshot,
  setTheme,
  THEMES,
} from "./harness.js";
import { closeDialog, waitForText } from "./page.js";
import { mapAt } from "./views.js";

const ZOOMED_LAPTOP = { width: SCREENS.laptop.width / 2, height: SCREENS.laptop.height / 2 };
const SHORT_RACE = "steps=300&at=300";

async function inspect(page, view) {
  for (const theme of THEMES) {
    await setTheme(page, theme);
    await assertAccessible(page, `${view}, ${theme}`);
  }
  for (const [name, screen] of Object.entries({ zoomed: ZOOMED_LAPTOP, ...SCREENS }).reverse()) {
    await resize(page, screen);
    await assertFits(page, view);
    if (!process.env.MAGRAD_SCREENSHOTS) continue;
    await setTheme(page, name === "projector" ? "dark" : "light");
    await screenshot(page, `${name} ${view}`);
  }
  await resize(page, SCREENS.laptop);
}

async function inspectDialog(page, view) {
  await page.waitForSelector("dialog[open]");
  await rest(page);
  await page.$$eval("dialog details", (folds) => folds.forEach((fold) => (fold.open = true)));
  await inspect(page, view);
  assert.ok(await page.$("dialog:focus-within"), `${view} does not take the focus`);
  await closeDialog(page);
}

/** Opens each menu, and each of its dialogs that is not in `seen`. */
async function walkMenus(page, scene, seen = new Set()) {
  // The racers' menus are all alike, so the first stands for the rest.
  for (const menu of await page.$$('[aria-haspopup="menu"]:not(.racer ~ .racer *)')) {
    if (!(await menu.isVisible())) continue;
    await menu.click();
    await assertAccessible(page, `a menu of the ${scene}`);
    const labels = await page.$$eval(":popover-open :enabled", (items) =>
      items.map((item) => item.textContent),
    );
    await page.keyboard.press("Escape");
    // The file picker is the browser's own.
    for (const label of labels.filter((label) => /…$|matrix/.test(label) && !/experiment file/.test(label))) {
      if (seen.has(label)) continue;
      seen.add(label);
      await menu.click();
      await page.click(`:popover-open ::-p-text(${label})`);
      await inspectDialog(page, `${scene} ${label}`);
    }
  }
  return seen;
}

inChromium("the race, with its menus and dialogs", async ({ open }) => {
  const page = await open("steps=300&at=200");
  await inspect(page, "race");
  await page.click("#setup");
  await inspectDialog(page, "setup");
  await page.click(".racer .optimizer");
  await inspectDialog(page, "optimizer picker");
  const dialogs = await walkMenus(page, "race");
  assert.ok(dialogs.size >= 8, `only found ${[...dialogs]}`);

  await page.evaluate(() => (location.hash = "problem=ravine&steps=100&at=100"));
  await mapAt(page, 100);
  await inspect(page, "landscape");
  await walkMenus(page, "landscape", dialogs);
  await page.click("#setup");
  await inspectDialog(page, "landscape setup");
});

inChromium("a table, large type, an error and the embedded race", async ({ open }) => {
  const page = await open("steps=300");
  await importTable(page, () => inspect(page, "table import"));
  await inspect(page, "table");
  await inspect(await open(`${SHORT_RACE}&view.large=1`), "large type");
  const refused = await open("opt=adma");
  await inspect(refused, "error");
  await waitForText(refused, ".notice", "adma");
  await inspect(await open(`${SHORT_RACE}&view.embed=1`), "embedded");
});

inChromium("the Compare and Paper tabs, with results", async ({ open }) => {
  const studies = { compare: "steps=50", sweep: "steps=50", map: "steps=20", paper: "study.steps=100" };
  for (const [kind, small] of Object.entries(studies)) {
    const tab = kind === "paper" ? kind : "compare";
    const page = await open(`${small}&view.tab=${tab}&study.kind=${kind}&study.seeds=3`);
    await page.waitForSelector(`#study-${kind}[data-state="complete"]`);
    await inspect(page, `study ${kind}`);
    await page.close();
  }
});

inChromium("lessons and assignments", async ({ open }) => {
  const page = await open("view.tab=lessons");
  await page.waitForSelector("[data-lesson]");
  await inspect(page, "lessons");
  await page.click('[data-lesson="momentum"]');
  await page.waitForSelector(".lesson");
  await inspect(page, "lesson question");
  await finishPart(page, 1);
  await inspect(page, "lesson answer");
  for (const [link, view] of [
    ["class.lesson=zero-weights&init=zero", "lesson with four racers"],
    ["class.lesson=bigger-step&view.large=1", "lesson in large type"],
  ]) {
    const other = await open(link);
    await other.waitForSelector(".lesson");
    await inspect(other, view);
  }
  await page.bringToFront();
  await openTool(page, "make");
  await inspectDialog(page, "make an assignment");
  await openTool(page, "check");
  await checkHandIns(page, "steps=9&class.goal=test_cost<1", "Ada #steps=9\nBo #steps=8\nCy forgot");
  await inspectDialog(page, "check hand-ins");

  const student = await open(
    `${SHORT_RACE}&class.task=Tune it.&class.goal=test_cost<1&class.lock=seed,optimizer`,
  );
  await waitForText(student, ".assignment", "Goal met");
  await inspect(student, "assignment");
  await (await shown(student, "hand-in")).click();
  await inspectDialog(student, "hand in");
});
