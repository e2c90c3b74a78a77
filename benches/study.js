// Measures the time and memory of studies through the page and the command, and prints one JSON line for each.
// After ./dev build: node benches/study.js [pool] [compare] [sweep] [map] [paper] [large] [suite] [--full]
// Without --full, sweep, map, paper and large run a tenth of the paper's steps.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { COMMAND, WORKERS, inChromium, print } from "./harness.js";
import { peakDuring, processMegabytes, tabMegabytes } from "./memory.js";

const SEEDS = 20;
const ROUNDS = 3;
/** The browser is still starting a new page's process, on the same cores, for a moment after the page is ready. */
const SETTLING_MS = 600;
const RACERS = ["magrad", "adam", "rmsprop"];

const named = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const isWanted = (name) => !named.length || named.includes(name);
const steps = process.argv.includes("--full") ? 10_000 : 1000;
const STUDIES = {
  compare: { kind: "compare", link: "view.tab=compare&study.kind=compare" },
  sweep: { kind: "sweep", link: `steps=${steps}&view.tab=compare&study.kind=sweep` },
  map: { kind: "map", link: `steps=${steps}&view.tab=compare&study.kind=map` },
  paper: { kind: "paper", link: `view.tab=paper&study.kind=paper&study.steps=${steps}` },
  large: { kind: "compare", link: `steps=${steps}&view.tab=compare&study.kind=compare&study.seeds=200` },
  suite: { kind: "suite", link: "view.tab=compare&study.kind=suite" },
};

const say = (name, measured) => print({ bench: "study", name, ...measured });

/** In the page: opens a study's link, or with none presses "Try 20 seeds". */
async function timeStudy(kind, link) {
  const seen = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve((performance.now() - start) / 1000);
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });
  window.longestTask();
  const times = [" .study-report > *", ' [role="img"]', '[data-state="complete"]:not(:has([aria-busy]))'].map(
    (part) => seen(`#study-${kind}${part}`),
  );
  const start = performance.now();
  if (link) location.hash = link;
  else document.querySelector('button[value="compare"]').click();
  const [firstResults, firstCharts, seconds] = await Promise.all(times);
  return {
    seconds,
    estimate: document.querySelector(`#study-${kind} [data-part="estimate"]`).textContent,
    first_results_seconds: firstResults,
    first_charts_seconds: firstCharts,
    longest_task_over_50_ms: window.longestTask(),
  };
}

/** In the page: runs links in a worker, one after another. */
async function timeSingleRuns(links) {
  const start = performance.now();
  for (const link of links) await window.magrad.run(link, { draw: false });
  return (performance.now() - start) / 1000;
}

async function poolAgainstSingleRuns(onFreshPage) {
  const links = Array.from({ length: SEEDS }, (_, index) =>
    RACERS.map((opt) => `seed=${index + 1}&opt=${opt}`),
  );
  const rounds = [];
  while (rounds.length < ROUNDS) {
    const single = await onFreshPage("", timeSingleRuns, links.flat());
    const study = await onFreshPage(RACERS.map((opt) => `opt=${opt}`).join("&"), timeStudy, "compare");
    rounds.push({ ...study, single_runs_seconds: single, speedup: single / study.seconds });
  }
  rounds.sort((a, b) => a.speedup - b.speedup);
  const range = [rounds[0].speedup, rounds.at(-1).speedup];
  say("3 racers on 20 seeds, 2 workers", { ...rounds[ROUNDS >> 1], speedup_range: range });
}

async function measureCommand({ kind, link }) {
  const args = [kind === "map" ? "sweep" : kind, link, "--threads", String(WORKERS), "--json", "--yes"];
  const start = performance.now();
  const running = promisify(execFile)(COMMAND, args, { maxBuffer: 1 << 28 });
  const peak = await peakDuring(once(running.child, "exit"), () => processMegabytes(running.child.pid));
  const seconds = (performance.now() - start) / 1000;
  return { seconds, peak_megabytes: peak, runs: JSON.parse((await running).stdout).runs.length };
}

async function measurePage(page, { kind, link }) {
  await sleep(SETTLING_MS);
  const timing = page.evaluate(timeStudy, kind, link);
  const peak = await peakDuring(timing, () => tabMegabytes(page));
  return { ...(await timing), peak_megabytes: peak };
}

await inChromium(async (onPage) => {
  const onFreshPage = (link, ...call) =>
    onPage(link, (page) => sleep(SETTLING_MS).then(() => page.evaluate(...call)));
  if (isWanted("pool")) await poolAgainstSingleRuns(onFreshPage);
  for (const [name, study] of Object.entries(STUDIES).filter(([name]) => isWanted(name))) {
    say(name, { through: "command", link: study.link, ...(await measureCommand(study)) });
    say(name, { through: "page", ...(await onPage("", (page) => measurePage(page, study))) });
  }
});
