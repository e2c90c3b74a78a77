// Every step as CSV. History keeps a long race only in buckets, so a worker runs it again.
import { OwnWorker } from "../own-worker.js";
import { progress, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, grouped, setText } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { notify } from "../ui/notices.js";

/** A wait shorter than this is over before its dialog could be read. */
const NOTICEABLE_MS = 400;

/** Saves the steps so far or, before the race has begun, all of them. */
export async function saveSteps() {
  const last = progress.step || progress.steps;
  const worker = new OwnWorker("tools", "The export stopped, most likely for lack of memory.");
  const [bar, note] = [el("progress", { max: last, value: 0, "aria-label": "Steps written" }), el("p")];
  const cancel = el("button", { className: "button", onclick: () => dialog?.close() }, "Cancel");
  /** @type {HTMLDialogElement | undefined} */
  let dialog;
  const timer = setTimeout(() => {
    bar.style.width = "100%";
    dialog = openDialog({
      title: "Saving every step",
      content: el("div", { className: "stack" }, bar, note, cancel),
    });
    dialog.addEventListener("close", () => worker.close());
  }, NOTICEABLE_MS);

  try {
    await worker.call("beginSteps", { link: state.link, last });
    // As blobs, the parts can leave the page's memory.
    const parts = [];
    for (let part; (part = await worker.call("nextSteps", {}));) {
      parts.push(new Blob([/** @type {BlobPart} */ (part.bytes)]));
      bar.value = part.step;
      setText(note, `Step ${grouped(bar.value)} of ${grouped(last)}`);
    }
    download("steps.csv", new Blob(parts), "text/csv");
  } finally {
    clearTimeout(timer);
    dialog?.close();
    worker.close();
  }
  notify(`Saved steps 1 to ${grouped(last)} as steps.csv.`, { kind: "good" });
}
