// The Paper tab: the paper's own experiment, and MAGrad in the suite, whatever the race is set to.
import { mountStudies } from "./switcher.js";

/** @type {import("./switcher.js").Choice[]} */
const STUDIES = [
  {
    kind: "paper",
    name: "The claims",
    title: "Do the paper's claims hold?",
    introduction:
      "Zulkifli, Abd Rahmin and Leong (2023) introduce MAGrad and print one final cost each for MAGrad, Adam and RMSProp on the stripes. This repeats their experiment on many seeds, here in your browser, tests each claim, and tries what they did not.",
    action: "Check the paper",
    groups: [
      {
        title: "Choices the paper leaves open",
        keys: ["reading", "eps", "adam-lr", "decay", "init", "batch", "samples"],
      },
      { title: "Seeds, steps and budget", keys: [] },
    ],
  },
  {
    kind: "beyond",
    name: "Beyond the zebra",
    title: "How does MAGrad do elsewhere?",
    introduction:
      "The paper tests one pattern with two inputs. This races MAGrad against AdaGrad, AdamW, Muon, SOAP and Schedule-Free on the suite's eight small workloads, with everything tuned. It is a long study.",
    action: "Run the suite",
    groups: [{ title: "Options", keys: [] }],
  },
];

export const mount = (/** @type {HTMLElement} */ tab) => mountStudies(tab, STUDIES);
