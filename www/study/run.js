// Feeds a study's jobs to the worker pool. The study decides what to run; nothing here affects a result.
import { inWorker } from "../pool.js";

/**
 * Runs a study's remaining jobs. After an abort or a failure it keeps its results, and can be driven again.
 * @param {import("../tools.js").Tools} tools
 * @param {import("#wasm/tools").StudyPlan} plan
 * @param {{signal?: AbortSignal, onResult?: () => void}} options
 */
export async function drive(tools, { study, baseLink: link, workers }, { signal, onResult }) {
  const ending = new AbortController();
  const options = { signal: signal ? AbortSignal.any([signal, ending.signal]) : ending.signal };
  /** @type {Set<Promise<unknown>>} */
  const running = new Set();
  const start = (/** @type {string} */ job) => {
    const work = inWorker("runJob", { link, job }, options).then((outcome) => {
      options.signal.throwIfAborted();
      running.delete(work);
      tools("recordJob", { study, job, outcome });
      onResult?.();
    });
    running.add(work);
  };
  tools("beginStudy", { study });
  try {
    for (;;) {
      options.signal.throwIfAborted();
      for (let job; running.size < workers && (job = tools("nextJob", { study }));) start(job);
      if (!running.size) return;
      await Promise.race(running);
    }
  } finally {
    ending.abort();
    await Promise.allSettled(running);
  }
}
