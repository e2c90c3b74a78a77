// Setup's first section: the problems as thumbnails, and the settings of the one that is picked.
import { askForTable } from "../data/entry.js";
import { settingFields } from "../setting-fields.js";
import { loadDigits, send, setExtras, state } from "../shell.js";
import { el } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { asFormula, enter, keepShowing, withSlider } from "./controls.js";
import { drawProblem } from "./thumbnails.js";

export const PROBLEM_KEYS =
  "problem formula stripes modulus condition start gradient-noise samples test-share noise features".split(
    " ",
  );

/** What stands on the tile of a problem that the user makes. @type {Record<string, string>} */
const SYMBOLS = { formula: "ƒ(x)", painted: "∴", table: "▦", landscape: "ƒ(x, y)" };
const FEATURES = { "x1^2": "x1²", "x2^2": "x2²", "x1*x2": "x1·x2", "sin(x1)": "sin x1", "sin(x2)": "sin x2" };

export function mountPicker(/** @type {HTMLElement} */ container) {
  const problems = state.controls.find(({ name }) => name === "problem")?.choices ?? [];
  const tiles = problems.map(([name, title]) => tile(name, title));
  const [data, landscapes] = ["digits", "ravine"].map((first) =>
    problems.findIndex(([name]) => name === first),
  );
  const groups = [
    group("A network learns a pattern.", tiles.slice(0, data)),
    group(
      "A network learns from many inputs. What you have not changed is set to suit it.",
      tiles.slice(data, landscapes),
    ),
    group(
      "A point descends a landscape. Steps and step sizes that you have not changed are set to suit it.",
      tiles.slice(landscapes),
    ),
  ];
  const [grid, preview] = [el("div", { className: "fields" }), el("canvas", { role: "img" })];
  const showFields = settingFields(grid, (key) => key !== "problem" && PROBLEM_KEYS.includes(key), {
    extensions: { formula: asFormula(() => state.settings.problem), features: withSwitches },
    otherwise: withSlider,
  });
  const both = el("input", { type: "checkbox" });
  both.onchange = () => setExtras({ "view.cost": both.checked ? "both" : null });
  const overfitting = el("label", { className: "row" }, both, "Chart training against test cost");
  const picture = el("div", { className: "map" }, preview);
  const credit = el("p", { className: "hint" });
  const settings = el("div", { className: "stack" }, grid, overfitting, credit);
  container.className = "stack";
  container.append(...groups, el("div", { className: "picked" }, picture, settings));

  keepShowing(container, () => {
    const { problem } = state.settings;
    for (const each of tiles) each.ariaPressed = String(each.value === problem);
    showFields();
    both.checked = state.extras["view.cost"] === "both";
    overfitting.hidden = Boolean(state.landscape);
    Object.assign(credit, { textContent: state.credit, hidden: !state.credit });
    picture.hidden = problem === "table";
    preview.ariaLabel = `The problem as it is now set. ${state.job}`;
    if (!picture.hidden) attempt(() => drawProblem(preview, null));
  });
  for (const each of tiles) {
    const canvas = each.querySelector("canvas");
    if (canvas) attempt(() => drawTile(canvas, each.value));
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} problem
 */
async function drawTile(canvas, problem) {
  canvas.ariaBusy = "true";
  if (problem === "digits") await loadDigits();
  await drawProblem(canvas, problem);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} tiles
 */
function group(title, tiles) {
  const about = { className: "picker", role: "group", "aria-label": title, "data-control": "problem" };
  return el("div", about, el("p", { className: "hint", "aria-hidden": true }, title), ...tiles);
}

/**
 * @param {string} name
 * @param {string} title
 */
function tile(name, title) {
  const picture = el("span", { className: "map", "aria-hidden": true }, SYMBOLS[name] ?? el("canvas"));
  const control = name === "painted" ? "points" : undefined;
  return el(
    "button",
    { value: name, "data-control": control, onclick: () => attempt(() => pick(name)) },
    picture,
    title,
  );
}

async function pick(/** @type {string} */ problem) {
  if (problem === "table") return askForTable();
  if (problem === "painted") return (await import("./paint.js")).openPainter();
  send({ pickProblem: problem });
}

/** Offers the usual extra inputs as switches. @type {import("../setting-fields.js").Extension} */
function withSwitches(_, { element, input }) {
  const listed = (/** @type {string} */ text) => text.split(";").flatMap((each) => each.trim() || []);
  const toggle = (/** @type {string} */ formula) => {
    const all = listed(input.value);
    enter(
      input,
      (all.includes(formula) ? all.filter((each) => each !== formula) : [...all, formula]).join(";"),
    );
  };
  const switches = Object.entries(FEATURES).map(([value, label]) =>
    el("button", { className: "button", value, onclick: () => toggle(value) }, label),
  );
  const row = el("div", { className: "row features" });
  input.replaceWith(row);
  row.append(...switches, input);
  element.classList.add("wide", "formula");
  return (value) =>
    switches.forEach((each) => (each.ariaPressed = String(listed(value).includes(each.value))));
}
