// The confusion matrix: which classes a racer mistakes for which, on the test points.
import { networks } from "../figures/race.js";
import { inWorker } from "../pool.js";
import { placeOf, progress, state, stopRace } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, grouped } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { headedRow, scrolling, table } from "../ui/table.js";
import "./data.css";

/** Past this, a grid is too large to read, and its worst cells are listed instead. */
const MOST_CLASSES_IN_GRID = 30;
const LISTED_MISTAKES = 20;

const sum = (/** @type {number[]} */ counts) => counts.reduce((total, count) => total + count, 0);

/**
 * @param {number} part
 * @param {number} whole
 */
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "–");

const caption = (/** @type {string} */ text) => el("caption", { className: "hint" }, text);
const named = (/** @type {string} */ name) => el("span", { translate: false }, name);

/** @param {number} first The racer to begin with. */
export async function showConfusion(first) {
  await stopRace();
  const [race, { step, racers }] = [networks(), progress];
  const options = state.racers.map(({ label }) => el("option", {}, label));
  const menu = el("select", { selectedIndex: placeOf(first), onchange: () => attempt(show) }, ...options);
  const [verdict, box] = [el("p", { role: "status" }), scrolling("Counts of test points")];
  const choice = el("label", { className: "row" }, "Racer", menu);
  const content = el("div", { className: "stack confusion" }, choice, verdict, box);
  const dialog = openDialog({ title: "Confusion matrix", content, racer: first });
  let counting = new AbortController();
  dialog.addEventListener("close", () => counting.abort());

  async function show() {
    counting.abort();
    const [racer, { signal }] = [menu.selectedIndex, (counting = new AbortController())];
    verdict.textContent = "Counting…";
    box.ariaBusy = "true";
    const { classes, counts } = await inWorker("confusion", { ...race, place: racer }, { signal });
    const [right, all] = [sum(counts.map((row, index) => row[index])), sum(counts.map(sum))];
    const { divergedAt } = racers[racer];
    const when = divergedAt
      ? `Just before it diverged at step ${grouped(divergedAt)}`
      : `At step ${grouped(step)}`;
    verdict.textContent = `${when}, ${grouped(right)} of ${grouped(all)} test points are right (${percent(right, all)}).`;
    box.replaceChildren((classes.length > MOST_CLASSES_IN_GRID ? worstMistakes : grid)(classes, counts));
    box.ariaBusy = "false";
    dialog.classList.toggle("wide", classes.length > 5);
  }
  await show();
}

/**
 * @param {string[]} classes
 * @param {number[][]} counts
 */
function grid(classes, counts) {
  const rows = counts.map((row, actual) => {
    const line = headedRow([named(classes[actual]), ...row.map(grouped), percent(row[actual], sum(row))]);
    row.forEach((count, predicted) => {
      const cell = line.cells[predicted + 1];
      cell.className = !count ? "none" : actual === predicted ? "right" : "wrong";
      cell.style.setProperty("--share", String(count / (sum(row) || 1)));
    });
    return line;
  });
  const about = "Each row is a true class; each column is what the network predicts.";
  const matrix = table(["True class", ...classes.map(named), "Right"], rows, caption(about));
  // It keeps its shape on a phone.
  matrix.classList.remove("records");
  return matrix;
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
    .map(({ actual, predicted, count }) =>
      headedRow([named(classes[actual]), named(classes[predicted]), grouped(count)]),
    );
  const about = `The commonest mistakes among ${classes.length} classes.`;
  return table(["True class", "Predicted", "Points"], rows, caption(about));
}
