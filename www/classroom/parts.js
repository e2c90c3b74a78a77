// What the classroom's views share.
import { state } from "../shell.js";
import { find, fromMarkup } from "../ui/dom.js";

/** The link of the assignment last made or opened here, which is the one that a lecturer means to check. */
export let latestAssignment = "";

export const rememberAssignment = (/** @type {string} */ link) => void (latestAssignment = link);

/**
 * A partial's element, and a way to find what it marks with `data-part`.
 * @param {string} markup
 */
export function view(markup) {
  const element = fromMarkup(markup);
  /**
   * @template {Element} [Found=HTMLElement]
   * @param {string} name
   * @returns {Found}
   */
  const part = (name) => find(`[data-part="${name}"]`, element);
  return { element, part };
}

/**
 * Extras that remove each of the link's keys with one of these prefixes.
 * @param {string[]} prefixes
 */
export function without(...prefixes) {
  const keys = Object.keys(state.extras).filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
  return Object.fromEntries(keys.map((key) => [key, null]));
}
