// Files in and out: tables, experiment files, and weights for NumPy.
import { awaitingTable } from "../links.js";
import { inWorker } from "../pool.js";
import { datasetBytes, fragment, lab, openLink, progress, stopRace } from "../shell.js";
import { closeDialogs } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, clearNotices, explain, notify } from "../ui/notices.js";

const SIGNATURE_BYTES = 64;

const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

export function pickFile() {
  const input = el("input", { type: "file", accept: ".magrad,.csv,.tsv,.txt,.data,.dat,.xlsx" });
  input.onchange = () => attempt(() => input.files?.[0] && openFile(input.files[0]));
  input.click();
}

/** @param {File} file */
export const isExperimentFile = async (file) =>
  lab.is_experiment_file(await bytesOf(file.slice(0, SIGNATURE_BYTES)), file.size);

/** Opens an experiment file or previews a table, by what the file holds and not by its name. */
export async function openFile(/** @type {File} */ file) {
  try {
    if (!(await isExperimentFile(file))) {
      return (await import("./import.js")).showImport(file);
    }
    const [link, dataset] = await inWorker("read_experiment_file", [await bytesOf(file)]);
    const open = (/** @type {string} */ text) => {
      clearNotices();
      openLink(text, { dataset });
      closeDialogs();
    };
    // A link that has asked for its table keeps its own race, assignment or study.
    const asking = awaitingTable;
    if (!asking || !(await inWorker("lacks_table", [asking, dataset]))) return open(asking || link);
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
  download("experiment.magrad", await inWorker("experiment_file", [fragment(), datasetBytes()]));
}

export async function saveTrained() {
  await stopRace();
  const name = `weights-step-${progress.step}.npz`;
  const [link, dataset, steps, weights] = [
    fragment(),
    datasetBytes(),
    lab.trained_steps(),
    lab.trained_weights(),
  ];
  download(name, await inWorker("trained_npz", [link, dataset, steps, weights]));
}
