// The editor's page for one part: its experiment, question, numbers, claims and explanation.
import { openLink, state } from "../../shell.js";
import { el, find, iconButton, setText } from "../../ui/dom.js";
import { attempt } from "../../ui/notices.js";
import { latestStudy } from "../follow.js";
import { view } from "../parts.js";
import { showText, writtenAs } from "../text.js";
import { createClaims } from "./claims.js";
import { faultSlot, textBox, textField } from "./fields.js";
import { createNumbers } from "./numbers.js";
import markup from "./part-page.html";
import { Trial } from "./trial.js";

/** @import { LessonPart } from "#wasm/tools" */
/** @import { Context } from "./editor.js" */

/**
 * What the numbers and the claims are given. `rebuild` follows a change to which of them there are.
 * @typedef {Context & {part: LessonPart, trial: Trial, rebuild: () => void}} PartContext
 */

/**
 * @param {Context} outer
 * @param {LessonPart} part
 * @param {AbortSignal} signal Says that the page has gone.
 */
export function createPartPage(outer, part, signal) {
  const { tools, lesson, undoably } = outer;
  const { element, part: piece } = view(markup);
  const [seeds, aboutR, explanation] = ["seeds", "about_r", "explanation"].map(
    (name) => /** @type {HTMLInputElement} */ (find(`[name="${name}"]`, element)),
  );
  const trial = new Trial(tools, part, signal, drawResults);
  /** @type {PartContext} */
  const context = { ...outer, part, trial, changed, rebuild };
  const [numbers, claims] = [createNumbers(context), createClaims(context)];

  function changed() {
    outer.changed();
    drawConclusion();
  }

  function rebuild() {
    drawLists();
    outer.changed();
    trial.update();
  }

  function drawLists() {
    piece("choices").replaceChildren(...part.choices.map((_, place) => choiceRow(place)));
    numbers.drawList();
    claims.drawList();
    explanation.value = part.explanation.join("\n\n");
    const names = Object.keys({ ...part.numbers, ...part.derived });
    piece("gaps").replaceChildren(
      ...names.map((name) =>
        el("button", { className: "button", translate: false, onclick: () => insert(name) }, name),
      ),
    );
  }

  function drawResults() {
    const { plan, status, isRunning, results } = trial;
    setText(piece("description"), plan ? `${plan.description}.` : "");
    piece("race-options").hidden = Boolean(plan?.study);
    piece("show").hidden = !plan;
    setText(piece("status"), status);
    piece("stop").hidden = !isRunning;
    piece("run").hidden = !plan || isRunning || !trial.needsRun;
    piece("numbers").ariaBusy = String(isRunning);
    numbers.drawResults(results?.[0]);
    drawConclusion();
  }

  function drawConclusion() {
    const conclusion = trial.values && tools("concludePart", { part, seeds: trial.values });
    numbers.show(conclusion);
    claims.show(conclusion);
    showText(piece("sample"), conclusion?.explanation ?? [], lesson).hidden = !conclusion?.explanation.length;
    if (conclusion && !trial.needsRun) outer.concluded(part, conclusion.holds);
  }

  function choiceRow(/** @type {number} */ place) {
    const number = place + 1;
    const { input, below } = textBox(context, part.choices, place, { rows: 1, name: `choices ${number}` });
    input.ariaLabel = `Choice ${number}`;
    const mark = el("input", {
      ...{ type: "radio", name: "answer", value: number, checked: part.answer === number },
      "aria-label": `Choice ${number} is the answer`,
      onchange: () => ((part.answer = number), changed()),
    });
    const remove = iconButton("close", `Remove choice ${number}`, () => {
      undoably(`Choice ${number} was removed.`, () => {
        part.choices.splice(place, 1);
        part.answer = part.answer === number ? 0 : part.answer - Number(part.answer > number);
      });
      rebuild();
      piece("add-choice").focus();
    });
    return el("div", { className: "field" }, el("div", { className: "line" }, mark, input, remove), ...below);
  }

  function use(/** @type {string} */ link) {
    const { part: relinked, losses } = tools("relinkPart", { part, link });
    const advice = losses.length ? ["Mend any claim or text that used a lost number."] : [];
    const news = ["This part’s experiment was replaced.", ...losses, ...advice].join(" ");
    undoably(news, () => Object.assign(part, relinked));
    seeds.value = String(part.seeds);
    rebuild();
  }

  function insert(/** @type {string} */ name) {
    explanation.setRangeText(
      `{${name}}`,
      explanation.selectionStart ?? 0,
      explanation.selectionEnd ?? 0,
      "end",
    );
    explanation.focus();
    takeExplanation();
  }

  function takeExplanation() {
    part.explanation = explanation.value.split("\n\n");
    changed();
  }

  piece("use-race").onclick = () => attempt(() => use(state.link));
  Object.assign(piece("use-study"), { hidden: !latestStudy, onclick: () => attempt(() => use(latestStudy)) });
  piece("show").onclick = () => attempt(() => trial.plan && openLink(trial.plan.link));
  piece("run").onclick = () => (void trial.run(), piece("stop").focus());
  piece("stop").onclick = () => (trial.stop(), piece("run").focus());
  piece("add-choice").onclick = () => {
    part.choices.push("");
    rebuild();
    find(`[name="choices ${part.choices.length}"]`, element).focus();
  };
  seeds.value = String(part.seeds);
  seeds.onchange = () => {
    seeds.value = String(
      (part.seeds = Math.min(Math.max(Math.round(Number(seeds.value)), 1), Number(seeds.max))),
    );
    outer.changed();
    trial.update();
  };
  aboutR.checked = part.about_r;
  aboutR.onchange = () => ((part.about_r = aboutR.checked), changed());
  const { lang = "", dir } = writtenAs(lesson);
  Object.assign(explanation, { dir, oninput: takeExplanation }, lang && { lang });
  explanation.after(faultSlot("explanation", explanation));
  piece("question").append(
    textField(context, part, "setting", {
      label: "What students are told first",
      help: "Any text can have **bold**, *italics*, lists, links and formulas such as $\\eta / \\sqrt{t}$.",
      rows: 3,
    }),
    textField(context, part, "question", { label: "What they predict", rows: 1 }),
  );
  piece("numbers").append(...numbers.elements);
  piece("claims").append(...claims.elements);
  drawLists();
  trial.update();
  return element;
}
