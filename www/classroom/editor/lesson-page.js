// The editor's fields for a course, and for a lesson.
import { el, options } from "../../ui/dom.js";
import { faultSlot, labelled, textField } from "./fields.js";

/** @import { Course, Direction } from "#wasm/tools" */
/** @import { Context } from "./editor.js" */

/** @type {[Direction, string][]} */
const DIRECTIONS = [
  ["auto", "As the text begins"],
  ["ltr", "Left to right"],
  ["rtl", "Right to left"],
];

/**
 * @param {Context} context
 * @param {Course} course
 */
export const courseFields = (context, course) => [
  textField(context, course, "title", { label: "Title", help: "It heads the students’ list of lessons." }),
  textField(context, course, "summary", { label: "Summary" }),
  faultSlot("lessons"),
];

/**
 * @param {Context} context
 * @param {() => void} goOn
 */
export function lessonFields(context, goOn) {
  const { lesson, changed } = context;
  const direction = el("select", { name: "direction" }, ...options(DIRECTIONS));
  direction.value = lesson.direction;
  direction.onchange = () => {
    lesson.direction = /** @type {Direction} */ (direction.value);
    changed();
  };
  return [
    textField(context, lesson, "title", { label: "Title" }),
    textField(context, lesson, "summary", { label: "Summary", help: "One line, for the list of lessons." }),
    textField(context, lesson, "next", {
      label: "Something to try afterwards",
      help: "Shown after the last part. It may be left empty.",
      rows: 2,
    }),
    el(
      "div",
      { className: "fields" },
      textField(context, lesson, "language", {
        label: "Language",
        help: "A code such as en, de, ar or pt-BR.",
      }),
      labelled("Direction", direction),
      textField(context, lesson, "group", { label: "Group", help: "Its heading in a course’s list." }),
    ),
    faultSlot("parts"),
    el(
      "div",
      { className: "row" },
      el("button", { className: "button", "data-part": "first-part", onclick: goOn }, "Write part 1 ›"),
    ),
  ];
}
