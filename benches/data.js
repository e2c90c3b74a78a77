// Times importing and exporting a table through the page and the command, and prints one JSON line for each.
// After ./dev build: node benches/data.js [ROWS...]
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inChromium, magrad, print, timed } from "./harness.js";

const COLUMNS = 20;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];

/** 18 columns of numbers, one of categories, and the label. */
function table(rows) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const numbers = (make) => Array.from({ length: COLUMNS - 2 }, (_, column) => make(column)).join();
  const line = (_, row) =>
    `${numbers(() => (100 * random() - 50 + 5 * (row % 3)).toFixed(2))},site ${row % 4},${["ash", "elm", "oak"][row % 3]}`;
  return [`${numbers((column) => `x${column}`)},site,label`, ...Array.from({ length: rows }, line)].join(
    "\n",
  );
}

/** In the page: reads the file in `input` and races on it, saves both exports, and opens the saved experiment again. */
async function timePage(input) {
  const find = (selector) => document.querySelector(selector);
  const until = async (isDone) => {
    while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 2));
  };
  const drop = (file) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(file);
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  const shows = (problem) => find("#question").textContent.includes(problem) && !find("body[data-working]");
  const save = (label) =>
    new Promise((resolve) => {
      URL.createObjectURL = (blob) => (resolve(blob), "");
      HTMLAnchorElement.prototype.click = () => {};
      find("#page-menu").click();
      [...document.querySelectorAll("[role=menuitem]")]
        .find((item) => item.textContent.startsWith(label))
        .click();
    });

  const results = [];
  const time = async (name, work) => {
    window.longestTask();
    const start = performance.now();
    const value = await work();
    const ms = Math.round(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 100));
    results.push({ name, ms, longest_task_over_50_ms: window.longestTask() });
    return value;
  };

  await time("import, from the drop to the drawn race", async () => {
    drop(input.files[0]);
    await until(() => find('[name=use][aria-disabled="false"]'));
    find("[name=use]").click();
    await until(() => shows("table"));
  });
  const experiment = await time("save an experiment file", () => save("Save an experiment"));
  await time("save weights and predictions", () => save("Save weights"));
  await time("open the Compare tab", async () => {
    find("#tab-compare").click();
    await until(() => find('#study-compare [data-part="estimate"]')?.textContent);
  });
  await window.magrad.run("steps=1");
  await time("open an experiment file", async () => {
    drop(new File([experiment], "saved.magrad"));
    await until(() => shows("table"));
  });
  return results;
}

async function throughPage(page, csv) {
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file" }),
  );
  await input.uploadFile(csv);
  return page.evaluate(timePage, input);
}

const folder = mkdtempSync(join(tmpdir(), "magrad-"));
const [csv, saved] = [join(folder, "table.csv"), join(folder, "saved.magrad")];
const COMMANDS = {
  import: ["--data", csv],
  "import and save an experiment file": ["--data", csv, "--save", saved],
  "open an experiment file": [saved],
  "open one and save weights and predictions": [saved, "--npz", join(folder, "weights.npz")],
};
await inChromium(async (onPage) => {
  for (const rows of sizes) {
    writeFileSync(csv, table(rows));
    const line = { bench: "data", rows, columns: COLUMNS, megabytes: statSync(csv).size / 1e6 };
    for (const [name, args] of Object.entries(COMMANDS)) {
      print({
        ...line,
        through: "command",
        name,
        ms: await timed(() => magrad("run", "--steps", "1", ...args)),
      });
    }
    for (const result of await onPage("", (page) => throughPage(page, csv)))
      print({ ...line, through: "page", ...result });
  }
}).finally(() => rmSync(folder, { recursive: true }));
