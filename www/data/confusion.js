// The confusion matrix: which classes a racer mistakes for which, on the test points.
import { lab, progress, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, grouped } from "../ui/dom.js";
import "./data.css";
import { stopRace } from "./files.js";

/** Past this, a grid is too large to read, and its worst cells are listed instead. */
const MOST_CLASSES_IN_GRID = 30;
const LISTED_MISTAKES = 20;

const sum = (/** @type {number[]} */ counts) => counts.reduce((total, count) => total + count, 0);

/**
 * @param {number} part
 * @param {number} whole
 */
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");

export async function showConfusion(/** @type {number} */ racer) {
  await stopRace();
  const options = state.racers.map(({ label }) => el("option", {}, label));
  const menu = el("select", { selectedIndex: racer, onchange: () => show() }, ...options);
  const verdict = el("p", { role: "status" });
  const box = el("div", {
    className: "scrolls",
    tabIndex: 0,
    role: "group",
    "aria-label": "Counts of test points",
  });

  const show = () => {
    /** @type {[string[], number[][]]} */
    const [classes, counts] = JSON.parse(lab.confusion(menu.selectedIndex));
    const [right, all] = [sum(counts.map((row, index) => row[index])), sum(counts.map(sum))];
    const { divergedAt } = progress.racers[menu.selectedIndex];
    const when = divergedAt
      ? `Just before it diverged at step ${grouped(divergedAt)}`
      : `At step ${grouped(progress.step)}`;
    verdict.textContent = `${when}, ${grouped(right)} of ${grouped(all)} test points are right (${percent(right, all)}).`;
    box.replaceChildren((classes.length > MOST_CLASSES_IN_GRID ? worstMistakes : grid)(classes, counts));
  };
  show();
  const content = el(
    "div",
    { className: "stack confusion" },
    el("label", { className: "row" }, "Racer", menu),
    verdict,
    box,
  );
  openDialog({ title: "Confusion matrix", content, wide: box.querySelectorAll("tbody tr").length > 5 });
}

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function table(caption, headings, rows) {
  const header = el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));
  const parts = [
    el("caption", { className: "hint" }, caption),
    el("thead", {}, header),
    el("tbody", {}, ...rows),
  ];
  return el("table", { className: "table" }, ...parts);
}

/**
 * @param {string[]} classes
 * @param {number[][]} counts
 */
function grid(classes, counts) {
  const rows = counts.map((row, actual) => {
    const cells = row.map((count, predicted) => {
      const cell = el(
        "td",
        { className: !count ? "none" : actual === predicted ? "right" : "wrong" },
        grouped(count),
      );
      cell.style.setProperty("--share", String(count / (sum(row) || 1)));
      return cell;
    });
    const name = el("th", { scope: "row" }, classes[actual]);
    return el("tr", {}, name, ...cells, el("td", {}, percent(row[actual], sum(row))));
  });
  return table(
    "Each row is a true class; each column is what the network predicts.",
    ["True class", ...classes, "Right"],
    rows,
  );
}

/**
 * @param {string[]} classes
 * @param {number[][]} counts
 */
function worstMistakes(classes, counts) {
  const rows = counts
    .flatMap((row, actual) => row.map((count, predicted) => ({ actual, predicted, count })))
    .filter(({ actual, predicted, count }) => count && actual !== predicted)
    .sort((a, b) => b.count - a.count)
    .slice(0, LISTED_MISTAKES)
    .map(({ actual, predicted, count }) => [classes[actual], classes[predicted], grouped(count)])
    .map((cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell))));
  return table(
    `The commonest mistakes among ${classes.length} classes.`,
    ["True class", "Predicted", "Points"],
    rows,
  );
}
