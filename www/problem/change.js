// Changes the problem, and with it any steps and step sizes that the user has left alone.
import { changed, lab, state } from "../shell.js";
import { isRestricted } from "../ui/restrict.js";
import { loadWasm } from "../wasm.js";

/**
 * The last settings of each typed problem, for when the user comes back to it.
 * @type {Record<string, {formula: string, start: string}>}
 */
export const lastTyped = {};

/**
 * Like `setSettings`, for settings that make another problem.
 * @param {Record<string, string>} settings
 */
export const setProblem = (settings) =>
  changeProblem(() => lab.set_settings(Object.keys(settings), Object.values(settings)));

const trial = () => /** @type {const} */ ([lab.trial_fragment(), lab.trial_table_bytes()]);

/** @param {() => void} change Calls `lab`, and throws if it is refused. */
export async function changeProblem(change) {
  const tools = await loadWasm("tools");
  const before = trial();
  const { problem, formula, start } = state.settings;
  if (formula) lastTyped[problem] = { formula, start };
  change();
  try {
    /** @type {{steps: string, stepSizes: string[]}} */
    const { steps, stepSizes } = JSON.parse(tools.suited(...before, ...trial()));
    if (!isRestricted("steps")) lab.set_settings(["steps"], [steps]);
    if (!isRestricted("lr")) stepSizes.forEach((size, racer) => lab.tune(racer, ["lr"], [size], false));
  } finally {
    changed();
  }
}
