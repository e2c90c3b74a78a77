// Does the jobs of www/pool.js, one at a time. A job is a call to an export of `tools`, unless it names another module.
import { loadWasm } from "./wasm.js";

// Loading starts at once, so that a worker started ahead of need is ready. A job reports any failure.
loadWasm("tools").catch(() => {});

/** @type {unknown[]} */
let lastArgs = [];

/** @param {MessageEvent<{module?: "tools" | "tables", name: string, args: unknown[], kept: boolean[]}>} message */
self.onmessage = async ({ data: { module = "tools", name, args, kept } }) => {
  lastArgs = args.map((arg, place) => (kept[place] ? lastArgs[place] : arg));
  try {
    const value = Reflect.get(await loadWasm(module), name)(...lastArgs);
    const transfer = [value].flat().flatMap((part) => (part instanceof Uint8Array ? [part.buffer] : []));
    postMessage({ value }, { transfer });
  } catch (thrown) {
    const { message, kind } = /** @type {Error & {kind?: string}} */ (thrown);
    // Only a refusal has a kind. After anything else, such as a trap, this worker cannot be trusted.
    postMessage({ failure: { message, kind } });
  }
};
