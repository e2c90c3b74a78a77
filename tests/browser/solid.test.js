// Whatever happens to the page, its results stand and it says what is wrong.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { browserTest, inChromium, resize, rest, SCREENS } from "./harness.js";
import { instrument } from "./instrument.js";
import {
  addressOf,
  assertCommandAgrees,
  card,
  copyLink,
  holdingAt,
  pixels,
  step,
  text,
  value,
  waitForStep,
} from "./page.js";
import { mapAt } from "./views.js";

inChromium("a hidden tab, a resize and a zoom in mid-race change no result", async ({ open }) => {
  const page = await open("steps=2000", { prepare: holdingAt(20) });
  const playTo = async (wanted) => {
    await page.evaluate((wanted) => (window.heldAt = wanted), wanted);
    await waitForStep(page, wanted);
  };
  await page.click("#play");
  await playTo(20);
  const cover = await page.browserContext().newPage();
  await cover.bringToFront();
  await page.waitForFunction(() => document.hidden, { polling: 50 });
  await cover.close();
  await page.bringToFront();
  for (const screen of [SCREENS.phone, { width: 683, height: 384, deviceScaleFactor: 2 }, SCREENS.laptop]) {
    await resize(page, screen);
    await playTo((await step(page)) + 50);
  }
  assert.equal(await text(page, "#play"), "Pause");
  await page.select("#speed", "4");
  await playTo(2000);
  await rest(page);
  await assertCommandAgrees(await copyLink(page));
});

inChromium("an idle page asks for no frames", async ({ open }) => {
  for (const link of ["", "steps=300&at=300&view.x=seconds", "problem=ravine&steps=100&at=100"]) {
    const page = await open(link, { prepare: instrument });
    if (link.includes("ravine")) await mapAt(page, 100);
    await rest(page);
    await addressOf(page);
    const othersCallbacks = await page.evaluate(async (frames) => {
      window.callbacks.length = 0;
      for (let left = frames; left > 0; left--) await new Promise(requestAnimationFrame);
      return window.callbacks.length - frames + document.getAnimations().length;
    }, 30);
    assert.equal(othersCallbacks, 0, link);
  }
});

browserTest("a long replay shows its progress and can be cancelled", async ({ open }) => {
  const page = await open("steps=10000000&at=10000000");
  await page.waitForSelector("#cancel:not([hidden])");
  assert.match(await text(page, "#verdict"), /step 10,000,000: \d+%/);
  await page.click("#cancel");
  await rest(page);
  const reached = await step(page);
  assert.ok(reached > 0 && reached < 10_000_000);
  assert.match(await copyLink(page), new RegExp(`at=${reached}&fp=`));
});

browserTest("after a trap, the page offers to reload the same experiment", async ({ open, errors }) => {
  const page = await open("steps=100");
  await page.click(card(1, ".larger"));
  await rest(page);
  await addressOf(page);
  // An exception that passes through the engine leaves it borrowed, so its next call is a real trap.
  await page.evaluate(() => (CanvasRenderingContext2D.prototype.stroke = () => JSON.parse("")));
  await page.click("#step");
  while (!errors.length) await sleep(50);
  await page.click("#step");
  await page.waitForSelector(".notice");
  assert.match(
    await text(page, ".notice"),
    /The engine has stopped.*panicked at .*already (mutably )?borrowed/s,
  );
  await Promise.all([page.waitForNavigation(), page.click(".notice .row .button")]);
  await page.waitForFunction(() => window.magrad);
  assert.equal(await value(page, card(1, "input")), "0.02");
  errors.length = 0;
});

inChromium("a browser without WebAssembly SIMD gets a sentence", async ({ open }) => {
  const refuseSimd = () =>
    (WebAssembly.instantiate = () => Promise.reject(new WebAssembly.CompileError("0xfd")));
  for (const disable of [refuseSimd, () => delete window.WebAssembly]) {
    const page = await open("", { ready: false, prepare: (it) => it.evaluateOnNewDocument(disable) });
    await page.waitForSelector(".fault");
    assert.match(await text(page, "main"), /^MAGrad Lab needs WebAssembly with SIMD/);
  }
});

