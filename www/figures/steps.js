// Every step as CSV. History keeps a long race only in buckets, so a worker runs it again.
import { state } from "../shell.js";
import { grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { notify } from "../ui/notices.js";
import { lastStep, makeInParts } from "./in-parts.js";

export async function saveSteps() {
  const last = lastStep();
  const file = await makeInParts("Saving every step", async function* (worker) {
    await worker.call("beginSteps", { link: state.link, last });
    for (let part; (part = await worker.call("nextSteps", {}));) {
      const { bytes, step } = part;
      yield { bytes, share: step / last, text: `Step ${grouped(step)} of ${grouped(last)}` };
    }
  });
  download("steps.csv", file, "text/csv");
  notify(`Saved steps 1 to ${grouped(last)} as steps.csv.`, { kind: "good" });
}
