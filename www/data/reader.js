// The table reader, in a worker of its own: a large file never stalls the page, and its memory goes with it.
import { OwnWorker } from "../own-worker.js";

/** @import { Choices, ReadOptions } from "#wasm/tables" */

const CRASHED = "The table reader stopped, most likely for lack of memory. Try a smaller file.";

export class TableReader {
  #worker = new OwnWorker("tables", CRASHED);

  constructor() {
    // Loads the module while the user is still choosing a file.
    this.#worker.call("checkSize", { size: 0 }).catch(() => {});
  }

  /**
   * @param {File} file
   * @param {ReadOptions} options
   */
  async read(file, options) {
    const bytes = await this.#bytes(file);
    return this.#worker.call("read", { name: file.name, bytes, options }, [bytes.buffer]);
  }

  async sheetNames(/** @type {File} */ file) {
    const bytes = await this.#bytes(file);
    return this.#worker.call("sheetNames", { bytes }, [bytes.buffer]);
  }

  preview(/** @type {Choices} */ choices) {
    return this.#worker.call("preview", { choices });
  }

  previewNewLabel(/** @type {Choices} */ earlier, /** @type {number} */ label) {
    return this.#worker.call("previewNewLabel", { earlier, label });
  }

  dataset(/** @type {Choices} */ choices) {
    return this.#worker.call("dataset", { choices });
  }

  /** Ends the worker at once. Calls under way are never answered. */
  close() {
    this.#worker.close();
  }

  async #bytes(/** @type {File} */ file) {
    await this.#worker.call("checkSize", { size: file.size });
    return new Uint8Array(await file.arrayBuffer());
  }
}
