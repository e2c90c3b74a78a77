// Small pictures of problems. Together they would hold the page, so each is drawn in a task of its own.
import { draw } from "../shell.js";
import { sleep } from "../sleep.js";

/** The problem that each canvas waits to show. @type {Map<HTMLCanvasElement, string | null>} */
const waiting = new Map();

/**
 * Draws a problem's target or landscape, once the canvas has its place in the page.
 * @param {HTMLCanvasElement} canvas
 * @param {string | null} problem Its name, or nothing for the race's own.
 */
export async function drawProblem(canvas, problem) {
  const isDrawing = waiting.size > 0;
  waiting.set(Object.assign(canvas, { ariaBusy: "true" }), problem);
  if (isDrawing) return;
  try {
    for (const next of waiting.keys()) {
      await sleep();
      if (next.isConnected) draw(next, { thumbnail: waiting.get(next) ?? null });
      next.ariaBusy = null;
      waiting.delete(next);
    }
  } finally {
    waiting.clear();
  }
}
