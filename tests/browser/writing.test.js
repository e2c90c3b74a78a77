// Lessons that lecturers write: the editor, and what their students get.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { drop, editCopyOf, finishPart, shown } from "./classroom.js";
import {
  assertFits,
  browserTest,
  copied,
  downloaded,
  inChromium,
  magrad,
  magradJson,
  rest,
  ROOT,
  scratchFile,
  SCREENS,
} from "./harness.js";
import { addressOf, choose, reload, step, text, textOf, type, value, waitForText } from "./page.js";

const RAVINE = "problem=ravine&steps=40&opt=sgd:lr=0.1&opt=momentum:lr=0.1,momentum=0.8";
const fixture = (name) => readFileSync(`${ROOT}/tests/fixtures/${name}`, "utf8");

/** The text of a lesson file, with some fields of its one part changed. */
function lesson(changes = {}, title = "A lesson") {
  const part = {
    ...{ question: "Which is lower?", choices: ["Plain", "Rolling"], answer: 2, link: RAVINE },
    numbers: { plain: "/runs/0/score", rolling: "/runs/1/score" },
    ...{ claims: ["rolling < plain"], explanation: ["Momentum wins with {rolling}."], ...changes },
  };
  return JSON.stringify({ format: 2, title, parts: [part], next: "Open Setup." });
}

async function take(page, file) {
  await drop(page, "lesson.json", file);
  await waitForText(page, ".lesson h2", JSON.parse(file).title);
}

const write = (page, name, typed) => type(page, `.editor [name="${name}"]`, typed, "Tab");
const press = (page, name) => page.locator(`.editor [data-part="${name}"]`).click();
const pick = (page, label) => page.locator(`.editor td button[aria-label^="${label},"]`).click();
const outline = (page) =>
  page.$$eval(".outline [aria-current] > :last-child", (all) => all.map((it) => it.textContent));

async function claim(page, left, relation, right) {
  for (const [name, chosen] of Object.entries({ left, relation, right }))
    await page.select(`.editor [name="${name}"]`, chosen);
  await page.locator('.editor [data-part="claims"] form button').click();
}

browserTest(
  "a lesson written through the controls is taken from its link on a fresh phone",
  async ({ open }) => {
    const page = await open(`${RAVINE}&view.tab=lessons`);
    await (await shown(page, "write")).click();
    await write(page, "title", "Schwung");
    await write(page, "language", "de");
    await press(page, "copy");
    await waitForText(page, ".notice", "Lesson 1, part 1 is not ready");
    await page.waitForSelector('[name="question"][aria-invalid="true"]:focus');
    await page.click(".notice .icon");

    await write(page, "question", "Wer ist bei $\\eta = 0.1$ **tiefer**?");
    await write(page, "choices 1", "SGD");
    await write(page, "choices 2", "Momentum");
    await page.locator('[name="answer"][value="2"]').click();
    await pick(page, "SGD: score");
    await pick(page, "Momentum: score");
    await page.locator("summary::-p-text(A measure along the race)").click();
    await page.select('[name="when"]', "step");
    await write(page, "step", "10");
    await page.locator('[data-part="add-measure"][aria-disabled="false"]').click();
    await type(page, '[aria-label="Name of sgd_training_cost_step_10"]', "early");

    await claim(page, "sgd_score", "is less than", "momentum_score");
    await page.waitForSelector('.editor [data-holds="false"]');
    await waitForText(page, ".outline", "not borne out");
    await page.locator('[aria-label="Remove claim 1"]').click();
    await page.click(".notice .icon");
    await claim(page, "momentum_score", "is less than half of", "sgd_score");
    await page.waitForSelector('.editor [data-holds="true"]');
    await write(page, "explanation", "Von {early} auf ");
    await page.locator('[data-part="gaps"] button::-p-text(momentum_score)').click();

    await press(page, "preview");
    await waitForText(page, ".lesson h2", "Schwung");
    await (await shown(page, "editor")).click();
    await page.waitForSelector('[name="explanation"]');
    const link = await copied(page, () => press(page, "copy"));
    const file = await downloaded(page, () => press(page, "save"));
    assert.equal(file.name, "schwung.lesson.json");
    assert.equal((await magrad("lesson", scratchFile(file.name, file.bytes))).code, 0);

    const phone = await open(link, { screen: SCREENS.phone, isFresh: true });
    await phone.waitForSelector('.lesson legend[lang="de"] [translate="no"] math mi');
    assert.equal(await text(phone, ".lesson legend strong"), "tiefer");
    assert.equal(await phone.evaluate(() => localStorage.length), 0);
    const [whole, early] = [
      await magradJson("run", RAVINE),
      await magradJson("run", RAVINE, "--steps", "10"),
    ];
    const [from, to] = [early.runs[0].last_cost, whole.runs[1].score].map((it) => Number(it.toPrecision(3)));
    assert.match(await finishPart(phone, 2), /^As you predicted/);
    const numbers = await phone.$$eval(".lesson data", (all) => all.map((it) => Number(it.textContent)));
    assert.deepEqual(numbers, [from, to]);
    await assertFits(phone);
    await reload(phone);
    await waitForText(phone, ".outcome", "As you predicted");
  },
);

