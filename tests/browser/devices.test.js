// What particular devices and hosts need: low and narrow screens, iOS, a sandboxed frame, and mail.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { finishPart } from "./classroom.js";
import { browserTest, copied, downloaded, inChromium, rest, SCREENS, siteUrl } from "./harness.js";
import { recordText } from "./legible.js";
import { choose, holdingAt, keysOf, text, type, value, waitForStep, waitForText } from "./page.js";

const boxesOf = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.getBoundingClientRect().toJSON()));

browserTest("a frame of 800 pixels shows every card of the race", async ({ open }) => {
  const page = await open("steps=50&at=50&view.embed=1", { screen: { width: 800, height: 720 } });
  await rest(page);
  const cards = await boxesOf(page, ".racer");
  assert.deepEqual(
    cards.map(({ bottom }) => bottom <= 720),
    [true, true, true, true],
  );
});

inChromium("a phone held sideways gives most of its screen to the chart", async ({ open }) => {
  for (const screen of [{ width: 568, height: 320 }, SCREENS.sideways, { width: 844, height: 390 }]) {
    const page = await open("", { screen: { ...screen, hasTouch: true } });
    const [{ top, bottom }] = await boxesOf(page, "#cost");
    assert.ok(
      top < screen.height / 3 && bottom <= screen.height,
      `from ${top} to ${bottom} at ${screen.width}`,
    );
  }
});

inChromium("a narrow chart in large type keeps room for its plot", async ({ open }) => {
  const page = await open("class.lesson=momentum&view.large=1", {
    screen: SCREENS.projector,
    prepare: recordText,
  });
  await finishPart(page, 1);
  await rest(page);
  const across = await page.$eval("#cost-chart", ({ words }) => {
    const ticks = words.filter(({ text }) => /^\d+$/.test(text));
    const row = ticks.filter(({ box }) => box.bottom > Math.max(...ticks.map(({ box }) => box.top)));
    return row.at(-1).box.right - row[0].box.left;
  });
  assert.ok(across > 160, `the steps span ${across} pixels`);
});

inChromium(
  "on a phone, a heat map has a key, and a wide table names each of its numbers",
  async ({ open }) => {
    const link =
      "steps=20&hidden=4&view.tab=compare&study.kind=map&study.against=batch&study.rows=4,8&study.seeds=2";
    const page = await open(link, { screen: { width: 320, height: 640 } });
    await page.waitForSelector('#study-map[data-state="complete"]');
    await rest(page);
    const cells = await page.$$eval("#study-map .records tr:first-child td", (cells) =>
      cells.map((cell) => getComputedStyle(cell, "::before").content),
    );
    assert.ok(cells.length > 4 && cells.every((heading) => /^"[\d.]+"$/.test(heading)), String(cells));
    const scores = await page.$$eval("#study-map .records td", (cells) =>
      cells.map((cell) => cell.textContent),
    );
    const [best] = scores.filter(Number).sort((one, other) => one - other);
    const written = (await text(page, "#study-map .study-pictures svg")).split(/\s+/);
    assert.ok(written.includes(best), `${best} is not in ${written}`);
  },
);

inChromium("a phone is not told of keys, and stretches no button across a row", async ({ open }) => {
  const page = await open("problem=ravine", { screen: { ...SCREENS.phone, hasTouch: true } });
  await waitForText(page, ".placing", "place the start.");
  await page.click("#tab-compare");
  await page.waitForSelector(".study-kinds", { visible: true });
  for (const { width } of await boxesOf(page, ".study-kinds .button")) assert.ok(width < 150, `${width}`);
});

inChromium("the file picker has no list of types, since iOS would grey out ours", async ({ open }) => {
  const page = await open();
  await page.evaluate(() => {
    HTMLInputElement.prototype.click = function () {
      window.picker = this.outerHTML;
    };
  });
  await choose(page, "#page-menu", "Open an experiment file");
  assert.equal(await (await page.waitForFunction(() => window.picker)).jsonValue(), '<input type="file">');
});

