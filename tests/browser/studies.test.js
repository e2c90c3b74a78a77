// The Compare and Paper tabs, and the worker pool beneath them.
import assert from "node:assert/strict";
import { browserTest, copied, downloaded, magradJson, rest, scratchFile } from "./harness.js";
import { addressOf, card, choose, keysOf, pickOptimizer, text } from "./page.js";

const RACE = "steps=150&hidden=8&batch=16";
const STUDIES = {
  compare: `${RACE}&view.tab=compare&study.kind=compare&study.seeds=8`,
  sweep: `${RACE}&view.tab=compare&study.kind=sweep&study.seeds=8&study.tuning-seeds=2`,
  map: `${RACE}&view.tab=compare&study.kind=map&study.against=batch&study.rows=4,8,16&study.seeds=2`,
  over: `${RACE}&view.tab=compare&study.kind=over&study.rows=2,4,8,16&study.seeds=2`,
  suite:
    "opt=adam&opt=sgd&view.tab=compare&study.kind=suite&study.workloads=noisy,digits&study.trials=3&study.seeds=3",
  paper: "view.tab=paper&study.kind=paper&study.steps=60&study.batch=16&study.seeds=8&study.tuning-seeds=1",
};

const part = (kind, name) => `#study-${kind} [data-part="${name}"]`;
const reaches = async (page, kind, state) => {
  await page.waitForSelector(`#study-${kind}[data-state="${state}"]`);
  await rest(page);
};
const address = async (page) => keysOf(await addressOf(page)).toString();
const withCores = (cores) => (page) =>
  page.evaluateOnNewDocument(
    (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }),
    cores,
  );

async function exported(page, kind, format) {
  const { bytes } = await downloaded(page, () => page.click(`#study-${kind} [data-format="${format}"]`));
  return bytes.toString();
}

/** A study's JSON without anything that rests on a clock. */
function untimed(json) {
  const keep = (key, value) =>
    key.includes("seconds") || value?.id === "comparable_time" ? undefined : value;
  return JSON.parse(typeof json === "string" ? json : JSON.stringify(json), keep);
}

const fromCommand = async (kind, link, threads = "2") =>
  untimed(await magradJson(["map", "over"].includes(kind) ? "sweep" : kind, link, "--threads", threads));

async function fill(page, kind, name, value) {
  const input = await page.$(`#study-${kind} [name="${name}"]`);
  await input.evaluate((element) => {
    element.closest("details").open = true;
    element.value = "";
  });
  await input.type(value);
}

browserTest("page and command agree on every study, with one worker or several", async ({ open }) => {
  for (const [kind, link] of Object.entries(STUDIES)) {
    const expected = await fromCommand(kind, link, "1");
    assert.ok(expected.complete && expected.runs.length >= 32);
    assert.deepEqual(await fromCommand(kind, link, "3"), expected, kind);
    for (const [cores, offline] of [
      [1, false],
      [3, true],
    ]) {
      const page = await open(link, { offline, prepare: withCores(cores) });
      await reaches(page, kind, "complete");
      assert.deepEqual(untimed(await exported(page, kind, "json")), expected, `${kind} on ${cores}`);
      await page.close();
    }
  }
});

browserTest("Try 20 seeds gives a verdict, a link, exports, and a race for each seed", async ({ open }) => {
  const page = await open(`${RACE}&at=150`);
  await page.locator("button::-p-text(Try 20 seeds)").click();
  await reaches(page, "compare", "complete");
  const link = await copied(page, () => page.click(part("compare", "link")));
  const results = await magradJson("compare", link);
  assert.equal(results.seeds.length, 20);
  assert.equal(await text(page, "#study-compare .study-verdict"), results.verdict.sentence);
  assert.equal((await exported(page, "compare", "csv")).trim().split("\n").length, 1 + 80);
  assert.match(await exported(page, "compare", "svg"), /^<svg[^]*Where each seed ends/);
  const markdown = await exported(page, "compare", "md");
  assert.ok(markdown.includes("## Method") && markdown.includes(link));

  await page.click("#study-compare summary::-p-text(Every seed)");
  await page.click("#study-compare button::-p-text(Seed 17)");
  await page.waitForSelector("#panel-race", { visible: true });
  const { runs } = await page.evaluate((link) => window.magrad.run(link), await addressOf(page));
  const scored = results.racers.map(({ scores }) => scores[16]);
  assert.deepEqual(
    runs.map((run) => run.cost_last100),
    scored,
  );

  await page.click("#tab-compare");
  await page.waitForSelector(part("compare", "stale"), { visible: true });
  assert.equal(await text(page, "#study-compare .study-verdict"), results.verdict.sentence);
});

