// Brings in a part of the page that loads on demand and moves other parts as it arrives.
import { attempt } from "./notices.js";

let underWay = 0;

/**
 * Like `attempt`. Meanwhile `data-arranging` tells a test or an embedding script that controls may still move.
 * @param {() => Promise<unknown>} action
 */
export async function arrange(action) {
  document.body.toggleAttribute("data-arranging", ++underWay > 0);
  await attempt(action);
  document.body.toggleAttribute("data-arranging", --underWay > 0);
}
