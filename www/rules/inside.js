// Inside a step: the rule with one weight's numbers in it, and each layer's steps over time.
import { saveButton } from "../figures/dialog.js";
import { openSubject, titled } from "../figures/race.js";
import { ask, draw, goTo, placeOf, progress, state, stopRace } from "../shell.js";
import { openDialog, whileOpen } from "../ui/dialog.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { headedRow, table } from "../ui/table.js";
import markup from "./inside.html";
import { choice, layerName, weightPicker } from "./picker.js";
import "./rules.css";
import { lineRow } from "./worked-line.js";

const MEASURES = ["effective step size", "gradient norm"];
const READINGS = ["Layer and racer", "Step", "Effective step size", "Gradient norm"];

/** @param {number} first The racer to begin with. */
export async function openInside(first) {
  // A finished race has no next step, so show its last.
  await (progress.step === progress.steps ? goTo(progress.steps - 1) : stopRace());

  const view = fromMarkup(markup);
  const [steepest, back, forward] = ["steepest", "back", "forward"].map((name) =>
    find(`[name=${name}]`, view),
  );
  const search = find(".search", view);
  const { layers } = state;
  const names = layers.map((_, index) =>
    state.landscape ? "Both coordinates" : layerName(index, layers.length),
  );
  const racer = choice(
    "Racer",
    state.racers.map(({ label }) => label),
  );
  const chosen = () => state.racers[racer.list.selectedIndex].id;
  const picker = weightPicker(layers, Boolean(state.landscape), showLines);
  const canvases = names.map((name) =>
    MEASURES.map((measure) =>
      el("canvas", { role: "img", "aria-label": `${name}: each racer’s ${measure}. A table follows.` }),
    ),
  );

  function showLines() {
    const { heading, lines, summary, trials } = ask("explainStep", {
      racer: chosen(),
      weight: picker.weight,
    });
    setText(find("h3", view), heading);
    setText(find(".summary", view), summary);
    find(".lines tbody", view).replaceChildren(...lines.map(lineRow));
    find(".matrix-key", view).hidden = lines.every(({ matrix }) => !matrix);
    find(".trials tbody", view).replaceChildren(...trials.map((cells) => headedRow(cells)));
    search.hidden = trials.length < 2;
    back.ariaDisabled = String(progress.step === 0);
    forward.ariaDisabled = String(progress.step >= progress.steps - 1);
  }

  function drawCharts() {
    if (!search.hidden) draw(find("canvas", search), { search: chosen() });
    canvases.forEach((pair, layer) => {
      pair.forEach((canvas, measure) => draw(canvas, { layer: { layer, measure, racer: chosen() } }));
    });
  }

  function figures(/** @type {number} */ layer) {
    return MEASURES.map((measure, index) => {
      const subject = `${names[layer]}: ${measure}`;
      const save = () =>
        openSubject(measure.replaceAll(" ", "-"), titled(subject), {
          layer: { layer, measure: index, racer: chosen() },
        });
      return el("figure", {}, canvases[layer][index], saveButton(subject, save));
    });
  }

  function showAll() {
    showLines();
    for (const part of view.querySelectorAll(".layers, .layers ~ *"))
      part.toggleAttribute("hidden", progress.step === 0);
    find(".readings", view).replaceChildren(table(READINGS, names.flatMap(readingRows)));
    drawCharts();
  }

  racer.list.selectedIndex = placeOf(first);
  racer.list.onchange = showAll;
  picker.weight = ask("steepestWeight", { racer: first });
  steepest.onclick = () => {
    picker.weight = ask("steepestWeight", { racer: chosen() });
    showLines();
  };
  back.onclick = () => goTo(Math.max(progress.step - 1, 0));
  forward.onclick = () => goTo(Math.min(progress.step + 1, progress.steps - 1));
  steepest.before(racer.element, ...picker.elements);
  find(".layers", view).append(...names.flatMap((name, layer) => [el("h3", {}, name), ...figures(layer)]));

  const dialog = openDialog({ title: "Inside a step", content: view, wide: true, racer: first });
  const resizes = new ResizeObserver(() => dialog.open && drawCharts());
  resizes.observe(view);
  whileOpen(dialog, "rest", showAll);
  dialog.addEventListener("close", () => resizes.disconnect());
  showAll();
}

/**
 * @param {string} name
 * @param {number} layer
 */
function readingRows(name, layer) {
  const readings = ask("layerReadings", { layer });
  return readings.map((cells, racer) => headedRow([`${name}, ${state.racers[racer].label}`, ...cells]));
}