browserTest("the workers start when a study is pointed at or focused, and no sooner", async ({ open }) => {
  for (const approach of [(page) => page.hover("#try-seeds"), (page) => page.focus("#tab-paper")]) {
    const page = await open(RACE, { prepare: withCores(3) });
    await page.evaluate(() => {
      window.started = 0;
      window.Worker = new Proxy(Worker, {
        construct: (Real, parts) => (window.started++, new Real(...parts)),
      });
    });
    await page.hover("#play");
    await rest(page);
    assert.equal(await page.evaluate(() => window.started), 0);
    await approach(page);
    await page.waitForFunction(() => window.started === 3);
  }
});

browserTest("Tune all equally applies its winners in one click", async ({ open }) => {
  const page = await open(`${RACE}&at=150&opt=adam:beta1=0.8&opt=sgd:lr=0`);
  await page.locator("button::-p-text(Tune all equally)").click();
  await reaches(page, "sweep", "complete");
  const { best } = JSON.parse(await exported(page, "sweep", "json"));
  await page.click(part("sweep", "apply"));
  await page.waitForFunction(() => !location.hash.includes("study."));
  assert.deepEqual(
    new URLSearchParams(await address(page)).getAll("opt"),
    best.map(({ opt }) => opt),
  );
  assert.ok(best[0].opt.endsWith("beta1=0.8") && best[1].lr > 0);
});

browserTest("Apply names the mid-run change that it removes, and needs a winner", async ({ open }) => {
  const page = await open(`${STUDIES.sweep}&opt=adam&edit=1@20:lr=0.1`);
  await reaches(page, "sweep", "complete");
  await page.click(part("sweep", "apply"));
  await page.waitForSelector(".notice::-p-text(lr=0.1 after step 20)");

  const hopeless = await open(`${STUDIES.sweep}&opt=sgd&study.grid=1e25,1e30&study.refine=no`);
  await reaches(hopeless, "sweep", "complete");
  await hopeless.waitForSelector(part("sweep", "apply"), { hidden: true });
});

browserTest("a study takes the race's score, and its seeds open with their own steps", async ({ open }) => {
  const page = await open(
    `${RACE}&problem=circle&opt=adam:lr=0.03&opt=psgd&study.score=accuracy&view.tab=compare`,
  );
  await page.click("#study-compare summary::-p-text(Options)");
  await page.select('#study-compare [name="count"]', "gradients");
  await page.click(part("compare", "run"));
  await reaches(page, "compare", "complete");
  const results = JSON.parse(await exported(page, "compare", "json"));
  assert.equal(results.score, "accuracy");
  await page.click("#study-compare summary::-p-text(Every seed)");
  await page.click("#study-compare button::-p-text(Seed 17)");
  await page.waitForSelector("#panel-race", { visible: true });
  const { runs } = await page.evaluate((link) => window.magrad.run(link), await addressOf(page));
  assert.deepEqual(
    runs.map(({ steps, score }) => [steps, score]),
    results.racers.map(({ steps, scores }) => [steps, scores[16]]),
  );
  assert.equal(runs[1].steps, 75);
});

browserTest("winners cannot be applied to a race that has changed", async ({ open }) => {
  const page = await open(STUDIES.sweep);
  await reaches(page, "sweep", "complete");
  await page.click("#tab-race");
  await pickOptimizer(page, "lion", 0);
  await page.click("#tab-compare");
  await page.waitForSelector(part("sweep", "stale"), { visible: true });
  await page.waitForSelector(part("sweep", "apply"), { hidden: true });
});

