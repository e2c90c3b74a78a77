// The rule editor, inside a step, and Copy as PyTorch, through their real controls.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest, copied, downloaded, magrad, magradJson, rest, ROOT } from "./harness.js";
import { card, choose, closeDialog, reload } from "./page.js";

const contentOf = (page, selector) => page.$eval(selector, (element) => element.value ?? element.textContent);
const cardNames = (page) =>
  page.$$eval(".racer .optimizer", (names) => names.map((name) => name.textContent));

async function openTool(page, racer, label) {
  await choose(page, card(racer, "[aria-haspopup]"), label);
  await page.waitForSelector("dialog[open]");
}

/** Selects `old` in the editor and types over it. */
async function retype(page, old, text) {
  await page.$eval(
    "dialog textarea",
    (box, old) => {
      box.focus();
      box.setSelectionRange(box.value.indexOf(old), box.value.indexOf(old) + old.length);
    },
    old,
  );
  await page.keyboard.type(text);
}

async function finishedLink(page, steps) {
  await page.select("#speed", "Infinity");
  await page.waitForFunction((steps) => location.hash.includes(`at=${steps}&`), {}, steps);
  return copied(page, () => page.click("#copy-link"));
}

for (const offline of [false, true]) {
  browserTest(
    `an edited MAGrad races, and its link gives the same bits in the command${offline ? ", offline" : ""}`,
    async ({ open }) => {
      const page = await open("steps=300&opt=magrad", { offline });
      await openTool(page, 0, "Edit rule");
      await retype(page, "mean(v) + g^2", "mean(v + g²)");
      await page.click("[name=rival]");
      const link = await finishedLink(page, 300);

      assert.deepEqual(await cardNames(page), ["MAGrad", "MAGrad (edited)"]);
      const inLink = new URLSearchParams(link.split("#")[1]).get("fp").split(",");
      const { runs } = await magradJson("run", link, "--opt", "magrad-norm");
      assert.deepEqual(
        runs.map((run) => run.fingerprint),
        [...inLink, inLink[1]],
      );
      assert.notEqual(inLink[0], inLink[1]);
    },
  );
}

browserTest("every optimizer and function gives the command's bits", async ({ open }) => {
  const names = (await magradJson("optimizers")).map(({ name }) => name);
  const everything = readFileSync(`${ROOT}/tests/pytorch/everything.rule`, "utf8");
  const racers = [
    ...names.map((name) => `opt=${name}`),
    ...["cosine,warmup=9,clip=0.1", "step", "inverse-sqrt", "linear", "wsd"].map(
      (schedule) => `opt=adam:schedule=${schedule}`,
    ),
    `rule=${encodeURIComponent(everything)}`,
    `rule=${encodeURIComponent((await magrad("optimizers", "magrad")).stdout)}`,
  ];
  const page = await open("");
  const fingerprints = ({ runs }) => runs.map(({ fingerprint, diverged_at }) => [fingerprint, diverged_at]);
  while (racers.length) {
    const some = racers.splice(0, 12);
    const link = `steps=60&hidden=37,29&${some.join("&")}`;
    const inPage = await page.evaluate((link) => window.magrad.run(link), link);
    assert.deepEqual(fingerprints(inPage), fingerprints(await magradJson("run", link)));
    assert.ok(inPage.runs.every((run) => run.diverged_at === null));
  }
});

browserTest("a mistake is marked, replaces nothing, and its text is never lost", async ({ open }) => {
  const page = await open("steps=50&opt=magrad");
  await openTool(page, 0, "Edit rule");
  await retype(page, "+ eps", "+ esp");
  const typed = await contentOf(page, "dialog textarea");
  // The button moves when the mistake shows, which it also does by itself after a pause.
  await page.focus("[name=replace]");
  await page.keyboard.press("Enter");
  assert.equal(
    await contentOf(page, "#rule-mistake"),
    "Line 6, column 29: Unknown name esp. Did you mean eps?",
  );
  assert.equal(await contentOf(page, ".rule-marks div:nth-child(6) mark"), "esp");
  assert.deepEqual(await cardNames(page), ["MAGrad"]);

  await closeDialog(page);
  await reload(page);
  await openTool(page, 0, "Edit rule");
  assert.equal(await contentOf(page, "dialog textarea"), typed);
  await page.click("[name=revert]");
  assert.match(await contentOf(page, "dialog textarea"), /\+ eps/);
  await page.click("[name=revert]");
  assert.equal(await contentOf(page, "dialog textarea"), typed);
});

browserTest("a new param becomes a control, and a rule's text stays text", async ({ open }) => {
  const page = await open("steps=50&opt=sgd:lr=0.3");
  await openTool(page, 0, "Edit rule");
  await retype(page, "# SGD", "# <i>Mine</i>: mine\nparam gain = 2 # <i>how hard</i>\ng *= gain\n#");
  await page.keyboard.down("Control");
  await page.keyboard.press("Enter");
  await page.keyboard.up("Control");
  await finishedLink(page, 50);
  assert.deepEqual(await cardNames(page), ["<i>Mine</i>"]);

  await openTool(page, 0, "Parameters");
  assert.deepEqual(
    [await contentOf(page, "dialog [name=gain]"), await contentOf(page, "dialog [name=lr]")],
    ["2", "0.3"],
  );
  assert.match(await contentOf(page, "dialog"), /<i>how hard<\/i>/);
  for (const tool of ["Inside a step", "Copy as PyTorch", "Edit rule"]) {
    await closeDialog(page);
    await openTool(page, 0, tool);
    assert.equal(await page.$("i"), null, tool);
  }
});

