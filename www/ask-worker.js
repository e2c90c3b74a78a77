// One call to www/worker.js.

/** Only a refusal has a `kind`. @typedef {{value?: unknown, failure?: {message: string, kind?: string}}} Reply */

/**
 * Sends a job to a worker that has no other. A crash is a failure like any other.
 * @param {Worker} worker
 * @param {{module?: string, name: PropertyKey, args: unknown}} job
 * @param {Transferable[]} [transfer]
 * @returns {Promise<Reply>}
 */
export function askWorker(worker, job, transfer = []) {
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      resolve({ failure: { message: event.message ?? "Its worker could not be started." } });
    };
    worker.postMessage(job, transfer);
  });
}
