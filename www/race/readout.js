// A chart's values as text: under the pointer, or at the arrow keys.
import { ask, on } from "../shell.js";
import { el } from "../ui/dom.js";
import { announce } from "../ui/notices.js";

/** @import { ChartName } from "#wasm/lab" */

const KEY_STOPS = 20;

/**
 * Gives a function that says how far across the plot values are being read.
 * @param {ChartName} chart
 * @param {HTMLCanvasElement} canvas
 */
export function attachReadout(chart, canvas) {
  const [cursor, box] = ["cursor", "readout"].map((className) => el("div", { className, hidden: true }));
  canvas.after(cursor, box);
  /** @type {number | null} */
  let share = null;

  /** @param {number | null} at From 0 at the left of the plot to 1 at its right. */
  const show = (at) => {
    share = at;
    const reading = at === null ? null : ask("readChart", { chart, share: at });
    cursor.hidden = box.hidden = !reading;
    if (!reading) return;
    const { x, top, height, heading, values } = reading;
    box.replaceChildren(el("b", {}, heading));
    for (const { name, value, colour } of values) {
      const label = el("span", {}, name);
      label.style.color = colour;
      box.append(label, el("span", {}, value));
    }
    Object.assign(cursor.style, { left: `${x}px`, top: `${top}px`, height: `${height}px` });
    box.style.left = `${Math.max(0, x > canvas.clientWidth / 2 ? x - box.offsetWidth - 10 : x + 10)}px`;
    return reading;
  };

  canvas.onpointermove = canvas.onpointerdown = (event) =>
    show(ask("chartShare", { chart, x: event.offsetX }));
  // A finger's reading stays until the chart loses the focus, since the finger hides it.
  canvas.onpointerleave = (event) => event.pointerType === "touch" || show(null);
  canvas.onblur = () => show(null);
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") show(null);
    const move = { ArrowRight: 1 / KEY_STOPS, ArrowLeft: -1 / KEY_STOPS, Home: -1, End: 1 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const reading = show(Math.min(1, Math.max(0, (share ?? 0) + move)));
    if (reading)
      announce([reading.heading, ...reading.values.map(({ name, value }) => `${name} ${value}`)].join(", "));
  };
  on("progress", () => share === null || show(share));
  return () => share;
}
