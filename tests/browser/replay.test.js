// Same link, same bits: in each browser and in the command, however the race was driven.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { paste } from "./classroom.js";
import { browserTest, magradJson, rest } from "./harness.js";
import {
  addressOf,
  assertCommandAgrees,
  card,
  choose,
  copyLink,
  keysOf,
  scrubTo,
  step,
  text,
  type,
  value,
  waitForStep,
  waitForText,
} from "./page.js";

const JOBS = [
  "",
  "steps=300&problem=blobs&hidden=13,7&activation=gelu&batch=37&samples=200&noise=0.1&l1=1e-4&opt=nadam&opt=psgd",
  "steps=60&hidden=9,5&opt=line-search&opt=lbfgs&opt=newton&opt=sgd:batch=3,init=he,activation=relu",
  "steps=200&problem=formula&formula=sin(5*x1)*x2&hidden=9&activation=sine&features=x1^2&opt=lion:schedule=cosine,clip=1",
  "steps=20&hidden=33&activation=relu&init=he&batch=3001&opt=adamw&opt=sgd:lr=1e20",
  "steps=100&problem=moons&hidden=5,5,5&activation=sigmoid&l2=.1E-2&opt=adadelta&opt=magrad-history",
  "steps=20000&problem=rastrigin&gradient-noise=0.5&opt=adam&opt=nesterov:lr=0.001",
];

browserTest("magrad.run gives the command's JSON, drawn or in a worker", async ({ open }) => {
  const page = await open();
  const run = (link, options) => page.evaluate((...parts) => window.magrad.run(...parts), link, options);
  for (const link of JOBS) {
    const expected = await magradJson("run", link, "--weights");
    const address = await addressOf(page);
    assert.deepEqual(await run(link, { draw: false, weights: true }), expected, link);
    assert.equal(
      keysOf(await addressOf(page)).get("problem"),
      keysOf(address).get("problem"),
      "the page is left alone",
    );
    assert.deepEqual(await run(link, { weights: true }), expected, link);
  }
  for (const draw of [true, false]) await assert.rejects(run("opt=adma", { draw }), /Did you mean `adam`/);
});

browserTest("the speed, pauses and rewinding change no bit", async ({ open }) => {
  const page = await open("steps=1500&seed=5");
  const playPast = async (speed, wanted) => {
    await page.select("#speed", speed);
    await page.click("#play");
    await waitForStep(page, wanted);
  };
  await playPast("1", 3);
  await page.click("#step");
  await rest(page);
  await playPast("4", 400);
  for (const wanted of [1301, 77, 1500, 0, 613]) {
    await scrubTo(page, wanted);
    await rest(page);
  }
  await playPast("Infinity", 1500);
  await rest(page);
  await assertCommandAgrees(await copyLink(page));
});

browserTest(
  "a change from this step travels in the link, and the link confirms its replay",
  async ({ open }) => {
    const page = await open("steps=1000&opt=adam:lr=0.3&opt=sgd&at=400");
    await rest(page);
    const before = keysOf(await copyLink(page)).get("fp");
    await choose(page, card(0, "[aria-haspopup]"), "Change from this step");
    await type(page, "dialog [name=lr]", "0.03");
    await rest(page);
    assert.equal(keysOf(await copyLink(page)).get("fp"), before, "the past is unchanged");
    assert.match(await text(page, card(0, ".edits")), /lr=0.03 after step 400/);
    for (const wanted of [1000, 100, 1000]) {
      await scrubTo(page, wanted);
      await rest(page);
    }
    const link = await copyLink(page);
    assert.equal(keysOf(link).get("edit"), "1@400:lr=0.03");
    await assertCommandAgrees(link);

    const other = await open(link, { offline: true });
    await rest(other);
    assert.equal(await step(other), 1000);
    assert.match(await text(other, ".notice"), /step 1,000: the fingerprints match/);
    const forged = await open(link.replace(/check=\w+&/, "").replace("lr=0.03", "lr=0.04"));
    await rest(forged);
    assert.match(await text(forged, ".notice"), /fingerprints differ from the link's \(racer 1\)/);
  },
);

browserTest("the address stays current, and Back and Forward undo and redo", async ({ open }) => {
  const page = await open("steps=200&at=50");
  await rest(page);
  await page.click("#step");
  await page.waitForFunction(() => location.hash.includes("at=51&"));
  await page.click(card(3, ".larger"));
  await page.waitForFunction(() => /sgd:lr=0.2&.*fp=/.test(location.hash));
  assert.equal(await addressOf(page), await copyLink(page));
  for (const [move, lr] of [
    [-1, "0.1"],
    [1, "0.2"],
  ]) {
    await page.evaluate((entries) => history.go(entries), move);
    await page.waitForFunction(
      (field, wanted) => document.querySelector(field).value === wanted,
      {},
      card(3, "input"),
      lr,
    );
    await rest(page);
    assert.equal(await step(page), 51);
  }
});

browserTest("a bad link is explained, and the link and the race are kept", async ({ open }) => {
  const page = await open("seed=9&steps=100&at=100");
  await rest(page);
  const cut = (await copyLink(page)).split("#")[1].replace("seed=9", "seed=4").split("&opt=sgd")[0];
  for (const [link, cause] of [
    ["sede=3", /unknown key sede. Did you mean seed/i],
    ["v=2", /newer MAGrad Lab/],
    ["steps=1e9", /10,000,000/],
    ["seed=0x10", /seed: 0x10/],
    ["view.x=miles", /steps, gradients, seconds/],
    ["opt=%3Cimg%20src=x%3E", /<img src=x>/],
    [cut, /damaged or edited/],
  ]) {
    await page.evaluate(
      (hash) => (document.querySelector(".notice")?.remove(), (location.hash = hash)),
      link,
    );
    await page.waitForSelector(".notice");
    await rest(page);
    assert.match(await text(page, ".notice"), cause);
    assert.ok((await addressOf(page)).endsWith(link));
    assert.deepEqual([await value(page, "#seed"), await step(page)], ["9", 100]);
  }
  await page.click(".notice .row .button");
  assert.equal(await value(page, "#seed"), "4");
});

browserTest("a link from another copy can be pasted, even wrapped by a mail client", async ({ open }) => {
  const { link } = await magradJson("run", "seed=12&steps=100");
  const page = await open("", { offline: true });
  await choose(page, "#page-menu", "Open a link");
  await paste(page, "#pasted-link", `https://example.org/lab/#${link.slice(0, 50)}\n${link.slice(50)}.`);
  await page.click("dialog .primary");
  await rest(page);
  assert.equal(await value(page, "#seed"), "12");
  assert.match(await text(page, ".notice"), /fingerprints match/);
});

browserTest("a released link keeps its view", async ({ open }) => {
  const links = readFileSync(new URL("../fixtures/v2/views.txt", import.meta.url), "utf8");
  for (const link of links.trim().split("\n")) {
    const page = await open(link);
    await waitForText(page, ".notice", "the fingerprints match");
    const kept = keysOf(await copyLink(page));
    kept.delete("check");
    assert.deepEqual([...kept], [...keysOf(link)]);
  }
});
