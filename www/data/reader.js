// The table reader, in a worker of its own: a large file never stalls the page, and its memory goes with it.
import { OwnWorker } from "../own-worker.js";

const CRASHED = "The table reader stopped, most likely for lack of memory. Try a smaller file.";

export class TableReader {
  #worker = new OwnWorker("tables", CRASHED);

  constructor() {
    // Loads the module while the user is still choosing a file.
    this.#worker.call("check_size", [0]).catch(() => {});
  }

  /**
   * @param {File} file
   * @param {ReadOptions} options
   * @returns {Promise<TablePreview>}
   */
  async read(file, options) {
    const bytes = await this.#bytes(file);
    return JSON.parse(
      await this.#worker.call("read", [file.name, bytes, JSON.stringify(options)], [bytes.buffer]),
    );
  }

  async sheetNames(/** @type {File} */ file) {
    const bytes = await this.#bytes(file);
    return this.#worker.call("sheet_names", [bytes], [bytes.buffer]);
  }

  /**
   * @param {TableChoices} choices
   * @returns {Promise<TablePreview>}
   */
  async preview(choices) {
    return JSON.parse(await this.#worker.call("preview", [JSON.stringify(choices)]));
  }

  /**
   * @param {TableChoices} earlier
   * @param {number} label
   * @returns {Promise<TablePreview>}
   */
  async previewNewLabel(earlier, label) {
    return JSON.parse(await this.#worker.call("preview_new_label", [JSON.stringify(earlier), label]));
  }

  dataset(/** @type {TableChoices} */ choices) {
    return this.#worker.call("dataset", [JSON.stringify(choices)]);
  }

  /** Ends the worker at once. Calls under way are never answered. */
  close() {
    this.#worker.close();
  }

  async #bytes(/** @type {File} */ file) {
    await this.#worker.call("check_size", [file.size]);
    return new Uint8Array(await file.arrayBuffer());
  }
}
