// What each hidden unit responds to. A worker draws the picture, so a large network never stalls the race.
import { openFigure, svgImage } from "../figures/dialog.js";
import { networks, titled } from "../figures/race.js";
import { inWorker } from "../pool.js";
import { pause, placeOf, play, progress, state } from "../shell.js";
import { openDialog, whileOpen } from "../ui/dialog.js";
import { el, find, fromMarkup, grouped, setText } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { headedRow } from "../ui/table.js";
import { hiddenWidths } from "./network.js";
import "./problem.css";
import markup from "./units.html";

/** @param {number} first The racer to begin with. */
export async function openUnits(first) {
  const pages = await inWorker("unitPages", { widths: hiddenWidths() });
  const view = fromMarkup(markup);
  const [racer, page] = view.querySelectorAll("select");
  const [sheet, toggle] = [find(".sheet", view), find("[name=play]", view)];
  racer.append(...state.racers.map(({ label }) => el("option", { value: label }, label)));
  racer.selectedIndex = placeOf(first);
  page.append(...pages.map(({ name }) => el("option", { value: name }, name)));
  const closing = new AbortController();

  /** The chosen units as they are now, ready to be drawn in any look. */
  function capture() {
    const units = { ...networks(), place: racer.selectedIndex, page: pages[page.selectedIndex] };
    /** @type {(look: import("#wasm/lab").Look, signal: AbortSignal) => Promise<import("#wasm/tools").UnitPicture>} */
    return (look, signal) => inWorker("units", { ...units, look }, { signal });
  }

  const ownStep = () => progress.racers[racer.selectedIndex].step;
  const wanted = () => JSON.stringify([racer.value, page.value, ownStep(), sheet.clientWidth, state.theme]);
  let [shown, isDrawing] = ["", false];

  /** Draws one picture at a time, until the last one drawn is up to date. */
  async function refresh() {
    setText(toggle, progress.playing ? "Pause" : "Race");
    if (isDrawing) return;
    isDrawing = true;
    sheet.ariaBusy = "true";
    try {
      while (dialog.open && shown !== wanted()) {
        shown = wanted();
        const [step, subject] = [`Step ${grouped(ownStep())}`, `${racer.value}, ${page.value}`];
        const look = { theme: state.theme, title: "", width: sheet.clientWidth, height: 0 };
        const { svg, rows } = await capture()(look, closing.signal);
        sheet.replaceChildren(await svgImage(svg, `Maps of ${subject}. A table follows.`));
        setText(find(".step", view), step);
        find("tbody", view).replaceChildren(...rows.map(headedRow));
      }
    } finally {
      isDrawing = false;
      sheet.ariaBusy = "false";
    }
  }

  const show = () => void attempt(refresh);
  racer.onchange = page.onchange = show;
  toggle.onclick = () => (progress.playing ? pause() : play());
  find("[name=save]", view).onclick = () => {
    const draw = capture();
    const title = titled(`${racer.value}: ${page.value.toLowerCase()}`, ownStep());
    openFigure({ name: "hidden-units", title, draw: async (look, signal) => (await draw(look, signal)).svg });
  };

  const dialog = openDialog({ title: "Hidden units", content: view, wide: true, racer: first });
  const resizes = new ResizeObserver(show);
  resizes.observe(sheet);
  whileOpen(dialog, "progress", show);
  dialog.addEventListener("close", () => (resizes.disconnect(), closing.abort()));
}
