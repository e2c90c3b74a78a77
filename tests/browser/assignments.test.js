import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { checkHandIns, importTable, openTool, paste, shown } from "./classroom.js";
import { browserTest, copied, downloaded, magrad, magradJson, rest, scratchFile } from "./harness.js";
import { card, closeDialog, copyLink, pickOptimizer, scrubTo, textOf, type, waitForText } from "./page.js";
import { mapAt } from "./views.js";

const MARKUP = '<img src=x onerror="console.error(1)">';
const isDisabled = (page, selector) => page.$eval(selector, (control) => control.matches(":disabled"));

async function finishRace(page) {
  await page.select("#speed", "Infinity");
  await page.click("#play");
}

async function handIn(page, name) {
  await (await shown(page, "hand-in")).click();
  await paste(page, "dialog input", name);
  return copied(page, () => page.click("dialog .primary"));
}

browserTest("an assignment goes from the lecturer to students and back to a table", async ({ open }) => {
  const lecturer = await open("problem=ravine&steps=100&opt=sgd");
  await openTool(lecturer, "make");
  await lecturer.click(".make .primary");
  await waitForText(lecturer, '.make [data-part="error"]', "instructions or a goal");
  await lecturer.type("#assignment-task", `Tune it. ${MARKUP}`);
  await lecturer.select('[name="measure"]', "last_cost");
  await lecturer.type('[name="threshold"]', "low");
  await lecturer.click(".make .primary");
  await waitForText(lecturer, '.make [data-part="error"]', "low is not a finite number");
  await paste(lecturer, '[name="threshold"]', "0.05");
  await lecturer.select('[name="optimizer"]', "lock");
  await lecturer.select('[name="racers"]', "hide");
  const assignment = await copied(lecturer, () => lecturer.click(".make .primary"));

  const student = await open(assignment);
  await waitForText(student, ".assignment", `Tune it. ${MARKUP}`);
  assert.match(await textOf(student, ".assignment"), /last cost under 0.05 after 100 steps/);
  assert.ok((await isDisabled(student, "#seed")) && (await isDisabled(student, ".racer .optimizer")));
  assert.equal(await student.$eval("#add-racer", (add) => add.checkVisibility()), false);
  await mapAt(student, 0);
  await finishRace(student);
  const [{ last_cost }] = (await magradJson("run", assignment)).runs;
  await waitForText(student, ".assignment", `Not yet: your best is ${last_cost.toPrecision(3)}`);
  await waitForText(student, card(0, ".scores"), last_cost.toPrecision(3));
  await (await shown(student, "hand-in")).click();
  await paste(student, "dialog input", "  ");
  await student.click("dialog .primary");
  await waitForText(student, "dialog", "Type your name");
  await closeDialog(student);
  const missed = await handIn(student, `=1+1 ${MARKUP}`);
  await student.click(".racer .stepper input", { count: 3 });
  await student.keyboard.type("0.19\n");
  await waitForText(student, ".assignment", "Goal met");
  const met = await handIn(student, "Ada");
  const longer = met
    .replace(/&check=\w+/, "")
    .replace("steps=100", "steps=900")
    .replace("Ada", "Eve");
  const handIns = [met, missed, missed.replace("name=", "name=Cy"), longer].join("\n");

  await lecturer.bringToFront();
  await closeDialog(lecturer);
  await openTool(lecturer, "check");
  assert.equal(await lecturer.$eval("#check-assignment", (field) => field.value), assignment);
  await checkHandIns(lecturer, assignment, handIns);
  const rows = await lecturer.$$eval(".check tbody tr", (rows) =>
    rows.map(({ cells }) => [cells[1].textContent, cells[2].textContent]),
  );
  assert.deepEqual(
    rows.map(([, result]) => result),
    ["Goal met", "Goal missed", "Not run", "Outside the rules"],
  );
  assert.match(rows[1][0], /^=1\+1 <img src=x/);

  const { bytes } = await downloaded(lecturer, () => lecturer.click('[data-part="csv"]'));
  const [list, csv] = [scratchFile("links.txt", handIns), scratchFile("marks.csv")];
  assert.equal((await magrad("check", list, assignment, "--csv", csv)).code, 0);
  assert.equal(bytes.toString(), readFileSync(csv, "utf8"), "the page and the command agree");
  assert.match(bytes.toString(), /\n2,"'=1\+1/);
  const western = `Zoë Müller ${met}`;
  await (
    await lecturer.$('.check input[type="file"]')
  ).uploadFile(scratchFile("western.csv", Buffer.from(western, "latin1")));
  await lecturer.waitForFunction(
    (text) => document.querySelector("#check-hand-ins").value === text,
    {},
    western,
  );

  await paste(lecturer, "#check-assignment", met);
  await lecturer.click(".check .primary");
  await waitForText(lecturer, '.check [data-part="error"]', "a hand-in from Ada");
  assert.equal((await lecturer.$$(".check tbody tr")).length, 4, "a refusal keeps the last table");

  await closeDialog(lecturer);
  await openTool(lecturer, "make");
  await paste(lecturer, '[name="threshold"]', "0.001");
  const harder = await copied(lecturer, () => lecturer.click(".make .primary"));
  await closeDialog(lecturer);
  await openTool(lecturer, "check");
  assert.equal(await lecturer.$eval("#check-assignment", (field) => field.value), harder);
  assert.equal(await lecturer.$eval(".check table", (table) => table.checkVisibility()), false);
  await lecturer.click(".check .primary");
  await waitForText(lecturer, '.check [data-part="standard"]', "last cost under 0.001");
  await waitForText(lecturer, ".check .summary", "Goal missed: 1. Of these, made for another assignment: 1.");
});

const PICK =
  "steps=500&hidden=10&problem=circle&class.task=Pick&class.goal=test_cost<0.2&class.lock=setup,seed,params" +
  "&opt=sgd:lr=0.3&opt=adam:lr=0.05,beta1=0.8";
const checked = async (link) => (await magrad("check", scratchFile("one.txt", link), PICK)).stdout;

browserTest("a student is told what the checker will say", async ({ open }) => {
  const first = await open(PICK);
  await first.waitForSelector("#seed:disabled");
  await type(first, card(1, "input"), 0.2);
  const copy = await copyLink(first);
  const page = await open(copy.replace(/&(check|fp|at)=[^&]*/g, "").replace("beta1=0.8", "beta2=0.9"));
  const verdict = "Outside the rules: racer 2 has other parameters.";
  await waitForText(page, ".assignment", verdict);
  await finishRace(page);
  await waitForText(page, "#position", "500 / 500");
  await rest(page);
  await (await shown(page, "hand-in")).click();
  await waitForText(page, "dialog", verdict);
  await closeDialog(page);
  assert.match(await checked(await handIn(page, "Ada")), /Outside the rules.*racer 2 has other parameters/);

  await (await shown(page, "again")).click();
  await waitForText(page, card(1), "beta1=0.8");
  await scrubTo(page, 500);
  await waitForText(page, ".assignment", "Goal met");
  assert.match(await checked(await handIn(page, "Ada")), /Goal met: 1/);
});

browserTest("Hand in follows a race that ends while it is open", async ({ open }) => {
  const page = await open(PICK);
  await (await shown(page, "hand-in")).click();
  await waitForText(page, "dialog", "has not been run to its end");
  await scrubTo(page, 500);
  await waitForText(page, "dialog", "Goal met");
});

browserTest("locked parameters survive the rule editor and the choice of optimizer", async ({ open }) => {
  const page = await open(PICK);
  await page.waitForSelector("#seed:disabled");
  await page.click(card(1, "[aria-haspopup]"));
  await page.waitForSelector(":popover-open :disabled::-p-text(Edit rule)");
  await page.keyboard.press("Escape");
  await pickOptimizer(page, "rmsprop", 1);
  await page.waitForSelector('.racer[aria-label*="RMSProp"]');
  await pickOptimizer(page, "adam", 1);
  await waitForText(page, card(1), "beta1=0.8");
  assert.match(await checked(await handIn(page, "Ada")), /Goal m\w+: 1/);
});

browserTest("an assignment on a table is marked, and Back undoes a change to it", async ({ open }) => {
  const lecturer = await open("steps=50&opt=sgd:lr=0.5");
  await importTable(lecturer);
  const link = (await copyLink(lecturer)).replace(/&(check|fp|at)=[^&]*/g, "");
  const page = await open(`${link}&class.goal=test_cost<9&class.lock=setup,params`);
  await page.waitForSelector("#setup:disabled");
  await type(page, card(0, "input"), 0.2);
  await scrubTo(page, 50);
  await waitForText(page, ".assignment", "Goal met");
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelector(".racer input").value === "0.5");
  await rest(page);
  await scrubTo(page, 50);
  await waitForText(page, ".assignment", "Goal met");
});

