import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { finishPart, shown } from "./classroom.js";
import { browserTest, magradJson, rest, ROOT, SCREENS } from "./harness.js";
import { card, holdingAt, reload, textOf, waitForText } from "./page.js";

const lessons = readdirSync(`${ROOT}/www/lessons`)
  .sort((one, other) => parseInt(one) - parseInt(other))
  .map((file) => JSON.parse(readFileSync(`${ROOT}/www/lessons/${file}`, "utf8")));

browserTest(
  "every lesson leads to its explanation, and on to the next",
  async ({ open }) => {
    const page = await open("view.tab=lessons");
    await (await page.waitForSelector("[data-lesson]")).click();
    for (const [number, { title, parts }] of lessons.entries()) {
      for (const [index, { answer }] of parts.entries()) {
        const place = `Lesson ${number + 1}${parts.length > 1 ? `, part ${index + 1} of` : ""}`;
        await waitForText(page, '.lesson [data-part="place"]', place);
        assert.equal(await textOf(page, ".lesson h2"), title);
        const choice = await textOf(page, `.lesson label:has([value="${answer}"])`);
        const text = await finishPart(page, answer);
        assert.ok(text.startsWith(`As you predicted.\n${choice.trim()}`), text);
        assert.doesNotMatch(text, /[{}]|NaN|You have changed/);
        await page.click('.lesson [data-part="onward"]');
      }
    }
    await page.waitForSelector("[data-lesson]", { visible: true });
    assert.equal((await textOf(page, ".classroom")).match(/done ✓/g).length, lessons.length);
  },
  { only: "chromium" },
);

browserTest("a lesson can be completed with the keyboard alone", async ({ open }) => {
  const page = await open("", { prepare: holdingAt(1) });
  const focusIsOn = (selector) =>
    page.evaluate((selector) => document.activeElement.matches(selector), selector);
  async function tabTo(selector) {
    for (let presses = 0; !(await focusIsOn(selector)); presses++) {
      assert.ok(presses < 12, `Tab does not soon reach ${selector}`);
      await page.keyboard.press("Tab");
    }
    assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none");
  }
  await tabTo("#tab-race");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.waitForSelector("[data-lesson]");
  await tabTo('[data-lesson="bigger-step"]');
  await page.keyboard.press("Enter");
  await page.waitForSelector(".lesson h2:focus");
  await tabTo(".lesson input");
  await page.keyboard.press(" ");
  await tabTo(".lesson form .primary");
  await page.keyboard.press("Enter");
  await page.waitForSelector('[data-part="skip"]:focus');
  await page.keyboard.press("Enter");
  await page.waitForSelector(".outcome:focus");

  const { runs } = await magradJson("run", lessons[0].parts[0].link);
  const text = await textOf(page, ".lesson");
  assert.match(text, /Not what you predicted/);
  assert.ok(text.includes(`ends at a cost of ${Number(runs[1].cost_last100.toPrecision(3))}.`), text);
  await tabTo('[data-part="onward"]');
  await page.keyboard.press("Enter");
  await waitForText(page, ".lesson h2:focus", lessons[1].title);
});

browserTest(
  "a lesson keeps its own numbers when the race is changed, and takes the page's Race button",
  async ({ open }) => {
    const page = await open(`${lessons[1].parts[0].link}&class.lesson=momentum`, { prepare: holdingAt(1) });
    await (await page.waitForSelector('.lesson input[value="2"]')).click();
    await page.click("#play");
    await (await shown(page, "skip")).click();
    const before = await (await shown(page, "explanation")).evaluate((box) => box.innerText);
    await page.click("#new-seed");
    await shown(page, "changed");
    assert.equal(await textOf(page, '[data-part="explanation"]'), before);
    await page.click('[data-part="again"]');
    await shown(page, "asking");
    assert.equal(await page.$eval("#seed", (seed) => seed.value), "1");
  },
);

browserTest("after a reload, a lesson still says that the race is not its own", async ({ open }) => {
  const page = await open("class.lesson=bigger-step");
  await finishPart(page, 1);
  await page.click("#new-seed");
  await page.focus("#scrub");
  await page.keyboard.press("End");
  await rest(page);
  await reload(page);
  await shown(page, "changed");
});

