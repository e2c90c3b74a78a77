// Shows a study's report, whose blocks come from src/report.
import { el } from "../ui/dom.js";
import { headedRow, scrolling, table } from "../ui/table.js";
import { pictureRow } from "./pictures.js";

/** @typedef {{column: number, row: number}} Cell Of a dense heat map. */
/**
 * @typedef {object} Open
 * @property {(opening: unknown) => void} race Opens a seed or a mark as a live race.
 * @property {(cell: Cell) => void} cell Does the same for a cell.
 * @property {(cell: Cell) => void} zoom Draws the part of the map around a cell.
 */
/** @import { Entry, ScreenBlock, Table } from "#wasm/tools" */

/** What each element on screen was made from. @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Replaces only the blocks that have changed, so that reading, focus and open tables survive new results.
 * @param {HTMLElement} container
 * @param {AsyncIterable<ScreenBlock>} blocks
 * @param {Open} open
 */
export async function showReport(container, blocks, open) {
  const old = [...container.children];
  const unchanged = new Map(old.map((element) => [sources.get(element), element]));
  /** @type {Element[]} */
  const elements = [];
  for await (const block of blocks) {
    const source = JSON.stringify(block);
    const element = unchanged.get(source) ?? create(block, open);
    unchanged.delete(source);
    sources.set(element, source);
    elements.push(element);
  }
  const [gone, added] = [
    old.filter((each) => !elements.includes(each)),
    elements.filter((each) => !old.includes(each)),
  ];
  const focused = document.activeElement;
  const scrolled = gone.map((element) => element.querySelector(".scrolls")?.scrollLeft ?? 0);
  for (const element of gone) element.remove();
  elements.forEach((element, index) => {
    if (container.children[index] !== element)
      container.insertBefore(element, container.children[index] ?? null);
  });
  gone.forEach((element, index) => {
    const title = element.getAttribute("data-title");
    const heir = added.findIndex((each) => title && each.getAttribute("data-title") === title);
    if (heir >= 0) handOver(element, added.splice(heir, 1)[0], focused, scrolled[index]);
  });
}

/**
 * Gives a table's new version the old one's fold, scroll position and focus.
 * @param {Element} old
 * @param {Element} heir
 * @param {Element | null} focused
 * @param {number} scrollLeft
 */
function handOver(old, heir, focused, scrollLeft) {
  heir.toggleAttribute("open", old.hasAttribute("open"));
  if (scrollLeft) heir.querySelector(".scrolls")?.scrollTo(scrollLeft, 0);
  const stops = (/** @type {Element} */ root) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll("summary, .scrolls, button")]);
  stops(heir)[stops(old).findIndex((stop) => stop === focused)]?.focus({ preventScroll: true });
}

/**
 * @param {ScreenBlock} shown
 * @param {Open} open
 */
function create(shown, open) {
  if ("pictures" in shown) return pictureRow(shown.pictures, open);
  if ("method" in shown)
    return folded("Method", el("ul", {}, ...shown.method.map((step) => el("li", {}, step))));
  const block = shown.plain;
  switch (block.type) {
    case "heading":
      return el("h3", {}, block.text);
    case "claim":
      return el("h4", { className: "row" }, block.text, " ", badge(block.ruling));
    case "table":
      return tableBlock(block, open);
    default:
      return el("p", { className: `study-${block.type}` }, block.text);
  }
}

const badge = (/** @type {string} */ ruling) =>
  el("span", { "data-ruling": ruling }, ruling.replaceAll("_", " "));

/**
 * @param {string} title
 * @param {Node} content
 */
function folded(title, content) {
  return el("details", { "data-title": title }, el("summary", {}, title), content);
}

/**
 * @param {Table} block
 * @param {Open} open
 */
function tableBlock({ caption, columns, rows, folded: isFolded, prose }, open) {
  const cell = (/** @type {Entry} */ { text, opens, ruling }) => {
    if (ruling) return badge(ruling);
    return opens ? el("button", { title: "Open as a race", onclick: () => open.race(opens) }, text) : text;
  };
  const title = el("caption", { className: isFolded ? "visually-hidden" : "" }, caption);
  const grid = table(
    columns,
    rows.map((row) => headedRow(row.map(cell))),
    title,
  );
  if (prose) grid.classList.add("prose", "records");
  const box = scrolling(caption, grid);
  return isFolded ? folded(caption, box) : el("div", { "data-title": columns.join() }, box);
}
