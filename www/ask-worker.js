// One call to www/worker.js.

/** Only a refusal has a `kind`. @typedef {{value?: unknown, failure?: {message: string, kind?: string}}} Reply */

/** @type {WeakMap<Worker, unknown[]>} */
const lastArgs = new WeakMap();

/**
 * Sends a job to a worker that has no other. A crash is a failure like any other.
 * @param {Worker} worker
 * @param {{module?: string, name: PropertyKey, args: unknown[]}} job
 * @param {Transferable[]} [transfer]
 * @returns {Promise<Reply>}
 */
export function askWorker(worker, job, transfer = []) {
  // Copying a large table holds the page, so a worker is told which bytes it still has from its last job.
  const last = lastArgs.get(worker) ?? [];
  const kept = job.args.map((arg, place) => arg instanceof Uint8Array && arg === last[place]);
  const args = job.args.map((arg, place) => (kept[place] ? undefined : arg));
  lastArgs.set(worker, job.args);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: { message: event.message ?? "Its worker could not be started." } });
    };
    worker.postMessage({ ...job, args, kept }, transfer);
  });
}
