// The editor's fields, and the faults shown under them.
import { el, setText } from "../../ui/dom.js";
import { asSentence } from "../../ui/notices.js";
import { showText, writtenAs } from "../text.js";

/** @import { Fault } from "#wasm/tools" */
/** @import { Context } from "./editor.js" */

let made = 0;

/**
 * The place for the fault of a field, or of one item in it. It describes `input`.
 * @param {string} name The field, then a space and the item if there is one.
 * @param {HTMLElement} [input]
 */
export function faultSlot(name, input) {
  const slot = el("p", { id: `fault-${++made}`, className: "error", "data-fault": name });
  input?.setAttribute("aria-describedby", slot.id);
  return slot;
}

/**
 * @param {HTMLElement} page
 * @param {Fault[]} faults
 */
export function showFaults(page, faults) {
  for (const slot of page.querySelectorAll("[data-fault]")) {
    const fault = faults.find(
      ({ field, item }) => `${field} ${item}`.trim() === slot.getAttribute("data-fault"),
    );
    setText(slot, fault ? asSentence(fault.message) : "");
    page
      .querySelector(`[aria-describedby="${slot.id}"]`)
      ?.setAttribute("aria-invalid", String(Boolean(fault)));
  }
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 * @param {(Node | string)[]} below
 */
export function labelled(label, input, ...below) {
  input.id = `editor-field-${++made}`;
  return el("div", { className: "field" }, el("label", { htmlFor: input.id }, label), input, ...below);
}

export const hint = (/** @type {string} */ text) => el("p", { className: "hint" }, text);

/**
 * A box that edits `holder[key]` as it is typed in. With `rows`, it takes Markdown, and shows any under itself.
 * @param {Context} context
 * @param {object} holder
 * @param {string | number} key
 * @param {{rows?: number, name?: string}} [options] `name` is that of its fault.
 */
export function textBox(
  { tools, lesson = /** @type {never} */ ({}), changed },
  holder,
  key,
  { rows, name = String(key) } = {},
) {
  const properties = { name, value: Reflect.get(holder, key), autocomplete: "off", ...writtenAs(lesson) };
  const input = rows ? el("textarea", { ...properties, rows }) : el("input", properties);
  const sample = el("div", { className: "sample", hidden: true });
  function showSample() {
    try {
      showText(sample, tools("renderText", { markdown: input.value }), lesson);
      sample.hidden = !sample.children.length;
    } catch (error) {
      // A refusal is shown as the field's fault.
      if (!Object(error).kind) throw error;
      sample.hidden = true;
    }
  }
  input.oninput = () => {
    Reflect.set(holder, key, input.value);
    changed();
    if (rows) showSample();
  };
  if (rows) showSample();
  return { input, below: [faultSlot(name, input), sample] };
}

/**
 * A {@link textBox} with its label and help.
 * @param {Context} context
 * @param {object} holder
 * @param {string} key
 * @param {{label: string, help?: string, rows?: number}} about
 */
export function textField(context, holder, key, { label, help, rows }) {
  const { input, below } = textBox(context, holder, key, { rows });
  return labelled(label, input, ...below, ...(help ? [hint(help)] : []));
}
