// Under the target's map of a table: which two inputs it shows, and what becomes of the rest.
import { lab, setExtras } from "../shell.js";
import { el, find, setText } from "../ui/dom.js";
import "./data.css";

const AXES = [
  ["→", "Input across the maps"],
  ["↑", "Input up the maps"],
];

const menus = AXES.map(([, label], axis) =>
  el("select", { "aria-label": label, onchange: () => choose(axis) }),
);
const held = el("p", { className: "hint" });
const pickers = menus.map((menu, axis) =>
  el("div", {}, el("span", { "aria-hidden": true }, AXES[axis][0]), menu),
);
const box = el("div", { id: "pair" }, ...pickers, held);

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
  menus.forEach((menu, axis) => Object.assign(menu, { selectedIndex: pair[axis], title: names[pair[axis]] }));
  const others = names.length - new Set(pair).size;
  const subject = others === 1 ? "the other input at its" : `the other ${others} inputs at their`;
  setText(held, others ? `Maps hold ${subject} training mean; dots are whole rows.` : "");
  if (!box.isConnected) find("#job").before(box);
}

/** Choosing the input that the other axis has swaps the two. */
function choose(/** @type {number} */ axis) {
  const column = menus[axis].selectedIndex;
  const chosen = pair[1 - axis] === column ? pair.toReversed() : pair.with(axis, column);
  setExtras({ "view.pair": chosen.map((index) => index + 1).join(",") });
}