browserTest(
  "a link that only names a part loads its race, and one with a race keeps it",
  async ({ open }) => {
    const page = await open("class.lesson=momentum:2");
    await page.waitForSelector('.racer[aria-label="Racer 3: Momentum"]');
    await page.evaluate(() => (location.hash = "seed=5&class.lesson=momentum:2"));
    await page.waitForSelector('.racer[aria-label="Racer 1: MAGrad"]');
    await page.evaluate(() => (location.hash = "class.lesson=momentum:2"));
    await page.waitForSelector('.racer[aria-label="Racer 3: Momentum"]');
  },
);

browserTest("the exploding cost is told in the cards' numbers", async ({ open }) => {
  const page = await open("class.lesson=exploding-cost");
  const text = await finishPart(page, 3);
  await rest(page);
  for (const racer of [0, 1]) assert.ok(text.includes(await textOf(page, card(racer, "dd"))), text);
  assert.match(await page.evaluate(() => location.hash), /view.scale=log/);
});

browserTest("a phone shows the r chart for the lesson about r", async ({ open }) => {
  const page = await open("class.lesson=mean-ratio", { screen: SCREENS.phone });
  await page.waitForSelector("#cost", { hidden: true });
  await page.waitForSelector("#ratio", { visible: true });
  await page.click('[aria-label="Leave the lesson"]');
  await page.waitForSelector('#charts[data-shown="cost"]');
});

browserTest("on a laptop, the chart that a lesson is about is the wide one", async ({ open }) => {
  for (const [id, main, other] of [
    ["grokking:2", "#ratio", "#cost"],
    ["bigger-step", "#cost", "#ratio"],
  ]) {
    const page = await open(`class.lesson=${id}`);
    await shown(page, "asking");
    const width = (selector) => page.$eval(selector, (chart) => chart.offsetWidth);
    assert.ok((await width(main)) > 1.3 * (await width(other)), id);
    await page.close();
  }
});

browserTest("at any width, a formula keeps the comma that follows it", async ({ open }) => {
  const page = await open("class.lesson=adam:3");
  await page.waitForSelector('[data-part="setting"] .formula');
  const stranded = await page.$eval('[data-part="setting"]', (setting) => {
    const formula = setting.querySelector(".formula");
    const texts = document.createTreeWalker(setting, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.data.startsWith(","));
    const comma = new Range();
    comma.setStart(texts.currentNode, 0);
    comma.setEnd(texts.currentNode, 1);
    return Array.from({ length: 200 }, (_, more) => 120 + more).filter((width) => {
      setting.style.width = `${width}px`;
      return comma.getBoundingClientRect().left < formula.getBoundingClientRect().left;
    });
  });
  assert.deepEqual(stranded, []);
});

browserTest("a lesson whose study is cancelled says how to go on", async ({ open }) => {
  // Workers that never hear of a job keep the study from finishing first.
  const prepare = (page) => page.evaluateOnNewDocument(() => (Worker.prototype.postMessage = () => {}));
  const page = await open("class.lesson=fair-race", { prepare });
  await (await page.waitForSelector('.lesson input[value="1"]')).click();
  await page.click(".lesson form .primary");
  const cancel = await shown(page, "cancel", "#study-sweep");
  assert.doesNotMatch(await textOf(page, ".lesson"), /Resume/);
  await cancel.click();
  await waitForText(page, ".lesson", "Press Resume");
  await (await shown(page, "resume", "#study-sweep")).click();
  await page.waitForSelector('.lesson [data-part="stopped"]', { hidden: true });
});

browserTest("in large type, a lesson's cards and a roomy chart fit a projector", async ({ open }) => {
  for (const id of ["momentum", "mean-ratio", "stuck-or-bouncing", "zero-weights"]) {
    const page = await open(`class.lesson=${id}&view.large=1`, { screen: SCREENS.projector });
    await finishPart(page, 1);
    await rest(page);
    const box = (selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
    assert.ok((await box("#cards")).bottom <= SCREENS.projector.height, id);
    const chart = await box(id === "mean-ratio" ? "#ratio-chart" : "#cost-chart");
    assert.ok(chart.height > 200 && chart.width > 290, `${id}: ${chart.width} by ${chart.height}`);
    await page.close();
  }
});

browserTest("an unknown lesson is named as such, and the race still opens", async ({ open }) => {
  const page = await open("seed=5&class.lesson=nothing");
  await waitForText(page, ".notice", "no such lesson");
  assert.equal(await page.$eval("#seed", (seed) => seed.value), "5");
});
