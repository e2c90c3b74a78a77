// The user's own table in the page: importing it, drawing it, and sharing and keeping the result.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { drop } from "./classroom.js";
import { browserTest, copied, downloaded, magrad, magradJson, rest, ROOT, scratchFile } from "./harness.js";
import {
  card,
  choose,
  closeDialog,
  copyLink,
  fingerprintsOf,
  keysOf,
  text,
  value,
  waitForText,
} from "./page.js";

const RACE = "steps=60&hidden=8";

/** Three kinds of tree, saved as a European spreadsheet would; row 5 lacks its girth. */
function trees(count) {
  const number = (mean, angle) => (mean + 3 * Math.sin(angle * angle)).toFixed(4).replace(".", ",");
  const rows = Array.from({ length: count }, (_, row) => {
    const [kind, soil] = [row % 3, row % 2 ? "clay" : "sand"];
    const girth = row === 3 ? "NA" : number(9 + 2 * (kind % 2), row + 0.5);
    return [
      row + 1,
      soil,
      number(10 + 4 * kind, row),
      girth,
      number(20, row + 0.2),
      ["ash", "<b>elm</b>", "oak"][kind],
    ];
  });
  return ["id;soil;height;girth;age;species", ...rows.map((row) => row.join(";"))].join("\r\n");
}

const linkOf = (page) => copied(page, () => page.click("#copy-link"));

async function useTable(page) {
  await page.locator('[name=use][aria-disabled="false"]').click();
  await page.waitForSelector("#pair");
  await page.waitForSelector("dialog", { hidden: true });
  await page.click(".notice .icon");
  await rest(page);
}

async function finish(page) {
  await page.select("#speed", "Infinity");
  await page.click("#play");
  await waitForText(page, "#position", "60 / 60");
  await rest(page);
}

browserTest("a dropped table is previewed, raced, and carried by the link", async ({ open }) => {
  const page = await open(RACE);
  await drop(page, "trees.csv", trees(90));
  await waitForText(page, ".import-summary", "from 4 inputs and 90 rows. By default, 18 rows are held out");
  assert.match(await text(page, ".import-notes"), /Left out .*: id.*Gaps filled .*: 1 in girth/);
  assert.match(await text(page, ".import-cells"), /<b>elm<\/b>/);
  await page.select("[name=label]", "2");
  await waitForText(page, ".import-summary", "Learning height (a number)");
  await page.select("[name=role-4]", "unused");
  await page.select("[name=label]", "5");
  await waitForText(page, ".import-summary", "oak 30) from 3 inputs");
  await useTable(page);
  await finish(page);

  const link = await linkOf(page);
  await waitForText(page, ".notice", "carries your table");
  assert.match((await magrad("run", link)).stderr, /fingerprints match/);
  const direct = await magradJson(
    "run",
    RACE,
    "--data",
    scratchFile("trees.csv", trees(90)),
    "--drop",
    "age",
  );
  assert.deepEqual((await magradJson("run", link)).runs, direct.runs);

  await choose(page, ".card.racer [aria-haspopup]", "Confusion matrix");
  await page.waitForSelector(".confusion td");
  const counts = await page.$$eval(".confusion tbody tr", (rows) =>
    rows.map((row) => [...row.cells].slice(1, -1).map((cell) => Number(cell.textContent))),
  );
  assert.deepEqual(
    counts.map((row) => row[0] + row[1] + row[2]),
    [6, 6, 6],
  );
  assert.equal((counts[0][0] + counts[1][1] + counts[2][2]) / 18, direct.runs[0].test_accuracy);
  await page.select(".confusion select", "Adam");
  await page.select(".confusion select", "SGD");
  await waitForText(
    page,
    ".confusion [role=status]",
    `(${(100 * direct.runs[3].test_accuracy).toFixed(1)}%)`,
  );
  assert.equal(await page.$(".notice[data-kind=error]"), null, "an overtaken count is no error");
});

browserTest("the table's dialog comes back with the file and the choices made", async ({ open }) => {
  const page = await open(RACE);
  await drop(page, "trees.csv", trees(90));
  await waitForText(page, ".import-summary", "from 4 inputs");
  await page.select("[name=label]", "2");
  await waitForText(page, ".import-summary", "Learning height");
  await page.select("[name=header]", "true");
  await useTable(page);
  await choose(page, "#target [aria-haspopup]", "Use your own table");
  await waitForText(page, ".import-summary", "Learning height");
  assert.equal(await value(page, "[name=header]"), "true");
});

browserTest("the maps show the chosen pair of inputs, and say how the rest are held", async ({ open }) => {
  const { link } = await magradJson("run", RACE, "--data", scratchFile("trees.csv", trees(90)));
  const page = await open(link);
  await waitForText(page, "#pair", "other 2 inputs are held at their training mean");
  const pair = () =>
    page.$$eval("#pair span select", (menus) => menus.map((menu) => menu.selectedOptions[0].text));
  const map = () => rest(page).then(() => page.$eval(".racer canvas", (canvas) => canvas.toDataURL()));
  assert.deepEqual(await pair(), ["height", "girth"]);
  const before = await map();
  await page.select("#pair span select", "2");
  await page.waitForFunction(() => location.hash.includes("view.pair=3,2"));
  assert.deepEqual(await pair(), ["girth", "height"]);
  assert.notEqual(await map(), before);
});

