// The two charts' controls. The lab module draws them.
import { keepDrawn } from "../canvases.js";
import { on, progress, racerOf, send, setExtras, state } from "../shell.js";
import { find, setOptions, setText } from "../ui/dom.js";
import { addedItems, attachMenu } from "../ui/menu.js";
import { attachReadout } from "./readout.js";
import { attachZoom } from "./zoom.js";

/** @import { MenuItem } from "../ui/menu.js" */

/** The option that is in the second chart's menu. The cost chart's has the others. */
const BREAKDOWN = "view.by";

/** @returns {MenuItem[]} */
function choicesOf(/** @type {(typeof state.chartOptions)[number]} */ { name, value: chosen, choices }) {
  // A zoom is in the unit of its axis.
  /** @type {Record<string, null>} */
  const unzoom = name === "view.x" ? { "view.zoom": null } : {};
  return choices.map(([value, label], index) => ({
    label,
    checked: value === chosen,
    // The first choice is the default, which a link leaves out.
    run: () => setExtras({ [name]: index === 0 ? null : value, ...unzoom }),
  }));
}

const MENUS = {
  cost: () => [
    ...state.chartOptions.filter(({ name }) => name !== BREAKDOWN).map(choicesOf),
    [{ label: "Target cost…", run: async () => (await import("./target.js")).openTarget() }],
  ],
  ratio: () =>
    state.chartOptions.filter(({ name }) => name === BREAKDOWN && state.measure.hasLayers).map(choicesOf),
};

/** What the second chart shows, as the title of a figure or a table. */
export function measureTitle() {
  const { title, isOfOneRacer } = state.measure;
  return isOfOneRacer ? `${title} for ${racerOf(progress.selected).label}` : title;
}

export function startCharts() {
  const [cost, ratio] = /** @type {HTMLCanvasElement[]} */ ([find("#cost-chart"), find("#ratio-chart")]);
  for (const [name, canvas] of /** @type {const} */ ([
    ["cost", cost],
    ["ratio", ratio],
  ])) {
    const table = {
      label: "Show as a table",
      run: async () => (await import("./chart-table.js")).showAsTable(name),
    };
    attachMenu(find(`#${name} [aria-haspopup]`), () => [...MENUS[name](), [table, ...addedItems[name]]]);
    attachZoom(name, canvas, attachReadout(name, canvas));
    keepDrawn(canvas, { chart: name });
  }

  const switches = [...find(".chart-switch").querySelectorAll("button")];
  for (const button of switches) {
    button.onclick = () => {
      find("#charts").dataset.shown = button.value;
      for (const each of switches) each.ariaPressed = String(each === button);
    };
  }

  const racer = /** @type {HTMLSelectElement} */ (find("#ratio-racer"));
  racer.onchange = () => send({ select: Number(racer.value) });
  const measure = /** @type {HTMLSelectElement} */ (find("#measure"));
  measure.onchange = () => setExtras({ "view.measure": measure.selectedIndex ? measure.value : null });
  // A phone has room for one chart, and a link that names a measure is about that.
  on("open", () => state.extras["view.measure"] && switches[1].click());
  on("change", () => {
    setOptions(measure, state.measure.choices);
    measure.value = state.measure.name;
    racer.hidden = !state.measure.isOfOneRacer;
    find("#about-measure").title = state.measure.about;
    setText(switches[1], measure.selectedIndex ? "Other" : "r");
    setOptions(
      racer,
      state.racers.map(({ id, label }) => [id, label]),
    );
    setText(find("#cost-meaning"), state.costMeaning);
  });
  on("progress", () => {
    racer.value = String(progress.selected);
    racer.style.setProperty("--racer", racerOf(progress.selected).colour);
    state.invitation.forEach((text, place) => setText(find("#invitation").children[place], text));
    setText(find("#ratio-means"), state.measure.caption ?? progress.ratioMeans);
    setText(find("#target-steps"), progress.target ?? "");
    find("#target-steps").hidden = !progress.target;
    find("#invitation").hidden = progress.step > 0 || progress.playing || Boolean(state.landscape);
  });
  on("rest", () => {
    const keys = "The arrow keys read values, + and − zoom, and 0 shows all; its menu has a table.";
    cost.ariaLabel = `Chart of each racer’s cost up to step ${progress.step}. ${progress.verdict} ${keys}`;
    ratio.ariaLabel = `Chart of ${measureTitle()}: ${state.measure.caption ?? `${progress.ratioMeans}.`} ${keys}`;
  });
}
