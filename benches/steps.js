// Times whole training steps in Chromium, in Firefox and with the command, beside the peers.
// Prints one JSON line a measurement. After ./dev build: node benches/steps.js [JOB...] [options]
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";
import { JOBS, TABLE } from "./peers/jobs.js";
import { installPeers, timeBrowserPeers, timeJax } from "./peers/measure.js";

const ROUNDS = 5;
const TURNS = 3;
const wanted = (name) => process.argv.length === 2 || process.argv.includes(name);
const magrad = (...args) => execFileSync("target/release/magrad", args, { encoding: "utf8", stdio: "pipe" });
const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value);
const print = (line) => console.log(JSON.stringify(line, rounded));

function linkOf({ widths, batch, steps }) {
  const link = `opt=adam&hidden=${widths.slice(1, -1)}&batch=${batch}&steps=${steps}`;
  if (widths[0] === 2) return link;
  const header = [...TABLE[0].x.keys()].map((column) => `x${column}`);
  writeFileSync(
    "target/peers/table.csv",
    [`${header},y`, ...TABLE.map(({ x, label }) => `${x},c${label}`)].join("\n"),
  );
  return JSON.parse(magrad("run", link, "--data", "target/peers/table.csv", "--label", "y", "--json")).link;
}

/** Like JAX's figure, the best of five runs after one to warm up. Ours also hold the set-up and the test score. */
async function microseconds(steps, run) {
  const times = [];
  for (let round = 0; round <= ROUNDS; round++) times.push(await run());
  return (1000 * Math.min(...times.slice(1))) / steps;
}

function inCommand(link, steps) {
  return microseconds(steps, () => {
    const start = performance.now();
    magrad("run", link, "--json");
    return performance.now() - start;
  });
}

function inPage(page, link, steps) {
  const run = async (link) => {
    const start = performance.now();
    await window.magrad.run(link, { draw: false });
    return performance.now() - start;
  };
  return microseconds(steps, () => page.evaluate(run, link));
}

async function openLab(name) {
  const browser = await launch(name);
  const page = await browser.newPage();
  await page.goto(`${server.url}dist/`);
  await page.waitForFunction(() => window.magrad && !document.body.dataset.working);
  return { browser, page };
}

async function timeJob(name) {
  const { widths, batch, steps } = JOBS[name];
  const link = linkOf(JOBS[name]);
  const timers = {
    chromium: () => inPage(chromium.page, link, steps),
    firefox: () => inPage(firefox.page, link, steps),
    command: () => inCommand(link, steps),
    ...(name === "paper" && { jax: timeJax }),
  };
  // A CPU's clock drifts from second to second, so JAX and the rest take turns, and each keeps its best.
  const us = {};
  for (let turn = 0; turn < (timers.jax ? TURNS : 1); turn++) {
    for (const [who, time] of Object.entries(timers)) us[who] = Math.min(us[who] ?? Infinity, await time());
  }
  const ratios = { "firefox / chromium": us.chromium / us.firefox };
  if (us.jax)
    Object.assign(ratios, { "chromium / jax": us.jax / us.chromium, "command / jax": us.jax / us.command });
  const peers = await timeBrowserPeers(chromium.browser, server.url, name);
  await chromium.page.bringToFront();
  const { "plain-js": plain, ...libraries } = peers;
  ratios["chromium / fastest library"] =
    Math.min(...Object.values(libraries).map((peer) => peer.us)) / us.chromium;
  if (plain) ratios["chromium / plain-js"] = plain.us / us.chromium;
  print({ job: `${widths.join("-")}, batch ${batch}`, speed: ratios, us, peers });
}

/** Each optimizer, activation and way of sampling, on the paper's job and on one ten times as wide. */
async function timeOptions() {
  const optimizers = JSON.parse(magrad("optimizers", "--json")).map(({ name }) => `opt=${name}`);
  const activations = ["relu", "sigmoid", "gelu", "sine", "linear"].map((name) => `activation=${name}`);
  const others =
    "samples=1000 problem=spiral problem=blobs l1=1e-4&l2=1e-4 features=x1^2;sin(x2) init=zero batch=97";
  for (const option of [
    ...optimizers,
    ...[...activations, ...others.split(" ")].map((it) => `${it}&opt=adam`),
  ]) {
    const us = {};
    for (const hidden of option === "opt=psgd" ? [100] : [100, 1000]) {
      const steps = 300_000 / hidden;
      const link = `${option}&hidden=${hidden}&steps=${steps}`;
      us[`chromium ${hidden}`] = await inPage(chromium.page, link, steps);
      us[`command ${hidden}`] = await inCommand(link, steps);
    }
    print({ option, us });
  }
}

await installPeers();
const server = await serve(".", 0);
const [chromium, firefox] = [await openLab("chromium"), await openLab("firefox")];
try {
  // Browsers do chores of their own just after they start.
  await new Promise((resolve) => setTimeout(resolve, 5000));
  for (const name of Object.keys(JOBS).filter(wanted)) await timeJob(name);
  if (wanted("options")) await timeOptions();
} finally {
  await Promise.all([server.close(), chromium.browser.close(), firefox.browser.close()]);
}
