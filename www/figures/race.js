// The live race's charts and maps as figures. Each shows the moment at which it was asked for.
import { inWorker } from "../pool.js";
import { measureTitle } from "../race/charts.js";
import { ask, placeOf, progress, state, stopRace } from "../shell.js";
import { grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { openFigure } from "./dialog.js";

/** A title that says which race it is. A figure of one racer gives the step that it came to. */
export function titled(/** @type {string} */ subject, step = progress.reached) {
  const { problem, seed } = state.settings;
  const problems = new Map(state.controls.find(({ name }) => name === "problem")?.choices);
  return `${subject}. ${problems.get(problem)}, seed ${seed}, step ${grouped(step)}`;
}

/** What a worker needs in order to run the racers' networks as they are now. */
export const networks = () => ({ link: state.experimentLink, networks: ask("networks", {}) });

/**
 * Shows a figure that is drawn from the live race, which must be at rest.
 * @param {string} name
 * @param {string} title
 * @param {import("#wasm/lab").Subject} subject
 * @param {import("./dialog.js").Animation} [animation]
 */
export function openSubject(name, title, subject, animation) {
  const snapshot = ask("snapshot", { subject });
  openFigure({
    name,
    title,
    animation,
    draw: (look, signal) => inWorker("figure", { snapshot, look }, { signal }),
  });
}

const fileName = (/** @type {"cost" | "ratio"} */ chart) =>
  chart === "ratio" && state.measure.name !== "r" ? state.measure.name : chart;

export async function saveChart(/** @type {"cost" | "ratio"} */ chart) {
  await stopRace();
  const [title, parts] = chart === "cost" ? ["Cost", "cost"] : [measureTitle(), "measure"];
  openSubject(fileName(chart), titled(title), { chart }, { parts });
}

export async function saveNumbers(/** @type {"cost" | "ratio"} */ chart) {
  await stopRace();
  const snapshot = ask("snapshot", { subject: { chart } });
  download(`${fileName(chart)}.csv`, await inWorker("chartCsv", { snapshot }), "text/csv");
}

/** @param {number} [racer] Only this racer's map goes beside the target. */
export async function saveMaps(racer) {
  await stopRace();
  const [race, only] = [networks(), racer === undefined ? null : placeOf(racer)];
  openFigure({
    name: "maps",
    title: titled("The target and the answers"),
    animation: { parts: "maps", only: only ?? undefined },
    draw: (look, signal) => inWorker("maps", { ...race, only, look }, { signal }),
  });
}

export async function saveLandscape() {
  await stopRace();
  openSubject("landscape", titled("Trails"), "landscape", { parts: "trails" });
}

export async function saveWeightPlane() {
  await stopRace();
  openSubject("network-landscape", titled("The network’s landscape"), "weightPlane");
}
