// Above the maps of a table: which two inputs they show, and what becomes of the rest.
import { setExtras, state } from "../shell.js";
import { el, find, setOptions, setText } from "../ui/dom.js";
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

export function showPair() {
  if (!state.table) return box.remove();
  const { inputs: names, pair } = state.table;
  for (const menu of menus) setOptions(menu, [...names.entries()]);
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
  const [column, pair] = [menus[axis].selectedIndex, state.table?.pair ?? [0, 1]];
  const chosen = pair[1 - axis] === column ? pair.toReversed() : pair.with(axis, column);
  setExtras({ "view.pair": chosen.map((index) => index + 1).join(",") });
}
