// Does the jobs of www/pool.js, one at a time. A job is a call to an export of the `tools` module.
import { loadWasm } from "./wasm.js";

// Loading starts at once, so that a worker started ahead of need is ready. A job reports any failure.
loadWasm("tools").catch(() => {});

/** @param {MessageEvent<{name: string, args: unknown[]}>} message */
self.onmessage = async ({ data: { name, args } }) => {
  try {
    const tools = await loadWasm("tools");
    postMessage({ value: Reflect.get(tools, name)(...args) });
  } catch (thrown) {
    const { message, kind } = /** @type {Error & {kind?: string}} */ (thrown);
    // Only a refusal has a kind. After anything else, such as a trap, this worker cannot be trusted.
    postMessage({ failure: { message, kind } });
  }
};