browserTest("a finished study keeps its colours when a racer is removed", async ({ open }) => {
  const page = await open(STUDIES.compare);
  await reaches(page, "compare", "complete");
  const colours = () =>
    page.$$eval("#study-compare [stroke]", (lines) => [
      ...new Set(lines.map((it) => it.getAttribute("stroke"))),
    ]);
  const before = await colours();
  await page.click("#tab-race");
  await choose(page, card(0, "[aria-haspopup]"), "Remove");
  await page.click("#tab-compare");
  await page.waitForSelector(part("compare", "stale"), { visible: true });
  await rest(page);
  assert.ok(before.length >= 4);
  assert.deepEqual(await colours(), before);
});

browserTest("locked parameters stop Apply only if they were tuned", async ({ open }) => {
  for (const param of ["lr", "beta2"]) {
    const page = await open(
      `${STUDIES.sweep}&study.param=${param}&opt=adam&class.task=Tune&class.lock=params`,
    );
    await reaches(page, "sweep", "complete");
    await page.waitForSelector(".assignment");
    assert.equal(await page.$eval(part("sweep", "apply"), (it) => it.disabled), param !== "lr");
  }
});

browserTest("a study's run that leaves an assignment offers the way back", async ({ open }) => {
  const page = await open(`${STUDIES.map}&class.task=Tune+it`);
  await reaches(page, "map", "complete");
  await page.click('#study-map [role="img"]');
  await page.locator(".notice button::-p-text(Back to the assignment)").click();
  await page.waitForFunction(() => location.hash.includes("class.task"));
});

browserTest("a cell of the heat map opens as its race", async ({ open }) => {
  const page = await open(STUDIES.map);
  await reaches(page, "map", "complete");
  await page.hover('#study-map [role="img"]');
  const [, lr, batch] = (await text(page, "#study-map .study-tip")).match(/^lr ([\d.]+), batch (\d+):/);
  await page.click('#study-map [role="img"]');
  await page.waitForFunction(() => !location.hash.includes("study."));
  const opened = new URLSearchParams(await address(page));
  assert.deepEqual([opened.getAll("opt"), opened.get("batch")], [[`magrad:lr=${lr}`], batch]);
});

browserTest("a joint search agrees with the command, and its winners can be applied", async ({ open }) => {
  const link = `${STUDIES.sweep}&opt=adam&opt=sgd&study.param=lr,beta2,schedule&study.trials=8`;
  const page = await open(link);
  await reaches(page, "sweep", "complete");
  const expected = await fromCommand("sweep", link);
  assert.deepEqual(untimed(await exported(page, "sweep", "json")), expected);
  assert.equal(await page.$eval('#study-sweep [name="param"]', ({ value }) => value), "lr,beta2,schedule");
  await page.click(part("sweep", "apply"));
  await page.waitForFunction(() => !location.hash.includes("study."));
  assert.deepEqual(
    new URLSearchParams(await address(page)).getAll("opt"),
    expected.best.map(({ opt }) => opt),
  );
});

browserTest("a cell of the suite opens as its race, and a small suite says that it is", async ({ open }) => {
  const page = await open(STUDIES.suite);
  await reaches(page, "suite", "complete");
  assert.match(await text(page, part("suite", "caveat")), /^Too few trials/);
  const { workloads } = JSON.parse(await exported(page, "suite", "json"));
  await page.click("#study-suite tbody tr:nth-child(2) button");
  await page.waitForFunction(() => location.hash.includes("problem=digits"));
  const { runs } = await page.evaluate((link) => window.magrad.run(link), await addressOf(page));
  assert.deepEqual([runs[0].opt, runs[0].score], [workloads[1].racers[0].opt, workloads[1].racers[0].effort]);
});

