// A worker outside the pool, for a job whose calls build on each other. Its memory goes when it is closed.
import { askWorker } from "./ask-worker.js";
import { startWorker } from "./wasm.js";

/** @import { TableCall, TableReply } from "#wasm/tables" */
/** @import { ToolCall, ToolReply } from "#wasm/tools" */
/** @import { Arguments, Names, Value } from "./calls.js" */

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
   * A refusal rejects with an Error that has a `kind`.
   * @template {Names<Module extends "tools" ? ToolCall : TableCall>} Name
   * @param {Name} name
   * @param {Arguments<ToolCall | TableCall, Name>} about
   * @param {Transferable[]} [transfer]
   * @returns {Promise<Value<ToolReply | TableReply, Name>>}
   */
  call(name, about, transfer = []) {
    const ask = async () => {
      const { value, failure } = await askWorker(
        this.#worker,
        { module: this.#module, name, about },
        transfer,
      );
      if (!failure) return /** @type {never} */ (value);
      const { kind, message } = failure;
      throw Object.assign(new Error(kind ? message : `${this.#crashed} (${message})`), { kind });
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
