// A race on a landscape: the contour map beside the charts, and the start and the noise in the target's place.
import { figureItem } from "../figures/entry.js";
import { settingFields } from "../setting-fields.js";
import { lab, on, progress, setSettings, state, theme } from "../shell.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { attachMenu, attachTerms } from "../ui/menu.js";
import { announce, attempt } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";
import { loadWasm } from "../wasm.js";
import { setProblem } from "./change.js";
import { ARROWS, asFormula, withSlider } from "./controls.js";
import markup from "./landscape.html";

/** While the race moves, the map rests this many times as long as it took to draw. */
const REST_FACTOR = 3;

const panel = fromMarkup(markup);
const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", panel));
const ground = el("canvas");
const card = el("section", {
  id: "landscape-card",
  className: "panel card",
  "aria-label": "Start and noise",
});
const stage = el("div", { className: "stage" });
const showFields = [
  settingFields(card, (key) => ["start", "gradient-noise"].includes(key), { otherwise: compact }),
  settingFields(find(".typed", panel), (key) => key === "formula", {
    apply: setProblem,
    otherwise: asFormula(() => state.settings.problem),
  }),
];

/** Undefined unless the problem is a landscape. @type {import("#wasm/tools").LandscapeView | undefined} */
let view;
let restsUntil = 0;
/** The size and the theme for which the ground was drawn. */
let groundLook = "";

/** Joins the page, unless that has been done. */
export async function start() {
  const { LandscapeView } = await loadWasm("tools");
  if (stage.isConnected) return;
  attach();
  on("change", () => followRace(LandscapeView));
  followRace(LandscapeView);
}

/**
 * Brings the page in line with the race, whatever its problem now is. The map follows in the next frame.
 * @param {typeof import("#wasm/tools").LandscapeView} LandscapeView
 */
function followRace(LandscapeView) {
  find("#panel-race").toggleAttribute("data-landscape", state.landscape);
  if (!state.landscape) return void (view = view?.free() ?? undefined);
  if (view) view.revise(lab.experiment_fragment());
  else view = new LandscapeView(lab.experiment_fragment());
  setText(find("h2", panel), state.job);
  const formula = state.settings.problem === "landscape" ? "" : view.formula();
  Object.assign(find("code", panel), { textContent: formula, title: formula });
  for (const show of showFields) show();
  find("[name=start]", card).setAttribute("placeholder", view.start());
  panel.toggleAttribute("data-fixed", isRestricted("setup start"));
}

/** A card has no room for help, so the label gives it when pressed. @type {import("../setting-fields.js").Extension} */
function compact(setting, made) {
  made.element.prepend(el("button", { className: "term", title: setting.help }, setting.label));
  attachTerms(made.element);
  return withSlider(setting, made);
}

function attach() {
  const charts = find("#charts");
  charts.replaceWith(stage);
  stage.append(panel, charts);
  find("#target").after(card);
  card.dataset.control = find(".typed", panel).dataset.control = "setup";

  const redraw = (/** @type {() => void} */ change) => () => (change(), draw());
  new ResizeObserver(draw).observe(canvas);
  // Zooming the page changes the pixel ratio.
  addEventListener("resize", draw);
  on("progress", () => ((progress.playing || progress.busy) && performance.now() < restsUntil) || draw());
  find("[name=in]", panel).onclick = redraw(() => view?.zoom(true));
  find("[name=out]", panel).onclick = redraw(() => view?.zoom(false));
  attachMenu(find("[aria-haspopup]", panel), () => [
    [{ label: "Zoom to the usual view", run: redraw(() => view?.zoom_home()) }],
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
        run: editFormula,
      },
    ],
    [figureItem((figures) => view && figures.saveLandscape(view))],
  ]);
  takePointerAndKeys();
}

function draw() {
  if (!view) return;
  const began = performance.now();
  const look = JSON.stringify([canvas.clientWidth, canvas.clientHeight, devicePixelRatio, theme]);
  if (groundLook !== (groundLook = look)) view.forget_ground();
  for (const [racer, { divergedAt }] of progress.racers.entries())
    view.set_trail(racer, lab.trail(racer), divergedAt);
  view.draw(canvas, ground, progress.selected, theme.dark, theme.large);
  restsUntil = performance.now() + REST_FACTOR * (performance.now() - began);
  if (!progress.playing) canvas.ariaLabel = `Contour map at step ${progress.step}. ${view.description()}`;
}

async function editFormula() {
  if (!view) return;
  await setProblem({ problem: "landscape", formula: view.formula(), start: view.start() });
  find("input", panel).focus();
}

function takePointerAndKeys() {
  /** @param {string | undefined} start */
  const place = async (start) =>
    start !== undefined && !isRestricted("setup start") && attempt(() => setSettings({ start }));
  const placeAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) => place(view?.start_at(offsetX, offsetY));

  // A finger that drags is scrolling the page, so only its tap counts.
  canvas.onclick = placeAt;
  canvas.onpointermove = (event) => event.buttons === 1 && event.pointerType === "mouse" && placeAt(event);
  canvas.onkeydown = async (event) => {
    if (!ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [across, up] = ARROWS[event.key].map((sign) => sign * (event.shiftKey ? 5 : 1));
    if (await place(view?.start_moved(across, up))) announce(`Start ${state.settings.start}`);
  };
}
