// The browser's own translation must leave the page working, and its code, numbers and names as they are.
import assert from "node:assert/strict";
import { importTable, shown } from "./classroom.js";
import { browserTest, copied, inChromium, rest } from "./harness.js";
import {
  assertCommandAgrees,
  card,
  closeDialog,
  copyLink,
  holdingAt,
  keysOf,
  text,
  textOf,
  type,
  waitForStep,
  waitForText,
} from "./page.js";

/**
 * Runs in the page. Like Chrome's translator, it puts two `font` elements in the place of each text node, and does the
 * same to later text. Its language is English in capitals, with points and commas traded.
 */
function translate() {
  const foreign = (words) => words.toUpperCase().replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  const font = (child) => document.createElement("font").appendChild(child).parentNode;
  const pass = () => {
    const [walker, nodes] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) {
      const said = node.parentElement.closest("[translate]")?.getAttribute("translate");
      if (said === "no" || !node.data.trim() || node.parentElement.closest("font, script, style")) continue;
      node.replaceWith(font(font(new Text(foreign(node.data)))));
    }
  };
  // A translation comes from a server, so it arrives in a later task.
  new MutationObserver(() => setTimeout(pass)).observe(document.body, { childList: true, subtree: true });
  pass();
}

/** Waits until what the page has written is translated. Timers fire in order. */
async function translated(page) {
  await rest(page);
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

const textsOf = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
const RACE = "steps=1200&hidden=8&opt=lion&opt=shampoo&opt=sgd:lr=0.5&opt=sgd:lr=0.005";

for (const when of ["before", "during"]) {
  browserTest(`a race translated ${when} play runs, and keeps its names and numbers`, async ({ open }) => {
    const page = await open(RACE, { prepare: holdingAt(5) });
    if (when === "before") await page.evaluate(translate);
    await page.click("#play");
    await waitForStep(page, 5);
    if (when === "during") await page.evaluate(translate);
    await waitForText(page, "#play", "PAUSE");

    // Words that have not changed stay translated while frames go by.
    const label = await page.$("#play font");
    await page.evaluate(() => (window.heldAt = 20));
    await waitForStep(page, 20);
    assert.ok(await label.evaluate((font) => font.isConnected));

    await page.select("#speed", "Infinity");
    await page.evaluate(() => (window.heldAt = Infinity));
    await waitForText(page, "#play", "REPLAY");
    await translated(page);
    assert.equal(await page.$eval("#play use", (icon) => icon.getAttribute("href")), "#icon-play");
    const KEPT = ".optimizer, .scores dd, #position, #ratio-racer option";
    const [kept, verdict] = [await textsOf(page, KEPT), await text(page, "#verdict")];
    const link = await copyLink(page);
    await assertCommandAgrees(link);

    const plain = await open(link);
    await rest(plain);
    assert.deepEqual(kept, await textsOf(plain, KEPT));
    const original = await text(plain, "#verdict");
    const facts = original.match(/Lion|Shampoo|lr=[\d.]*\d|\d\.\d+/g);
    assert.ok(facts.length >= 2 && facts.every((fact) => verdict.includes(fact)), verdict);
    assert.notEqual(verdict, original);
  });
}

inChromium("translated dialogs work, and keep their code", async ({ open }) => {
  const page = await open("steps=20&at=10&hidden=4&opt=lion");
  await page.evaluate(translate);
  const openTool = async (label, selector) => {
    await page.click(card(0, "[aria-haspopup]"));
    await page.locator(`:popover-open ::-p-text(${label})`).click();
    await page.waitForSelector(selector);
    await translated(page);
  };
  await openTool("INSIDE A STEP", ".lines td");
  assert.match(await textOf(page, ".lines"), /LINE OF THE RULE[^]*= sign\(beta1 \* m[^]*= -?0\.\d/);
  await closeDialog(page);
  await openTool("COPY AS PYTORCH", ".python");
  assert.match(await text(page, ".python"), /class Lion\(torch\.optim\.Optimizer\)/);
  await closeDialog(page);

  await openTool("EDIT RULE", ".rule-text");
  assert.match(await textOf(page, ".rule-help"), /param lr = 0\.1\s+A NUMBER/);
  await type(page, "dialog textarea", "w = w - 0.1 * sqr(g)");
  await waitForText(page, "#rule-mistake", "UNKNOWN FUNCTION sqr");
  await type(page, "dialog textarea", "w = w - 0.1 * g");
  await page.click("dialog .primary");
  await waitForText(page, card(0, ".optimizer"), "Custom");

  await openTool("HIDDEN UNITS", ".units img");
  assert.match(await page.$eval(".units img", (image) => image.alt), /Custom, Layer 1, units/);
  await closeDialog(page);
  await page.click("#setup");
  await page.waitForSelector("dialog [name=activation]");
  await translated(page);
  await page.select("dialog [name=activation]", "relu");
  await closeDialog(page);
  assert.equal(keysOf(await copyLink(page)).get("activation"), "relu");
});

inChromium(
  "a translated page keeps a table's names, a formula, a study's numbers and a hand-in",
  async ({ open }) => {
    const page = await open("steps=20");
    await importTable(page, async () => {
      await page.evaluate(translate);
      assert.match(await textOf(page, ".import-cells"), /ROW\s+width[^]*elm/);
    });
    await translated(page);
    assert.deepEqual(await textsOf(page, "#legend li"), ["elm", "oak", "unsure"]);
    assert.match(await text(page, "#pair"), /widthheight/);

    const landscape = await open("problem=rosenbrock");
    const formula = await text(landscape, "#landscape code");
    await landscape.evaluate(translate);
    assert.equal(await text(landscape, "#landscape code"), formula);

    const link = "steps=20&hidden=4&opt=lion&opt=shampoo&view.tab=compare&study.kind=compare&study.seeds=3";
    const study = await open(link);
    await study.waitForSelector('#study-compare[data-state="complete"]');
    await rest(study);
    const FACTS = /Lion|Shampoo|\d\.\d+/g;
    const before = await text(study, "#study-compare .study-report");
    await study.evaluate(translate);
    const after = await text(study, "#study-compare .study-report");
    assert.notEqual(after, before);
    assert.deepEqual(after.match(FACTS), before.match(FACTS));

    const student = await open("steps=20&at=20&class.goal=test_cost<9");
    await waitForText(student, ".assignment", "Goal met");
    await student.evaluate(translate);
    await (await shown(student, "hand-in")).click();
    const handIn = await copied(student, () => type(student, "dialog input", "Ada"));
    assert.equal(keysOf(handIn).get("class.name"), "Ada");
  },
);
