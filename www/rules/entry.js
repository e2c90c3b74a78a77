// The rule tools' lines in each card's menu.
import { racerOf } from "../shell.js";
import { addMenuItem } from "../ui/menu.js";

export function addRuleTools() {
  const hasRule = (/** @type {number} */ racer) => racerOf(racer).rule !== null;
  addMenuItem("card", {
    label: "Edit rule…",
    control: "rule optimizer",
    when: hasRule,
    run: async (racer) => (await import("./editor.js")).openEditor(racer),
  });
  addMenuItem("card", {
    label: "Inside a step…",
    run: async (racer) => (await import("./inside.js")).openInside(racer),
  });
  addMenuItem("card", {
    label: "Copy as PyTorch…",
    run: async (racer) => (await import("./pytorch.js")).openPytorch(racer),
  });
}
