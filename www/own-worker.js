// A worker outside the pool, for a job whose calls build on each other. Its memory goes when it is closed.
import { askWorker } from "./ask-worker.js";
import { startWorker } from "./wasm.js";

/** @typedef {import("./wasm.js").Modules} Modules */

/** @template {"tools" | "tables"} Module */
export class OwnWorker {
  #worker = startWorker();
  /** The worker answers one call at a time. @type {Promise<unknown>} */
  #last = Promise.resolve();
  #module;
  #crashed;

  /**
   * @param {Module} module
   * @param {string} crashed What to say if the worker stops.
   */
  constructor(module, crashed) {
    this.#module = module;
    this.#crashed = crashed;
  }

  /**
   * Calls one of the module's exports.
   * @template {keyof Modules[Module]} Name
   * @param {Name} name
   * @param {Modules[Module][Name] extends (...args: infer Args) => unknown ? Args : never} args
   * @param {Transferable[]} [transfer]
   * @returns {Promise<Modules[Module][Name] extends (...args: never[]) => infer Value ? Value : never>}
   */
  call(name, args, transfer = []) {
    const ask = async () => {
      const { value, failure } = await askWorker(
        this.#worker,
        { module: this.#module, name, args },
        transfer,
      );
      if (failure) throw new Error(failure.kind ? failure.message : `${this.#crashed} (${failure.message})`);
      return /** @type {never} */ (value);
    };
    const answer = this.#last.then(ask, ask);
    this.#last = answer;
    return answer;
  }

  /** Ends the worker at once. Calls under way are never answered. */
  close() {
    this.#worker.terminate();
  }
}
