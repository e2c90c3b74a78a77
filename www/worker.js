// Answers the calls of www/ask-worker.js, one at a time.
import { loadWasm } from "./wasm.js";

// Loading starts at once, so that a worker started ahead of need is ready. A job reports any failure.
loadWasm("tools").catch(() => {});

/** @param {MessageEvent<import("./ask-worker.js").Job>} message */
self.onmessage = async ({ data: { module, name, about } }) => {
  try {
    const value = Reflect.get((await loadWasm(module)).call(/** @type {never} */ ({ [name]: about })), name);
    const parts =
      value instanceof Uint8Array || typeof value !== "object" ? [value] : Object.values(value ?? {});
    const transfer = parts.flatMap((part) => (part instanceof Uint8Array ? [part.buffer] : []));
    postMessage({ value }, { transfer });
  } catch (thrown) {
    const { message, kind } = /** @type {Error & {kind?: string}} */ (thrown);
    // Only a refusal has a kind. After anything else, such as a trap, this worker cannot be trusted.
    postMessage({ failure: { message, kind } });
  }
};
