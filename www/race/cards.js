// The row of cards: the target, the racers, and Add.
import { changed, lab, on, progress, state } from "../shell.js";
import { el, find, setText } from "../ui/dom.js";
import { addedItems, attachMenu } from "../ui/menu.js";
import { applyRestrictions } from "../ui/restrict.js";
import { createCard } from "./card.js";
import { forgetCanvas, redrawOnResize } from "./charts.js";

export function startCards() {
  /** Each built-in optimizer's name and title. @type {[string, string][]} */
  const optimizers = JSON.parse(lab.optimizers());
  const [row, add, target] = [
    find("#cards"),
    find("#add-racer"),
    /** @type {HTMLCanvasElement} */ (find("#target-map")),
  ];
  /** @type {ReturnType<typeof createCard>[]} */
  const cards = [];

  attachMenu(add, () => [
    optimizers.map(([name, label]) => ({
      label,
      run() {
        lab.add_racer(name);
        changed();
        cards.at(-1)?.focus();
      },
    })),
  ]);
  const targetMenu = find("#target [aria-haspopup]");
  attachMenu(targetMenu, () => [addedItems.target]);
  redrawOnResize(target);

  const showState = () => {
    while (cards.length < state.racers.length) {
      const card = createCard(cards.length, optimizers);
      cards.push(card);
      row.append(card.element);
      redrawOnResize(card.canvas);
    }
    for (const card of cards.splice(state.racers.length)) {
      if (card.element.contains(document.activeElement)) cards.at(-1)?.focus();
      forgetCanvas(card.canvas);
      card.element.remove();
    }
    lab.attach_maps([target, ...cards.map(({ canvas }) => canvas)]);
    cards.forEach((card, index) => card.showState(state.racers[index]));
    row.style.setProperty("--cards", String(cards.length + 1));
    add.hidden = !state.canAdd;
    targetMenu.style.visibility = addedItems.target.some(({ when }) => !when || when(-1)) ? "" : "hidden";
    showTarget(target);
    applyRestrictions(row);
  };
  on("change", showState);
  on("theme", showState);
  on("progress", () => cards.forEach((card, index) => card.showProgress(progress.racers[index])));
}

function showTarget(/** @type {HTMLCanvasElement} */ canvas) {
  const keys = state.legend.map(([meaning, colour]) => {
    const key = el("li", { title: meaning }, meaning);
    key.style.setProperty("--key", colour);
    return key;
  });
  find("#legend").replaceChildren(...keys);
  setText(find("#job"), state.job);
  canvas.ariaLabel = `Map of the target. ${state.job}`;
}
