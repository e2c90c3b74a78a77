// Making an assignment from the race on screen.
import { addressOf } from "../links.js";
import { datasetBytes, lab, openLink, state } from "../shell.js";
import { copyText } from "../ui/clipboard.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, grouped, options } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { explain, notify } from "../ui/notices.js";
import { loadWasm } from "../wasm.js";
import markup from "./make.html";
import { view, withExtras } from "./parts.js";
import "./classroom.css";

/** @typedef {{key: string, title: string, is_share: boolean}} Measure */

/** @type {[string, string][]} */
const ACCESS = [
  ["free", "Free"],
  ["lock", "Locked"],
  ["hide", "Hidden"],
];

/** The last assignment made here, for checking its hand-ins. */
export let lastMade = "";

/** The form as it was left, so that closing it to adjust the race loses nothing. @type {FormData | undefined} */
let draft;

export async function openMake() {
  const tools = await loadWasm("tools");
  const { element, part } = view(markup);
  const form = /** @type {HTMLFormElement} */ (element);
  const choices = JSON.parse(tools.assignment_choices(lab.experiment_fragment(), datasetBytes()));
  const racers = state.racers.map(({ label }) => label).join(", ");
  part("job").textContent =
    `Students start from the race on screen: ${racers}. To change it, close this first.`;
  const goal = goalFields(choices.measures);
  part("goal").append(...goal.elements);
  part("racers").append(...switches(choices.racers, "free"));
  part("settings").append(...switches(choices.settings, "lock"));
  part("page").append(...switches(choices.page, "free"));
  if (draft) restore(form, draft);
  goal.update();

  /** @param {string} access */
  const controls = (access) =>
    [...form.querySelectorAll("select")].filter(({ value }) => value === access).map(({ name }) => name);

  function assignmentLink() {
    const link = withExtras(tools, lab.experiment_fragment(), {
      "class.task": /** @type {HTMLTextAreaElement} */ (find("textarea", form)).value,
      "class.goal": goal.text(),
      "class.lock": controls("lock").join(),
      "class.hide": controls("hide").join(),
    });
    return JSON.parse(tools.read_assignment(link, datasetBytes())).link;
  }

  const dialog = openDialog({ title: "Make an assignment", content: form, wide: true });
  form.oninput = () => (draft = new FormData(form));
  form.onsubmit = async (event) => {
    event.preventDefault();
    part("error").textContent = "";
    try {
      lastMade = assignmentLink();
    } catch (error) {
      return void (part("error").textContent = explain(error));
    }
    if (event.submitter?.getAttribute("value") === "open") {
      dialog.close();
      openLink(lastMade, { dataset: datasetBytes() });
    } else if (await copyText(addressOf(lastMade))) {
      notify(`The assignment’s link is copied. ${lab.link_note()}`, { kind: "good" });
    }
  };
}

/** @param {Measure[]} measures */
function goalFields(measures) {
  const steps = grouped(Number(state.settings.steps));
  const titles = measures.map(({ key, title, is_share }) => [
    key,
    `${title[0].toUpperCase()}${title.slice(1)} ${is_share ? "over" : "under"}`,
  ]);
  const measure = field({
    name: "measure",
    label: "Goal",
    help: `For the best racer after ${steps} steps. A goal also locks the steps and the problem.`,
    value: "",
    choices: /** @type {[string, string][]} */ ([["", "No goal"], ...titles]),
  });
  const threshold = field({
    name: "threshold",
    label: "Value",
    help: "Such as 0.25, or 90% for an accuracy.",
    value: "",
  });
  const update = () => (threshold.element.hidden = !measure.input.value);
  measure.input.onchange = update;
  const text = () => {
    const chosen = measures.find(({ key }) => key === measure.input.value);
    return chosen ? `${chosen.key}${chosen.is_share ? ">" : "<"}${threshold.input.value.trim()}` : "";
  };
  return { elements: [measure.element, threshold.element], update, text };
}

/**
 * @param {[string, string][]} controls Each one's name and title.
 * @param {string} access
 */
function switches(controls, access) {
  return controls.map(([name, title]) =>
    el("label", {}, title, el("select", { name, value: access }, ...options(ACCESS))),
  );
}

/**
 * @param {HTMLFormElement} form
 * @param {FormData} values
 */
function restore(form, values) {
  for (const [name, value] of values) Object.assign(form.elements.namedItem(name) ?? {}, { value });
}
