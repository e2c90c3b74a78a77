// Feeds a study's jobs to the worker pool. The study decides what to run; nothing here affects a result.
import { inWorker, POOL_SIZE } from "../pool.js";

/** @typedef {import("#wasm/tools").Study} Study */

/**
 * Runs a study's remaining jobs. After an abort or a failure it keeps its results, and can be driven again.
 * @param {Study} study
 * @param {{dataset?: Uint8Array, signal?: AbortSignal, onResult?: () => void}} options
 */
export async function drive(study, { dataset, signal, onResult }) {
  const ending = new AbortController();
  const options = { signal: signal ? AbortSignal.any([signal, ending.signal]) : ending.signal };
  const [link, workers] = [study.base_link(), study.workers(POOL_SIZE)];
  /** @type {Set<Promise<unknown>>} */
  const running = new Set();
  const start = (/** @type {string} */ job) => {
    const work = inWorker("run_job", [link, dataset, job], options).then((outcome) => {
      options.signal.throwIfAborted();
      running.delete(work);
      study.record(job, outcome);
      onResult?.();
    });
    running.add(work);
  };
  study.begin();
  try {
    for (;;) {
      options.signal.throwIfAborted();
      for (let job; running.size < workers && (job = study.next_job());) start(job);
      if (!running.size) return;
      await Promise.race(running);
    }
  } finally {
    ending.abort();
    await Promise.allSettled(running);
  }
}
