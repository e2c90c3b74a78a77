// The lessons in www/lessons, in the order of their file names.
import files from "#lessons";
import { openLink } from "../shell.js";
import { recall, remember } from "../ui/storage.js";

/** @typedef {import("#wasm/tools").Lesson & {id: string}} Lesson */

export const lessons = /** @type {Lesson[]} */ (files);

export const isFinished = (/** @type {Lesson} */ { id }) => Boolean(recall(`finished ${id}`));
export const markFinished = (/** @type {Lesson} */ { id }) => remember(`finished ${id}`, "yes");

/**
 * Opens a part at its question.
 * @param {Lesson} lesson
 */
export function openPart({ id, parts }, index = 0, address = `${id}:${index + 1}`) {
  openLink(`${parts[index].link}&class.lesson=${address}`, { keep: ["view.embed"] });
}