browserTest("hostile text stays text, and fetches nothing", async ({ open }) => {
  const page = await open();
  const requests = [];
  page.on("request", (request) => request.url().includes("planted") && requests.push(request.url()));
  const markup = '<img src="planted.png" onerror="window.ran=1"><script>window.ran=1</script>';
  const formula = String.raw`$\text{<img src=planted.png>} \operatorname{<b>} x \eqref{planted}$`;
  const hostile = `a ${markup} ![alt](planted.png) [link](javascript:window.ran=1) ${formula}`;
  const texts = { setting: hostile, question: hostile, choices: [hostile, hostile], explanation: [hostile] };
  await take(page, lesson(texts, markup));
  async function assertInert(within) {
    assert.equal(await page.$(`${within} :is(img, script, a, b, [href]:not(use), [onerror])`), null);
    assert.ok((await textOf(page, within)).includes(markup));
  }
  await assertInert(".lesson");
  await finishPart(page, 2);
  await assertInert(".lesson");
  await choose(page, '[aria-label="More about the lesson"]', "Edit");
  await press(page, "first-part");
  await shown(page, "sample");
  await assertInert(".editor");
  await press(page, "leave");
  await shown(page, "drafts");
  await assertInert(".classroom");
  assert.deepEqual([requests, await page.evaluate(() => window.ran)], [[], undefined]);
});

inChromium(
  "a false claim is named, and neither the answer nor the explanation is shown",
  async ({ open }) => {
    const page = await open();
    await take(page, lesson({ claims: ["rolling > plain"] }));
    const outcome = await finishPart(page, 2);
    assert.match(outcome, /^This run does not bear out the lesson[^]*rolling > plain, but plain = \d/);
    assert.doesNotMatch(await text(page, '[data-part="explained"]'), /Momentum wins|Rolling|you predicted/);
  },
);

inChromium("long work waits to be asked for", async ({ open }) => {
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (job) {
        // The dropped file is decoded in a worker too.
        if (job.name === "decode") post.call(this, job);
        else window.hasWorked = true;
      };
    });
  for (const changes of [
    { link: "steps=10000000", seeds: 100 },
    { link: "steps=10000000&study.kind=compare&study.seeds=200" },
  ]) {
    const page = await open("", { prepare });
    await take(page, lesson(changes));
    await page.click('.lesson input[value="1"]');
    await page.click(".lesson form .primary");
    await waitForText(page, "dialog", "It takes about");
    await page.locator("dialog button::-p-text(Not now)").click();
    await page.waitForSelector("dialog", { hidden: true });
    await choose(page, '[aria-label="More about the lesson"]', "Edit");
    await press(page, "first-part");
    await shown(page, "run", ".editor");
    assert.deepEqual([await step(page), await page.evaluate(() => window.hasWorked)], [0, undefined]);

    await press(page, "preview");
    await page.locator('.lesson input[value="1"]').click();
    await page.click(".lesson form .primary");
    await page.locator("dialog .primary").click();
    await page.waitForFunction(() => window.hasWorked);
    await page.close();
  }
});

inChromium("a malformed file is refused by its place, is no table, and can be mended", async ({ open }) => {
  const page = await open("seed=5");
  await drop(page, "cut.txt", lesson().slice(0, 80));
  await waitForText(page, ".notice", "not a whole lesson file");
  await drop(page, "notepad.txt", Buffer.from(`\ufeff${lesson({ answer: 7 })}`, "utf16le"));
  await waitForText(page, ".notice", "Lesson 1, part 1, answer: it must be from 1 to 2");
  assert.deepEqual([await page.$("dialog"), await value(page, "#seed")], [null, "5"]);
  await page.locator(".notice button::-p-text(Open it in the editor)").click();
  await press(page, "first-part");
  await waitForText(page, '[data-fault="answer"]', "from 1 to 2");
});

