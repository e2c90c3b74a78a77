// The row of cards: the target, the racers, and Add.
import { keepDrawn } from "../canvases.js";
import { on, send, state } from "../shell.js";
import { el, find, setText } from "../ui/dom.js";
import { addedItems, attachMenu } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { applyRestrictions } from "../ui/restrict.js";
import { createCard } from "./card.js";

export function startCards() {
  const [row, add, targetMenu] = [find("#cards"), find("#add-racer"), find("#target [aria-haspopup]")];
  const target = /** @type {HTMLCanvasElement} */ (find("#target-map"));
  /** By the racer's `id`. @type {Map<number, ReturnType<typeof createCard>>} */
  const cards = new Map();
  const focusCardAt = (/** @type {number} */ place) =>
    cards.get(state.racers[Math.min(place, state.racers.length - 1)].id)?.focus();

  const adding = {
    choose: (/** @type {string} */ name) => send({ addRacer: name }),
    afterwards: () => focusCardAt(Infinity),
  };
  add.onclick = () => attempt(async () => (await import("./methods.js")).pickMethod(adding));
  attachMenu(targetMenu, () => [addedItems.target]);
  keepDrawn(target, "target");

  const showState = () => {
    const shown = () => [...row.querySelectorAll(".racer")];
    const focused = shown().findIndex((card) => card.contains(document.activeElement));
    for (const [id, card] of cards) {
      if (state.racers.every((racer) => racer.id !== id) && cards.delete(id)) card.remove();
    }
    state.racers.forEach(({ id }, place) => {
      const card = cards.get(id) ?? createCard(id);
      cards.set(id, card);
      if (shown()[place] !== card.element) row.insertBefore(card.element, shown()[place] ?? null);
      card.showState();
    });
    if (focused >= 0 && !row.contains(document.activeElement)) focusCardAt(focused);
    row.style.setProperty("--cards", String(cards.size + 1));
    add.hidden = !state.hasRoom;
    targetMenu.style.visibility = addedItems.target.some(({ when }) => !when || when(-1)) ? "" : "hidden";
    showTarget(target);
    applyRestrictions(row);
  };
  on("change", showState);
  on("theme", showState);
  on("progress", () => cards.forEach((card) => card.showProgress()));
}

function showTarget(/** @type {HTMLCanvasElement} */ canvas) {
  const keys = state.legend.map(([meaning, colour]) => {
    const key = el("li", { title: meaning }, meaning);
    key.style.setProperty("--key", colour);
    return key;
  });
  // A table's classes are the reader's own names.
  Object.assign(find("#legend"), { translate: !state.table }).replaceChildren(...keys);
  setText(find("#job"), state.job);
  canvas.ariaLabel = `${state.board ? "The true answers" : "Map of the target"}. ${state.job}`;
}
