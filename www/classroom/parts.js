// What the classroom's views share.
import { datasetBytes, state } from "../shell.js";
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

/**
 * A link to the experiment on screen with other extras, leaving the page as it is.
 * @param {import("./banner.js").Tools} tools
 * @param {string} link
 * @param {Record<string, string | null>} extras
 */
export const withExtras = (tools, link, extras) =>
  tools.with_extras(link, datasetBytes(), JSON.stringify(extras));
