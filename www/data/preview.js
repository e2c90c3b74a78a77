// Draws a table's first rows as they were understood, under a choice of role for each column.
import { el } from "../ui/dom.js";

const ROLES = { number: "Number", category: "Category", unused: "Leave out" };
/** A browser takes seconds to lay out thousands of menus. */
const COLUMNS_AT_FIRST = 40;

/**
 * @param {import("#wasm/tables").Preview} preview
 * @param {object} view
 * @param {number} view.extraColumns How many more than the usual number to show.
 * @param {(column: number, role: import("#wasm/tables").Role) => void} view.onRole
 * @param {(extraColumns: number) => void} view.onMore
 */
export function previewTable({ columns, choices, row_numbers }, { extraColumns, onRole, onMore }) {
  const firstFault = columns.findIndex((column) => column.has_fault);
  const shown = [...columns.keys()].filter(
    (index) => index < COLUMNS_AT_FIRST + extraColumns || index === choices.label || index === firstFault,
  );
  /** @param {number} index */
  const marks = (index) => ({
    "data-role": index === choices.label ? "label" : choices.roles[index],
    "data-fault": columns[index].has_fault ? "" : undefined,
  });

  /** @param {number} index */
  const heading = (index) => {
    const { name, description } = columns[index];
    const options = Object.entries(ROLES).map(([value, title]) => el("option", { value }, title));
    const menu = el(
      "select",
      { name: `role-${index}`, "aria-label": `Use of ${name}`, value: choices.roles[index] },
      ...options,
    );
    menu.onchange = () => onRole(index, /** @type {never} */ (menu.value));
    const role = index === choices.label ? el("span", { className: "import-label" }, "Label") : menu;
    return el(
      "th",
      { scope: "col", ...marks(index) },
      el("strong", { translate: false }, name),
      el("small", {}, description),
      role,
    );
  };
  const rows = row_numbers.map((number, row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, String(number)),
      ...shown.map((index) =>
        el(
          "td",
          { ...marks(index), translate: false },
          columns[index].cells[row] ?? el("i", { translate: true }, "missing"),
        ),
      ),
    ),
  );

  const header = el("tr", {}, el("th", { scope: "col" }, "Row"), ...shown.map(heading));
  const rest = columns.length - shown.length;
  if (rest) {
    const onclick = () => onMore(2 * extraColumns + COLUMNS_AT_FIRST);
    header.append(
      el(
        "td",
        {},
        el("button", { type: "button", name: "more", className: "button", onclick }, `${rest} more…`),
      ),
    );
  }
  return el("table", { className: "table" }, el("thead", {}, header), el("tbody", {}, ...rows));
}
