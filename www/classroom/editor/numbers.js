// A part's numbers: the results to pick them from, and the list of those picked.
import { el, iconButton, setText } from "../../ui/dom.js";
import { attachMenu } from "../../ui/menu.js";
import { announce, asSentence, attempt } from "../../ui/notices.js";
import { faultSlot } from "./fields.js";
import { createMeasurePicker, describeMeasured } from "./measure-picker.js";

/** @import { Conclusion, Offer, Quantity, Sheet } from "#wasm/tools" */
/** @import { PartContext } from "./part-page.js" */

const OVER_SEEDS = { min: "Lowest", max: "Highest", mean: "Mean" };

const same = (/** @type {Quantity} */ one, /** @type {Quantity} */ other) =>
  JSON.stringify(one) === JSON.stringify(other);

/** @param {PartContext} context */
export function createNumbers(context) {
  const { tools, part, trial, changed, rebuild, undoably } = context;
  const [tables, list] = [el("div", { className: "stack" }), el("ul", { className: "picked" })];
  const heading = el("h5", {}, "Your numbers, by the names that claims and the explanation use");
  const picker = createMeasurePicker(context, pick);
  const addFormula = el(
    "button",
    { className: "button", onclick: () => derive("formula", "") },
    "Add a formula of them",
  );
  /** @type {{offer: Offer, button: HTMLElement}[]} */
  let cells = [];
  /** @type {string | undefined} */
  let shownResults;
  /** Each row's way to show its number. @type {((conclusion: Conclusion | undefined) => void)[]} */
  let rows = [];

  const nameOf = (/** @type {Quantity} */ quantity) =>
    Object.keys(part.numbers).find((name) => same(part.numbers[name], quantity));

  /**
   * @param {Quantity} quantity
   * @param {string} description
   */
  function pick(quantity, description) {
    const name = nameOf(quantity) ?? tools("newName", { part, description });
    part.numbers[name] = quantity;
    rebuild();
    announce(`${description} is called ${name}.`);
  }

  /**
   * @param {string} description
   * @param {string} formula
   */
  function derive(description, formula) {
    const name = tools("newName", { part, description });
    part.derived[name] = formula;
    rebuild();
    /** @type {HTMLElement | null} */ (list.querySelector(`[name="derived ${name}"]`))?.focus();
  }

  function remove(/** @type {string} */ name) {
    undoably(`${name} was removed.`, () => delete part.numbers[name] && delete part.derived[name]);
    rebuild();
  }

  function table(/** @type {Sheet} */ { title, columns, rows }, /** @type {number} */ place) {
    const cell = (/** @type {Offer | null} */ offer, /** @type {number} */ column) => {
      if (!offer) return el("td");
      const { quantity, label, value } = offer;
      const onclick = () => (nameOf(quantity) ? remove(nameOf(quantity) ?? "") : pick(quantity, label));
      const button = el(
        "button",
        { className: "button quiet", "aria-label": `${label}, ${value}`, onclick },
        value,
      );
      cells.push({ offer, button });
      return el("td", { "data-column": columns[column] }, button);
    };
    const head = el("tr", {}, el("td"), ...columns.map((column) => el("th", { scope: "col" }, column)));
    const body = rows.map(([name, offers]) =>
      el("tr", {}, el("th", { scope: "row" }, name), ...offers.map(cell)),
    );
    const whole = el(
      "table",
      { className: "table results" },
      el("thead", {}, head),
      el("tbody", {}, ...body),
    );
    return el(
      "details",
      { open: place === 0 },
      el("summary", {}, title),
      el("div", { className: "scrolls" }, whole),
    );
  }

  function describe(/** @type {Quantity} */ quantity) {
    const offered = cells.find(({ offer }) => same(offer.quantity, quantity))?.offer.label;
    if (typeof quantity === "string") return offered ?? quantity;
    return (
      offered ??
      ("path" in quantity ? `${quantity.path} is ${quantity.is}` : describeMeasured(quantity, trial.plan))
    );
  }

  function row(/** @type {string} */ name) {
    const isDerived = Object.hasOwn(part.derived, name);
    const plain = { className: "code", autocomplete: "off", autocapitalize: "off", spellcheck: false };
    const nameBox = el("input", { ...plain, value: name, "aria-label": `Name of ${name}` });
    nameBox.onchange = async () => {
      const to = nameBox.value.trim();
      const rename = () => Object.assign(part, tools("renameNumber", { part, from: name, to }));
      if (to === name || !(await attempt(rename))) return void (nameBox.value = name);
      rebuild();
      /** @type {HTMLElement | null} */ (list.querySelector(`[aria-label="Name of ${to}"]`))?.focus();
    };
    const formula = el("input", { ...plain, name: `derived ${name}`, "aria-label": `Formula of ${name}` });
    formula.value = isDerived ? part.derived[name] : "";
    formula.oninput = () => ((part.derived[name] = formula.value), changed());
    const [label, value, reason] = [el("span"), el("output"), el("p", { className: "error" })];
    const slot = faultSlot(`${isDerived ? "derived" : "numbers"} ${name}`, isDerived ? formula : nameBox);
    const more = iconButton("more", `More about ${name}`, () => {});
    attachMenu(more, () => [
      Object.entries(OVER_SEEDS).map(([statistic, title]) => ({
        label: `${title} over the seeds`,
        when: () => part.seeds > 1 && !isDerived,
        run: () => derive(`${title} ${name}`, `${statistic}: ${name}`),
      })),
      [{ label: "Remove", run: () => remove(name) }],
    ]);
    rows.push((conclusion) => {
      if (!isDerived && part.numbers[name]) setText(label, describe(part.numbers[name]));
      setText(value, conclusion?.numbers[name] ?? "");
      const missing = !isDerived && !trial.needsRun && !slot.textContent && conclusion?.missing[name];
      setText(reason, missing ? asSentence(missing) : "");
    });
    return el(
      "li",
      {},
      el("div", { className: "line" }, nameBox, isDerived ? formula : label, value, more),
      slot,
      reason,
    );
  }

  return {
    elements: [
      tables,
      picker.element,
      heading,
      list,
      faultSlot("numbers"),
      faultSlot("derived"),
      el("div", { className: "row" }, addFormula),
    ],
    drawList() {
      rows = [];
      list.replaceChildren(...Object.keys({ ...part.numbers, ...part.derived }).map(row));
      heading.hidden = addFormula.hidden = list.hidden = !rows.length;
    },
    drawResults(/** @type {string | undefined} */ results) {
      picker.draw();
      if (shownResults === (shownResults = results)) return;
      cells = [];
      tables.replaceChildren(...(results ? tools("resultSheets", { results }) : []).map(table));
    },
    show(/** @type {Conclusion | undefined} */ conclusion) {
      for (const show of rows) show(conclusion);
      for (const { offer, button } of cells) button.ariaPressed = String(Boolean(nameOf(offer.quantity)));
    },
  };
}