browserTest("inside a step shows the numbers that the step then produces", async ({ open }) => {
  const weightsAt = async (steps) =>
    (await magradJson("run", `steps=${steps}&opt=adam&opt=psgd`, "--weights")).runs;
  const [before, after] = [await weightsAt(20), await weightsAt(21)];
  const page = await open("steps=100&opt=adam&opt=psgd&at=19");
  await rest(page);
  await openTool(page, 0, "Inside a step");
  await page.click("[name=forward]");
  await page.waitForSelector(".inside h3::-p-text(Step 21 )");

  for (const [racer, layer, from, to, weight] of [
    [0, 0, 1, 4, 13],
    [1, 1, 100, 0, 400],
  ]) {
    for (const [name, value] of Object.entries({ racer, "weight-in": layer, from, to })) {
      await page.select(`.inside [name=${name}]`, String(value));
    }
    const [old, next] = [before, after].map((runs) =>
      Number(Math.fround(runs[racer].weights[weight]).toPrecision(7)),
    );
    assert.equal(Number((await contentOf(page, ".inside h3")).match(/w\s=\s(\S+) and/)[1]), old);
    assert.equal(Number((await contentOf(page, ".lines tbody tr:last-child td:last-child")).slice(2)), next);
  }

  const colouredPixels = await page.$$eval(".layers canvas", (canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 80).length;
    }),
  );
  assert.equal(colouredPixels.length, 4);
  assert.ok(
    colouredPixels.every((count) => count > 300),
    String(colouredPixels),
  );
});

browserTest("inside a step reads SGD's own step size, and explains a divergence", async ({ open }) => {
  const page = await open("");
  await page.evaluate(() => window.magrad.run("problem=rosenbrock&steps=40&opt=sgd:lr=0.001&opt=sgd:lr=1"));
  await openTool(page, 0, "Inside a step");
  assert.match(await contentOf(page, ".inside h3"), /^Step 40 /);
  assert.match(await contentOf(page, ".summary"), /step size of 0\.001\.$/);
  assert.equal(await contentOf(page, ".readings tbody td:nth-of-type(2)"), "0.001");
  await page.select(".inside [name=racer]", "1");
  assert.match(await contentOf(page, ".summary"), /diverged/);
});

browserTest("inside a step draws SOAP's matrices, and says when its axes are held", async ({ open }) => {
  const page = await open("steps=50&hidden=20,8&opt=soap&at=19");
  await rest(page);
  await openTool(page, 0, "Inside a step");
  await page.select(".inside [name=weight-in]", "1");
  const sizes = await page.$$eval(".matrix canvas", (all) =>
    all.map(({ height, width }) => `${height}x${width}`),
  );
  assert.deepEqual(sizes.slice(0, 5), ["8x8", "21x21", "8x8", "21x21", "8x21"]);
  assert.match(await contentOf(page, ".lines"), /eigenvectors\(L\) is held .* at step 21\./);
  await page.click("[name=forward]");
  await page.waitForSelector(".lines ::-p-text(is worked out at this step)");
});

browserTest("inside a step lists a line search's trials", async ({ open }) => {
  const page = await open("problem=landscape&formula=4x^2%2B0y&start=1,0&opt=line-search:lr=1&opt=sgd");
  await rest(page);
  await openTool(page, 0, "Inside a step");
  const rows = await page.$$eval(".trials tbody tr", (rows) =>
    rows.map(({ cells }) => [
      Number(cells[1].textContent),
      Number(cells[2].textContent),
      cells[4].textContent,
    ]),
  );
  assert.ok(rows.length > 3);
  for (const [size, cost] of rows) assert.ok(Math.abs(cost - 4 * (1 - 8 * size) ** 2) < 1e-3, `${size}`);
  assert.deepEqual(
    rows.slice(-2).map((row) => row[2]),
    ["the cost is too high", "accepted"],
  );
  await page.select(".inside [name=racer]", "1");
  assert.ok(await page.$(".inside .search[hidden]"));
});

browserTest("Copy as PyTorch names PyTorch's own L-BFGS", async ({ open }) => {
  const page = await open("steps=5&opt=lbfgs");
  await choose(page, card(0, "[aria-haspopup]"), "Copy as PyTorch");
  await page.waitForSelector(".notice ::-p-text(torch.optim.LBFGS)");
});

browserTest("Copy as PyTorch gives the command's class", async ({ open }) => {
  const opt = "nadam:lr=0.02,schedule=cosine";
  const page = await open(`steps=70&opt=${opt}`, { offline: true });
  await openTool(page, 0, "Copy as PyTorch");
  const { stdout } = await magrad("pytorch", opt, "--steps", "70");
  assert.equal(await copied(page, () => page.click("dialog .primary")), stdout);
  const { name, bytes } = await downloaded(page, () => page.click("dialog button::-p-text(Save)"));
  assert.deepEqual([name, bytes.toString()], ["nadam_optimizer.py", stdout]);
});
