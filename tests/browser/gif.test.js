// A race as a GIF, read back by the browser's own decoder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  assertAccessible,
  browserTest,
  downloaded,
  inChromium,
  magrad,
  rest,
  scratchFile,
} from "./harness.js";
import { choose, pixels, text, type, waitForText } from "./page.js";
import { CLASSES, RACERS } from "./views.js";

async function openFigure(page, owner) {
  await rest(page);
  await choose(page, `${owner} [aria-haspopup]`, "as a figure");
  await page.waitForSelector('.proof[aria-busy="false"] img');
}

const saveGif = (page) => downloaded(page, () => page.click(".figure [value=gif]"));

async function commandsGif(...args) {
  const { code, stderr } = await magrad("run", ...args, "--gif", scratchFile("race.gif"));
  assert.equal(code, 0, stderr);
  return readFileSync(scratchFile("race.gif"));
}

/** Each frame's milliseconds, whether it loops, and the last frame's pixels. Not every Firefox has `ImageDecoder`. */
async function decode(page, bytes) {
  const { png, ...played } = await page.evaluate(async (encoded) => {
    const data = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const decoder = new ImageDecoder({ data, type: "image/gif" });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const [canvas, delays] = [document.createElement("canvas"), []];
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
      const { image } = await decoder.decode({ frameIndex });
      delays.push(image.duration / 1000);
      Object.assign(canvas, { width: image.displayWidth, height: image.displayHeight });
      canvas.getContext("2d").drawImage(image, 0, 0);
      image.close();
    }
    return { delays, loops: repetitionCount === Infinity, png: canvas.toDataURL().split(",")[1] };
  }, bytes.toString("base64"));
  return { ...played, last: await pixels(page, Buffer.from(png, "base64"), "image/png") };
}

inChromium("the page's GIF is the command's, up to the step on screen", async ({ open }) => {
  const link =
    "problem=circle&hidden=8&steps=24&opt=adam:lr=0.3&opt=sgd&edit=2@10:lr=1&view.measure=accuracy";
  const page = await open(link);
  await openFigure(page, "#cost");
  await page.select(".figure [name=parts]", "all");
  const file = await saveGif(page);
  const [ours, commands] = [
    await decode(page, file.bytes),
    await decode(page, await commandsGif(`${link}&view.large=1`)),
  ];
  assert.deepEqual([file.name, ours.loops, ours.last.width, ours.last.height], ["race.gif", true, 960, 540]);
  assert.deepEqual(ours.delays, [...Array(24).fill(400), 3000]);
  for (const colour of [...RACERS.slice(0, 2), ...CLASSES.slice(0, 2)])
    assert.ok(ours.last.places(colour).length > 300, `little is drawn in ${colour}`);
  // The edges of shapes may be rounded differently on another kind of processor.
  const differing = ours.last.rgba.filter((part, at) => Math.abs(part - commands.last.rgba[at]) > 12);
  assert.ok(differing.length < 200, `${differing.length} differ`);

  const paused = await open(`${link}&at=3`);
  await openFigure(paused, "#ratio");
  assert.equal((await decode(paused, (await saveGif(paused)).bytes)).delays.length, 4);
});

browserTest(
  "trails are saved offline, in the dialog's colours, under a title in any script",
  async ({ open }) => {
    const page = await open("problem=ravine&steps=3", { offline: true });
    await openFigure(page, "#landscape");
    await page.select(".figure [name=medium]", "paper");
    await page.select(".figure [name=colours]", "dark");
    const headings = [];
    // Inter has no Hebrew, so the browser sets it.
    for (const title of ["מרוץ", "????"]) {
      await type(page, ".figure [name=title]", title);
      const { name, bytes } = await saveGif(page);
      assert.match(await text(page, ".notice"), /^Saved landscape\.gif, of [\d.]+ MB\.$/);
      const picture = await pixels(page, bytes, "image/gif");
      assert.deepEqual(
        [name, picture.width, picture.height, picture.at(0, 0)],
        ["landscape.gif", 640, 400, "191e28"],
      );
      headings.push(picture.places("e9edf4").filter(([x, y]) => x < 100 && y < 20));
    }
    assert.ok(headings[0].length > 5);
    assert.notDeepEqual(headings[0], headings[1]);
  },
);

browserTest("a GIF shows its progress, and Cancel ends its worker", async ({ open }) => {
  // The worker never hears the third request for a part, so it cannot finish however fast it is.
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      const { postMessage, terminate } = Worker.prototype;
      Worker.prototype.postMessage = function (job, transfer) {
        if (job.name === "nextGif" && (this.parts = (this.parts ?? 0) + 1) > 2) window.isHeld = true;
        else postMessage.call(this, job, transfer);
      };
      Worker.prototype.terminate = function () {
        window.hasEnded ||= this.parts > 2;
        terminate.call(this);
      };
    });
  const page = await open("steps=20&hidden=4", { prepare });
  await openFigure(page, "#cost");
  await page.click(".figure [value=gif]");
  await page.waitForFunction(() => window.isHeld && document.querySelector("dialog progress")?.value > 0);
  await waitForText(page, "dialog:has(progress)", "% done");
  await assertAccessible(page);
  await page.click("dialog ::-p-text(Cancel)");
  await page.waitForFunction(() => window.hasEnded && !document.querySelector("dialog progress"));
  assert.ok((await page.$("dialog[open] .figure")) && !(await page.$(".notice")));
});
