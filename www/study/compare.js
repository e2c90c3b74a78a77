// The Compare tab: the current race on many seeds, tuned equally or against its settings, and its racers in the suite.
import { mountStudies } from "./switcher.js";

const OPTIONS = { title: "Options", keys: [] };

/** @type {import("./switcher.js").Choice[]} */
const STUDIES = [
  {
    kind: "compare",
    name: "Many seeds",
    title: "Was it luck?",
    introduction:
      "Runs your race on many seeds. A seed fixes the starting weights and the batches, so on each one the racers meet on equal terms.",
    action: "Run the seeds",
    groups: [OPTIONS],
  },
  {
    kind: "sweep",
    name: "Equal tuning",
    title: "Was it fair?",
    introduction:
      "Gives every racer the same search, for its step size or for all of its parameters, then compares the winners on seeds that had no part in the search.",
    action: "Tune all equally",
    groups: [{ keys: ["param"] }, OPTIONS],
  },
  {
    kind: "suite",
    name: "Suite",
    title: "Is my optimizer better?",
    introduction:
      "Tunes your racers in full on eight small workloads, from a regression to handwritten digits, then times them to each target on fresh seeds. The workloads set the problem and the network.",
    action: "Run the suite",
    groups: [OPTIONS],
  },
  {
    kind: "over",
    name: "One setting",
    title: "What does a setting do?",
    introduction:
      "Draws each racer's training cost and test score against one setting, untuned. Try the width for double descent, or the batch size with the score to-target.",
    action: "Draw the curves",
    groups: [{ keys: ["over", "rows"] }, OPTIONS],
  },
  {
    kind: "map",
    name: "Heat map",
    title: "How does the best step size move?",
    introduction:
      "The paper leaves this for future work: step size against the amount of data. Try it against the training set, the batch, or any two settings.",
    action: "Draw the heat map",
    groups: [{ keys: ["racer", "param", "against"] }, OPTIONS],
  },
];

export const mount = (/** @type {HTMLElement} */ tab) => mountStudies(tab, STUDIES);
