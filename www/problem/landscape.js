// A race on a landscape: the contour map beside the charts, and its settings in the target's place.
import { keepDrawn } from "../canvases.js";
import { figureItem } from "../figures/entry.js";
import { settingFields } from "../setting-fields.js";
import { ask, on, progress, send, state } from "../shell.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { attachMenu, attachTerms } from "../ui/menu.js";
import { announce, attempt } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";
import { ARROWS, asFormula, withSlider } from "./controls.js";
import markup from "./landscape.html";

const panel = fromMarkup(markup);
const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", panel));
const card = el("section", {
  id: "landscape-card",
  className: "panel card",
  "aria-label": "Landscape settings",
});
const showFields = [
  settingFields(card, (key) => ["condition", "start", "gradient-noise"].includes(key), {
    otherwise: compact,
  }),
  settingFields(find(".typed", panel), (key) => key === "formula", {
    otherwise: asFormula(() => state.settings.problem),
  }),
];

/** Joins the page, unless that has been done. */
export function start() {
  if (panel.isConnected) return;
  attach();
  on("change", showState);
  showState();
}

function showState() {
  find("#panel-race").toggleAttribute("data-landscape", Boolean(state.landscape));
  if (!state.landscape) return;
  const { formula, start } = state.landscape;
  setText(find("h2", panel), state.job);
  Object.assign(find("code", panel), { textContent: formula, title: formula });
  for (const show of showFields) show();
  find("[name=start]", card).setAttribute("placeholder", start);
  panel.toggleAttribute("data-fixed", isRestricted("setup start"));
}

/** A card has no room for help, so the label gives it when pressed. @type {import("../setting-fields.js").Extension} */
function compact(setting, made) {
  made.element.prepend(el("button", { className: "term", title: setting.help }, setting.label));
  attachTerms(made.element);
  return withSlider(setting, made);
}

function attach() {
  find(".stage").prepend(panel);
  find("#target").after(card);
  card.dataset.control = find(".typed", panel).dataset.control = "setup";

  keepDrawn(canvas, "landscape");
  on("rest", () => {
    if (state.landscape)
      canvas.ariaLabel = `Contour map at step ${progress.step}. ${ask("describeLandscape", {})}`;
  });
  find("[name=in]", panel).onclick = () => send({ zoom: "in" });
  find("[name=out]", panel).onclick = () => send({ zoom: "out" });
  attachMenu(find("[aria-haspopup]", panel), () => [
    [{ label: "Zoom to the usual view", run: () => send({ zoom: "usual" }) }],
    [
      {
        label: "Another problem…",
        control: "setup",
        run: async () => (await import("../setup.js")).openSetup(),
      },
      {
        label: "Edit the formula",
        control: "setup problem formula",
        when: () => state.settings.problem !== "landscape",
        run: () => (send("editFormula"), find("input", panel).focus()),
      },
    ],
    [figureItem((figures) => figures.saveLandscape())],
  ]);
  takePointerAndKeys();
}

function takePointerAndKeys() {
  const move = async (/** @type {import("#wasm/lab").Command} */ command) =>
    !isRestricted("setup start") && attempt(() => send(command));
  const placeAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) =>
    move({ placeStart: [offsetX, offsetY] });

  // A finger that drags is scrolling the page, so only its tap counts.
  canvas.onclick = placeAt;
  canvas.onpointermove = (event) => event.buttons === 1 && event.pointerType === "mouse" && placeAt(event);
  canvas.onkeydown = async (event) => {
    if (!ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [across, up] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 5 : 1));
    if (await move({ moveStart: [across, up] })) announce(`Start ${state.settings.start}`);
  };
}
