// Picks a cell of a dense heat map, by pointer or by sliders, to race it or to zoom in on it.
import { el } from "../ui/dom.js";

/** A map is redrawn as it fills in, and the choice must outlast that. Shares of its width and height. */
let chosen = [0.5, 0.5];

/**
 * @param {HTMLElement} box Holds the map.
 * @param {import("#wasm/tools").PlacedLattice} lattice
 * @param {import("./report.js").Open} open
 */
export function cellPicker(
  box,
  { area: [left, top, width, height], cells: { columns, rows, scores } },
  open,
) {
  const marker = box.appendChild(el("span", { className: "study-marker" }));
  const words = el("output");
  const sides = [columns, rows];
  const sliders = ["Column", "Row"].map((label, side) =>
    el("input", { type: "range", max: String(sides[side].length - 1), "aria-label": label, oninput: slide }),
  );
  const cell = () => ({ column: sliders[0].valueAsNumber, row: sliders[1].valueAsNumber });

  function slide() {
    chosen = sliders.map((slider, side) => (slider.valueAsNumber + 0.5) / sides[side].length);
    const { column, row } = cell();
    marker.style.left = `${left + chosen[0] * width}px`;
    marker.style.top = `${top + chosen[1] * height}px`;
    words.textContent = `${columns[column]}, ${rows[row]}: ${scores[row * columns.length + column]}`;
    sliders.forEach((slider, side) => (slider.ariaValueText = sides[side][slider.valueAsNumber]));
  }

  /** @param {number[]} shares */
  function choose(shares) {
    sliders.forEach((slider, side) => (slider.value = String(Math.floor(shares[side] * sides[side].length))));
    slide();
  }

  choose(chosen);
  box.style.cursor = "crosshair";
  box.onclick = ({ clientX, clientY }) => {
    const corner = box.getBoundingClientRect();
    choose([(clientX - corner.left - left) / width, (clientY - corner.top - top) / height]);
  };
  const button = (/** @type {string} */ label, /** @type {"cell" | "zoom"} */ action) =>
    el("button", { className: "button", onclick: () => open[action](cell()) }, label);
  const controls = el(
    "div",
    { className: "row" },
    button("Zoom in", "zoom"),
    button("Race it", "cell"),
    ...sliders,
  );
  return el("div", { className: "study-picker stack" }, words, controls);
}
