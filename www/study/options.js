// A study's options as a form, built from the table in src/study/options.rs.
import { el } from "../ui/dom.js";
import { field } from "../ui/field.js";

/** @import { StudyField as Option } from "#wasm/tools" */
/** @typedef {{title?: string, keys: string[]}} Group A group with a title starts folded away. */

/**
 * @param {HTMLElement} container
 * @param {Group[]} groups Options that no group names go in the last.
 */
export function createOptions(container, groups) {
  const boxes = groups.map(({ title }) => {
    const box = el("div", { className: "fields" });
    container.append(title ? el("details", {}, el("summary", {}, title), box) : box);
    return box;
  });
  const boxOf = (/** @type {string} */ key) => boxes.at(groups.findIndex(({ keys }) => keys.includes(key)));
  /** @type {Option[]} */
  let shown = [];

  /** What is filled in. @returns {Record<string, string>} */
  function read() {
    const controls = [...container.querySelectorAll("input"), ...container.querySelectorAll("select")];
    return Object.fromEntries(
      controls.map(({ name, value }) => [name, value.trim()]).filter(([, value]) => value),
    );
  }

  /**
   * @param {Option[]} options
   * @param {Record<string, string>} [values] By default, those now filled in.
   */
  function show(options, values) {
    if (!values && JSON.stringify(options) === JSON.stringify(shown)) return;
    shown = options;
    const [kept, focused] = [values ?? read(), container.querySelector(":focus")?.getAttribute("name")];
    for (const box of boxes) box.replaceChildren();
    for (const option of options) boxOf(option.key)?.append(optionField(option, kept[option.key]));
    if (focused) /** @type {HTMLElement | null} */ (container.querySelector(`[name="${focused}"]`))?.focus();
    countChanges();
  }

  /** A folded group says how many of its options differ from their defaults. */
  function countChanges() {
    const values = read();
    const changed = shown.filter(({ key, default: usual }) => key in values && values[key] !== usual);
    groups.forEach(({ title }, index) => {
      const count = changed.filter(({ key }) => boxOf(key) === boxes[index]).length;
      boxes[index].previousElementSibling
        ?.closest("summary")
        ?.replaceChildren(`${title}${count ? ` (${count} changed)` : ""}`);
    });
  }

  container.addEventListener("change", countChanges);
  return { read, show };
}

/**
 * @param {Option} option
 * @param {string} [value]
 */
function optionField({ key, label, help, default: usual, choices }, value = "") {
  const isLost = choices.length > 0 && !choices.some(([choice]) => choice === value);
  const { input, element } = field({ name: key, label, help, choices, value: isLost ? usual : value });
  if (input instanceof HTMLInputElement) input.placeholder = usual || "automatic";
  return element;
}
