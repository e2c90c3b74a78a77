// Lessons in and out, as files and links.
import { copyLink, tryLink } from "../links.js";
import { loadTools } from "../tools.js";
import { download } from "../ui/download.js";
import { explain, notify } from "../ui/notices.js";
import { editCopy } from "./drafts.js";

/** @import { Course } from "#wasm/tools" */
/** @import { Tools } from "../tools.js" */

/** Opens a lesson or a course as a student takes it. One that is unfinished can go to the editor. */
export async function openLessonFile(/** @type {string} */ name, /** @type {string} */ text) {
  const tools = await loadTools();
  const course = tools("readDraft", { text });
  try {
    await tryLink(tools("courseLink", { course }).link);
  } catch (error) {
    const actions = [{ label: "Open it in the editor", run: () => editCopy(course) }];
    notify(`${name} was not opened. ${explain(error)}`, { kind: "error", actions });
  }
}

/** What a course is called. One of a single lesson needs no title of its own. */
export const titleOf = (/** @type {Course} */ { title, lessons }) =>
  title || (lessons.length === 1 ? lessons[0].title || "Untitled" : "Untitled course");

export function saveCourse(/** @type {Tools} */ tools, /** @type {Course} */ course) {
  const words = titleOf(course).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  const name = words.slice(0, 8).join("-").toLowerCase();
  download(`${name}.lesson.json`, tools("writeCourse", { course }), "application/json");
}

export async function copyCourseLink(/** @type {Tools} */ tools, /** @type {Course} */ course, warning = "") {
  const { link, hasTable } = tools("courseLink", { course });
  const aboutTable = hasTable && "It carries your table: anyone with the link can read the data.";
  await copyLink(link, ["Link copied.", warning, aboutTable].filter(Boolean).join(" "));
}
