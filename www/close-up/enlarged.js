// One racer's map, large, beside the target.
import { keepDrawn } from "../canvases.js";
import { on, progress, setExtras, state } from "../shell.js";
import { find, setOptions, setText } from "../ui/dom.js";
import markup from "./enlarged.html";
import { addPanel, racerChoices, showRacer } from "./panel.js";

const KEY = "view.enlarged";

export const panel = addPanel(markup, KEY, (panel) => {
  const list = /** @type {HTMLSelectElement} */ (find("select", panel));
  const [target, map] = panel.querySelectorAll("canvas");
  list.onchange = () => setExtras({ [KEY]: list.value });
  keepDrawn(target, "enlargedTarget");

  function showProgress() {
    if (panel.hidden) return;
    const { scores, trouble, divergedAt } = progress.racers[list.selectedIndex];
    setText(find(".hint", panel), trouble ?? scores.map((figure) => figure.join(" ")).join(", "));
    panel.classList.toggle("diverged", divergedAt !== null);
  }
  on("progress", showProgress);

  return ([place]) => {
    const { id, label } = state.racers[Number(place) - 1];
    setOptions(list, racerChoices());
    showRacer(list, place);
    map.ariaLabel = `Enlarged map of the answers of ${label}`;
    keepDrawn(map, { enlargedMap: id });
    showProgress();
  };
});
