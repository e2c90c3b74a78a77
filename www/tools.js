// The workers' module on the page's own thread, for the calls that answer at once. For the rest, see pool.js.
import { missingTable } from "./shell.js";
import { loadWasm } from "./wasm.js";

/** @import { ToolCall, ToolReply } from "#wasm/tools" */
/** @import { Arguments, Names, Value } from "./calls.js" */

/** @typedef {<Name extends Names<ToolCall>>(name: Name, about: Arguments<ToolCall, Name>) => Value<ToolReply, Name>} Tools */

/** Gives the function that makes a call. @returns {Promise<Tools>} */
export async function loadTools() {
  const { call } = await loadWasm("tools");
  return (name, about) => {
    const ask = () => Reflect.get(call(/** @type {never} */ ({ [name]: about })), name);
    try {
      return ask();
    } catch (error) {
      const dataset = missingTable(error, about);
      if (!dataset) throw error;
      call({ useTable: { dataset } });
      return ask();
    }
  };
}
