// Tables of text.
import { el } from "./dom.js";

/** @typedef {Node | string} Content */

/** About how many letters fit across the narrowest phone. */
const PHONE_WIDTH = 34;

/** @param {Content[]} headings */
export const headerRow = (headings) =>
  el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));

/** A row that its first cell heads. @param {Content[]} cells */
export const headedRow = ([heading, ...values]) =>
  el("tr", {}, el("th", { scope: "row" }, heading), ...values.map((value) => el("td", {}, value)));

/**
 * @param {Content[]} headings
 * @param {HTMLElement[]} rows
 * @param {HTMLElement} [caption]
 */
export function table(headings, rows, caption) {
  const header = headerRow(headings);
  return el(
    "table",
    { className: leastWidth([header, ...rows]) > PHONE_WIDTH ? "table records" : "table" },
    caption ?? "",
    el("thead", {}, header),
    el("tbody", {}, ...rows.map((row) => labelled(row, headings))),
  );
}

/** In letters: each column's longest word, and a gap. */
function leastWidth(/** @type {HTMLElement[]} */ rows) {
  /** @type {number[]} */
  const widths = [];
  for (const row of rows) {
    [...row.children].forEach(({ textContent }, column) => {
      widths[column] = Math.max(widths[column] ?? 0, ...textContent.split(" ").map((word) => word.length));
    });
  }
  return widths.reduce((sum, width) => sum + width + 1.5, 0);
}

/**
 * On a phone, a table of the class `records` shows each row as a block, with each cell under its own heading.
 * @param {HTMLElement} row
 * @param {Content[]} headings
 */
export function labelled(row, headings) {
  headings.forEach(
    (text, column) => typeof text === "string" && row.children[column]?.setAttribute("data-heading", text),
  );
  return row;
}

/**
 * A box that scrolls what is too wide for it, by the keyboard too.
 * @param {string} label
 * @param {Node[]} content
 */
export const scrolling = (label, ...content) =>
  el("div", { className: "scrolls", tabIndex: 0, role: "group", "aria-label": label }, ...content);
