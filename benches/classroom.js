// Times checking a class's hand-ins, in the page and with the command. Prints one JSON line a measurement.
// Usage, after `./dev build`: node benches/classroom.js [CLASS SIZE...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";

const ASSIGNMENT = "opt=adam&class.goal=test_cost<0.25&class.lock=seed,setup";
const COMMAND = process.env.MAGRAD_COMMAND ?? "target/release/magrad";
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [30, 300];

/** Every student hands in a different race of the paper's length, so none can share a replay. */
const handIns = (size) =>
  Array.from({ length: size }, (_, n) => `Student ${n} #opt=adam:lr=${(n + 1) / 2000}`).join("\n");

async function checkInPage(assignment, handIns) {
  const find = (selector) => document.querySelector(selector);
  let longestTask = 0;
  new PerformanceObserver((list) => {
    longestTask = Math.max(longestTask, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  [find("#check-assignment").value, find("#check-hand-ins").value] = [assignment, handIns];
  find(".check .primary").click();
  while (!find('.check [role="status"]').textContent) await new Promise((resolve) => setTimeout(resolve, 20));
  return { longest_task_over_50_ms: longestTask };
}

async function measure(through, size, work) {
  const start = performance.now();
  const more = await work();
  const ms = Math.round(performance.now() - start);
  console.log(JSON.stringify({ feature: "check hand-ins", through, size, ms, ...more }));
}

const folder = mkdtempSync(join(tmpdir(), "magrad-"));
const [server, browser] = await Promise.all([serve("dist", 0), launch("chromium")]);
try {
  for (const size of sizes) {
    const list = join(folder, "links.txt");
    writeFileSync(list, handIns(size));
    await measure("command", size, () => void execFileSync(COMMAND, ["check", list, ASSIGNMENT]));

    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    await page.goto(server.url);
    await page.waitForFunction(() => window.magrad);
    await page.click("#tab-lessons");
    await page.locator('.classroom [data-part="check"]').click();
    await page.waitForSelector("dialog[open]");
    await measure("page", size, () => page.evaluate(checkInPage, ASSIGNMENT, handIns(size)));
    await page.close();
  }
} finally {
  await Promise.all([server.close(), browser.close()]);
  rmSync(folder, { recursive: true });
}
