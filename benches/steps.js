// Times whole training steps in Chromium, in Firefox and with the command, beside the peers.
// Prints one JSON line a measurement: ./dev bench steps [JOB...] [drawn] [cores] [options]
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";
import { COMMAND, magrad, print, timed } from "./harness.js";
import { JOBS } from "./peers/jobs.js";
import { installPeers, timeBrowserPeers, timeJax } from "./peers/measure.js";
import { drawn, inCommand, inTurns, inWorker, linkOf, onOneCore, openLab, titleOf } from "./timing.js";

const wanted = (name) => process.argv.length === 2 || process.argv.includes(name);

async function timeJob(name) {
  const job = JOBS[name];
  const link = linkOf(job);
  const us = await inTurns({
    chromium: () => inWorker(chromium, link, job.steps),
    firefox: () => inWorker(firefox, link, job.steps),
    command: () => inCommand(link, job.steps),
    jax: () => timeJax(job),
  });
  const speed = { "chromium / jax": us.jax / us.chromium, "command / jax": us.jax / us.command };
  // The browser libraries' programs know only tanh and Adam.
  const isPlain = !job.activation && !job.optimizer;
  const peers = isPlain ? await timeBrowserPeers(chromium.browser(), server.url, name) : {};
  print({ job: titleOf(job), speed, us, peers });
}

/** Four racers in the page that people watch, against their stepping alone and against JAX. */
async function timeDrawn() {
  for (const job of [JOBS.paper, JOBS.deep]) {
    const link = `hidden=${job.widths.slice(1, -1)}&steps=10000`;
    const us = await inTurns({
      drawn: () => drawn(chromium, link, 40_000),
      stepping: () => inWorker(chromium, link, 40_000),
      jax: () => timeJax(job),
    });
    print({
      drawn: titleOf(job),
      "time / stepping": us.drawn / us.stepping,
      "speed / jax": us.jax / us.drawn,
      us,
    });
  }
}

/** Four racers in the command, on every core against one. */
async function timeCores() {
  const args = ["run", "hidden=64,64,64&steps=5000", "--json"];
  const ms = await inTurns({
    all: () => timed(() => magrad(...args)),
    one: () => timed(() => onOneCore(COMMAND, ...args)),
  });
  print({ cores: "four racers", speed: ms.one / ms.all, ms });
}

/** Each optimizer, activation and way of sampling, on the paper's job. */
async function timeOptions() {
  const optimizers = JSON.parse(magrad("optimizers", "--json")).map(({ name }) => `opt=${name}`);
  const activations = ["relu", "sigmoid", "gelu", "sine", "linear"].map((name) => `activation=${name}`);
  const others =
    "samples=1000 problem=spiral problem=blobs l1=1e-4&l2=1e-4 features=x1^2;sin(x2) init=zero batch=97";
  const steps = 3000;
  for (const option of [
    ...optimizers,
    ...[...activations, ...others.split(" ")].map((it) => `${it}&opt=adam`),
  ]) {
    const link = `${option}&steps=${steps}`;
    print({
      option,
      us: { chromium: await inWorker(chromium, link, steps), command: await inCommand(link, steps) },
    });
  }
}

await installPeers();
const server = await serve(".", 0);
const chromium = await openLab(await launch("chromium"), `${server.url}dist/`);
const firefox = await openLab(await launch("firefox"), `${server.url}dist/`);
try {
  // Browsers do chores of their own just after they start.
  await new Promise((resolve) => setTimeout(resolve, 5000));
  for (const name of Object.keys(JOBS).filter(wanted)) await timeJob(name);
  if (wanted("drawn")) await timeDrawn();
  if (wanted("cores")) await timeCores();
  if (wanted("options")) await timeOptions();
} finally {
  await Promise.all([server.close(), chromium.browser().close(), firefox.browser().close()]);
}