browserTest("a failed import names its cause and changes nothing", async ({ open }) => {
  const page = await open(RACE);
  await finish(page);
  const link = await linkOf(page);
  await drop(page, "empty.csv", "");
  await waitForText(page, ".import .error", "The table is empty.");
  await drop(page, "trees.csv", trees(90).replace("NA", "wide"));
  await waitForText(page, ".import .error", "Row 5, column girth: wide is not a number");
  await page.click("[name=use]");
  await page.type("[name=missing]", "wide\n");
  await waitForText(page, ".import-summary", "90 rows");
  await page.select("[name=gaps]", "true");
  await waitForText(page, ".import-summary", "89 rows");
  await drop(page, "short.csv", trees(90).replace(";NA", ""));
  await waitForText(page, ".import .error", "Row 5 ends before column species");
  await page.select("[name=uneven]", "true");
  await waitForText(page, ".import-notes", "Skipped for too few or too many cells: row 5");
  await closeDialog(page);
  await drop(page, "cut.magrad", "MAGrad Lab experiment 1\nv=1&che");
  await waitForText(page, ".notice", "cut.magrad was not opened. The experiment file is damaged");
  await page.click(".notice .icon");
  assert.equal(await linkOf(page), link);
});

browserTest("a large table travels in an experiment file, between page and command", async ({ open }) => {
  const page = await open(RACE);
  await drop(page, "trees.csv", trees(4000));
  await useTable(page);
  await finish(page);
  const link = await linkOf(page);
  await waitForText(page, ".notice", "too large for a link");
  const file = await downloaded(page, () =>
    page.locator(".notice ::-p-text(Save an experiment file)").click(),
  );
  const npz = await downloaded(page, () => choose(page, "#page-menu", "Save weights and predictions"));

  const [again, arrays] = [scratchFile("again.magrad"), scratchFile("weights.npz")];
  const { stderr } = await magrad(
    "run",
    scratchFile(file.name, file.bytes),
    "--save",
    again,
    "--npz",
    arrays,
  );
  assert.match(stderr, /fingerprints match/);
  assert.ok(readFileSync(again).equals(file.bytes), "the experiment files differ");
  assert.ok(readFileSync(arrays).equals(npz.bytes), "the NumPy files differ");

  const inWorker = await page.evaluate((link) => window.magrad.run(link, { draw: false }), link);
  assert.deepEqual(fingerprintsOf(inWorker), keysOf(link).get("fp").split(","));

  const other = await open(link);
  await waitForText(other, ".notice", "Open an experiment file");
  await drop(other, "again.magrad", readFileSync(again));
  await waitForText(other, ".notice", "fingerprints match");
});

browserTest("a worker follows the page from one large table to the next", async ({ open }) => {
  const page = await open(RACE);
  for (const rows of [4000, 4500]) {
    await drop(page, "trees.csv", trees(rows));
    await useTable(page);
    const { runs } = await page.evaluate(
      (link) => window.magrad.run(link, { draw: false }),
      await copyLink(page),
    );
    assert.deepEqual(
      runs,
      (await magradJson("run", RACE, "--data", scratchFile("trees.csv", trees(rows)))).runs,
    );
  }
});

browserTest("a large regression gets step sizes that do not blow up, as in the command", async ({ open }) => {
  const rows = Array.from({ length: 9000 }, (_, row) => [Math.sin(row * row), Math.cos(row)]);
  const page = await open("steps=60&opt=sgd");
  const hill = ["a,b,height", ...rows.map(([a, b]) => [a, b, a * b])].join("\n");
  await drop(page, "hill.csv", hill);
  await useTable(page);
  assert.ok(Number(await value(page, card(0, "input"))) < 0.1);
  const [run] = (await page.evaluate((link) => window.magrad.run(link), await copyLink(page))).runs;
  assert.ok(run.diverged_at === null && run.last_cost < 10 * run.first_cost);
  assert.deepEqual(
    [run],
    (await magradJson("run", "steps=60&opt=sgd", "--data", scratchFile("hill.csv", hill))).runs,
  );
});

browserTest("the offline file reads a workbook, whichever sheet is chosen", async ({ open }) => {
  const page = await open(RACE, { offline: true });
  await drop(page, "orchard.xlsx", readFileSync(join(ROOT, "tests/fixtures/orchard.xlsx")));
  await waitForText(page, ".import-summary", "pêche 2");
  await page.select("[name=sheet]", "Notes");
  await waitForText(page, ".import .error", "Sheet Notes: The table has a header, but no rows");
  await page.select("[name=sheet]", "Harvest");
  await useTable(page);
  await finish(page);
});

browserTest(
  "a table can be picked or pasted",
  async ({ open }) => {
    const page = await open(RACE);
    await choose(page, "#page-menu", "Use your own table");
    const [chooser] = await Promise.all([page.waitForFileChooser(), page.locator("[name=pick]").click()]);
    await chooser.accept([scratchFile("trees.csv", trees(90))]);
    await waitForText(page, ".import-summary", "90 rows");
    await closeDialog(page);
    await page.evaluate(
      (cells) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", cells);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      },
      trees(30).replaceAll(";", "\t"),
    );
    await waitForText(page, ".import-summary", "30 rows");
  },
  // Firefox lets a script drive neither its file chooser nor its clipboard.
  { only: "chromium" },
);
