// Times training steps through the command and the page, for the benchmarks that compare them with something.
import { mkdirSync, writeFileSync } from "node:fs";
import { COMMAND, atRest, magrad, output, timed } from "./harness.js";
import { TABLE } from "./peers/jobs.js";

const ROUNDS = 5;
const TURNS = 3;

/** Runs a program on one core where Linux's `taskset` can see to that, and gives what it prints. */
export const onOneCore = (...words) =>
  output(...(process.platform === "linux" ? ["taskset", "--cpu-list", "0"] : []), ...words);

export const titleOf = ({ widths, batch, activation, optimizer }) =>
  [widths.join("-"), `batch ${batch}`, activation, optimizer].filter(Boolean).join(", ");

export function linkOf({ widths, batch, steps, activation = "tanh", optimizer = "adam" }) {
  const network = `hidden=${widths.slice(1, -1)}&activation=${activation}`;
  const link = `opt=${optimizer}&${network}&batch=${batch}&steps=${steps}`;
  if (widths[0] === 2) return link;
  const header = Array.from({ length: widths[0] }, (_, column) => `x${column}`);
  const rows = TABLE.map(({ x, label }) => `${x.slice(0, widths[0])},c${label}`);
  mkdirSync("target/peers", { recursive: true });
  writeFileSync("target/peers/table.csv", [`${header},y`, ...rows].join("\n"));
  return JSON.parse(magrad("run", link, "--data", "target/peers/table.csv", "--label", "y", "--json")).link;
}

/** Like JAX's figure, the best of five runs after one to warm up. Ours also hold the set-up and the test score. */
async function microseconds(steps, run) {
  const times = [];
  for (let round = 0; round <= ROUNDS; round++) times.push(await run());
  return (1000 * Math.min(...times.slice(1))) / steps;
}

export const inCommand = (link, steps, command = COMMAND) =>
  microseconds(steps, () => timed(() => onOneCore(command, "run", link, "--json")));

/** In a worker of the page, with nothing drawn. */
export async function inWorker(page, link, steps) {
  const run = async (link) => {
    const start = performance.now();
    await window.magrad.run(link, { draw: false });
    return performance.now() - start;
  };
  await page.bringToFront();
  return microseconds(steps, () => page.evaluate(run, link));
}

/** In the page that people watch, at full speed: from Race being pressed until all is drawn. */
export async function drawn(page, link, steps) {
  const playToEnd = () => {
    const start = performance.now();
    document.querySelector("#play").click();
    return new Promise((done) => {
      const watcher = new MutationObserver(() => {
        if (document.body.hasAttribute("data-working")) return;
        watcher.disconnect();
        done(performance.now() - start);
      });
      watcher.observe(document.body, { attributes: true });
    });
  };
  await page.bringToFront();
  let seed = 0;
  return microseconds(steps, async () => {
    // A new seed, since the page would skip through a race that it has run before.
    await page.evaluate((link) => (location.hash = link), `${link}&seed=${++seed}`);
    await page.waitForFunction((seed) => document.querySelector("#seed").value === seed, {}, String(seed));
    await atRest(page);
    await page.select("#speed", "Infinity");
    return page.evaluate(playToEnd);
  });
}

export async function openLab(browser, url) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1366, height: 768 });
  await page.goto(url);
  await atRest(page);
  return page;
}

/** A CPU's clock drifts from second to second, so the timers take turns, and each keeps its best. */
export async function inTurns(timers) {
  const us = {};
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [who, time] of Object.entries(timers)) us[who] = Math.min(us[who] ?? Infinity, await time());
  }
  return us;
}
