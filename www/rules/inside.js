// Inside a step: the rule with one weight's numbers in it, and each layer's steps over time.
import { openChart, saveButton } from "../figures/dialog.js";
import { titled } from "../figures/race.js";
import { goTo, lab, on, progress, state, stopRace } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { headedRow } from "../ui/table.js";
import markup from "./inside.html";
import { choice, layerName, weightPicker } from "./picker.js";
import "./rules.css";

const MEASURES = ["effective step size", "gradient norm"];

/** @param {number} first The racer to begin with. */
export async function openInside(first) {
  // A finished race has no next step, so show its last.
  await (lab.current_step() === progress.steps ? goTo(progress.steps - 1) : stopRace());

  const view = fromMarkup(markup);
  const [steepest, back, forward] = ["steepest", "back", "forward"].map((name) =>
    find(`[name=${name}]`, view),
  );
  /** @type {import("./picker.js").LayerShape[]} */
  const layers = JSON.parse(lab.layer_shapes());
  const names = layers.map((_, index) =>
    state.landscape ? "Both coordinates" : layerName(index, layers.length),
  );
  const racer = choice(
    "Racer",
    state.racers.map(({ label }) => label),
  );
  const picker = weightPicker(layers, state.landscape, showLines);
  const canvases = names.map((name) =>
    MEASURES.map((measure) =>
      el("canvas", { role: "img", "aria-label": `${name}: each racer’s ${measure}. A table follows.` }),
    ),
  );

  function showLines() {
    /** @type {{heading: string, lines: string[][], summary: string}} */
    const { heading, lines, summary } = JSON.parse(lab.explain_step(racer.list.selectedIndex, picker.weight));
    setText(find("h3", view), heading);
    setText(find(".summary", view), summary);
    find(".lines tbody", view).replaceChildren(...lines.map(lineRow));
    back.ariaDisabled = String(progress.step === 0);
    forward.ariaDisabled = String(progress.step >= progress.steps - 1);
  }

  function drawCharts() {
    canvases.forEach((pair, layer) => {
      pair.forEach((canvas, measure) => lab.draw_layer(canvas, layer, measure, racer.list.selectedIndex));
    });
  }

  function figures(/** @type {number} */ layer) {
    return MEASURES.map((measure, index) => {
      const subject = `${names[layer]}: ${measure}`;
      const save = () =>
        openChart(
          measure.replaceAll(" ", "-"),
          titled(subject),
          lab.layer_chart_bytes(layer, index, racer.list.selectedIndex),
        );
      return el("figure", {}, canvases[layer][index], saveButton(subject, save));
    });
  }

  function showAll() {
    showLines();
    for (const part of view.querySelectorAll(".layers, .layers ~ *"))
      part.toggleAttribute("hidden", progress.step === 0);
    find(".readings tbody", view).replaceChildren(...names.flatMap(readingRows));
    drawCharts();
  }

  racer.list.selectedIndex = first;
  racer.list.onchange = showAll;
  picker.weight = lab.steepest_weight(first);
  steepest.onclick = () => {
    picker.weight = lab.steepest_weight(racer.list.selectedIndex);
    showLines();
  };
  back.onclick = () => goTo(Math.max(lab.current_step() - 1, 0));
  forward.onclick = () => goTo(Math.min(lab.current_step() + 1, progress.steps - 1));
  steepest.before(racer.element, ...picker.elements);
  find(".layers", view).append(...names.flatMap((name, layer) => [el("h3", {}, name), ...figures(layer)]));

  const dialog = openDialog({ title: "Inside a step", content: view, wide: true });
  const resizes = new ResizeObserver(drawCharts);
  resizes.observe(find(".layers", view));
  // Back, or a script, can put another experiment under the dialog.
  const stops = [on("rest", showAll), on("theme", drawCharts), on("open", close), () => resizes.disconnect()];
  function close() {
    for (const stop of stops) stop();
    dialog.close();
  }
  dialog.addEventListener("close", close);
  showAll();
}

function lineRow(/** @type {string[]} */ [statement, note, numbers, value]) {
  const comment = note ? el("div", { className: "hint" }, `# ${note}`) : "";
  const cells = [
    el("th", { scope: "row" }, statement, comment),
    el("td", {}, `= ${numbers}`),
    el("td", {}, `= ${value}`),
  ];
  return el("tr", {}, ...cells);
}

/**
 * @param {string} name
 * @param {number} layer
 */
function readingRows(name, layer) {
  /** @type {string[][]} */
  const readings = JSON.parse(lab.layer_readings(layer));
  return readings.map((cells, racer) => headedRow([`${name}, ${state.racers[racer].label}`, ...cells]));
}
