// Files in and out: tables, lessons, links, experiment files, and weights for NumPy.
import { awaitingTable, exactLink, tryLink } from "../links.js";
import { OwnWorker } from "../own-worker.js";
import { inWorker } from "../pool.js";
import { ask, fragment, openLink, progress, send, stopRace } from "../shell.js";
import { loadTools } from "../tools.js";
import { el } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, clearNotices, explain, notify } from "../ui/notices.js";

const SIGNATURE_BYTES = 64;
/** Well past the largest lesson in UTF-16, so that its reader is the one to refuse a file for its size. */
const MOST_TEXT_BYTES = 2_000_000;
const TABLE_NAME = /\.(csv|tsv|xlsx)$/i;

const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

export const pickFile = () => pick({ mayBeTable: true });
export const pickLessonFile = () => pick({ mayBeTable: false });

function pick(/** @type {{mayBeTable: boolean}} */ options) {
  // With an `accept` list, iOS greys out every file of a type that it does not know.
  const input = el("input", { type: "file" });
  input.onchange = () => attempt(() => input.files?.[0] && openFile(input.files[0], options));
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

/** A file's text, in whichever encoding it was saved. */
export async function textOf(/** @type {Blob} */ file) {
  const bytes = await bytesOf(file);
  const reader = new OwnWorker("tables", "The file was not read, most likely for lack of memory.");
  return reader.call("decode", { bytes }).finally(() => reader.close());
}

/**
 * Opens a lesson or a saved link, or previews a table.
 * @param {File} file
 * @param {boolean} mayBeTable
 */
async function openText(file, mayBeTable) {
  const showTable = async () => (await import("./import.js")).showImport(file);
  // A table need not wait for the tools to load.
  if (mayBeTable && TABLE_NAME.test(file.name)) return showTable();
  const [text, tools] = await Promise.all([textOf(file.slice(0, MOST_TEXT_BYTES)), loadTools()]);
  const saved = tools("identifyFile", { name: file.name, text });
  if (typeof saved === "object") return tryLink(saved.link);
  if (saved === "other" && mayBeTable) return showTable();
  return (await import("../classroom/lesson-files.js")).openLessonFile(file.name, text);
}

/** Opens a file as whatever it holds. */
export async function openFile(/** @type {File} */ file, { mayBeTable = true } = {}) {
  try {
    if (!(await isExperimentFile(file))) return await openText(file, mayBeTable);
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