browserTest("Beyond the zebra waits to be started, and leaves the race alone", async ({ open }) => {
  const page = await open(`${RACE}&view.tab=paper`, {
    prepare: (page) => page.evaluateOnNewDocument(holdJobsAfter, 0),
  });
  await page.locator("#panel-paper button::-p-text(Beyond the zebra)").click();
  await page.waitForSelector(`${part("beyond", "estimate")}::-p-text(runs)`);
  assert.equal(await page.$("#study-beyond[data-state]"), null);
  await fill(page, "beyond", "workloads", "noisy");
  await page.click(part("beyond", "run"));
  await page.waitForFunction(() => location.hash.includes("study.kind=beyond"));
  const { racers } = JSON.parse(await exported(page, "beyond", "json"));
  assert.deepEqual([racers.length, racers[4].name], [6, "SOAP"]);
  assert.match(await address(page), /steps=150/);
});

browserTest("a dense heat map zooms in and out, and its cells open as races", async ({ open }) => {
  const axes = "study.against=momentum&study.grid=0.001..1:65&study.rows=0..0.9:4";
  const page = await open(`problem=ravine&steps=20&opt=momentum&view.tab=compare&study.kind=map&${axes}`);
  const press = async (label, grid) => {
    await page.click(`#study-map button::-p-text(${label})`);
    await page.waitForFunction((grid) => location.hash.includes(`study.grid=${grid}`), {}, grid);
    await reaches(page, "map", "complete");
  };
  await reaches(page, "map", "complete");
  await press("Zoom in", "0.01");
  await press("Zoom out", "0.001..1");
  await page.focus('#study-map [aria-label="Column"]');
  await page.keyboard.press("End");
  assert.match(await text(page, "#study-map output"), /^lr 1, momentum 0.6: /);
  await page.click("#study-map button::-p-text(Race it)");
  await page.waitForFunction(() => location.hash.includes("opt=momentum:lr=1,momentum=0.6"));
});

browserTest("the paper's open choices can be switched", async ({ open }) => {
  const page = await open(STUDIES.paper);
  await reaches(page, "paper", "complete");
  assert.equal((await page.$$("#study-paper h4 [data-ruling]")).length, 6);
  await page.select('#study-paper [name="reading"]', "magrad-global");
  await fill(page, "paper", "adam-lr", "0.001");
  await page.click(part("paper", "run"));
  await page.waitForFunction(() => location.hash.includes("study.reading=magrad-global"));
  await reaches(page, "paper", "complete");
  const { methods } = JSON.parse(await exported(page, "paper", "json"));
  assert.deepEqual(
    methods.map(({ opt }) => opt),
    ["rmsprop:lr=0.01", "adam:lr=0.001", "magrad-global:lr=1"],
  );
});

