// A tab that holds several kinds of study, one on show at a time.
import { on, state } from "../shell.js";
import { el } from "../ui/dom.js";
import { createPanel } from "./panel.js";

/** @typedef {import("./panel.js").Description & {name: string}} Choice */

/**
 * @param {HTMLElement} tab
 * @param {Choice[]} studies
 */
export async function mountStudies(tab, studies) {
  const panels = await Promise.all(studies.map(createPanel));
  const buttons = studies.map(({ name, kind }) =>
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
    const index = studies.findIndex((study) => study.kind === kind);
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
