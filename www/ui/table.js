// Tables of text.
import { el } from "./dom.js";

/** @typedef {Node | string} Content */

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
export const table = (headings, rows, caption) =>
  el(
    "table",
    { className: "table" },
    caption ?? "",
    el("thead", {}, headerRow(headings)),
    el("tbody", {}, ...rows),
  );

/**
 * A box that scrolls what is too wide for it, by the keyboard too.
 * @param {string} label
 * @param {Node[]} content
 */
export const scrolling = (label, ...content) =>
  el("div", { className: "scrolls", tabIndex: 0, role: "group", "aria-label": label }, ...content);
