// The rule editor: a plain text area, over a copy of its text that carries the line numbers and the mark.
import { ask, play, progress, racerOf, send, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { submit } from "../ui/forms.js";
import { explain } from "../ui/notices.js";
import { recall, remember } from "../ui/storage.js";
import markup from "./editor.html";
import "./rules.css";

/** @import { Mistake } from "#wasm/lab" */

/** Half-typed lines are always wrong, so a mistake shows only after a pause. */
const PAUSE_MS = 500;
/** More than any rule within the limits is likely to have; it keeps a huge paste from freezing the page. */
const MOST_NUMBERED_LINES = 1000;

/** @param {number} racer */
export function openEditor(racer) {
  const { label, settings, rule } = racerOf(racer);
  const form = /** @type {HTMLFormElement} */ (fromMarkup(markup));
  const box = /** @type {HTMLTextAreaElement} */ (find("textarea", form));
  const [marks, message, rival, revert] = [
    ".rule-marks",
    "#rule-mistake",
    "[name=rival]",
    "[name=revert]",
  ].map((part) => find(part, form));
  // The text area gives every line end as "\n".
  box.value = rule ?? "";
  const running = box.value;
  let [timer, reverted] = [0, running];

  const findMistake = () => ask("firstMistake", { rule: box.value });
  // Text that has not been raced outlasts the dialog and a reload, under the rule that it was begun from.
  const draftKey = `draft of ${running}`;
  const keepDraft = () => remember(draftKey, box.value === running ? undefined : box.value);

  function show(/** @type {Mistake | null} */ mistake) {
    clearTimeout(timer);
    marks.replaceChildren(...markedLines(box.value, mistake));
    box.ariaInvalid = mistake ? "true" : null;
    const place = mistake && `Line ${mistake.span.line}, column ${mistake.span.column}: `;
    setText(message, mistake ? place + mistake.message : "");
    setText(revert, box.value === running ? "Bring back my text" : "Revert");
    revert.hidden = box.value === running && reverted === running;
  }

  box.oninput = () => {
    keepDraft();
    show(null);
    timer = setTimeout(() => show(findMistake()), PAUSE_MS);
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(form);
  };
  revert.onclick = () => {
    [box.value, reverted] = box.value === running ? [reverted, running] : [running, box.value];
    keepDraft();
    show(findMistake());
    box.focus();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const mistake = findMistake();
    show(mistake);
    if (mistake) return moveCaret(box, mistake);
    try {
      send({ setRule: { racer, text: box.value, asRival: event.submitter === rival } });
    } catch (refusal) {
      return setText(message, explain(refusal));
    }
    remember(draftKey, undefined);
    dialog.close();
    if (progress.step === 0) play();
  };

  const kept = `The card’s \`${settings.join(", ")}\` stays, unless you change a \`param\` line.`;
  find("#rule-settings", form).append(kept);
  rival.hidden = !state.hasRoom;
  box.value = recall(draftKey) ?? running;
  show(findMistake());
  const dialog = openDialog({ title: `${label}: edit the rule`, content: form, wide: true, racer });
}

/**
 * A line in three parts: before the mistake, the mistake, and after it. Columns count code points.
 * @param {string} line
 * @param {Mistake} mistake
 */
function split(line, { span: { column, length } }) {
  const [letters, start] = [[...line], column - 1];
  return [letters.slice(0, start), letters.slice(start, start + length), letters.slice(start + length)].map(
    (part) => part.join(""),
  );
}

/**
 * @param {string} text
 * @param {Mistake | null} mistake
 */
function markedLines(text, mistake) {
  return text.split("\n", MOST_NUMBERED_LINES).map((line, index) => {
    if (mistake?.span.line !== index + 1) return el("div", {}, line);
    const [before, wrong, after] = split(line, mistake);
    return el("div", { className: "wrong" }, before, el("mark", {}, wrong || " "), after);
  });
}

/**
 * Puts the caret at a mistake. Selecting it would let the next key press erase it.
 * @param {HTMLTextAreaElement} box
 * @param {Mistake} mistake
 */
function moveCaret(box, mistake) {
  const lines = box.value.split("\n", mistake.span.line);
  const [before, wrong] = split(lines.pop() ?? "", mistake);
  const caret = [...lines, before + wrong].join("\n").length;
  box.focus();
  box.setSelectionRange(caret, caret);
}
