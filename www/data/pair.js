// Above the maps of a table: which two inputs they show, and what becomes of the rest.
import { lab, setExtras } from "../shell.js";
import { el, find, setText } from "../ui/dom.js";
import { applyRestrictions } from "../ui/restrict.js";
import "./data.css";

const menus = ["Input across the maps", "Input up the maps"].map((label, axis) =>
  el("select", { "aria-label": label, onchange: () => choose(axis) }),
);
const held = el("span", { className: "hint" });
const upwards = el("span", {}, "and ", menus[1], " up.");
const box = el(
  "div",
  { id: "pair", className: "row", "data-control": "cards" },
  el("span", {}, "Maps show ", menus[0], " across"),
  upwards,
  held,
);

/** @type {string[]} */
let names = [];
let pair = [0, 1];

export function showPair() {
  /** @type {[string[], number[]] | null} */
  const inputs = JSON.parse(lab.table_inputs());
  if (!inputs) return box.remove();
  if (inputs[0].join("\n") !== names.join("\n")) {
    names = inputs[0];
    for (const menu of menus) menu.replaceChildren(...names.map((name) => el("option", {}, name)));
  }
  pair = inputs[1];
  menus.forEach((menu, axis) => (menu.selectedIndex = pair[axis]));
  const others = names.length - new Set(pair).size;
  const subject = others === 1 ? "other input is held at its" : `other ${others} inputs are held at their`;
  const rest = others ? `The ${subject} training mean, so a dot can be right on the wrong colour.` : "";
  setText(held, names.length === 1 ? "It is the only input, so height on a map means nothing." : rest);
  upwards.hidden = names.length === 1;
  if (!box.isConnected) find(".lineup").before(box);
  applyRestrictions(find(".race"));
}

/** Choosing the input that the other axis has swaps the two. */
function choose(/** @type {number} */ axis) {
  const column = menus[axis].selectedIndex;
  const chosen = pair[1 - axis] === column ? pair.toReversed() : pair.with(axis, column);
  setExtras({ "view.pair": chosen.map((index) => index + 1).join(",") });
}
