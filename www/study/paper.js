// The Paper tab: the paper's own experiment, whatever the race is set to.
import { createPanel } from "./panel.js";

/** @param {HTMLElement} tab */
export async function mount(tab) {
  const panel = await createPanel({
    kind: "paper",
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
  });
  tab.append(panel.element);
  return panel;
}