browserTest("a long check can be stopped, and keeps what it has", async ({ open }) => {
  const page = await open();
  await openTool(page, "check");
  await paste(page, "#check-assignment", "steps=10000000&class.task=Any");
  await paste(page, "#check-hand-ins", "Ada #steps=10\nBo #steps=10000000");
  await page.click(".check .primary");
  await waitForText(page, ".check .summary", "Within the rules: 1");
  await page.click('[data-part="stop"]');
  await waitForText(page, '.check [role="status"]', "Within the rules: 1. Waiting: 1.");
});

browserTest(
  "leaving an assignment frees its controls, and a bad one says what is wrong",
  async ({ open }) => {
    const page = await open("class.lock=seed");
    await page.waitForSelector("#seed:disabled");
    await page.click('[aria-label="Leave the assignment"]');
    await page.waitForSelector("#seed:enabled");
    await rest(page);
    await page.evaluate(() => (location.hash = "class.lock=sead"));
    await waitForText(page, ".notice", "Did you mean seed?");
  },
);

browserTest("a large class is shown in pieces, and saved whole", async ({ open }) => {
  const page = await open();
  await openTool(page, "check");
  const handIns = Array.from({ length: 130 }, (_, student) => `#problem=ravine&steps=${student + 1}`);
  await checkHandIns(page, "class.task=Any", handIns.join("\n"));
  const { bytes } = await downloaded(page, () => page.click('[data-part="csv"]'));
  assert.equal(bytes.toString().match(/Within the rules/g).length, 130);
  await page.click('[data-part="more"]');
  assert.equal((await page.$$('.check [data-status="replayed"]')).length, 130);
});

