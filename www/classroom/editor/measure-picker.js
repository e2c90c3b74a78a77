// Picks a number from along a race: a measure at a step, or its lowest value, and so on.
import { el, options, setOptions, setText } from "../../ui/dom.js";
import { asSentence } from "../../ui/notices.js";
import { labelled } from "./fields.js";
import { CANDIDATE } from "./trial.js";

/** @import { Measured, PartPlan, Take } from "#wasm/tools" */
/** @import { PartContext } from "./part-page.js" */

/** @type {Record<"end" | "step" | Take, string>} */
const WHEN = {
  end: "at the end",
  step: "at step",
  min: "at its lowest",
  max: "at its highest",
  mean: "on average",
  step_of_min: "step of its lowest",
  step_of_max: "step of its highest",
  first_above: "first step above",
  first_below: "first step below",
};

/**
 * @param {Measured} measured
 * @param {PartPlan | undefined} plan
 */
export function describeMeasured({ racer, measure, layer, step, take, from, to, level }, plan) {
  const words = [
    `${plan?.racers[racer - 1] ?? `Racer ${racer}`}:`,
    plan?.offers.find(({ name }) => name === measure)?.title ?? measure,
    layer && `of layer ${layer}`,
    WHEN[take ?? (step === undefined ? "end" : "step")],
    step ?? level,
    from && `from step ${from}`,
    to && `to step ${to}`,
  ];
  return words.filter((word) => word !== undefined).join(" ");
}

/**
 * @param {PartContext} context
 * @param {(measured: Measured, description: string) => void} pick
 */
export function createMeasurePicker({ trial }, pick) {
  const [racer, measure, layer, when] = ["racer", "measure", "layer", "when"].map((name) =>
    el("select", { name }),
  );
  const [step, from, to] = ["step", "from", "to"].map((name) =>
    el("input", { name, type: "number", min: 0 }),
  );
  const level = el("input", { name: "level", type: "number", step: "any", value: "0.5" });
  when.append(...options(Object.entries(WHEN)));
  step.value = "1";
  const inputs = {
    Racer: racer,
    Measure: measure,
    Layer: layer,
    Which: when,
    Step: step,
    Level: level,
    "From step": from,
    "To step": to,
  };
  const fields = el(
    "div",
    { className: "fields" },
    ...Object.entries(inputs).map(([label, input]) => labelled(label, input)),
  );
  const value = el("output");
  const add = el("button", { className: "button", "data-part": "add-measure" }, "Use this number");
  const summary = el("summary", {}, "A measure along the race");
  const element = el(
    "details",
    {},
    summary,
    el("div", { className: "stack" }, fields, el("div", { className: "row" }, add, value)),
  );

  /** Hides the fields that do not apply, and gives what the others say. @returns {Measured} */
  function read() {
    const layers = trial.plan?.offers.find(({ name }) => name === measure.value)?.layers ?? 0;
    setOptions(layer, [
      ["", "Whole network"],
      ...numbered(Array.from({ length: layers }, (_, place) => `Layer ${place + 1}`)),
    ]);
    layer.value ||= "";
    const take = ["end", "step"].includes(when.value) ? undefined : /** @type {Take} */ (when.value);
    const number = (
      /** @type {HTMLInputElement | HTMLSelectElement} */ input,
      /** @type {unknown} */ applies,
    ) => {
      input.parentElement?.toggleAttribute("hidden", !applies);
      const typed = applies && input.value !== "" ? Number(input.value) : undefined;
      return typed === undefined || input === level ? typed : Math.min(Math.max(Math.round(typed), 0), 1e9);
    };
    const measured = {
      ...{ racer: Number(racer.value), measure: measure.value, layer: number(layer, layers > 1) },
      ...{ step: number(step, when.value === "step"), take, from: number(from, take), to: number(to, take) },
      level: number(level, take?.startsWith("first")),
    };
    return JSON.parse(JSON.stringify(measured));
  }

  element.ontoggle = element.oninput = () => {
    trial.candidate = element.open ? read() : undefined;
    trial.update();
  };
  add.onclick = () => add.ariaDisabled === "true" || pick(read(), describeMeasured(read(), trial.plan));
  return {
    element,
    draw() {
      const { plan, values, needsRun } = trial;
      element.hidden = !plan?.offers.length;
      setOptions(racer, numbered(plan?.racers ?? []));
      setOptions(measure, plan?.offers.map(({ name, title }) => [name, title]) ?? []);
      for (const list of [racer, measure]) list.selectedIndex = Math.max(list.selectedIndex, 0);
      const found = needsRun ? "" : (values?.[0][CANDIDATE] ?? "");
      setText(value, typeof found === "number" ? `= ${Number(found.toPrecision(4))}` : asSentence(found));
      add.ariaDisabled = String(typeof found !== "number");
    },
  };
}

/** @returns {[number, string][]} */
const numbered = (/** @type {string[]} */ titles) => titles.map((title, place) => [place + 1, title]);
