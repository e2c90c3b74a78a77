// A file that a worker makes a part at a time, with progress and Cancel.
import { OwnWorker } from "../own-worker.js";
import { progress } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, setText } from "../ui/dom.js";

/** A wait shorter than this is over before its dialog could be read. */
const NOTICEABLE_MS = 400;

/** @typedef {{bytes: Uint8Array, share: number, text: string}} Part */

/** A file holds the steps so far or, before the race has begun, all of them. */
export const lastStep = () => progress.step || progress.steps;

/** Stops the file that is being made. */
let cancel = () => {};

/**
 * Gives the whole file, or rejects with an AbortError if it is cancelled or another is asked for.
 * @param {string} title
 * @param {(worker: OwnWorker<"tools">) => AsyncIterable<Part>} partsFrom Each says how much is done, from 0 to 1.
 * @returns {Promise<Blob>}
 */
export async function makeInParts(title, partsFrom) {
  cancel();
  const worker = new OwnWorker("tools", "The export stopped, most likely for lack of memory.");
  const [bar, note] = [el("progress", { value: 0, "aria-label": title }), el("p")];
  /** @type {HTMLDialogElement | undefined} */
  let dialog;
  const stop = el("button", { className: "button", onclick: () => dialog?.close() }, "Cancel");
  const timer = setTimeout(() => {
    bar.style.width = "100%";
    dialog = openDialog({ title, content: el("div", { className: "stack" }, bar, note, stop) });
    dialog.addEventListener("close", giveUp);
  }, NOTICEABLE_MS);

  async function collect() {
    // As blobs, the parts can leave the page's memory.
    const blobs = [];
    for await (const { bytes, share, text } of partsFrom(worker)) {
      blobs.push(new Blob([/** @type {BlobPart} */ (bytes)]));
      bar.value = share;
      setText(note, text);
    }
    return new Blob(blobs);
  }

  let giveUp = () => {};
  try {
    return await new Promise((resolve, reject) => {
      cancel = giveUp = () => reject(AbortSignal.abort().reason);
      collect().then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    dialog?.close();
    worker.close();
  }
}
