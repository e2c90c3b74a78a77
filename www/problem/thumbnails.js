// Small pictures of problems. Together they would hold the page, so each is drawn in a task of its own.
import { sleep } from "../sleep.js";
import { loadWasm } from "../wasm.js";

/** The link that each canvas waits to show. @type {Map<HTMLCanvasElement, string>} */
const waiting = new Map();

/**
 * Draws a link's target or landscape, once the canvas has its place in the page.
 * @param {HTMLCanvasElement} canvas
 * @param {string} link
 */
export async function drawProblem(canvas, link) {
  const isDrawing = waiting.size > 0;
  waiting.set(Object.assign(canvas, { ariaBusy: "true" }), link);
  if (isDrawing) return;
  try {
    const tools = await loadWasm("tools");
    for (const next of waiting.keys()) {
      await sleep();
      if (next.isConnected) tools.draw_problem(next, waiting.get(next) ?? "");
      next.ariaBusy = null;
      waiting.delete(next);
    }
  } finally {
    waiting.clear();
  }
}
