// The dialog that takes a pasted link.
import { tryLink } from "./links.js";
import { openDialog } from "./ui/dialog.js";
import { el } from "./ui/dom.js";

export function askForLink() {
  const box = el("textarea", {
    id: "pasted-link",
    rows: 4,
    required: true,
    autofocus: true,
    spellcheck: false,
  });
  const form = el(
    "form",
    { className: "stack" },
    el(
      "div",
      { className: "field" },
      el("label", { htmlFor: box.id }, "A link from any copy of MAGrad Lab"),
      box,
    ),
    el("button", { className: "button primary" }, "Open"),
  );
  openDialog({ title: "Open a link", content: form });
  form.onsubmit = (event) => {
    event.preventDefault();
    tryLink(box.value);
  };
}
