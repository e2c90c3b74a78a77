// One check of a class's hand-ins. Reading thousands of links takes seconds, so even that is done in a worker.
import { OwnWorker } from "../own-worker.js";
import { inWorker, POOL_SIZE } from "../pool.js";

/** @import { MarkRow as Row } from "#wasm/tools" */

export class Marking {
  #worker = new OwnWorker("tools", "The check stopped, most likely for lack of memory.");
  #cancellation = new AbortController();
  /** @type {string[]} */
  header = [];
  /** @type {string[]} */
  jobs = [];
  /** @type {Row[]} */
  rows = [];
  summary = "";
  standard = "";
  passedOver = "";

  /**
   * @param {string} assignment
   * @param {string} handIns
   */
  async read(assignment, handIns) {
    const { news, ...begun } = await this.#worker.call("beginMarks", { link: assignment, handIns });
    Object.assign(this, begun, news);
  }

  /** Replays the jobs until they are done or it is stopped. @param {(settled: Row[]) => void} onResult */
  async replay(onResult) {
    const [{ signal }, waiting] = [this.#cancellation, this.jobs.entries()];
    const lane = async () => {
      for (const [job, link] of waiting) {
        const outcome = await inWorker("run", { link, weights: false }, { signal }).catch((error) => error);
        if (signal.aborted) return;
        const failed = typeof outcome !== "string";
        const { rows, summary } = await this.#worker.call("recordMark", {
          job,
          outcome: failed ? outcome.message : outcome,
          failed,
        });
        for (const row of rows) this.rows[row.place] = row;
        this.summary = summary;
        onResult(rows);
      }
    };
    // With spare lanes, no worker idles while a result is recorded.
    await Promise.all(Array.from({ length: 2 * POOL_SIZE }, lane));
  }

  csv() {
    return this.#worker.call("marksCsv", {});
  }

  stop() {
    this.#cancellation.abort();
  }

  /** Stops it and frees its memory. Calls under way are never answered. */
  close() {
    this.stop();
    this.#worker.close();
  }
}