browserTest("a table too large for a link reaches the workers, with a typed rule", async ({ open }) => {
  const rows = Array.from({ length: 4000 }, (_, row) => [Math.sin(row * row), Math.cos(row)]);
  const csv = ["a,b,side", ...rows.map(([a, b]) => `${a},${b},${a > b ? "up" : "down"}`)].join("\n");
  const link = `${RACE}&opt=adam&rule=${encodeURIComponent("param lr = 0.01\nw = w - lr * sign(g)")}`;

  const page = await open(link, { prepare: withCores(2) });
  await page.evaluate((contents) => {
    const post = Worker.prototype.postMessage;
    window.tablesSent = 0;
    Worker.prototype.postMessage = function (job, transfer) {
      if (job.name === "useTable") window.tablesSent++;
      post.call(this, job, transfer);
    };
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([contents], "sides.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, csv);
  await page.locator('[name=use][aria-disabled="false"]').click();
  await page.waitForSelector("dialog", { hidden: true });
  await page.locator(".notice .icon").click();
  await page.click("#tab-compare");
  await page.locator(part("compare", "run")).click();
  await reaches(page, "compare", "complete");
  const found = untimed(await exported(page, "compare", "json"));
  assert.ok(found.score === "early-stopped" && found.link.length < 1000);
  assert.equal(await page.evaluate(() => window.tablesSent), 2, "each worker gets the table once");
  const expected = await magradJson(
    "compare",
    link,
    "--data",
    scratchFile("sides.csv", csv),
    "--label",
    "side",
  );
  assert.deepEqual(found, untimed(expected));
});

/** Holds back every job after the first `count`, until `window.release()`. */
function holdJobsAfter(count) {
  const post = Worker.prototype.postMessage;
  let posted = 0;
  window.release = () => (count = Infinity);
  Worker.prototype.postMessage = function (job) {
    if (++posted <= count) post.call(this, job);
  };
}

browserTest("Cancel keeps the finished results, and Resume completes them", async ({ open }) => {
  const page = await open(STUDIES.compare, {
    prepare: (page) => page.evaluateOnNewDocument(holdJobsAfter, 13),
  });
  await page.waitForSelector(`${part("compare", "progress")}::-p-text(13 of 32 runs)`);
  assert.match(await text(page, part("compare", "progress")), /left$/);
  await page.click(part("compare", "cancel"));
  await reaches(page, "compare", "stopped");
  const partial = JSON.parse(await exported(page, "compare", "json"));
  assert.deepEqual([partial.complete, partial.runs.length, partial.seeds], [false, 13, [1, 2, 3]]);
  assert.match(await text(page, "#study-compare .study-verdict"), /^Provisional/);

  await page.evaluate(() => window.release());
  await page.click(part("compare", "resume"));
  await reaches(page, "compare", "complete");
  assert.deepEqual(
    untimed(await exported(page, "compare", "json")),
    await fromCommand("compare", STUDIES.compare),
  );
});

/** Kills the worker of one job in `every`. Unless that is every job, none is killed twice. */
function crashWorkers(every) {
  const post = Worker.prototype.postMessage;
  const crashed = new Set();
  let posted = 0;
  window.crashes = 0;
  Worker.prototype.postMessage = function (job) {
    const id = JSON.stringify(job);
    if (++posted % every || (every > 1 && crashed.has(id))) return post.call(this, job);
    crashed.add(id);
    window.crashes++;
    this.terminate();
    setTimeout(() => this.onerror(new ErrorEvent("error", { message: "Out of memory." })));
  };
}

browserTest("a crashed worker's job is run again, but not for ever", async ({ open }) => {
  const crashing = (every) => ({ prepare: (page) => page.evaluateOnNewDocument(crashWorkers, every) });
  const page = await open(STUDIES.compare, crashing(9));
  await reaches(page, "compare", "complete");
  assert.ok((await page.evaluate(() => window.crashes)) >= 2);
  assert.deepEqual(
    untimed(await exported(page, "compare", "json")),
    await fromCommand("compare", STUDIES.compare),
  );

  const doomed = await open(STUDIES.compare, crashing(1));
  await doomed.waitForSelector(".notice::-p-text(failed 3 times)");
  await reaches(doomed, "compare", "stopped");
});

browserTest("bad options are explained, and a large study asks first", async ({ open }) => {
  const page = await open(STUDIES.sweep);
  await reaches(page, "sweep", "complete");
  const verdict = await text(page, "#study-sweep .study-verdict");
  for (const [name, value, expected] of [
    ["grid", "10..0.1", /reversed/],
    ["seeds", "1", /one seed/],
  ]) {
    await fill(page, "sweep", name, value);
    await page.keyboard.press("Enter");
    assert.match(await text(page, part("sweep", "error")), expected);
    assert.equal(await text(page, "#study-sweep .study-verdict"), verdict);
  }

  const large = await open("steps=10000000&view.tab=compare&study.kind=compare&study.seeds=500");
  await large.waitForSelector("dialog[open]");
  assert.match(await text(large, "dialog[open]"), /about \d+ (hours|days) for 2,000 runs/);
  await large.click("dialog button::-p-text(Not now)");
  await large.waitForFunction(() => !location.hash.includes("study."));
  assert.equal(await large.$("#study-compare[data-state]"), null);
});

browserTest("a run in a worker matches the command, and leaves the page alone", async ({ open }) => {
  const page = await open("seed=5", { offline: true });
  const link = `${RACE}&seed=9&opt=psgd&opt=adam`;
  const inWorker = (link) =>
    window.magrad.run(link, { draw: false }).catch(({ kind, message }) => [kind, message]);
  assert.deepEqual(await page.evaluate(inWorker, link), await magradJson("run", link));
  assert.match((await page.evaluate(inWorker, "opt=adma")).join(), /^invalid,.*Did you mean `adam`/);
  assert.equal(await address(page), "seed=5");
});
