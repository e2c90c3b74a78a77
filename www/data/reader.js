// The table reader, in a worker of its own: a large file never stalls the page, and its memory goes with it.
import { startWorker } from "../wasm.js";

/** @typedef {typeof import("#wasm/tables")} Tables */

const CRASHED = "The table reader stopped, most likely for lack of memory. Try a smaller file.";

export class TableReader {
  #worker = startWorker();
  /** The worker answers one call at a time. @type {Promise<unknown>} */
  #last = Promise.resolve();

  constructor() {
    // Loads the module while the user is still choosing a file.
    this.#call("check_size", [0]).catch(() => {});
  }

  /**
   * @param {File} file
   * @param {ReadOptions} options
   * @returns {Promise<TablePreview>}
   */
  async read(file, options) {
    const bytes = await this.#bytes(file);
    return JSON.parse(await this.#call("read", [file.name, bytes, JSON.stringify(options)], [bytes.buffer]));
  }

  async sheetNames(/** @type {File} */ file) {
    const bytes = await this.#bytes(file);
    return this.#call("sheet_names", [bytes], [bytes.buffer]);
  }

  /**
   * @param {TableChoices} choices
   * @returns {Promise<TablePreview>}
   */
  async preview(choices, { newLabel = false } = {}) {
    return JSON.parse(
      await this.#call(newLabel ? "preview_new_label" : "preview", [JSON.stringify(choices)]),
    );
  }

  dataset(/** @type {TableChoices} */ choices) {
    return this.#call("dataset", [JSON.stringify(choices)]);
  }

  /** Ends the worker at once. Calls under way are never answered. */
  close() {
    this.#worker.terminate();
  }

  async #bytes(/** @type {File} */ file) {
    await this.#call("check_size", [file.size]);
    return new Uint8Array(await file.arrayBuffer());
  }

  /**
   * @template {keyof Tables} Name
   * @param {Name} name
   * @param {Tables[Name] extends (...args: infer Args) => unknown ? Args : never} args
   * @param {Transferable[]} [transfer]
   * @returns {Promise<Tables[Name] extends (...args: never[]) => infer Value ? Value : never>}
   */
  #call(name, args, transfer = []) {
    const ask = () =>
      new Promise((resolve, reject) => {
        this.#worker.onmessage = ({ data: { value, failure } }) =>
          failure
            ? reject(new Error(failure.kind ? failure.message : `${CRASHED} (${failure.message})`))
            : resolve(value);
        this.#worker.onerror = (event) => {
          event.preventDefault();
          reject(new Error(CRASHED));
        };
        this.#worker.postMessage({ module: "tables", name, args }, transfer);
      });
    const answer = this.#last.then(ask, ask);
    this.#last = answer;
    return answer;
  }
}