browserTest("a draft outlasts a reload, follows a second tab, and undoes a removal", async ({ open }) => {
  const page = await open();
  await editCopyOf(page, "Why momentum?");
  await write(page, "question", "First");
  await reload(page);
  await page.waitForSelector('[name="question"]');
  assert.equal(await value(page, '[name="question"]'), "First");

  const other = await open("view.tab=lessons");
  await other.locator('[data-part="drafts"] .tile').click();
  await write(other, "title", "Renamed");
  await page.bringToFront();
  await waitForText(page, ".editor h2", "Renamed");
  const [title, first, second] = await outline(page);
  await press(page, "down");
  assert.deepEqual(await outline(page), [title, second, first]);
  await press(page, "remove");
  assert.deepEqual(await outline(page), [title, second]);
  await page.locator(".notice button::-p-text(Undo)").click();
  assert.deepEqual(await outline(page), ["Renamed", second, "First"]);

  await choose(page, '[data-part="add-lesson"]', "Is a bigger step faster?");
  const student = await open(await copied(page, () => press(page, "copy")), { isFresh: true });
  await waitForText(student, '[data-part="course"]', "Renamed");
  assert.equal((await student.$$('[data-part="course"] [data-lesson]')).length, 2);
});

inChromium("a draft that the browser will not keep says so, and can still be saved", async ({ open }) => {
  const full = () => (Storage.prototype.setItem = () => Reflect.construct());
  const page = await open("", { prepare: (page) => page.evaluateOnNewDocument(full) });
  await editCopyOf(page, "Why momentum?");
  await write(page, "question", "Unkept");
  await waitForText(page, '[data-part="kept"]', "Save the file");
  assert.match(String((await downloaded(page, () => press(page, "save"))).bytes), /Unkept/);
});

inChromium("the latest study becomes a part, whose numbers have names", async ({ open }) => {
  const page = await open(
    "problem=circle&hidden=4&steps=30&opt=sgd&opt=adam&view.tab=compare&study.kind=compare&study.seeds=3",
  );
  await page.waitForSelector('#study-compare[data-state="complete"]');
  await page.click("#tab-lessons");
  await (await shown(page, "write")).click();
  await press(page, "first-part");
  await press(page, "use-study");
  await pick(page, "Adam: median score");
  await waitForText(page, ".picked", "Adam: median score");
  await waitForText(page, '[data-part="description"]', "A study");
});

inChromium(
  "a part's numbers follow their racers into another race, and a lost one is named",
  async ({ open }) => {
    const page = await open("problem=ravine&steps=40&opt=sgd:lr=0.01&opt=adam:lr=0.3&view.tab=lessons");
    await (await shown(page, "write")).click();
    await press(page, "first-part");
    await write(page, "seeds", "2");
    await pick(page, "SGD: score");
    await pick(page, "Adam: score");
    await claim(page, "adam_score", "is less than", "sgd_score");
    await page.waitForSelector('.editor [data-holds="true"]');
    async function useRace(racers) {
      await page.evaluate((link) => (location.hash = link), `problem=ravine&steps=40&${racers}`);
      await page.waitForSelector(".editor", { hidden: true });
      await page.click("#tab-lessons");
      await press(page, "use-race");
    }

    await useRace("opt=rmsprop&opt=adam:lr=0.3&opt=sgd:lr=0.02");
    await page.waitForSelector('[aria-label^="RMSProp: score,"][aria-pressed="false"]');
    assert.match(await textOf(page, ".picked"), /Adam: score[^]*SGD: score/);
    assert.equal(await value(page, '[name="seeds"]'), "2");

    await useRace("opt=rmsprop&opt=adam:lr=0.3&opt=momentum");
    await waitForText(page, ".notice", "lost the number sgd_score, since SGD is no longer among the racers");
    await waitForText(page, '[data-fault="claims 1"]', "sgd_score");
    await waitForText(page, ".outline", "not borne out");

    await page.click(".outline button");
    await reload(page);
    await waitForText(page, ".outline", "not borne out");
  },
);

