// `window.magrad.run`: the page's face to scripts.
import { datasetBytes, goTo, lab, openLink, progress, report } from "./shell.js";

/** The page has one race, so runs on it take turns. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @type {Window["magrad"]["run"]} */
export async function run(link = "", { draw = true, weights = false, dataset } = {}) {
  if (typeof link !== "string") throw new TypeError("The link must be a string.");
  if (!draw) {
    const { runLink } = await import("./pool.js");
    // The page's table may be huge, so it goes only with a link that needs it.
    return runLink(link, { dataset, weights }).catch((error) => {
      if (error.kind !== "needs_file" || dataset) throw error;
      return runLink(link, { dataset: datasetBytes(), weights });
    });
  }
  const turn = queue.then(async () => {
    openLink(link, { dataset });
    const experiment = lab.experiment_fragment();
    await goTo(progress.steps);
    if (progress.step !== progress.steps || lab.experiment_fragment() !== experiment) {
      throw new Error("The race was stopped or changed in the page before it finished.");
    }
    return report(weights);
  });
  queue = turn.catch(() => {});
  return turn;
}
