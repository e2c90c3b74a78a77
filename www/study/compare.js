// The Compare tab: the current race on many seeds, tuned equally, or as a heat map.
import { on, state } from "../shell.js";
import { el } from "../ui/dom.js";
import { createPanel } from "./panel.js";

const OPTIONS = { title: "Options", keys: [] };

/** @type {(import("./panel.js").Description & {name: string})[]} */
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
      "Gives every racer the same search for its step size, then compares the winners on seeds that had no part in the search.",
    action: "Tune all equally",
    groups: [OPTIONS],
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

/** @param {HTMLElement} tab */
export async function mount(tab) {
  const panels = await Promise.all(STUDIES.map(createPanel));
  const buttons = STUDIES.map(({ name, kind }) =>
    el("button", { className: "button", onclick: () => choose(kind) }, name),
  );
  const switcher = el(
    "div",
    { className: "row study-kinds", role: "group", "aria-label": "Kind of study" },
    ...buttons,
  );
  tab.append(switcher, ...panels.map(({ element }) => element));
  let chosen = 0;
  let isShown = false;

  /** @param {string | undefined} kind By default, the one last chosen. */
  function choose(kind) {
    const index = STUDIES.findIndex((study) => study.kind === kind);
    if (index >= 0 && index !== chosen) {
      const left = panels[chosen];
      chosen = index;
      left.hide();
    }
    buttons.forEach((button, each) => button.setAttribute("aria-pressed", String(each === chosen)));
    panels[chosen].show();
  }

  on("change", () => isShown && choose(state.extras["study.kind"]));
  return {
    show() {
      isShown = true;
      choose(state.extras["study.kind"]);
    },
    hide() {
      isShown = false;
      panels[chosen].hide();
    },
    results() {
      choose(state.extras["study.kind"]);
      return panels[chosen].results();
    },
    /** @param {string} kind */
    start(kind) {
      choose(kind);
      panels[chosen].start();
    },
  };
}
