// One check of a class's hand-ins. Reading thousands of links takes seconds, so even that is done in a worker.
import { OwnWorker } from "../own-worker.js";
import { inWorker, POOL_SIZE } from "../pool.js";

/** @typedef {{place: number, status: string, link: string | null, cells: string[]}} Row */
/** @typedef {{rows: Row[], summary: string}} News */

export class Marking {
  #worker = new OwnWorker("tools", "The check stopped, most likely for lack of memory.");
  #dataset;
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

  /** @param {Uint8Array | undefined} dataset The table, if the assignment's link only names it. */
  constructor(dataset) {
    this.#dataset = dataset;
  }

  /**
   * @param {string} assignment
   * @param {string} handIns
   */
  async read(assignment, handIns) {
    const begun = await this.#worker.call("marking_begin", [assignment, this.#dataset, handIns]);
    [this.header, this.standard, this.passedOver, this.jobs, { rows: this.rows, summary: this.summary }] =
      JSON.parse(begun);
  }

  /** Replays the jobs until they are done or it is stopped. @param {(settled: Row[]) => void} onResult */
  async replay(onResult) {
    const [{ signal }, waiting] = [this.#cancellation, this.jobs.entries()];
    const lane = async () => {
      for (const [job, link] of waiting) {
        const outcome = await inWorker("run_link", [link, this.#dataset, false], { signal }).catch(
          (error) => error,
        );
        if (signal.aborted) return;
        const failed = typeof outcome !== "string";
        /** @type {News} */
        const { rows, summary } = JSON.parse(
          await this.#worker.call("marking_record", [job, failed ? outcome.message : outcome, failed]),
        );
        for (const row of rows) this.rows[row.place] = row;
        this.summary = summary;
        onResult(rows);
      }
    };
    // With spare lanes, no worker idles while a result is recorded.
    await Promise.all(Array.from({ length: 2 * POOL_SIZE }, lane));
  }

  csv() {
    return this.#worker.call("marking_csv", []);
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
