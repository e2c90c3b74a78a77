// Resident memory, as the system counts it for a whole process.
import { setTimeout as sleep } from "node:timers/promises";
import { output } from "./harness.js";

const SAMPLING_MS = 250;

export const processMegabytes = (pid) => (1024 * output("ps", "-o", "rss=", "-p", pid)) / 1e6;

/** The tab's process, workers included. Chromium's own interface is a renderer too, so the busiest one is taken. */
export async function tabMegabytes(page) {
  const session = await page.browser().target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  return processMegabytes(renderers.sort((a, b) => b.cpuTime - a.cpuTime)[0].id);
}

/** The most that `measure` gives, sampled until the promise `work` settles. */
export async function peakDuring(work, measure) {
  const ended = work.then(() => true);
  let peak = 0;
  do peak = Math.max(peak, await measure());
  while (!(await Promise.race([ended, sleep(SAMPLING_MS)])));
  return peak;
}
