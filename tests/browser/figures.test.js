import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest, downloaded, magradJson, rest, scratchFile } from "./harness.js";
import { choose, closeDialog, pixels, type, waitForText } from "./page.js";
import { CLASSES, mapAt, RACERS } from "./views.js";

const fromMenu = (page, owner, label) => choose(page, `${owner} [aria-haspopup]`, label);

async function save(page, format) {
  await page.waitForSelector('.proof[aria-busy="false"] img');
  return downloaded(page, () => page.click(`.figure [value=${format}]`));
}

/** Saves the open figure both ways, closes it, and gives the SVG's texts and the PNG's pixels. */
async function saveBoth(page, name) {
  const [svg, png] = [await save(page, "svg"), await save(page, "png")];
  assert.deepEqual([svg.name, png.name], [`${name}.svg`, `${name}.png`]);
  assert.equal(png.bytes.toString("latin1", 1, 4), "PNG");
  const texts = await page.evaluate((source) => {
    const drawing = new DOMParser().parseFromString(source, "image/svg+xml");
    if (drawing.querySelector("parsererror, script")) throw new Error("The SVG is not a plain drawing.");
    return [...drawing.querySelectorAll("text")].map((text) => text.textContent.trim());
  }, svg.bytes.toString());
  await closeDialog(page);
  return { texts, picture: await pixels(page, png.bytes, "image/png") };
}

function assertShows({ texts, picture }, words, colours) {
  for (const word of words) assert.ok(texts.includes(word), `"${word}" is not among ${texts}`);
  for (const colour of colours)
    assert.ok(picture.places(colour).length > 300, `little is drawn in ${colour}`);
}

browserTest("the charts are saved for a slide or a paper, with the title as text", async ({ open }) => {
  const page = await open("steps=300&at=300&view.cost=test", { offline: true });
  await rest(page);
  await fromMenu(page, "#cost", "Save as a figure");
  const slide = await saveBoth(page, "cost");
  assertShows(slide, ["Cost. Zebra stripes, seed 1, step 300", "test cost", "MAGrad", "SGD"], RACERS);
  assert.deepEqual(
    [slide.picture.width, slide.picture.height, slide.picture.at(0, 0)],
    [1920, 1080, "ffffff"],
  );

  await fromMenu(page, "#ratio", "Save as a figure");
  const title = "<script>r & r</script>";
  await type(page, ".figure [name=title]", title);
  await page.select(".figure [name=medium]", "paper");
  await page.select(".figure [name=colours]", "dark");
  const paper = await saveBoth(page, "ratio");
  assertShows(paper, [title, "mean"], []);
  assert.deepEqual(
    [paper.picture.width, paper.picture.height, paper.picture.at(0, 0)],
    [2000, 1250, "191e28"],
  );
});

browserTest("the maps, the hidden units and a layer's steps are saved", async ({ open }) => {
  const page = await open("problem=blobs&hidden=8&steps=200&at=200");
  await rest(page);
  await fromMenu(page, "#target", "Save all maps");
  assertShows(await saveBoth(page, "maps"), ["Target", "MAGrad", "SGD", "x1", "x2", "class 2"], CLASSES);
  await fromMenu(page, ".racer:last-of-type", "Save the map");
  const one = await saveBoth(page, "maps");
  assertShows(one, ["Target", "SGD"], CLASSES);
  assert.ok(!one.texts.includes("MAGrad"));
  const overflowing = await open("problem=hills&steps=50&opt=adam&opt=sgd:lr=100&at=50");
  await rest(overflowing);
  await fromMenu(overflowing, "#target", "Save all maps");
  assertShows(await saveBoth(overflowing, "maps"), ["Adam", "SGD, diverged"], []);
  await page.bringToFront();

  await fromMenu(page, ".racer", "Hidden units");
  await page.waitForSelector(".units img");
  await page.locator(".units [name=save]").click();
  assertShows(await saveBoth(page, "hidden-units"), ["1", "8"], ["0e6e78", "c46a18"]);
  await closeDialog(page);
  await fromMenu(page, ".racer", "Inside a step");
  await page.locator(".inside .save-figure").click();
  assertShows(await saveBoth(page, "effective-step-size"), ["step", "Adam"], RACERS);
});

