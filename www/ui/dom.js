// Small helpers for building the page. Strings always become text, never markup.

/**
 * A new element. A property with a dash in its name, or `role`, is set as an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string)[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-") || name === "role") element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/**
 * The element that `selector` must match.
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Found}
 */
export function find(selector, root = document) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {Found} */ (found);
}

/**
 * The first element of an imported HTML partial. Never pass it text from a user or a link.
 * @param {string} markup
 */
export function fromMarkup(markup) {
  const template = el("template", { innerHTML: markup });
  return /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild);
}

/**
 * A button that shows one of the icons in index.html.
 * @param {string} icon
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(icon, label, onclick) {
  const picture = fromMarkup(`<svg aria-hidden="true"><use href="#icon-${icon}" /></svg>`);
  return el(
    "button",
    { type: "button", className: "button quiet icon", "aria-label": label, onclick },
    picture,
  );
}

/** @typedef {[value: string | number, title: string]} Choice */

export const options = (/** @type {Choice[]} */ choices) =>
  choices.map(([value, title]) => el("option", { value }, title));

/** What each element was last given. A translator changes what it holds. @type {WeakMap<Element, string>} */
const written = new WeakMap();

/**
 * @param {Element} element
 * @param {string} content
 */
function isNew(element, content) {
  if (written.get(element) === content) return false;
  written.set(element, content);
  return true;
}

/**
 * Gives a list its choices, and keeps the one chosen. An unchanged list is left alone, since it may be open.
 * @param {HTMLSelectElement} list
 * @param {Choice[]} choices
 */
export function setOptions(list, choices) {
  if (!isNew(list, String(choices))) return;
  const chosen = list.value;
  list.replaceChildren(...options(choices));
  list.value = chosen;
}

/**
 * Leaves unchanged text alone, which saves a layout on most frames and keeps its translation. So an element that is
 * written this way must be written in no other.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (isNew(element, text)) element.textContent = text;
}

/** 10000 as "10,000". */
export const grouped = (/** @type {number} */ count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
