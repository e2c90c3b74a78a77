// Keeps the browser's translator off code, numbers and names, wherever and whenever they enter the page.
//
// Most sentences come from the library as plain text, so the parts to keep are found here by their look. What has no
// look of its own, such as a cell of the reader's table, needs `translate="no"` from whoever shows it.
import { el } from "./dom.js";

/** The library quotes code and typed text in backticks. */
const QUOTED = /`[^`\n]+`/;
/** As in `lr=0.1`. A long name such as `weight_decay` is kept apart from its value, so that a narrow card can wrap. */
const SETTING = /\b[a-z]\w*_\w+=?|\b[a-z]\w*=[-\w.]*\w/;
/** A translator may trade a point for a comma. A plain whole number is safe, and is left in its sentence. */
const NUMBER = /(?:\B[-−])?\b\d+(?:(?:[.,]\d+)+(?:e-?\d+)?|e-?\d+)/;
/** Elements that are kept whole. */
const LITERAL = "code, pre, textarea, math, svg";
/** A translator puts its own words in `font` elements. */
const PASSED_OVER = "[translate=no], font, style, script, [contenteditable]";

const names = new Set(["MAGrad Lab", "MAGrad"]);
let pattern = makePattern();

function makePattern() {
  const longestFirst = [...names].sort((one, other) => other.length - one.length);
  const anyName = longestFirst.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return new RegExp(`(${QUOTED.source}|${SETTING.source}|(?<!\\w)(?:${anyName})(?!\\w)|${NUMBER.source})`);
}

/** Adds names to keep in the text that is written from here on. Lion and Shampoo are words too. */
export function keepNames(/** @type {string[]} */ more) {
  const known = names.size;
  for (const name of more) names.add(name);
  if (names.size > known) pattern = makePattern();
}

export function startMarking() {
  mark(document.body);
  // This runs before the page is painted, and long before a translation of the new text can arrive.
  new MutationObserver((changes) => changes.forEach(({ addedNodes }) => addedNodes.forEach(mark))).observe(
    document.body,
    { childList: true, subtree: true },
  );
}

function mark(/** @type {Node} */ node) {
  if (!(node instanceof Text)) return [...node.childNodes].forEach(mark);
  const parent = node.parentElement;
  if (!parent || !node.data.trim() || parent.closest(PASSED_OVER)) return;
  const parts = node.data.split(pattern);
  // A choice in a list cannot hold elements.
  const whole = parent.closest(parts.length > 1 ? `${LITERAL}, option` : LITERAL);
  if (whole) whole.setAttribute("translate", "no");
  // In one span, the parts stay one item of a flex box.
  else if (parts.length > 1)
    node.replaceWith(el("span", {}, ...parts.map((part, at) => (at % 2 ? kept(part) : part))));
}

function kept(/** @type {string} */ text) {
  if (text.startsWith("`")) return el("code", { translate: false }, text.slice(1, -1));
  return el("bdi", { translate: false, className: names.has(text) ? undefined : "unbroken" }, text);
}