browserTest("an assignment is reopened from its link, to be corrected", async ({ open }) => {
  const page = await open();
  await openTool(page, "make");
  await page.click(".make details:last-of-type summary");
  await paste(page, "#assignment-earlier", PICK);
  await page.click('[data-part="reopen"]');
  await page.waitForFunction(() => document.querySelector("dialog[open] #assignment-task")?.value === "Pick");
  await paste(page, 'dialog[open] [name="threshold"]', "0.3");
  const corrected = await copied(page, () => page.click("dialog[open] .make .primary"));
  assert.match(corrected, /steps=500&problem=circle&hidden=10&class.task=Pick&class.goal=test_cost%3C0.3&/);
  assert.match(corrected, /class.lock=seed,steps,.*,params&opt=sgd:lr=0.3&opt=adam/);
});

browserTest(
  "switching back restores a mid-run change, and a hidden choice keeps its name",
  async ({ open }) => {
    const race = "problem=ravine&steps=100&opt=sgd&edit=1@50:lr=0.19&class.goal=last_cost<0.05";
    const page = await open(`${race}&class.lock=lr`);
    await page.waitForSelector(".racer input:disabled");
    await pickOptimizer(page, "adam", 0);
    await page.waitForSelector('.racer[aria-label*="Adam"]');
    await pickOptimizer(page, "sgd", 0);
    await scrubTo(page, 100);
    await waitForText(page, ".assignment", "your best is");
    assert.match(await copyLink(page), /edit=1@50:lr=0.19/);

    const hidden = await open(`${race}&class.hide=optimizer`);
    await hidden.waitForSelector(".racer .optimizer:disabled", { visible: true });
  },
);

browserTest("an experiment file supplies its table to the link that asked for it", async ({ open }) => {
  const rows = Array.from({ length: 6000 }, (_, row) => `${Math.sin(row)},${Math.cos(7 * row)},${row % 2}`);
  const [table, file] = [
    scratchFile("large.csv", ["a,b,y", ...rows].join("\n")),
    scratchFile("large.magrad"),
  ];
  await magrad("run", "steps=5", "--data", table, "--save", file);
  const linkWith = async (keys) =>
    (await magradJson("run", `steps=20&opt=adam&${keys}`, "--data", table)).link;
  const assignment = await linkWith("class.task=Large&class.goal=test_cost<9");
  const supply = async (page) => {
    await waitForText(page, ".notice", "too large");
    await page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], "large.magrad"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [...readFileSync(file)],
    );
  };

  const student = await open(assignment);
  await supply(student);
  await waitForText(student, ".assignment", "test cost under 9 after 20 steps");
  const handed = await handIn(student, "Ada");

  const reader = await open(
    `${assignment.replace(/&(check|class\.\w+)=[^&]*/g, "")}&study.kind=compare&study.seeds=3`,
  );
  await supply(reader);
  await reader.waitForSelector("#pair");
  assert.match(await copyLink(reader), /steps=20&.*table=file.*study.seeds=3/);

  const lecturer = await open();
  await openTool(lecturer, "check");
  await paste(lecturer, "#check-assignment", assignment);
  await paste(lecturer, "#check-hand-ins", handed);
  await lecturer.click(".check .primary");
  await waitForText(lecturer, '.check [data-part="error"]', "Read a file");
  await (await lecturer.$('.check input[type="file"]')).uploadFile(file);
  await waitForText(lecturer, ".check .summary", "Goal met: 1.");
});