browserTest("a tap outside closes a menu where the browser does not", async ({ open }) => {
  const page = await open();
  // A browser's own dismissal ignores an event that a script has made.
  const tap = (selector) =>
    page.$eval(selector, (element) => {
      element.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
      return Boolean(document.querySelector(":popover-open"));
    });
  await page.click("#page-menu");
  assert.deepEqual(
    [await tap(":popover-open button"), await tap("#page-menu"), await tap("h1")],
    [true, true, false],
  );
});

browserTest("a link that ended its tab is not run again unasked", async ({ open }) => {
  const page = await open("seed=7", { prepare: holdingAt(3) });
  const reload = async ({ abruptly, inPlay }) => {
    if (inPlay) await page.click("#play");
    await (inPlay ? waitForStep(page, 3) : rest(page));
    await page.evaluate((abruptly) => {
      window.magrad = undefined;
      // A tab that is ended has no chance to write anything more.
      if (abruptly) Storage.prototype.removeItem = () => {};
    }, abruptly);
    await page.reload();
    await page.waitForFunction(() => window.magrad);
    return value(page, "#seed");
  };
  assert.equal(await reload({ abruptly: true, inPlay: false }), "7");
  assert.equal(await reload({ abruptly: false, inPlay: true }), "7");
  assert.equal(await reload({ abruptly: true, inPlay: true }), "1");
  assert.match(await text(page, ".notice"), /lack of memory/);
  assert.equal(keysOf(await page.evaluate(() => location.href)).get("seed"), "7");
  await page.click(".notice .row button");
  assert.equal(await value(page, "#seed"), "7");
});

browserTest("a link too long for mail says so, and can be saved as a file", async ({ open }) => {
  const page = await open("steps=5");
  await copied(page, () => page.click("#copy-link"));
  await waitForText(page, ".notice", "Link copied");
  assert.doesNotMatch(await text(page, ".notice"), /Mail/);

  const student = await open(`steps=5&class.task=${"%C3%A9".repeat(400)}`);
  await student.click('[data-part="hand-in"]');
  const link = await copied(student, () => type(student, "dialog input", "Ada"));
  await waitForText(student, ".notice", `may cut a link of ${link.length.toLocaleString("en")} characters`);
  assert.equal(String((await downloaded(student, () => student.click(".notice .row button"))).bytes), link);
});

for (const sandbox of ["allow-scripts", "allow-scripts allow-same-origin"]) {
  browserTest(
    `in a frame with only ${sandbox}, a student races, hands in and uses workers`,
    async ({ open, errors }) => {
      const address = `${await siteUrl()}#steps=20&at=20&view.embed=1&class.goal=test_cost<9`;
      const course = createServer((_, response) => {
        response.setHeader("Content-Type", "text/html");
        response.end(
          `<!doctype html><iframe sandbox="${sandbox}" src="${address}" width="800" height="720"></iframe>`,
        );
      });
      await new Promise((resolve) => course.listen(0, "127.0.0.1", resolve));
      try {
        const page = await open();
        await page.goto(`http://127.0.0.1:${course.address().port}/`);
        const file = sandbox.includes("origin") ? "/#" : "/magrad-lab.html#";
        const frame = await page.waitForFrame((frame) => frame.url().includes(file));
        await waitForText(frame, ".assignment", "Goal met");
        // Until the page has left for the one-file copy, the browser logs what it refuses to load.
        errors.length = 0;
        await frame.click('[data-part="hand-in"]');
        await frame.waitForSelector("dialog input:focus");
        await frame.click("dialog .primary");
        await frame.waitForSelector("dialog input:invalid");
        await frame.type("dialog input", "Ada");
        assert.equal(
          keysOf(await copied(frame, () => page.keyboard.press("Enter"))).get("class.name"),
          "Ada",
        );
        const { runs } = await frame.evaluate(() => window.magrad.run("steps=5", { draw: false }));
        assert.equal(runs.length, 4);
        // Chromium logs this of a dialog's field, and then focuses it all the same.
        errors.splice(0, Infinity, ...errors.filter((error) => !error.startsWith("Blocked autofocusing")));
      } finally {
        course.close();
        course.closeAllConnections();
      }
    },
  );
}
