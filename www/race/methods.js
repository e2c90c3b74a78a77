// The optimizer picker. Nothing changes until a method is pressed.
import { ask, racerOf } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { explain } from "../ui/notices.js";
import "./methods.css";
import markup from "./methods.html";

/** @import { MethodChoice } from "#wasm/lab" */

/**
 * @param {object} options
 * @param {number} [options.racer] The racer whose optimizer is chosen, unless it is a new one.
 * @param {(name: string) => void} options.choose Sends the command, which throws if it is refused.
 * @param {() => void} [options.afterwards] Runs once a choice has closed the picker.
 */
export function pickMethod({ racer, choose, afterwards }) {
  // A second press can come while this file loads.
  if (document.querySelector("dialog[open] .methods")) return;
  const current = racer === undefined ? undefined : racerOf(racer);
  const view = fromMarkup(markup);
  const search = /** @type {HTMLInputElement} */ (find("input", view));
  const [list, count, error] = [".method-groups", "[role=status]", ".error"].map((part) => find(part, view));

  function press(/** @type {string} */ name) {
    try {
      if (name !== current?.name) choose(name);
    } catch (refusal) {
      return setText(error, explain(refusal));
    }
    dialog.close();
    afterwards?.();
  }

  /** @returns {HTMLElement} */
  function item(/** @type {MethodChoice} */ { name, title, summary, variants }) {
    // The second press of a double click on a card lands on whichever method has opened under the pointer.
    const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || press(name);
    const button = el(
      "button",
      { value: name, "aria-current": name === current?.name || undefined, onclick },
      el("strong", {}, title),
      " ",
      el("span", { className: "hint" }, summary),
    );
    if (!variants.length) return el("li", {}, button);
    const fold = el(
      "details",
      { open: variants.some((variant) => variant.name === current?.name) },
      el("summary", {}, `${variants.length} variants of ${title}`),
      el("ul", {}, ...variants.map(item)),
    );
    return el("li", {}, button, fold);
  }

  function show() {
    const groups = ask("methods", { racer: racer ?? null, query: search.value });
    const sections = groups.map(({ title, methods }) =>
      el("section", {}, el("h3", {}, title), el("ul", { "aria-label": title }, ...methods.map(item))),
    );
    list.replaceChildren(el("div", {}, ...sections));
    list.scrollTop = 0;
    const [found, isSearch] = [groups.flatMap(({ methods }) => methods), Boolean(search.value.trim())];
    view.classList.toggle("searched", isSearch);
    const outcome = found.length ? `${found.length} found. Enter chooses ${found[0].title}.` : "None found.";
    setText(count, isSearch ? outcome : "");
    setText(error, "");
  }

  search.oninput = show;
  view.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === search) {
      // Otherwise the same press would work the button that gets the focus back.
      event.preventDefault();
      if (search.value.trim()) list.querySelector("button")?.click();
    }
    const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    const stops = /** @type {HTMLElement[]} */ ([
      ...view.querySelectorAll("input, summary, button:not(details:not([open]) *)"),
    ]);
    stops.at((stops.findIndex((stop) => stop === event.target) + way) % stops.length)?.focus();
  };

  show();
  const chosen = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  // On a touch screen, the focus in the box would cover the list with a keyboard.
  (matchMedia("(pointer: coarse)").matches ? (chosen ?? find("button", list)) : search).autofocus = true;
  const title = current ? `Replace ${current.title} with…` : "Add an optimizer";
  const dialog = openDialog({ title, content: view, wide: true, racer });
  chosen?.scrollIntoView({ block: "center" });
}
