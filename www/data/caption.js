// Above the cards: how to read their pictures and, for a table, what those show.
import { setExtras, state } from "../shell.js";
import { el, find, setOptions, setText } from "../ui/dom.js";
import { applyRestrictions } from "../ui/restrict.js";
import "./data.css";

const menus = ["Input across the maps", "Input up the maps"].map((label, axis) =>
  el("select", { "aria-label": label, translate: false, onchange: () => choose(axis) }),
);
const held = el("span", { className: "hint" });
const upwards = el("span", {}, "and ", menus[1], " up.");
const across = el("span", {}, "show ", menus[0], " across");
const pictures = el(
  "select",
  { "aria-label": "Pictures on the cards", onchange: () => setExtras({ "view.cards": pictures.value }) },
  el("option", { value: "maps" }, "Maps"),
  el("option", { value: "confusion" }, "Confusion matrices"),
);
const onlyMaps = el("span", {}, "Maps");
const box = el(
  "div",
  { id: "pair", className: "row", "data-control": "cards" },
  pictures,
  onlyMaps,
  across,
  upwards,
  held,
);

export function showCaption() {
  const { table, board, credit, hasClasses } = state;
  if (!table && !board) return box.remove();
  Object.assign(pictures, { hidden: !table || !hasClasses, value: board ? "confusion" : "maps" });
  onlyMaps.hidden = hasClasses;
  across.hidden = upwards.hidden = Boolean(board);
  if (board) setText(held, `${board} ${credit ?? ""}`);
  else if (table) showPair(table);
  if (!box.isConnected) find(".lineup").before(box);
  applyRestrictions(find(".race"));
}

/** @param {{inputs: string[], pair: number[]}} table */
function showPair({ inputs: names, pair }) {
  for (const menu of menus) setOptions(menu, [...names.entries()]);
  menus.forEach((menu, axis) => (menu.selectedIndex = pair[axis]));
  const others = names.length - new Set(pair).size;
  const subject = others === 1 ? "other input is held at its" : `other ${others} inputs are held at their`;
  const rest = others ? `The ${subject} training mean, so a dot can be right on the wrong colour.` : "";
  setText(held, names.length === 1 ? "It is the only input, so height on a map means nothing." : rest);
  upwards.hidden = names.length === 1;
}

/** Choosing the input that the other axis has swaps the two. */
function choose(/** @type {number} */ axis) {
  const [column, pair] = [menus[axis].selectedIndex, state.table?.pair ?? [0, 1]];
  const chosen = pair[1 - axis] === column ? pair.toReversed() : pair.with(axis, column);
  setExtras({ "view.pair": chosen.map((index) => index + 1).join(",") });
}
