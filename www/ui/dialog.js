// Modal dialogs.
import { el, iconButton } from "./dom.js";
import { applyRestrictions } from "./restrict.js";

let opened = 0;

/**
 * Shows a dialog, which leaves the page when it is closed.
 * @param {{title: string, content: Node, wide?: boolean}} options
 */
export function openDialog({ title, content, wide = false }) {
  const id = `dialog-title-${++opened}`;
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = el(
    "dialog",
    { className: wide ? "wide" : "", "aria-labelledby": id },
    el("div", { className: "dialog-title" }, el("h2", { id }, title), close),
    el("div", { className: "dialog-body" }, content),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  applyRestrictions(dialog);
  dialog.showModal();
  return dialog;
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
