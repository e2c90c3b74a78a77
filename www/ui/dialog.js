// Dialogs. One closes when what it is about has gone.
import { on, state } from "../shell.js";
import { el, iconButton } from "./dom.js";
import { applyRestrictions } from "./restrict.js";

let opened = 0;
/** Whether the race fits beside a side panel. */
const hasRoomBeside = matchMedia("(min-width: 1200px)");

// A link, as Back opens one, replaces all that any dialog could be about.
on("open", closeDialogs);

/**
 * Shows a dialog, which leaves the page when it is closed.
 * @param {object} options
 * @param {string} options.title
 * @param {Node} options.content
 * @param {boolean} [options.wide]
 * @param {boolean} [options.side] On a wide screen it stands beside the page, which stays in use.
 * @param {number} [options.racer] The one that it is about.
 */
export function openDialog({ title, content, wide = false, side = false, racer }) {
  const id = `dialog-title-${++opened}`;
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = el(
    "dialog",
    { className: wide ? "wide" : "", "aria-labelledby": id },
    el("div", { className: "dialog-title" }, el("h2", { id }, title), close),
    el("div", { className: "dialog-body" }, content),
  );
  dialog.addEventListener("close", () => dialog.open || dialog.remove());
  document.body.append(dialog);
  applyRestrictions(dialog);
  if (side) showAtSide(dialog);
  else dialog.showModal();
  whileOpen(
    dialog,
    "change",
    () => racer === undefined || state.racers.some(({ id }) => id === racer) || dialog.close(),
  );
  return dialog;
}

/** Shows a dialog as a side panel for as long as there is room, and else as a modal one. */
function showAtSide(/** @type {HTMLDialogElement} */ dialog) {
  const show = () =>
    dialog.classList.toggle("side", hasRoomBeside.matches) ? dialog.show() : dialog.showModal();
  const gone = new AbortController();
  const { signal } = gone;
  hasRoomBeside.addEventListener("change", () => dialog.open && (dialog.close(), show()), { signal });
  // A browser gives Escape only to what is modal or has popped up.
  const closeOnEscape = (/** @type {KeyboardEvent} */ { key }) =>
    key === "Escape" && !document.querySelector(":modal, :popover-open") && dialog.close();
  addEventListener("keydown", closeOnEscape, { signal });
  dialog.addEventListener("close", () => dialog.open || gone.abort());
  show();
}

/**
 * Listens to the race until a dialog closes. Its "close" event comes a moment too late for that.
 * @param {HTMLDialogElement} dialog
 * @param {keyof import("../shell.js").Events} name
 * @param {() => unknown} listener
 */
export function whileOpen(dialog, name, listener) {
  dialog.addEventListener(
    "close",
    on(name, () => dialog.open && listener()),
  );
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Shows `text` selected, for the reader to copy. */
export function offerToCopy(/** @type {string} */ text) {
  const box = el("textarea", { value: text, readOnly: true, rows: 6, "aria-label": "Text to copy" });
  const hint = el("p", {}, "The browser did not let the page copy this. Copy it from here.");
  openDialog({ title: "Copy", content: el("div", { className: "stack" }, hint, box) });
  box.focus();
  box.select();
}
