// A chart's values as a table.
import { ask, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { headedRow, scrolling, table } from "../ui/table.js";

const ROWS = 10;

export function showAsTable(/** @type {import("#wasm/lab").ChartName} */ chart) {
  const readings = Array.from({ length: ROWS + 1 }, (_, row) =>
    ask("readChart", { chart, share: row / ROWS }),
  );
  const rows = new Map(readings.flatMap((reading) => (reading ? [[reading.heading, reading.values]] : [])));
  const [first] = rows.values();
  const title = chart === "cost" ? "Cost" : state.measure.title;
  if (!first) return void openDialog({ title, content: el("p", {}, "There are no values yet. Press Race.") });

  const body = [...rows].map(([heading, values]) =>
    headedRow([heading, ...values.map(({ value }) => value)]),
  );
  const content = scrolling("Values", table(["At", ...first.map(({ name }) => name)], body));
  openDialog({ title, content, wide: first.length > 4 });
}
