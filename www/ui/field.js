// A labelled control with its one-line explanation.
import { el, options } from "./dom.js";

let made = 0;

/**
 * A list of `choices` (value and title) if there are any, else a box to type in.
 * @param {{name: string, label: string, help: string, value: string, choices?: [string, string][]}} about
 */
export function field({ name, label, help, value, choices = [] }) {
  const id = `field-${++made}`;
  const common = { id, name, "aria-describedby": `${id}-help ${id}-error` };
  const input = choices.length
    ? el("select", common, ...options(choices))
    : el("input", { ...common, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.value = value;
  const error = el("p", { id: `${id}-error`, className: "error", role: "alert" });
  const hint = el("p", { id: `${id}-help`, className: "hint" }, help);
  return {
    input,
    element: el("div", { className: "field" }, el("label", { htmlFor: id }, label), input, error, hint),
    /** Shows what is wrong with the value; an empty message clears it. */
    setError(/** @type {string} */ message) {
      error.textContent = message;
      input.ariaInvalid = message ? "true" : null;
    },
  };
}
