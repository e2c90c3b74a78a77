// Zooming the charts in on a range of steps: by dragging across one, or with the + and − keys.
import { ask, on, setExtras, state } from "../shell.js";
import { el } from "../ui/dom.js";
import { announce } from "../ui/notices.js";

/** @import { ChartName } from "#wasm/lab" */

/** A shorter drag is a click, or a finger that wobbled. */
const LEAST_DRAG_PX = 16;

const showAll = () => setExtras({ "view.zoom": null });

/**
 * @param {ChartName} chart
 * @param {HTMLCanvasElement} canvas
 * @param {() => number | null} cursor How far across the plot its values are being read.
 */
export function attachZoom(chart, canvas, cursor) {
  const band = el("div", { className: "zoom-band", hidden: true });
  const back = el("button", { className: "unzoom", hidden: true }, "Show all");
  back.onclick = () => (showAll(), canvas.focus());
  canvas.after(band, back);
  const canZoom = () => chart === "cost" || state.measure.isOverTime;
  on("change", () => (back.hidden = !(state.extras["view.zoom"] && canZoom())));

  /** Takes shares of the way across the plot. */
  const zoom = (/** @type {number} */ from, /** @type {number} */ to) => {
    const range = ask("chartRange", { chart, from, to }) ?? null;
    setExtras({ "view.zoom": range });
    announce(range ? `Showing ${range.replace(",", " to ")}` : "Showing the whole race");
  };

  /** @type {number | undefined} */
  let start;
  const endDrag = () => ([start, band.hidden] = [undefined, true]);
  const shareAt = (/** @type {number} */ x) => ask("chartShare", { chart, x }) ?? 0;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || !canZoom()) return void endDrag();
    start = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX }) => {
    if (start === undefined) return;
    const width = Math.abs(offsetX - start);
    band.hidden = width < LEAST_DRAG_PX;
    Object.assign(band.style, { left: `${Math.min(start, offsetX)}px`, width: `${width}px` });
  });
  canvas.addEventListener("pointerup", ({ offsetX }) => {
    const [from, to] = [start ?? offsetX, offsetX].map(shareAt).sort((a, b) => a - b);
    if (!band.hidden && from < to) zoom(from, to);
    endDrag();
  });
  canvas.addEventListener("pointercancel", endDrag);
  canvas.addEventListener("dblclick", showAll);
  canvas.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    // With Ctrl, these keys zoom the browser.
    if (ctrlKey || metaKey || !canZoom()) return;
    const centre = cursor() ?? 0.5;
    const factor = { "+": 0.5, "=": 0.5, "-": 2 }[key];
    if (factor) zoom(centre - factor * centre, centre + factor * (1 - centre));
    if (key === "0") showAll();
    if (key === "Escape") endDrag();
  });
}
