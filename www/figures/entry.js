// The ways in to figures and to the CSV of steps. This is all of them that the first screen carries.
import { state } from "../shell.js";
import { addMenuItem } from "../ui/menu.js";

/**
 * A menu's line for saving what it belongs to.
 * @param {(figures: typeof import("./race.js"), racer: number) => unknown} save
 * @returns {import("../ui/menu.js").MenuItem}
 */
export const figureItem = (save, label = "Save as a figure…") => ({
  label,
  run: async (racer) => save(await import("./race.js"), racer),
});

export function addFigures() {
  const csv = { label: "Save every step as CSV", run: async () => (await import("./steps.js")).saveSteps() };
  for (const chart of /** @type {const} */ (["cost", "ratio"])) {
    addMenuItem(
      chart,
      figureItem((figures) => figures.saveChart(chart)),
    );
    addMenuItem(
      chart,
      figureItem((figures) => figures.saveNumbers(chart), "Save the chart’s numbers as CSV"),
    );
    addMenuItem(chart, csv);
  }
  addMenuItem(
    "target",
    figureItem((figures) => figures.saveMaps(), "Save all maps as a figure…"),
  );
  addMenuItem("card", {
    ...figureItem((figures, racer) => figures.saveMaps(racer), "Save the map as a figure…"),
    when: () => !state.landscape,
  });
}
