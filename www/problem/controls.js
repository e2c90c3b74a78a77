// What makes a setting's field friendlier than a box to type in.
import { on } from "../shell.js";
import { el } from "../ui/dom.js";
import "./problem.css";

/** @typedef {import("../setting-fields.js").Extension} Extension */

/** The values at which each setting's slider stops. Any other can be typed. @type {Record<string, number[]>} */
const STOPS = {
  stripes: [0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10],
  modulus: [5, 7, 11, 13, 17, 19, 23, 29, 31, 41, 53, 67, 97, 113],
  condition: [1, 2, 3, 5, 10, 20, 30, 50, 100, 150, 200, 300, 500, 1000, 3000, 10000],
  "test-share": [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
  samples: [10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10000, 0],
  noise: [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5],
  "gradient-noise": [0, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100],
  l1: [0, 1e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.1],
  l2: [0, 1e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.1],
};

/** Each arrow key as a move rightwards and upwards. @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** A formula that was refused, by problem, so that closing Setup does not lose it. @type {Record<string, string>} */
const drafts = {};

/**
 * Gives a field a value as though it had been typed.
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {string | number} value
 */
export function enter(input, value) {
  input.value = String(value);
  input.dispatchEvent(new Event("change"));
}

/** Puts a slider beside the field of a setting that has stops. @type {Extension} */
export function withSlider({ name, label }, { input }) {
  const stops = STOPS[name];
  if (!stops) return;
  const slider = el("input", { type: "range", max: stops.length - 1, "aria-label": `${label} slider` });
  slider.oninput = () => enter(input, stops[slider.valueAsNumber]);
  const row = el("div", { className: "slider" });
  input.replaceWith(row);
  row.append(slider, Object.assign(input, { inputMode: "decimal" }));
  return (value) => {
    const gaps = stops.map((stop) => Math.abs(stop - Number(value)));
    Object.assign(slider, { value: gaps.indexOf(Math.min(...gaps)), ariaValueText: value });
  };
}

/**
 * Makes the formula's field wide, and keeps what it refuses for the problem that it was meant for.
 * @param {() => string} problem
 * @returns {Extension}
 */
export const asFormula =
  (problem) =>
  (_, { element, input, setError }) => {
    element.classList.add("wide", "formula");
    let shownFor = "";
    let inForce = "";
    input.addEventListener("input", () => (drafts[shownFor] = input.value));
    return (value) => {
      const isOtherProblem = shownFor !== problem();
      if (!isOtherProblem && value === inForce) return;
      [shownFor, inForce] = [problem(), value];
      if (!isOtherProblem || drafts[shownFor]?.trim() === value) delete drafts[shownFor];
      input.value = drafts[shownFor] ?? value;
      setError(shownFor in drafts ? `This was not used. The race has ${value}` : "");
    };
  };

/**
 * Calls `show` now and after each change to the race, for as long as `element` is in the page.
 * @param {Element} element
 * @param {() => void} show
 */
export function keepShowing(element, show) {
  /** @type {() => void} */
  const stop = on("change", () => (element.isConnected ? show() : stop()));
  show();
}
