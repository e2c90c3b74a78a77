// A part's claims: a sentence to build one with, and whether each holds.
import { el, iconButton, options, setOptions, setText } from "../../ui/dom.js";
import { faultSlot } from "./fields.js";

/** @import { Conclusion } from "#wasm/tools" */
/** @import { PartContext } from "./part-page.js" */

/** @type {Record<string, (left: string, right: string) => string>} */
const RELATIONS = {
  "is less than": (left, right) => `${left} < ${right}`,
  "is more than": (left, right) => `${left} > ${right}`,
  "is less than half of": (left, right) => `${left} < ${right} / 2`,
  "is more than twice": (left, right) => `${left} > 2 * ${right}`,
  "is less than a tenth of": (left, right) => `${left} < ${right} / 10`,
  "is more than ten times": (left, right) => `${left} > 10 * ${right}`,
  "is within 5% of": (left, right) => `abs(${left} - ${right}) <= 0.05 * abs(${right})`,
  "is exactly": (left, right) => `${left} == ${right}`,
};

/** @param {PartContext} context */
export function createClaims({ part, trial, changed, rebuild, undoably }) {
  const list = el("ul", { className: "claims" });
  const [left, relation, right] = Object.entries({
    left: "Number",
    relation: "Comparison",
    right: "Compared with",
  }).map(([name, label]) => el("select", { name, "aria-label": label }));
  relation.append(...options(Object.keys(RELATIONS).map((words) => [words, words])));
  const value = el("input", {
    name: "value",
    type: "number",
    step: "any",
    required: true,
    "aria-label": "Value",
  });
  const builder = el(
    "form",
    { className: "row" },
    left,
    relation,
    right,
    value,
    el("button", { className: "button" }, "Add the claim"),
  );
  const advice = el("p", {}, "Pick some numbers first.");
  /** Each row's way to show whether it holds. @type {((conclusion: Conclusion | undefined) => void)[]} */
  let rows = [];

  const showValue = () => (value.hidden = value.disabled = Boolean(right.value));
  right.onchange = showValue;
  builder.onsubmit = (event) => {
    event.preventDefault();
    part.claims.push(RELATIONS[relation.value](left.value, right.value || value.value));
    rebuild();
  };

  function row(/** @type {string} */ claim, /** @type {number} */ place) {
    const number = place + 1;
    const input = el("input", {
      ...{ className: "code", name: `claims ${number}`, value: claim, "aria-label": `Claim ${number}` },
      ...{ autocomplete: "off", autocapitalize: "off", spellcheck: false },
      oninput: () => ((part.claims[place] = input.value), changed()),
    });
    const [mark, evidence] = [el("output"), el("p", { className: "hint", translate: false })];
    const slot = faultSlot(input.name, input);
    const remove = iconButton("close", `Remove claim ${number}`, () => {
      undoably(`Claim ${number} was removed.`, () => part.claims.splice(place, 1));
      rebuild();
      left.focus();
    });
    rows.push((conclusion) => {
      const check = slot.textContent || trial.needsRun ? undefined : conclusion?.claims[place];
      mark.dataset.holds = String(check?.holds);
      setText(mark, check ? (check.holds ? "✓ Holds" : "✗ False") : "");
      setText(evidence, check?.evidence ?? "");
    });
    return el("li", {}, el("div", { className: "line" }, input, mark, remove), slot, evidence);
  }

  return {
    elements: [list, faultSlot("claims"), advice, builder],
    drawList() {
      rows = [];
      list.replaceChildren(...part.claims.map(row));
      list.hidden = !rows.length;
      /** @type {[string, string][]} */
      const names = Object.keys({ ...part.numbers, ...part.derived }).map((name) => [name, name]);
      const hadChoice = right.length > 2;
      setOptions(left, names);
      setOptions(right, [...names, ["", "a value…"]]);
      left.selectedIndex = Math.max(left.selectedIndex, 0);
      if (!hadChoice || right.selectedIndex < 0) right.selectedIndex = Math.min(1, names.length);
      showValue();
      advice.hidden = !(builder.hidden = !names.length);
    },
    show(/** @type {Conclusion | undefined} */ conclusion) {
      for (const show of rows) show(conclusion);
    },
  };
}