/** Runs in the page: works `count` controls chosen by `seed`, some before the last has been drawn. Gives any faults. */
async function actAtRandom(seed, count) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const pick = (items) => items[below(items.length)];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const press = (selector) => pick(all(selector))?.click();
  const enter = (selector, values) => {
    const field = pick(all(selector));
    if (!field) return;
    field.value = pick(values ?? [...field.options].map((option) => option.value));
    for (const name of ["input", "change"]) field.dispatchEvent(new Event(name));
  };
  const dialog = async (selector) => {
    for (let frames = 0; !all(`dialog ${selector}`).length; frames++) {
      if (frames > 1200)
        throw new Error(`No dialog has ${selector}. ${all(".notice, dialog")[0]?.innerText}`);
      await new Promise(requestAnimationFrame);
    }
  };
  const menuItem = (button, label) => {
    press(button);
    const item = pick(all(":popover-open button").filter(({ textContent }) => label.test(textContent)));
    item?.click();
    document.querySelector(":popover-open")?.hidePopover();
    return item;
  };
  const NUMBERS = ["0", "1", "3", "17", "0.02", "0.5", "1e9", "-1", "x", ""];
  const faults = [];
  /** What each card says that its racer runs. */
  const racers = () =>
    new Map(
      [...document.querySelectorAll(".racer")].map((card) => [
        card,
        `${card.querySelector(".optimizer").value} ${card.querySelector(".edits").textContent}`,
      ]),
    );
  /** Works one card, and leaves the others' optimizers and settings as they were. */
  const onCard = (act) => async () => {
    const [before, cards] = [racers(), all(".racer")];
    const card = pick(cards);
    await act(`#cards > :nth-child(${cards.indexOf(card) + 1} of .racer)`);
    for (const [other, was] of before)
      if (other !== card && racers().get(other) !== was) faults.push(`${was} became ${racers().get(other)}`);
  };
  if (!("depth" in window)) {
    const push = history.pushState;
    window.depth = 0;
    history.pushState = (...parts) => (window.depth++, push.apply(history, parts));
  }
  const back = async () => {
    if (!window.depth) return;
    window.depth--;
    await new Promise((resolve) => (addEventListener("hashchange", resolve, { once: true }), history.back()));
    if (document.querySelector("dialog[open]")) faults.push("a dialog outlived Back");
  };
  const checkLink = async () => {
    document.activeElement.blur();
    const link = await new Promise((resolve) => {
      navigator.clipboard.writeText = async (text) => resolve(text);
      press("#copy-link");
    });
    const keys = new URLSearchParams(link.split("#")[1]);
    if (!keys.get("fp")) faults.push(`no fingerprints in ${link}`);
    const shows = (field, wanted) =>
      field.ariaInvalid ||
      field.value === wanted ||
      faults.push(`${field.value} is shown for ${wanted} in ${link}`);
    shows(document.querySelector("#seed"), keys.get("seed"));
    keys.getAll("opt").forEach((opt, place) => {
      const [, name, first] = opt.match(/^(.*?):lr=([^,]*)/);
      const edits = keys.getAll("edit").map((edit) => edit.match(/^(\d+)@(\d+):lr=(.*)/));
      const step = Number(document.querySelector("#scrub").value);
      const latest = edits.findLast(
        (edit) => edit && Number(edit[1]) === place + 1 && Number(edit[2]) <= step,
      );
      shows(all(".racer .optimizer")[place], name);
      shows(all(".racer input")[place], latest?.[3] ?? first);
    });
  };
  const actions = [
    back,
    checkLink,
    () => press("#play"),
    () => {
      pick(all("#seed, .racer input")).select();
      document.execCommand("insertText", false, pick(NUMBERS));
    },
    async () => {
      if (menuItem(".racer [aria-haspopup]", /^Parameters|^Edit rule/)) await dialog("form");
      await back();
    },
    () => press("#play, #step, #restart"),
    onCard((card) => press(`${card} :is(.larger, .smaller, .map)`)),
    onCard((card) => enter(`${card} input`, NUMBERS)),
    () => enter("#scrub", [0, 1, 9, 150, 299, 300]),
    () => enter("#speed, #ratio-racer"),
    () => enter("#seed", NUMBERS),
    async () => {
      press(".racer .optimizer, #add-racer");
      await dialog(".methods");
      press(".methods button");
    },
    onCard((card) => menuItem(`${card} [aria-haspopup]`, /Remove|Duplicate/)),
    () => menuItem("#cost [aria-haspopup]", /^By|cost$|scale$/),
    () => menuItem("#page-menu", /theme|type/),
    onCard(async (card) => {
      if (!menuItem(`${card} [aria-haspopup]`, /^Parameters|^Change from/)) return;
      await dialog("input");
      enter("dialog input", NUMBERS);
      press("dialog .primary");
    }),
    async () => {
      press("#setup");
      await dialog(".picker canvas[width]");
      await dialog("[name=hidden], [name=start]");
      if (below(2)) press(".picker button:is([value=zebra], [value=blobs], [value=saddle], [value=ravine])");
      else enter("dialog input:is([name=hidden], [name=batch], [name=samples], [name=noise])", NUMBERS);
    },
  ];
  for (let done = 0; done < count; done++) {
    await pick(actions)();
    for (const open of all("dialog")) open.close();
    for (let frames = below(3); frames > 0; frames--) await new Promise(requestAnimationFrame);
  }
  await checkLink();
  return faults;
}

browserTest("after random actions, the copied link reproduces what is on screen", async ({ open }) => {
  const screenOf = async (page) => {
    // A landscape has one map for all racers, which loads on demand and hides their own.
    const isLandscape = (await text(page, "#question")).includes("bottom");
    if (isLandscape) await page.waitForSelector("[data-landscape]");
    await rest(page);
    return {
      words: await page.$$eval(
        "#position, #verdict, #job, #ratio-racer :checked, .racer :is(dd, .error, .edits)",
        (all) => all.map((part) => part.textContent),
      ),
      map: isLandscape || (await pixels(page, card(0, "canvas"))),
    };
  };
  const page = await open("steps=300&hidden=12&batch=16");
  for (const seed of [11, 222, 3333, 44444, 555555, 6666666]) {
    assert.deepEqual(await page.evaluate(actAtRandom, seed, 40), []);
    await page.evaluate(() => document.querySelector("#step").click());
    await rest(page);
    await page.evaluate(() => document.querySelector(".notice")?.remove());
    const [link, shown] = [await copyLink(page), await screenOf(page)];

    const other = await open(link);
    await rest(other);
    assert.match(await text(other, ".notice"), /fingerprints match/, link);
    assert.deepEqual(await screenOf(other), shown, link);
    await other.close();
    await page.bringToFront();
  }
});
