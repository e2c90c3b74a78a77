// One racer's card.
import { changed, lab, progress, state } from "../shell.js";
import { find, fromMarkup, grouped, options, setText } from "../ui/dom.js";
import { addedItems, attachMenu, attachTerms } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import markup from "./card.html";

/** Makes a change to the racers; if it is refused, says why and gives false. */
const edit = (/** @type {() => void} */ change) => attempt(() => (change(), changed()));

/** @type {import("../ui/menu.js").MenuItem[]} */
const TUNING = [
  {
    label: "Parameters…",
    control: "params",
    run: async (racer) => (await import("./parameters.js")).openParameters(racer, false),
  },
  {
    label: "Change from this step…",
    control: "params lr",
    when: () => progress.step > 0 && progress.step < progress.steps,
    run: async (racer) => (await import("./parameters.js")).openParameters(racer, true),
  },
];

/** @type {import("../ui/menu.js").MenuItem[]} */
const LINEUP = [
  {
    label: "Duplicate",
    control: "racers",
    when: () => state.canAdd,
    run: (racer) => edit(() => lab.duplicate_racer(racer)),
  },
  {
    label: "Remove",
    control: "racers",
    when: () => state.racers.length > 1,
    run: (racer) => edit(() => lab.remove_racer(racer)),
  },
];

/**
 * @param {number} index
 * @param {[string, string][]} optimizers
 */
export function createCard(index, optimizers) {
  const element = fromMarkup(markup);
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", element));
  const method = /** @type {HTMLSelectElement} */ (find("select", element));
  const lr = /** @type {HTMLInputElement} */ (find("input", element));
  const [menu, smaller, larger, trouble] = ["[aria-haspopup]", ".smaller", ".larger", ".error"].map((part) =>
    find(part, element),
  );
  const scores = [...element.querySelectorAll("dt, dd")];

  method.onchange = async () => {
    if (!(await edit(() => lab.set_optimizer(index, method.value)))) method.value = state.racers[index].name;
  };
  lr.onchange = async () => {
    if (!(await edit(() => lab.tune(index, ["lr"], [lr.value], false)))) lr.ariaInvalid = "true";
  };
  smaller.onclick = () => edit(() => lab.nudge_step_size(index, false));
  larger.onclick = () => edit(() => lab.nudge_step_size(index, true));
  lr.onkeydown = (event) => {
    const button = { ArrowUp: larger, ArrowDown: smaller }[event.key];
    if (!button) return;
    event.preventDefault();
    button.click();
  };
  find(".picture", element).onclick = () => lab.select(index);
  attachMenu(menu, () => [[...TUNING, ...addedItems.card], LINEUP], index);
  attachTerms(element);

  return {
    element,
    canvas,
    focus: () => menu.focus(),

    showState(/** @type {RacerState} */ racer) {
      const { label, name, title, edits } = racer;
      element.style.setProperty("--racer", racer.colour);
      find(".swatch", element).style.strokeDasharray =
        racer.dash?.map((length) => 2 * length).join(" ") ?? "";
      method.replaceChildren(...options(name === "custom" ? [[name, title], ...optimizers] : optimizers));
      Object.assign(method, {
        value: name,
        title: racer.about,
        ariaLabel: `Optimizer of racer ${index + 1}`,
      });
      Object.assign(lr, { value: racer.lr, ariaInvalid: null, ariaLabel: `Step size of ${label}` });
      element.ariaLabel = `Racer ${index + 1}: ${label}`;
      menu.ariaLabel = `Options for ${label}`;
      smaller.ariaLabel = `Smaller step size for ${label}`;
      larger.ariaLabel = `Larger step size for ${label}`;
      canvas.ariaLabel = `Map of ${state.landscape ? "the path of" : "the answers of"} ${label}; its scores follow`;
      const tuning = racer.opt.split(",").slice(1);
      setText(find(".edits", element), [...tuning, ...edits].join(", "));
    },

    showProgress(/** @type {RacerProgress} */ { scores: figures, divergedAt }) {
      figures.flat().forEach((text, place) => setText(scores[place], text));
      element.classList.toggle("selected", progress.selected === index);
      element.classList.toggle("diverged", divergedAt !== null);
      const advice = "its numbers overflowed. Try a smaller step size.";
      setText(trouble, divergedAt === null ? "" : `Diverged at step ${grouped(divergedAt)}: ${advice}`);
    },
  };
}
