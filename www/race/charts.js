// The cost and r charts' controls. The lab module draws them.
import { keepDrawn } from "../canvases.js";
import { on, progress, racerOf, send, setExtras, state } from "../shell.js";
import { find, setOptions, setText } from "../ui/dom.js";
import { addedItems, attachMenu } from "../ui/menu.js";
import { attachReadout } from "./readout.js";

function costChoices() {
  return state.chartOptions.map(({ name, value: chosen, choices }) =>
    choices.map(([value, label], index) => ({
      label,
      checked: value === chosen,
      // The first choice is the default, which a link leaves out.
      run: () => setExtras({ [name]: index === 0 ? null : value }),
    })),
  );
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
    const choices = name === "cost" ? costChoices : () => [];
    attachMenu(find(`#${name} [aria-haspopup]`), () => [...choices(), [table, ...addedItems[name]]]);
    attachReadout(name, canvas);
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
  on("change", () => {
    setOptions(
      racer,
      state.racers.map(({ id, label }) => [id, label]),
    );
    setText(find("#cost-meaning"), state.costMeaning);
  });
  on("progress", () => {
    racer.value = String(progress.selected);
    racer.style.setProperty("--racer", racerOf(progress.selected).colour);
    setText(find("#ratio-means"), progress.ratioMeans);
    state.invitation.forEach((text, place) => setText(find("#invitation").children[place], text));
    find("#invitation").hidden = progress.step > 0 || progress.playing || Boolean(state.landscape);
  });
  on("rest", () => {
    const keys = "The arrow keys read values; its menu has a table.";
    cost.ariaLabel = `Chart of each racer’s cost up to step ${progress.step}. ${progress.verdict} ${keys}`;
    ratio.ariaLabel = `Chart of r for ${racerOf(progress.selected).label}: ${progress.ratioMeans}. ${keys}`;
  });
}
