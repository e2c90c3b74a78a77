// Making an assignment from the race on screen.
import { copyLink, remedies } from "../links.js";
import { openLink, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, grouped, options } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { attempt, explain } from "../ui/notices.js";
import markup from "./make.html";
import { latestAssignment, rememberAssignment, view } from "./parts.js";
import "./classroom.css";

/** @typedef {Record<string, FormDataEntryValue>} Fields */

/** @type {[string, string][]} */
const ACCESS = [
  ["free", "Free"],
  ["lock", "Locked"],
  ["hide", "Hidden"],
];

/** The form as it was left, so that closing it to adjust the race loses nothing. @type {Fields} */
let draft = {};
/** The assignment whose values the draft started from, or that it made. */
let drafted = "";

export async function openMake() {
  const tools = await loadTools();
  if ("class.start" in state.extras && latestAssignment && latestAssignment !== drafted) {
    draft = tools("assignmentForm", { link: state.link }).fields;
    drafted = latestAssignment;
  }
  const { element, part } = view(markup);
  const form = /** @type {HTMLFormElement} */ (element);
  const choices = tools("assignmentChoices", { link: state.experimentLink });
  const racers = state.racers.map(({ label }) => label).join(", ");
  part("job").textContent =
    `Students start from the race on screen: ${racers}. To change it, close this first.`;
  const goal = goalFields(choices.measures);
  part("goal").append(...goal.elements);
  part("racers").append(...switches(choices.racers, "free"));
  part("settings").append(...switches(choices.settings, "lock"));
  part("page").append(...switches(choices.page, "free"));
  for (const [name, value] of Object.entries(draft))
    Object.assign(form.elements.namedItem(name) ?? {}, { value });
  goal.update();

  /** @param {string} access */
  const controls = (access) =>
    [...form.querySelectorAll("select")].filter(({ value }) => value === access).map(({ name }) => name);

  function assignmentLink() {
    const extras = {
      "class.task": /** @type {HTMLTextAreaElement} */ (find("textarea", form)).value,
      "class.goal": goal.text(),
      "class.lock": controls("lock").join(),
      "class.hide": controls("hide").join(),
    };
    return tools("makeAssignment", { link: tools("withExtras", { link: state.experimentLink, extras }) });
  }

  const dialog = openDialog({ title: "Make an assignment", content: form, wide: true });
  form.oninput = () => (draft = Object.fromEntries(new FormData(form)));
  const earlier = /** @type {HTMLInputElement} */ (part("earlier"));
  part("reopen").onclick = () =>
    attempt(async () => {
      const { race, fields } = tools("assignmentForm", { link: earlier.value });
      draft = fields;
      dialog.close();
      openLink(race);
      await openMake();
    });
  earlier.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    part("reopen").click();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    part("error").textContent = "";
    try {
      drafted = assignmentLink();
      rememberAssignment(drafted);
    } catch (error) {
      return void (part("error").textContent = explain(error));
    }
    if (event.submitter?.getAttribute("value") === "open") {
      dialog.close();
      openLink(drafted);
    } else {
      const actions = state.table?.fitsInLink === false ? [remedies.too_large] : [];
      await copyLink(drafted, `The assignment’s link is copied. ${state.linkNote}`, actions);
    }
  };
}

/** @param {import("#wasm/tools").GoalChoice[]} measures */
function goalFields(measures) {
  const steps = grouped(Number(state.settings.steps));
  const titles = measures.map(({ key, title, isShare }) => [
    key,
    `${title[0].toUpperCase()}${title.slice(1)} ${isShare ? "over" : "under"}`,
  ]);
  const measure = field({
    name: "measure",
    label: "Goal",
    help: `For the best racer after ${steps} steps. A goal also locks the seed, the steps, the problem and its data.`,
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
    return chosen ? `${chosen.key}${chosen.isShare ? ">" : "<"}${threshold.input.value.trim()}` : "";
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
