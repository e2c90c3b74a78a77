// The network's own landscape. The lab module measures and draws it.
import { keepDrawn } from "../canvases.js";
import { figureItem } from "../figures/entry.js";
import { on, progress, send, setExtras } from "../shell.js";
import { find, setOptions, setText } from "../ui/dom.js";
import { attachMenu, attachTerms } from "../ui/menu.js";
import { asSentence } from "../ui/notices.js";
import { addPanel, racerChoices, showRacer } from "./panel.js";
import markup from "./weights.html";

const KEY = "view.weights";

export const panel = addPanel(markup, KEY, (panel) => {
  const [first, second] = panel.querySelectorAll("select");
  let chosen = [""];
  // Choosing the second racer as the first swaps the two.
  first.onchange = () => choose(first.value, first.value === second.value ? chosen[0] : second.value);
  second.onchange = () => choose(first.value, second.value);
  attachTerms(panel);
  attachMenu(find("[aria-haspopup]", panel), () => [[figureItem((figures) => figures.saveWeightPlane())]]);
  keepDrawn(find("canvas", panel), "weightPlane");
  find(".status button", panel).onclick = () => send({ measurePlane: progress.weightPlane.isCancelled });
  on("progress", () => panel.hidden || showStatus(panel));

  return (places) => {
    const others = racerChoices().filter(([place]) => place !== places[0]);
    setOptions(first, racerChoices());
    setOptions(second, [["", "along its path"], ...others.map(withAnd)]);
    chosen = places;
    showRacer(first, places[0]);
    showRacer(second, places[1] ?? "");
    showStatus(panel);
  };
});

/** @returns {import("../ui/dom.js").Choice} */
function withAnd(/** @type {import("../ui/dom.js").Choice} */ [place, label]) {
  return [place, `and ${label}`];
}

function choose(/** @type {string[]} */ ...places) {
  setExtras({ [KEY]: places.filter(Boolean).join() });
}

function showStatus(/** @type {HTMLElement} */ panel) {
  const { progress: done, isCancelled, refusal, text } = progress.weightPlane;
  const [status, bar, button] = [".status", "progress", ".status button"].map((part) => find(part, panel));
  const message = refusal
    ? asSentence(refusal)
    : isCancelled
      ? "Cancelled."
      : text
        ? ""
        : "Measuring the landscape…";
  // In play one survey follows another, so the last plane stays in full view.
  status.hidden = Boolean(text) && (done === null || progress.playing);
  setText(find("p", status), message);
  Object.assign(bar, { hidden: done === null, value: done ?? 0 });
  button.hidden = done === null && !isCancelled;
  setText(button, isCancelled ? "Draw it" : "Cancel");
  find("[aria-haspopup]", panel).style.visibility = text ? "" : "hidden";
  setText(find(".finding", panel), text?.[0] ?? "");
  setText(find(".hint", panel), text?.[1] ?? "");
  find("canvas", panel).ariaLabel = `Contour map of the training cost. ${text?.[2] ?? message}`;
}