browserTest("a landscape and a study's chart are saved", async ({ open }) => {
  const page = await open("problem=saddle&steps=100&at=100");
  await mapAt(page, 100);
  await fromMenu(page, "#landscape", "Save as a figure");
  assertShows(await saveBoth(page, "landscape"), ["start", "minimum", "RMSProp", "x", "y"], RACERS);

  const study = await open("steps=50&view.tab=compare&study.kind=compare&study.seeds=3");
  await study.waitForSelector('#study-compare[data-state="complete"]');
  await rest(study);
  await (await study.$$(".save-figure"))[1].click();
  assertShows(await saveBoth(study, "compare-2"), ["Where each seed ends", "RMSProp"], []);
});

browserTest("the CSV is the command's, beyond the steps that history keeps", async ({ open }) => {
  const link = "hidden=2&batch=4&steps=20000&opt=adam&opt=sgd:lr=1e38&edit=1@50:lr=0.1";
  await magradJson("run", link, "--csv", scratchFile("steps.csv"));
  const expected = readFileSync(scratchFile("steps.csv"), "utf8");

  const page = await open(link, { offline: true });
  const whole = await downloaded(page, () => fromMenu(page, "#cost", "every step as CSV"));
  assert.equal(whole.name, "steps.csv");
  assert.ok(expected.includes("\n20000,1,") && whole.bytes.toString() === expected);
  await page.click("#step");
  await waitForText(page, "#position", "1 / 20,000");
  const first = await downloaded(page, () => fromMenu(page, "#ratio", "every step as CSV"));
  assert.equal(first.bytes.toString(), expected.slice(0, expected.indexOf("\n2,") + 1));
});

browserTest("a chart's own CSV has the test costs that it shows", async ({ open }) => {
  const link = "problem=circle&samples=50&steps=200&opt=adam&opt=sgd";
  const page = await open(`${link}&at=200&view.cost=test`);
  await rest(page);
  const file = await downloaded(page, () => fromMenu(page, "#cost", "numbers as CSV"));
  const rows = file.bytes
    .toString()
    .split("\n")
    .map((row) => row.split(","));
  const { runs } = await magradJson("run", link);
  assert.deepEqual(
    rows.filter((row) => row[4] === "200").map((row) => [row[0], row[1], Number(row[5])]),
    runs.map((run) => [run.label, "test cost", run.test_cost]),
  );
});

browserTest("the hidden units of a racer that diverged are those of its last step", async ({ open }) => {
  const link = "problem=hills&steps=50&opt=sgd:lr=100&opt=adam";
  const page = await open(`${link}&at=50`);
  await rest(page);
  await fromMenu(page, ".racer", "Hidden units");
  const { runs } = await magradJson("run", link);
  assert.ok(runs[0].steps < 50);
  await waitForText(page, ".units .step", `Step ${runs[0].steps}`);
});

browserTest("a figure's text is as long as the page's font sets it", async ({ open }) => {
  const page = await open("steps=20&at=20&opt=adamw:beta2=0.98&opt=adamw&opt=rmsprop&edit=3@5:lr=0.125");
  await rest(page);
  await fromMenu(page, "#cost", "Save as a figure");
  const everyLetter = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
  await type(page, ".figure [name=title]", everyLetter.join(" "));
  const lengths = await page.evaluate(
    (source) => {
      const context = document.createElement("canvas").getContext("2d");
      const texts = new DOMParser().parseFromString(source, "image/svg+xml").querySelectorAll("text");
      return [...texts].map((text) => {
        const [weight, size, family] = ["weight", "size", "family"].map((it) =>
          text.getAttribute(`font-${it}`),
        );
        context.font = `${weight} ${size}px ${family}`;
        const words = text.textContent.trim();
        return { words, ems: (context.measureText(words).width - text.getAttribute("textLength")) / size };
      });
    },
    (await save(page, "svg")).bytes.toString(),
  );
  // Kerning only ever takes a little off.
  for (const { words, ems } of lengths)
    assert.ok(ems < 0.2 && ems > -0.2 - 0.03 * words.length, `${words}: ${ems}`);
});

browserTest("a long CSV shows progress and can be cancelled, and a huge one is refused", async ({ open }) => {
  const page = await open("steps=1000000&hidden=64,64");
  await fromMenu(page, "#cost", "every step as CSV");
  await page.waitForFunction(() => document.querySelector("dialog progress")?.value > 0);
  await page.click("dialog ::-p-text(Cancel)");
  await page.waitForSelector("dialog", { hidden: true });

  const huge = await open("steps=10000000");
  await fromMenu(huge, "#cost", "every step as CSV");
  await waitForText(huge, ".notice", "40,000,000 rows, and the page saves at most 5,000,000");
});
