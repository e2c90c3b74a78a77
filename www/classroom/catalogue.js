// The lessons on offer: those in www/lessons, in the order of their file names, and those that the link carries.
import files from "#lessons";
import { POOL_SIZE } from "../pool.js";
import { openLink, state } from "../shell.js";
import { lasting, recall } from "../ui/storage.js";

/** @import { Course, Lesson } from "#wasm/tools" */
/** @import { Tools } from "../tools.js" */

/**
 * @typedef {object} Entry A lesson in a list.
 * @property {string} id As `class.lesson` names it.
 * @property {string} key What a student's progress is kept under.
 * @property {Pick<Lesson, "title"> & Partial<Lesson>} heading Enough to list it by.
 * @property {(tools: Tools) => Lesson} read
 * @property {string} [packed] Its course, as `class.course` carries it.
 */

/** @type {Entry[]} */
export const builtIn = /** @type {(Lesson & {id: string})[]} */ (files).map(({ id, ...file }) => ({
  id,
  key: id,
  heading: file,
  read: (tools) => tools("readCourse", { text: JSON.stringify(file) }).lessons[0],
}));

/** @type {{packed: string, course: Course, entries: Entry[]} | undefined} */
let lastUnpacked;

/** The course in `packed`, with an entry for each of its lessons. */
export function unpack(/** @type {Tools} */ tools, /** @type {string} */ packed) {
  if (lastUnpacked?.packed === packed) return lastUnpacked;
  const course = tools("unpackCourse", { packed });
  const entries = course.lessons.map((lesson, place) => ({
    id: String(place + 1),
    key: tools("lessonHash", { lesson }),
    heading: lesson,
    read: () => lesson,
    packed,
  }));
  return (lastUnpacked = { packed, course, entries });
}

/** The part that the link names, and the list that its lesson is in. */
export function addressedPart(/** @type {Tools} */ tools) {
  const [id, number = "1"] = state.extras["class.lesson"].split(":");
  // A course's lessons go by their numbers, so a built-in one can be taken while the course stays open.
  const packed = builtIn.some((each) => each.id === id) ? undefined : state.extras["class.course"];
  const entries = packed === undefined ? builtIn : unpack(tools, packed).entries;
  const entry = entries.find((each) => each.id === id);
  const [lesson, index] = [entry?.read(tools), Number(number) - 1];
  if (entry && lesson?.parts[index]) return { entries, entry, lesson, index };
  const holder = packed === undefined ? "This copy of the page" : "The link’s course";
  throw new Error(`${holder} has no such lesson or part. It has ${entries.map(({ id }) => id).join(", ")}`);
}

export const isFinished = (/** @type {Entry} */ { key }) =>
  Boolean(lasting.recall(`finished ${key}`) ?? recall(`finished ${key}`));
export const markFinished = (/** @type {Entry} */ { key }) => lasting.remember(`finished ${key}`, "yes");

/**
 * Opens a part at its question.
 * @param {Tools} tools
 * @param {Entry} entry
 */
export function openPart(tools, { id, read, packed }, index = 0, address = `${id}:${index + 1}`) {
  const { link, isLong } = tools("planPart", { part: read(tools).parts[index], cores: POOL_SIZE });
  // On a large network these views are long work even at step 0, so they wait until the reader has agreed.
  const views = isLong && { "view.measure": null, "view.weights": null };
  const extras = { "class.lesson": address, "class.course": packed ?? null, ...views };
  return openLink(tools("withExtras", { link, extras }), { keep: ["view.embed", "class.course"] });
}
