// The courses being written. Each is kept in the browser as it is typed, and this tab remembers which one is open.
import { setExtras } from "../shell.js";
import { lasting, recall, remember } from "../ui/storage.js";

/** @import { Course } from "#wasm/tools" */

/** @typedef {{lesson: number | null, part: number | null}} Place The course itself, a lesson, or a part of one. */
/** @typedef {Place & {id: string, previewed?: string}} Editing `previewed` is the `class.course` of its preview. */

const PREFIX = "draft ";

/** Oldest first. */
export const draftIds = () =>
  lasting
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length))
    .sort();

/** @returns {Course | undefined} */
export const readDraft = (/** @type {string} */ id) =>
  JSON.parse(lasting.recall(PREFIX + id) ?? "null") ?? undefined;

/** Gives whether the browser kept it. Without a course, it deletes the draft. */
export const keepDraft = (/** @type {string} */ id, /** @type {Course | undefined} */ course) =>
  lasting.remember(PREFIX + id, JSON.stringify(course));

/** @returns {Editing | undefined} */
export const editing = () => JSON.parse(recall("editing") ?? "null") ?? undefined;

export const setEditing = (/** @type {Editing | undefined} */ now) =>
  remember("editing", JSON.stringify(now));

/** Shows the Lessons tab with a draft open in the editor, or else with its list. */
export function edit(/** @type {Editing | undefined} */ draft) {
  setEditing(draft);
  setExtras({ "view.tab": "lessons", "class.lesson": null, "class.course": null });
}

/** Makes a new draft of a course, and opens it. */
export function editCopy(/** @type {Course} */ course) {
  const id = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}`;
  keepDraft(id, course);
  edit({ id, lesson: course.lessons.length === 1 ? 0 : null, part: null });
}

/** @returns {Course} */
export const courseOf = (/** @type {Course["lessons"]} */ ...lessons) => ({
  title: "",
  summary: "",
  lessons,
});
