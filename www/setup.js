// Setup, made from the table of settings. A change takes effect at once.
import { keepShowing } from "./problem/controls.js";
import { mountNetwork, NETWORK_KEYS } from "./problem/network.js";
import { mountPicker, PROBLEM_KEYS } from "./problem/picker.js";
import { settingFields } from "./setting-fields.js";
import { openDialog } from "./ui/dialog.js";
import { el, find } from "./ui/dom.js";

const SHOWN_ELSEWHERE = ["seed", ...PROBLEM_KEYS, ...NETWORK_KEYS];

/** @type {HTMLDialogElement | undefined} */
let dialog;

/** Beside the race, Setup's own button is still in reach, and closes it. */
export const toggleSetup = () => (dialog?.open ? dialog.close() : openSetup());

export function openSetup() {
  if (dialog?.open) return find("button", dialog).focus();
  const grid = el("div", { className: "fields" });
  keepShowing(
    grid,
    settingFields(grid, (key) => !SHOWN_ELSEWHERE.includes(key)),
  );
  const sections = [section("Problem", mountPicker), section("Network", mountNetwork)];
  const done = el("button", { className: "button primary", onclick: () => dialog?.close() }, "Done");
  const content = el("div", { className: "stack setup" }, ...sections, grid, done);
  dialog = openDialog({ title: "Setup", content, wide: true, side: true });
}

/**
 * @param {string} title
 * @param {(container: HTMLElement) => void} mount
 */
function section(title, mount) {
  const container = el("div");
  const element = el("section", { className: "stack" }, el("h3", {}, title), container);
  mount(container);
  return element;
}
