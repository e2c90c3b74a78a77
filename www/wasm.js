// Loads the WebAssembly modules and starts workers, alike on the site and in the offline file.
/* global OFFLINE, FILES */
import * as lab from "#wasm/lab";
import { NOT_LOADED } from "./ui/notices.js";

/** @typedef {{lab: typeof lab, tools: typeof import("#wasm/tools"), tables: typeof import("#wasm/tables")}} Modules */

export const isOfflineCopy = OFFLINE;

const GLUE = {
  lab: async () => lab,
  tools: () => import("#wasm/tools"),
  tables: () => import("#wasm/tables"),
};

/** @type {Map<keyof Modules, Promise<unknown>>} */
const modules = new Map();

/**
 * A module's exports, loaded on first use. A load that failed is tried again by the next call.
 * @template {keyof Modules} Name
 * @param {Name} name
 */
export function loadWasm(name) {
  if (!modules.has(name)) {
    const loading = instantiate(name);
    loading.catch(() => modules.delete(name));
    modules.set(name, loading);
  }
  return /** @type {Promise<Modules[Name]>} */ (modules.get(name));
}

/** @param {keyof Modules} name */
async function instantiate(name) {
  const [glue, response] = await Promise.all([GLUE[name](), fetch(FILES[name])]).catch(() => []);
  if (!glue || !response?.ok || !response.body) throw new Error(NOT_LOADED);
  const body = OFFLINE ? response.body.pipeThrough(new DecompressionStream("gzip")) : response.body;
  // Bytes rather than the response, since not every static host knows the WebAssembly media type.
  await glue.default({ module_or_path: await new Response(body).arrayBuffer() });
  return glue;
}

/** @type {string | undefined} */
let workerUrl;

/** Starts www/worker.js, in which `loadWasm` works too. */
export function startWorker() {
  workerUrl ??= OFFLINE ? embeddedWorkerUrl() : FILES.worker;
  return new Worker(workerUrl);
}

function embeddedWorkerUrl() {
  const { worker, ...wasm } = FILES;
  const script = new Blob([`self.FILES=${JSON.stringify(wasm)};`, worker], { type: "text/javascript" });
  return URL.createObjectURL(script);
}
