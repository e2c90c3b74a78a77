// Times checking a class's hand-ins, in the page and with the command. Prints one JSON line a measurement.
// Usage, after `./dev build`: node benches/classroom.js [CLASS SIZE...]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inChromium, magrad, print, timed } from "./harness.js";

const ASSIGNMENT = "opt=adam&class.goal=test_cost<0.25&class.lock=seed,setup";
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [30, 300];

/** Every student hands in a different race of the paper's length, so none can share a replay. */
const handIns = (size) =>
  Array.from({ length: size }, (_, n) => `Student ${n} #opt=adam:lr=${(n + 1) / 2000}`).join("\n");

async function checkInPage(assignment, handIns) {
  const find = (selector) => document.querySelector(selector);
  window.longestTask();
  [find("#check-assignment").value, find("#check-hand-ins").value] = [assignment, handIns];
  find(".check .primary").click();
  while (!find('.check [role="status"]').textContent) await new Promise((resolve) => setTimeout(resolve, 20));
  return window.longestTask();
}

const folder = mkdtempSync(join(tmpdir(), "magrad-"));
await inChromium(async (onPage) => {
  for (const size of sizes) {
    const [list, line] = [join(folder, "links.txt"), { feature: "check hand-ins", size }];
    writeFileSync(list, handIns(size));
    print({ ...line, through: "command", ms: await timed(() => magrad("check", list, ASSIGNMENT)) });
    await onPage("", async (page) => {
      await page.click("#tab-lessons");
      await page.locator('.classroom [data-part="check"]').click();
      await page.waitForSelector("dialog[open]");
      const check = async () =>
        (line.longest_task_over_50_ms = await page.evaluate(checkInPage, ASSIGNMENT, handIns(size)));
      const ms = await timed(check);
      print({ ...line, through: "page", ms });
    });
  }
}).finally(() => rmSync(folder, { recursive: true }));
