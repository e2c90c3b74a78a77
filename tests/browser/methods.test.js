// The optimizer picker, and the name and step size on a narrow card.
import assert from "node:assert/strict";
import { assertAccessible, browserTest, inChromium, magradJson, rest, screenshot } from "./harness.js";
import { addressOf, card, closeDialog, pickOptimizer, text, value, waitForText } from "./page.js";

const NARROW_PHONE = { width: 360, height: 740, hasTouch: true, isMobile: true };
const focused = (page) =>
  page.evaluate(() => document.activeElement.value ?? document.activeElement.textContent);

browserTest("browsing the picker by keyboard changes nothing, and Enter chooses", async ({ open }) => {
  const page = await open("steps=50&opt=magrad-norm:lr=0.3&opt=sgd&at=50");
  await rest(page);
  const before = await addressOf(page);
  const openPicker = async () => {
    await page.keyboard.press("Enter");
    await page.waitForSelector(".methods input:focus");
  };
  await page.focus(card(0, ".optimizer"));
  await openPicker();
  assert.equal(await value(page, ".methods details[open] [aria-current]"), "magrad-norm");
  const names = await page.$$eval(".methods button", (all) => all.map((button) => button.value).sort());
  assert.deepEqual(names, (await magradJson("optimizers")).map(({ name }) => name).sort());
  await screenshot(page, "picker-laptop");

  for (const key of ["Enter", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"])
    await page.keyboard.press(key);
  assert.equal(await focused(page), "momentum");
  await page.type(".methods input", "no such thing");
  await page.keyboard.press("Enter");
  assert.equal(await text(page, ".methods [role=status]"), "None found.");
  await closeDialog(page);
  assert.equal(await addressOf(page), before);

  await openPicker();
  await page.keyboard.type("Shamp");
  assert.equal(await text(page, ".methods [role=status]"), "2 found. Enter chooses Shampoo.");
  await assertAccessible(page, "a search");
  await screenshot(page, "picker-search");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => !document.querySelector("dialog"));
  assert.equal(await focused(page), "shampoo");
  assert.match(await addressOf(page), /opt=shampoo:lr=[\d.]+&opt=sgd/);
});

browserTest("a method that the network is too wide for is refused in the picker", async ({ open }) => {
  const page = await open("steps=5&hidden=1000&opt=sgd");
  await page.click("#add-racer");
  await (await page.waitForSelector(".methods [value=soap]")).click();
  await waitForText(page, ".methods .error", "SOAP");
  await closeDialog(page);
  assert.equal((await page.$$(".racer")).length, 1);
});

inChromium("a narrow phone shows every name and a small step size whole", async ({ open }) => {
  const page = await open("steps=5&hidden=4", { screen: NARROW_PHONE });
  await page.tap(card(1, ".optimizer"));
  await page.waitForSelector(".methods [value=adam]:focus");
  await screenshot(page, "picker-phone");
  await closeDialog(page);
  await pickOptimizer(page, "muon");
  assert.equal(await text(page, card(4, ".optimizer")), "Muon");

  const methods = await magradJson("optimizers");
  while (methods.length) {
    const some = methods.splice(0, 12);
    const racers = some.map(({ name }, place) => `opt=${name}:lr=${place % 2 ? 0.0005 : 0.00025}`);
    await page.evaluate((link) => window.magrad.run(link), `steps=5&hidden=4&${racers.join("&")}`);
    await rest(page);
    const cut = await page.$$eval(".racer", (cards) =>
      cards.flatMap((card) => {
        const [name, box] = [card.querySelector(".optimizer"), card.querySelector("input")];
        const isBroken = (word) => {
          const range = new Range();
          range.setStart(name.firstChild, word.index);
          range.setEnd(name.firstChild, word.index + word[0].length);
          return range.getClientRects().length > 1;
        };
        const words = [...name.textContent.matchAll(/\w+/g)].filter(isBroken).map(String);
        return box.scrollWidth > box.clientWidth ? [...words, box.value] : words;
      }),
    );
    await screenshot(page, `cards-phone-${methods.length}`, { fullPage: true });
    assert.deepEqual(cut, []);
  }
});
