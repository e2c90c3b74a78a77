// A chart's values as text: under the pointer, or at the arrow keys.
import { lab, on, state } from "../shell.js";
import { el } from "../ui/dom.js";
import { announce } from "../ui/notices.js";

/** @typedef {"cost" | "ratio"} ChartName */
/** @typedef {{name: string, value: string, racer: number | null}} Value */
/** @typedef {{x: number, top: number, height: number, heading: string, values: Value[]}} Reading */

const KEY_STOPS = 20;

/**
 * @param {ChartName} chart
 * @param {number} share From 0 at the left of the plot to 1 at its right.
 * @returns {Reading | null}
 */
export const read = (chart, share) => JSON.parse(lab.read_chart(chart, share));

/**
 * @param {ChartName} chart
 * @param {HTMLCanvasElement} canvas
 */
export function attachReadout(chart, canvas) {
  const [cursor, box] = ["cursor", "readout"].map((className) => el("div", { className, hidden: true }));
  canvas.after(cursor, box);
  /** @type {number | undefined} */
  let share;

  /** @param {number | undefined} at */
  const show = (at) => {
    share = at;
    const reading = at === undefined ? null : read(chart, at);
    cursor.hidden = box.hidden = !reading;
    if (!reading) return;
    const { x, top, height, heading, values } = reading;
    box.replaceChildren(el("b", {}, heading));
    for (const { name, value, racer } of values) {
      const label = el("span", {}, name);
      label.style.color = state.racers[racer ?? -1]?.colour ?? "";
      box.append(label, el("span", {}, value));
    }
    Object.assign(cursor.style, { left: `${x}px`, top: `${top}px`, height: `${height}px` });
    box.style.left = `${Math.max(0, x > canvas.clientWidth / 2 ? x - box.offsetWidth - 10 : x + 10)}px`;
    return reading;
  };

  canvas.onpointermove = canvas.onpointerdown = (event) => show(lab.chart_share(chart, event.offsetX));
  // A finger's reading stays until the chart loses the focus, since the finger hides it.
  canvas.onpointerleave = (event) => event.pointerType === "touch" || show(undefined);
  canvas.onblur = () => show(undefined);
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") show(undefined);
    const move = { ArrowRight: 1 / KEY_STOPS, ArrowLeft: -1 / KEY_STOPS, Home: -1, End: 1 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const reading = show(Math.min(1, Math.max(0, (share ?? 0) + move)));
    if (reading)
      announce([reading.heading, ...reading.values.map(({ name, value }) => `${name} ${value}`)].join(", "));
  };
  on("progress", () => share === undefined || show(share));
}
