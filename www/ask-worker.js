// One call to www/worker.js.
import { missingTable } from "./shell.js";

/** Only a refusal has a `kind`. @typedef {{value?: unknown, failure?: {message: string, kind?: string}}} Reply */
/** @typedef {{module: "tools" | "tables", name: PropertyKey, about: unknown}} Job */

/**
 * Sends a job to a worker that has no other, and the table too if it asks. A crash is a failure like any other.
 * @param {Worker} worker
 * @param {Job} job
 * @param {Transferable[]} [transfer]
 * @returns {Promise<Reply>}
 */
export async function askWorker(worker, job, transfer = []) {
  const reply = await post(worker, job, transfer);
  const dataset = missingTable(reply.failure, job.about);
  if (!dataset) return reply;
  const given = await post(worker, { module: "tools", name: "useTable", about: { dataset } }, [
    dataset.buffer,
  ]);
  return given.failure ? given : post(worker, job, []);
}

/** @type {(worker: Worker, job: Job, transfer: Transferable[]) => Promise<Reply>} */
const post = (worker, job, transfer) =>
  new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: { message: event.message ?? "Its worker could not be started." } });
    };
    worker.postMessage(job, transfer);
  });
