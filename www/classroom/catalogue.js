// The lessons in www/lessons, in the order of their file names.
import files from "#lessons";
import { openLink } from "../shell.js";

/**
 * The page's share of `Part` and `Lesson` in src/classroom/lesson.rs.
 * @typedef {{setting: string, question: string, choices: string[], answer: number, link: string, about_r?: boolean}} Part
 * @typedef {{id: string, title: string, summary: string, parts: Part[], next: string}} Lesson
 */

export const lessons = /** @type {Lesson[]} */ (files);

/** The lessons finished since the page was loaded. @type {Set<string>} */
export const finished = new Set();

/**
 * Opens a part with its race at step 0. A study is left out, since it would start before the prediction.
 * @param {Lesson} lesson
 */
export function openPart({ id, parts }, index = 0, address = `${id}:${index + 1}`) {
  const race = parts[index].link.split("&").filter((pair) => !/^(study\.|view\.tab=)/.test(pair));
  openLink(`${race.join("&")}&class.lesson=${address}`, { keep: ["view.embed"] });
}
