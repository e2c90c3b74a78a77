// The ways in to studies. This is all of them that the first screen carries.
import { addTab } from "../tabs.js";
import { find } from "../ui/dom.js";

export function addStudies() {
  addTab("compare", () => import("./compare.js"));
  addTab("paper", () => import("./paper.js"));
  // Pointing comes a moment before pressing, and the press reports any failure.
  const prepare = () => import("../pool.js").then(({ warmUp }) => warmUp()).catch(() => {});
  for (const control of ["#tab-compare", "#tab-paper", "#fairness"])
    for (const type of ["pointerenter", "focusin"]) find(control).addEventListener(type, prepare);
}
