// The live race's charts and maps as figures. Each shows the moment at which it was asked for.
import { inWorker } from "../pool.js";
import { datasetBytes, lab, progress, state, stopRace } from "../shell.js";
import { grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { openChart, openFigure } from "./dialog.js";

/** A title that says which race it is. A figure of one racer gives the step that it came to. */
export function titled(/** @type {string} */ subject, step = progress.reached) {
  const { problem, seed } = state.settings;
  const problems = new Map(state.controls.find(({ name }) => name === "problem")?.choices);
  return `${subject}. ${problems.get(problem)}, seed ${seed}, step ${grouped(step)}`;
}

/** The steps that a racer has taken, which are fewer than the race's if it diverged. */
export const stepOf = (/** @type {number} */ racer) =>
  Math.min(progress.reached, (progress.racers[racer].divergedAt ?? Infinity) - 1);

/** What a worker needs in order to run the racers' networks as they are now. */
export const networks = () =>
  /** @type {const} */ ([
    lab.experiment_fragment(),
    datasetBytes(),
    lab.map_columns(),
    lab.trained_weights(),
  ]);

export async function saveChart(/** @type {"cost" | "ratio"} */ chart) {
  await stopRace();
  const subject =
    chart === "cost" ? "Cost" : `r = cost / previous cost for ${state.racers[progress.selected].label}`;
  openChart(chart, titled(subject), lab.chart_bytes(chart));
}

export async function saveNumbers(/** @type {"cost" | "ratio"} */ chart) {
  await stopRace();
  download(`${chart}.csv`, lab.chart_csv(chart), "text/csv");
}

/** @param {number} [racer] Only this racer's map goes beside the target. */
export async function saveMaps(racer) {
  await stopRace();
  const race = networks();
  const diverged = new Uint32Array(
    progress.racers.flatMap(({ divergedAt }, index) => (divergedAt === null ? [] : index)),
  );
  openFigure({
    name: "maps",
    title: titled("The target and the answers"),
    draw: (look, signal) =>
      inWorker("maps_svg", [...race, diverged, racer, JSON.stringify(look)], { signal }),
  });
}

export async function saveLandscape(/** @type {import("#wasm/tools").LandscapeView} */ view) {
  await stopRace();
  openFigure({ name: "landscape", title: titled("Trails"), draw: (look) => view.svg(JSON.stringify(look)) });
}
