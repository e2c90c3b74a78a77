// The dialog that sets a target cost.
import { setExtras, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { explain } from "../ui/notices.js";

export function openTarget() {
  const target = field({
    name: "target",
    label: "Test cost to reach",
    help: "The chart marks the first test at which each racer is at or below it. Leave it empty for no target.",
    value: state.extras["view.target"] ?? "",
  });
  const pause = el("input", { type: "checkbox", name: "pause", checked: state.extras["view.pause"] === "1" });
  const form = el(
    "form",
    { className: "stack" },
    target.element,
    el("label", { className: "row" }, pause, "Pause each time a racer reaches it"),
    el("div", { className: "row" }, el("button", { className: "button primary" }, "Set")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const cost = target.input.value.trim() || null;
    try {
      setExtras({ "view.target": cost, "view.pause": cost && pause.checked ? "1" : null });
      dialog.close();
    } catch (refusal) {
      target.setError(explain(refusal).replace("view.target: ", ""));
    }
  };
  const dialog = openDialog({ title: "Target cost", content: form });
  target.input.focus();
}