inChromium("a saved link opens again, and what is meant for a lesson is never a table", async ({ open }) => {
  const page = await open(fixture("v2/course-link.txt").trim());
  await copied(page, async () => (await shown(page, "copy-course")).click());
  const file = await downloaded(page, () => page.locator(".notice button::-p-text(Save the link)").click());
  assert.equal((await magrad("lesson", scratchFile(file.name, file.bytes))).code, 0);
  await page.click('[data-part="close-course"]');
  await page.waitForSelector('[data-part="received"]', { hidden: true });
  await drop(page, file.name, file.bytes);
  await shown(page, "received");

  await drop(page, "comment.txt", `// Mine\n${lesson()}`);
  await waitForText(page, ".notice", "Line 1 has a comment");
  await drop(page, "rows.json", "a,b\n1,2");
  await waitForText(page, ".notice", "rows.json was not opened");
  const [chooser] = await Promise.all([
    page.waitForFileChooser(),
    page.click('.classroom [data-part="open"]'),
  ]);
  await chooser.accept([scratchFile("rows.csv", "a,b\n1,2")]);
  await waitForText(page, ".notice", "rows.csv was not opened. This is not a lesson file");
  assert.equal(await page.$("dialog"), null);
});

inChromium("a lesson opens in whichever encoding it was saved", async ({ open }) => {
  const page = await open();
  const [before, after] = lesson({}, "TITLE")
    .split("TITLE")
    .map((it) => Buffer.from(it));
  const german = "Größere Schritte für Anfänger";
  for (const [title, bytes] of [
    [german, Buffer.from(german, "latin1")],
    ["これはテストです", Buffer.from("82b182ea82cd83658358836782c582b7", "hex")],
  ]) {
    await drop(page, "lesson.json", Buffer.concat([before, bytes, after]));
    await waitForText(page, ".lesson h2", title);
  }
});

inChromium(
  "a course stays through the gallery and a built-in lesson, until it is closed",
  async ({ open }) => {
    const page = await open();
    await drop(page, "course.json", `{"lessons": [${lesson()}, ${lesson({}, "Another")}]}`);
    await waitForText(page, "#course-title", "Untitled course");
    await page.click("#about");
    await page.locator(".gallery a[href]:has([data-picture=saddle])").click();
    await waitForText(page, "#position", "200 / 200");
    await page.click("#tab-lessons");
    await shown(page, "received");
    await page.locator('[data-lesson="momentum"]').click();
    await waitForText(page, ".lesson h2", "Why momentum?");
    await page.click('[aria-label="Leave the lesson"]');
    await (await shown(page, "close-course")).click();
    await page.waitForSelector('[data-part="received"]', { hidden: true });
  },
);

inChromium("the sample course works offline, and progress keeps to its own lesson", async ({ open }) => {
  const page = await open(fixture("v2/course-link.txt").trim(), { offline: true });
  await page.locator('[data-part="course"] [data-lesson="2"]').click();
  await page.waitForSelector('.lesson legend[lang="ar"]:dir(rtl)');
  assert.match(await finishPart(page, 1), /^As you predicted/);
  await page.click('[data-part="onward"]');
  await waitForText(page, ".lesson h2", "Studies and tables");
  assert.match(await finishPart(page, 1), /^As you predicted/);
  await page.click('[aria-label="Leave the lesson"]');
  await reload(page);
  const done = async (title) => {
    await waitForText(page, '[data-part="course"]', title);
    await rest(page);
    return page.$$eval("[data-lesson]", (all) =>
      all.filter((it) => /done/.test(it.innerText)).map((it) => it.dataset.lesson),
    );
  };
  assert.deepEqual(await done("Studies and tables"), ["2"]);
  await drop(page, "other.json", `{"lessons": [${lesson()}, ${lesson({}, "Another")}]}`);
  assert.deepEqual(await done("Another"), []);
});

inChromium("a lesson of format 1 opens from its file", async ({ open }) => {
  const page = await open();
  await take(
    page,
    fixture("v1/lessons/2-momentum.json").replace("What does roughly", "Does $1 * `2` * _3_$ or"),
  );
  assert.match(await textOf(page, ".lesson legend"), /^Does \$1 \* `2` \* _3_\$ or/);
  assert.match(await finishPart(page, 2), /^As you predicted/);
});

inChromium("an embedded lesson gives no advice about controls that it lacks", async ({ open }) => {
  const page = await open();
  await take(page, lesson());
  assert.match(await finishPart(page, 2), /Open Setup/);
  const frame = await open(`${(await addressOf(page)).replace(/&check=\w+/, "")}&view.embed=1`);
  assert.doesNotMatch(await finishPart(frame, 2), /Open Setup/);
});
