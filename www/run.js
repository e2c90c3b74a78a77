// `window.magrad.run`: the page's face to scripts.
import { beginAction } from "./links.js";
import { ask, goTo, openLink, progress, state } from "./shell.js";

/** The page has one race, so runs on it take turns. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Runs a link to its last step, and gives what `magrad run --json` prints. */
export async function run(link = "", { draw = true, weights = false } = {}) {
  if (typeof link !== "string") throw new TypeError("The link must be a string.");
  weights = Boolean(weights);
  if (!draw) return JSON.parse(await (await import("./pool.js")).inWorker("run", { link, weights }));
  const turn = queue.then(async () => {
    beginAction();
    await openLink(link);
    const experiment = state.experimentLink;
    await goTo(progress.steps);
    if (progress.step !== progress.steps || state.experimentLink !== experiment) {
      throw new Error("The race was stopped or changed in the page before it finished.");
    }
    return JSON.parse(ask("report", { weights }));
  });
  queue = turn.catch(() => {});
  return turn;
}
