// Files in and out: tables, lessons, experiment files, and weights for NumPy.
import { awaitingTable, exactLink } from "../links.js";
import { inWorker } from "../pool.js";
import { ask, fragment, openLink, progress, send, stopRace } from "../shell.js";
import { el } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, clearNotices, explain, notify } from "../ui/notices.js";

const SIGNATURE_BYTES = 64;
/** Well past the largest lesson, so that its reader is the one to refuse a file for its size. */
const MOST_LESSON_BYTES = 1_000_000;

const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

export function pickFile() {
  // With an `accept` list, iOS greys out every file of a type that it does not know.
  const input = el("input", { type: "file" });
  input.onchange = () => attempt(() => input.files?.[0] && openFile(input.files[0]));
  input.click();
}

/** @param {File} file */
export const isExperimentFile = async (file) =>
  ask("isExperimentFile", { start: await bytesOf(file.slice(0, SIGNATURE_BYTES)), size: file.size });

/** Gives the file's link, and keeps its table at hand for any link that names it. */
export async function readExperimentFile(/** @type {File} */ file) {
  const { link, dataset } = await inWorker("readExperimentFile", { bytes: await bytesOf(file) });
  if (dataset) send({ keepTable: dataset });
  return link;
}

/** The text of a file that is meant for a lesson, however malformed. Past the limit of size, it is cut. */
async function lessonIn(/** @type {File} */ file) {
  const bytes = await bytesOf(file.slice(0, MOST_LESSON_BYTES));
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  return /^\s*\{/.test(text) && /"(format|title|parts|lessons)"\s*:/.test(text) ? text : undefined;
}

/** Opens a lesson or an experiment file, or previews a table, by what the file holds and not by its name. */
export async function openFile(/** @type {File} */ file) {
  try {
    const lesson = await lessonIn(file);
    if (lesson) return await (await import("../classroom/lesson-files.js")).openLessonFile(file.name, lesson);
    if (!(await isExperimentFile(file))) {
      return (await import("./import.js")).showImport(file);
    }
    const link = await readExperimentFile(file);
    const open = (/** @type {string} */ text) => {
      clearNotices();
      openLink(text);
    };
    // A link that has asked for its table keeps its own race, assignment or study.
    if (!awaitingTable || ask("hasTableFor", { link: awaitingTable })) return open(awaitingTable || link);
    const actions = [
      { label: "Choose another file…", run: pickFile },
      { label: "Open this file alone", run: () => open(link) },
    ];
    notify(`${file.name} does not hold the table that the link needs.`, { kind: "error", actions });
  } catch (error) {
    notify(`${file.name} was not opened. ${explain(error)}`, { kind: "error" });
  }
}

export async function saveExperiment() {
  download("experiment.magrad", await inWorker("experimentFile", { link: await exactLink() }));
}

export async function saveTrained() {
  await stopRace();
  const name = `weights-step-${progress.step}.npz`;
  download(name, await inWorker("npz", { link: fragment(), networks: ask("networks", {}) }));
}
