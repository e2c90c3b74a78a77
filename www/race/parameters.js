// The dialog for a racer's parameters, schedule and clipping.
import { ask, pause, progress, racerOf, send } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, grouped } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { explain } from "../ui/notices.js";

/**
 * @param {number} racer
 * @param {boolean} fromHere Whether a change starts after the current step, or holds for the whole race.
 */
export function openParameters(racer, fromHere) {
  if (fromHere) pause();
  const { label, about, source, hasEdits } = racerOf(racer);
  const [after, step] = [fromHere ? progress.step : null, grouped(progress.step)];
  const parameters = ask("parameters", { racer, after });
  const fields = parameters.map(field);
  // A lock on one of the race's settings holds a racer's own value of it too.
  parameters.forEach(({ name, isSetting }, place) => {
    fields[place].element.dataset.control = name === "lr" ? "lr" : isSetting ? `params ${name}` : "params";
  });
  fields[0].input.autofocus = true;

  const error = el("p", { className: "error", role: "alert" });
  const finish = (/** @type {import("#wasm/lab").Command} */ command) => {
    try {
      send(command);
      dialog.close();
    } catch (refusal) {
      error.textContent = explain(refusal);
    }
  };
  const forget = el(
    "button",
    {
      type: "button",
      className: "button",
      "data-control": "lr",
      onclick: () => finish({ clearEdits: racer }),
    },
    "Remove mid-run changes",
  );
  const introduction = fromHere
    ? `Everything up to step ${step} stays as it was, and so does the optimizer’s memory.`
    : about;
  const form = el(
    "form",
    { className: "stack" },
    el("p", { hidden: !introduction }, introduction),
    el("p", { className: "hint", hidden: fromHere || !source }, source),
    el("div", { className: "fields" }, ...fields.map(({ element }) => element)),
    error,
    el(
      "div",
      { className: "row dialog-actions" },
      el("button", { className: "button primary" }, fromHere ? "Change from this step" : "Apply"),
      hasEdits ? forget : "",
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const inputs = fields
      .map(({ input }) => input)
      .filter(({ value }, index) => value !== parameters[index].value);
    finish({ tune: { racer, after, values: inputs.map(({ name, value }) => [name, value]) } });
  };
  const dialog = openDialog({
    title: fromHere ? `${label}, after step ${step}` : label,
    content: form,
    racer,
  });
}
