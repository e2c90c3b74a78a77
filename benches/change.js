// Times training steps before and after a change, in one run: ./dev bench change OTHER_CHECKOUT
// Run `./dev build` in the other checkout first.
import { join } from "node:path";
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";
import { JOBS } from "./peers/jobs.js";
import { COMMAND, inCommand, inTurns, inWorker, linkOf, openLab, print, titleOf } from "./timing.js";

const other = process.argv[2];
if (!other) throw new Error("Name the checkout to compare with: ./dev bench change OTHER_CHECKOUT");
const servers = [await serve(join(other, "dist"), 0), await serve("dist", 0)];
const browser = await launch("chromium");
try {
  const [before, after] = [await openLab(browser, servers[0].url), await openLab(browser, servers[1].url)];
  const psgd = { ...JOBS.paper, steps: 2000, optimizer: "psgd" };
  for (const job of [...Object.values(JOBS).filter((job) => !job.optimizer), psgd]) {
    const link = linkOf(job);
    const us = await inTurns({
      "chromium before": () => inWorker(before, link, job.steps),
      chromium: () => inWorker(after, link, job.steps),
      "command before": () => inCommand(link, job.steps, join(other, COMMAND)),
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
