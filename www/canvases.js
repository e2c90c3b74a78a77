// The canvases that follow the race. Frames draw them, once the race knows of each and of its size.
import { draw, requestFrame } from "./shell.js";

/** @import { Picture } from "#wasm/lab" */

/** @type {Map<Element, () => void>} */
const redraws = new Map();
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => redraws.get(target)?.()));

/**
 * Keeps a picture on a canvas, and gives the function that lets the canvas go.
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 */
export function keepDrawn(canvas, picture) {
  const redraw = () => (draw(canvas, picture), requestFrame());
  redraws.set(canvas, redraw);
  resizes.observe(canvas);
  redraw();
  return () => (resizes.unobserve(canvas), redraws.delete(canvas));
}

/** A zoom, or a move to another screen, can change the pixel ratio without changing any size. */
function followPixelRatio() {
  redraws.forEach((redraw) => redraw());
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, {
    once: true,
  });
}
followPixelRatio();
