// A panel beside the charts, which is there while the link has its key.
import { on, setExtras, state } from "../shell.js";
import { find, fromMarkup, iconButton } from "../ui/dom.js";
import "./close-up.css";

/**
 * @param {string} markup
 * @param {string} key Its value lists racers by their places, from 1.
 * @param {(panel: HTMLElement) => (places: string[]) => void} mount Gives what shows a change, if the panel is open.
 */
export function addPanel(markup, key, mount) {
  const panel = fromMarkup(markup);
  const close = () => (setExtras({ [key]: null }), find("#play").focus());
  find("header", panel).append(iconButton("close", "Close this view", close));
  find("#charts").before(panel);
  const show = mount(panel);
  const follow = () => {
    panel.hidden = !state.extras[key];
    if (!panel.hidden) show(state.extras[key].split(","));
  };
  on("change", follow);
  on("theme", follow);
  follow();
  return panel;
}

/** Each racer's place in a link, with its name. @returns {import("../ui/dom.js").Choice[]} */
export const racerChoices = () => state.racers.map(({ label }, place) => [String(place + 1), label]);

/**
 * Makes a list show a racer, in its colour.
 * @param {HTMLSelectElement} list
 * @param {string} place
 */
export function showRacer(list, place) {
  list.value = place;
  list.style.setProperty("--racer", state.racers[Number(place) - 1]?.colour ?? "var(--muted)");
}
