// A study's options as a form, built from the table in src/study/options.rs.
import { el } from "../ui/dom.js";
import { field } from "../ui/field.js";

/** @typedef {{key: string, label: string, help: string, default: string, choices: [string, string][]}} Option */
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
  let shown = "";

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
    const wanted = JSON.stringify(options);
    if (wanted === shown && !values) return;
    shown = wanted;
    const kept = values ?? read();
    for (const box of boxes) box.replaceChildren();
    for (const option of options) {
      const group = groups.findIndex(({ keys }) => keys.includes(option.key));
      const box = boxes.at(group);
      box?.append(optionField(option, kept[option.key]));
      if (values?.[option.key]) box?.closest("details")?.setAttribute("open", "");
    }
  }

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
