// Times training steps before and after a change, in one run: ./dev bench change OTHER [JOB...]
// OTHER is a checkout after `./dev build`, or a folder with a release's `dist` and `magrad`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";
import { print } from "./harness.js";
import { JOBS } from "./peers/jobs.js";
import { inCommand, inTurns, inWorker, linkOf, openLab, titleOf } from "./timing.js";

const [other, ...named] = process.argv.slice(2);
if (!other) throw new Error("Name the build to compare with: ./dev bench change OTHER");
const otherCommand = ["magrad", "target/release/magrad"].map((path) => join(other, path)).find(existsSync);
if (!otherCommand) throw new Error(`${other} has no built command. Run ./dev build there first.`);
const servers = [await serve(join(other, "dist"), 0), await serve("dist", 0)];
const browser = await launch("chromium");
try {
  const [before, after] = [await openLab(browser, servers[0].url), await openLab(browser, servers[1].url)];
  const jobs = { ...JOBS, psgd: { ...JOBS.paper, steps: 2000, optimizer: "psgd" } };
  // Release 0.1.0 has no Muon, so it is timed only on request.
  const usual = Object.keys(jobs).filter((name) => jobs[name].optimizer !== "muon");
  for (const job of (named.length ? named : usual).map((name) => jobs[name])) {
    const link = linkOf(job);
    const us = await inTurns({
      "chromium before": () => inWorker(before, link, job.steps),
      chromium: () => inWorker(after, link, job.steps),
      "command before": () => inCommand(link, job.steps, otherCommand),
      command: () => inCommand(link, job.steps),
    });
    const time = {
      chromium: us.chromium / us["chromium before"],
      command: us.command / us["command before"],
    };
    print({ job: titleOf(job), "time / before": time, us });
  }
} finally {
  await Promise.all([browser.close(), ...servers.map((server) => server.close())]);
}
