// Shows a racer as a PyTorch class, to copy or save.
import { placeOf, racerOf, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { copyText } from "../ui/clipboard.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { notify } from "../ui/notices.js";
import "./rules.css";

/** @param {number} racer */
export async function openPytorch(racer) {
  const tools = await loadTools();
  const { label, name, hasEdits } = racerOf(racer);
  const source = tools("pytorch", { link: state.experimentLink, place: placeOf(racer) });
  const file = `${name.replaceAll("-", "_")}_optimizer.py`;
  const copy = async () => (await copyText(source)) && notify("The class is copied.", { kind: "good" });
  const about = "The same rule, line for line, with this card’s values as its defaults.";
  const content = el(
    "div",
    { className: "stack" },
    el("p", {}, about, hasEdits ? " Its mid-run changes are not included." : ""),
    el(
      "div",
      { className: "row" },
      el("button", { className: "button primary", autofocus: true, onclick: copy }, "Copy"),
      el(
        "button",
        { className: "button", onclick: () => download(file, source, "text/x-python") },
        `Save ${file}`,
      ),
    ),
    el(
      "pre",
      { className: "python scrolls", tabIndex: 0, role: "region", "aria-label": "Python source" },
      source,
    ),
  );
  openDialog({ title: `${label} in PyTorch`, content, wide: true, racer });
}
