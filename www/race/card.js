// One racer's card.
import { bind } from "../bound.js";
import { keepDrawn } from "../canvases.js";
import { placeOf, progress, racerOf, send, state } from "../shell.js";
import { find, fromMarkup, setText } from "../ui/dom.js";
import { addedItems, attachMenu, attachTerms } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import markup from "./card.html";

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
    when: () => state.hasRoom,
    run: (racer) => send({ duplicate: racer }),
  },
  {
    label: "Remove",
    control: "racers",
    when: () => state.racers.length > 1,
    run: (racer) => send({ remove: racer }),
  },
];

/** @param {number} racer Its `id`. */
export function createCard(racer) {
  const element = fromMarkup(markup);
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", element));
  const optimizer = find(".optimizer", element);
  const box = /** @type {HTMLInputElement} */ (find("input", element));
  const [menu, smaller, larger, error] = ["[aria-haspopup]", ".smaller", ".larger", ".error"].map((part) =>
    find(part, element),
  );
  const scores = /** @type {HTMLElement[]} */ ([...element.querySelectorAll("dt, dd")]);
  const stopDrawing = keepDrawn(canvas, { map: racer });

  const choose = (/** @type {string} */ name) => send({ setOptimizer: { racer, name } });
  optimizer.onclick = () => attempt(async () => (await import("./methods.js")).pickMethod({ racer, choose }));
  const stepSize = bind(box, {
    read: () => progress.racers[placeOf(racer)].stepSize,
    write: (size) => send({ setStepSize: { racer, size } }),
  });
  const nudge = (/** @type {boolean} */ up) => {
    // Text that was refused is nowhere to step from.
    const from = box.ariaInvalid ? progress.racers[placeOf(racer)].stepSize : box.value;
    stepSize.submit(() => send({ nudgeStepSize: { racer, size: from, up } }));
  };
  smaller.onclick = () => nudge(false);
  larger.onclick = () => nudge(true);
  box.onkeydown = (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    nudge(event.key === "ArrowUp");
  };
  find(".picture", element).onclick = () => send({ select: racer });
  attachMenu(menu, () => [[...TUNING, ...addedItems.card], LINEUP], racer);
  attachTerms(element);

  function showProgress() {
    const { scores: figures, divergedAt, trouble } = progress.racers[placeOf(racer)];
    figures.flat().forEach((text, place) => {
      setText(scores[place], text);
      scores[place].style.setProperty("--digits", String(text.length));
    });
    element.classList.toggle("selected", progress.selected === racer);
    element.classList.toggle("diverged", divergedAt !== null);
    setText(error, trouble ? `${trouble}.` : "");
    stepSize.show();
    element.style.setProperty("--digits", String(box.value.length));
  }

  function showState() {
    const [{ label, name, title, about, colour, dash, details }, number] = [
      racerOf(racer),
      placeOf(racer) + 1,
    ];
    element.style.setProperty("--racer", colour);
    find(".swatch", element).style.strokeDasharray = dash?.map((length) => 2 * length).join(" ") ?? "";
    setText(optimizer, title);
    Object.assign(optimizer, {
      value: name,
      title: about,
      ariaLabel: `${title}: change the optimizer of racer ${number}`,
    });
    box.ariaLabel = `Step size of ${label}`;
    element.ariaLabel = `Racer ${number}: ${label}`;
    menu.ariaLabel = `Options for ${label}`;
    smaller.ariaLabel = `Smaller step size for ${label}`;
    larger.ariaLabel = `Larger step size for ${label}`;
    const picture = state.board ? "The answers" : `Map of the ${state.landscape ? "path" : "answers"}`;
    canvas.ariaLabel = `${picture} of ${label}; its scores follow`;
    setText(find(".edits", element), details);
    showProgress();
  }

  return {
    element,
    showState,
    showProgress,
    focus: () => menu.focus(),
    remove: () => (stopDrawing(), element.remove()),
  };
}
