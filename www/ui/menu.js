// Menus and explanations that pop up beside a button.
import { on } from "../shell.js";
import { el } from "./dom.js";
import { attempt } from "./notices.js";
import { isRestricted } from "./restrict.js";

/**
 * @typedef {object} MenuItem
 * @property {string} label
 * @property {(racer: number) => unknown} run
 * @property {(racer: number) => unknown} [when] The item is left out unless this gives a truthy value.
 * @property {string} [control] The name by which an assignment locks or hides it.
 * @property {boolean} [checked] Makes it one of a set of choices.
 */
/** @typedef {"card" | "target" | "cost" | "ratio" | "page"} Place */

const openPopup = () => /** @type {HTMLElement | null} */ (document.querySelector(":popover-open"));

on("open", () => openPopup()?.hidePopover());
// Other browsers close a popup on a tap outside it by themselves, but Safari before iOS 18.3 does not.
document.body.addEventListener("pointerdown", ({ target }) => {
  const isOutside = target instanceof Element && !target.closest(":popover-open, [aria-expanded=true]");
  if (isOutside) openPopup()?.hidePopover();
});

/** @type {Record<Place, MenuItem[]>} */
export const addedItems = { card: [], target: [], cost: [], ratio: [], page: [] };

/**
 * Gives a feature a line in one of the page's menus. On a card, its functions get the racer's `id`.
 * @param {Place} place
 * @param {MenuItem} item
 */
export function addMenuItem(place, item) {
  addedItems[place].push(item);
}

/**
 * Makes `button` open a menu. `groups` is asked afresh each time, and a rule is drawn between its lists.
 * @param {HTMLElement} button
 * @param {() => MenuItem[][]} groups
 * @param {number} [racer]
 */
export function attachMenu(button, groups, racer = -1) {
  /** @param {MenuItem} item */
  const shown = ({ when, control }) => (!when || when(racer)) && !isRestricted(control, ["hidden"]);
  attachPopup(button, () => {
    /** @param {MenuItem} item */
    const line = ({ label, run, control, checked }) =>
      el("button", {
        textContent: label,
        role: checked === undefined ? "menuitem" : "menuitemradio",
        "aria-checked": checked,
        disabled: isRestricted(control),
        onclick() {
          menu.hidePopover();
          button.focus();
          attempt(() => run(racer));
        },
      });
    const lists = groups().map((items) => items.filter(shown).map(line));
    const lines = lists.flatMap((list) => (list.length ? [el("hr"), ...list] : [])).slice(1);
    const label = button.getAttribute("aria-label") ?? button.textContent?.trim();
    const menu = el("div", { role: "menu", "aria-label": label, onkeydown: moveFocus }, ...lines);
    menu.querySelector("button:enabled")?.setAttribute("autofocus", "");
    return menu;
  });
}

/** Makes each `.term` under `root` show its `title` on a press, since touch and keys cannot hover. */
export function attachTerms(/** @type {ParentNode} */ root) {
  for (const term of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".term"))) {
    attachPopup(term, () => el("p", { role: "note" }, term.title));
  }
}

/**
 * @param {HTMLElement} button
 * @param {() => HTMLElement} build
 */
function attachPopup(button, build) {
  /** @type {HTMLElement | undefined} */
  let open;
  button.ariaExpanded = "false";
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (open?.matches(":popover-open")) return open.hidePopover();
    const popup = (open = Object.assign(build(), { className: "popup", popover: "auto" }));
    // As the popup's own button, a second press is not taken for a click outside it.
    Object.assign(button, { popoverTargetElement: popup, ariaExpanded: "true" });
    const place = () => placeBeside(button, popup);
    addEventListener("resize", place);
    popup.addEventListener("toggle", () => {
      if (popup.matches(":popover-open")) return;
      removeEventListener("resize", place);
      popup.remove();
      if (open === popup) Object.assign(button, { popoverTargetElement: null, ariaExpanded: "false" });
    });
    (button.closest("dialog, main, .masthead") ?? document.body).append(popup);
    popup.showPopover();
    place();
  });
}

/**
 * @param {HTMLElement} button
 * @param {HTMLElement} popup
 */
function placeBeside(button, popup) {
  // Where it stood before the screen was turned may be too narrow a place to measure it in.
  popup.style.left = "0";
  const [anchor, { width, height }] = [button, popup].map((each) => each.getBoundingClientRect());
  const { clientWidth, clientHeight } = document.documentElement;
  const left = anchor.left + width < clientWidth - 8 ? anchor.left : anchor.right - width;
  const top = anchor.bottom + height < clientHeight - 8 ? anchor.bottom + 4 : anchor.top - height - 4;
  const [x, y] = [Math.min(left, clientWidth - width - 8), Math.min(top, clientHeight - height - 8)];
  Object.assign(popup.style, { left: `${Math.max(8, x)}px`, top: `${Math.max(8, y)}px` });
}

function moveFocus(/** @type {KeyboardEvent} */ event) {
  const menu = /** @type {HTMLElement} */ (event.currentTarget);
  // Closing hands the focus back to the button, so Tab goes on from there.
  if (event.key === "Tab") return menu.hidePopover();
  const items = [...menu.querySelectorAll("button")].filter((item) => !item.disabled);
  const current = items.findIndex((item) => item === event.target);
  const next = { ArrowDown: (current + 1) % items.length, ArrowUp: current - 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}
