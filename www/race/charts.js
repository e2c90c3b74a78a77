// The cost and r charts' controls. The lab module draws them.
import { lab, on, progress, setExtras, state } from "../shell.js";
import { find, options, setText } from "../ui/dom.js";
import { addedItems, attachMenu } from "../ui/menu.js";
import { attachReadout } from "./readout.js";

/** The cost chart's options, by their keys in a link. The first choice of each is its default. */
const COST_OPTIONS = {
  "view.x": { steps: "By steps", gradients: "By gradient evaluations", seconds: "By seconds on this device" },
  "view.cost": { train: "Training cost", test: "Test cost", both: "Training against test cost" },
  "view.scale": { auto: "Automatic scale", linear: "Linear scale", log: "Logarithmic scale" },
};

function costChoices() {
  return Object.entries(COST_OPTIONS).map(([key, choices]) =>
    Object.entries(choices).map(([value, label], index) => ({
      label,
      checked: state.extras[key] in choices ? state.extras[key] === value : index === 0,
      run: () => setExtras({ [key]: index === 0 ? null : value }),
    })),
  );
}

export function startCharts() {
  const [cost, ratio] = /** @type {HTMLCanvasElement[]} */ ([find("#cost-chart"), find("#ratio-chart")]);
  lab.attach_charts(cost, ratio);
  for (const [name, canvas] of /** @type {const} */ ([
    ["cost", cost],
    ["ratio", ratio],
  ])) {
    const table = {
      label: "Show as a table",
      run: async () => (await import("./chart-table.js")).showAsTable(name),
    };
    const choices = name === "cost" ? costChoices : () => [];
    attachMenu(find(`#${name} [aria-haspopup]`), () => [...choices(), [table, ...addedItems[name]]]);
    attachReadout(name, canvas);
    redrawOnResize(canvas);
  }
  redrawOnZoom();
  lessMotion.onchange = followMotionPreference;
  followMotionPreference();

  const switches = [...find(".chart-switch").querySelectorAll("button")];
  for (const button of switches) {
    button.onclick = () => {
      find("#charts").dataset.shown = button.value;
      for (const each of switches) each.ariaPressed = String(each === button);
    };
  }

  const racer = /** @type {HTMLSelectElement} */ (find("#ratio-racer"));
  racer.onchange = () => lab.select(racer.selectedIndex);
  on("change", () => {
    racer.replaceChildren(...options(state.racers.map(({ label }) => [label, label])));
    setText(find("#cost-meaning"), state.costMeaning);
  });
  on("progress", () => {
    racer.selectedIndex = progress.selected;
    racer.style.setProperty("--racer", state.racers[progress.selected].colour);
    setText(find("#ratio-means"), progress.ratioMeans);
    find("#invitation").hidden = progress.step > 0 || progress.playing || state.landscape;
  });
  on("rest", () => {
    const keys = "The arrow keys read values; its menu has a table.";
    cost.ariaLabel = `Chart of each racer’s cost up to step ${progress.step}. ${progress.verdict} ${keys}`;
    ratio.ariaLabel = `Chart of r for ${racer.value}: ${progress.ratioMeans}. ${keys}`;
  });
}

const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const followMotionPreference = () => lab.set_steady_axis(lessMotion.matches);

const resizes = new ResizeObserver(() => lab.redraw());

export const redrawOnResize = (/** @type {HTMLCanvasElement} */ canvas) => resizes.observe(canvas);
export const forgetCanvas = (/** @type {HTMLCanvasElement} */ canvas) => resizes.unobserve(canvas);

/** A move to another screen can change the pixel ratio without changing any size. */
function redrawOnZoom() {
  const ratioChanged = () => {
    lab.redraw();
    redrawOnZoom();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", ratioChanged, {
    once: true,
  });
}
