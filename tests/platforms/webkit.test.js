// What a class does with the page, in WebKit. It needs a display: `./dev test --platforms` gives it one.
import assert from "node:assert/strict";
import { magrad, magradJson, OFFLINE_URL, scratchFile, siteUrl } from "../browser/harness.js";
import { assertCommandAgrees, fingerprintsOf } from "../browser/page.js";
import { RACERS } from "../browser/views.js";
import { chosenLinks, randomLinks } from "./released.js";
import { inWebKit } from "./webkit.js";

const ADAM = [...Buffer.from(RACERS[1], "hex")];

async function finishRace(page, ending) {
  await page.evaluate(() => {
    const speed = Object.assign(document.querySelector("#speed"), { value: "Infinity" });
    speed.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await page.click("#play");
  await page.waitForText("#position", ending);
}

function hasColour(selector, colour) {
  const canvas = document.querySelector(selector);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((_, at) => at % 4 === 0 && colour.every((part, index) => data[at + index] === part));
}

for (const [copy, address] of [
  ["the site", siteUrl],
  ["the offline file", () => OFFLINE_URL],
]) {
  inWebKit(`${copy} draws the paper's race, to the command's bits`, async (page) => {
    await page.open(await address());
    await finishRace(page, "10,000 / 10,000");
    await page.waitFor(hasColour, "#cost canvas", ADAM);
    await page.waitForText("#verdict", (await magradJson("run")).verdict.sentence);
    await assertCommandAgrees(await page.copiedBy("#copy-link"));
  });

  inWebKit(`${copy} runs a study in workers, to the command's verdict`, async (page) => {
    await page.open(`${await address()}#steps=200`);
    await finishRace(page, "200 / 200");
    await page.click("#try-seeds");
    await page.find('#study-compare[data-state="complete"]');
    await page.waitForText("#study-compare", (await magradJson("compare", "steps=200")).verdict.sentence);
  });

  inWebKit(`${copy} makes a hand-in that the command marks`, async (page) => {
    const assignment = "problem=ravine&steps=100&opt=sgd:lr=0.19&class.task=Tune&class.goal=last_cost<0.05";
    await page.open(`${await address()}#${assignment}`);
    await page.find(".assignment");
    await finishRace(page, "100 / 100");
    await page.waitForText(".assignment", "Goal met");
    await page.click('[data-part="hand-in"]');
    await page.type("dialog input", "Ada");
    const handIn = await page.copiedBy("dialog .primary");
    const { stdout } = await magrad("check", scratchFile("hand-in.txt", handIn), assignment);
    assert.match(stdout, /Ada.*Goal met/);
  });

  inWebKit(`${copy} takes a student through a lesson`, async (page) => {
    await page.open(await address());
    await page.click("#tab-lessons");
    await page.click('[data-lesson="momentum"]');
    await page.click('.lesson input[value="2"]');
    await page.click(".lesson form .primary");
    await page.waitForText('.lesson [data-part="explained"]', "As you predicted");
  });
}

inWebKit("released links give the command's fingerprints", async (page) => {
  await page.open(await siteUrl());
  for (const link of [...chosenLinks, ...randomLinks]) {
    const report = await page.evaluate((link) => window.magrad.run(link, { draw: false }), link);
    assert.deepEqual(fingerprintsOf(report), fingerprintsOf(await magradJson("run", link)), link);
  }
});
