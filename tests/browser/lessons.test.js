import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { finishPart, shown } from "./classroom.js";
import { browserTest, magradJson, ROOT } from "./harness.js";
import { holdingAt, textOf, waitForText } from "./page.js";

const lessons = readdirSync(`${ROOT}/www/lessons`)
  .sort((one, other) => parseInt(one) - parseInt(other))
  .map((file) => JSON.parse(readFileSync(`${ROOT}/www/lessons/${file}`, "utf8")));

browserTest(
  "every lesson leads to its explanation, and on to the next",
  async ({ open }) => {
    const page = await open("view.tab=lessons");
    await (await page.waitForSelector("[data-lesson]")).click();
    for (const { title, parts } of lessons) {
      for (const { question, choices, answer } of parts) {
        await waitForText(page, ".lesson legend", question);
        assert.equal(await textOf(page, ".lesson h2"), title);
        const text = await finishPart(page, answer);
        assert.ok(text.startsWith(`As you predicted.\n${choices[answer - 1]}`), text);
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

browserTest("an unknown lesson is named as such, and the race still opens", async ({ open }) => {
  const page = await open("seed=5&class.lesson=nothing");
  await waitForText(page, ".notice", "no such lesson");
  assert.equal(await page.$eval("#seed", (seed) => seed.value), "5");
});
