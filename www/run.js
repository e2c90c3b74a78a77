// `window.magrad.run`: the page's face to scripts.
import { beginAction } from "./links.js";
import { ask, datasetBytes, goTo, openLink, progress, state } from "./shell.js";

/** The page has one race, so runs on it take turns. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Runs a link to its last step, and gives what `magrad run --json` prints. */
export async function run(link = "", { draw = true, weights = false } = {}) {
  if (typeof link !== "string") throw new TypeError("The link must be a string.");
  if (!draw) {
    const { runLink } = await import("./pool.js");
    // The page's table may be huge, so it goes only with a link that needs it.
    return runLink(link, { weights }).catch((error) => {
      if (error.kind !== "needs_file") throw error;
      return runLink(link, { dataset: datasetBytes(), weights });
    });
  }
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
