// Notices a tab that the browser ended while it worked, as a phone does when memory runs short.
// The browser then loads the same link again, which would end the same way.
import { recall, remember } from "./ui/storage.js";

const KEY = "at work";

/** Whether the last page in this tab ended in the middle of its work, with no warning. */
export const endedAbruptly = Boolean(recall(KEY));

/** @type {Set<string>} */
const underWay = new Set();

/**
 * @param {"race" | "workers"} work
 * @param {boolean} isUnderWay
 */
export function noteWork(work, isUnderWay) {
  if (underWay.has(work) === isUnderWay) return;
  underWay[isUnderWay ? "add" : "delete"](work);
  write();
}

/** A tab that is closed, reloaded or put away is hidden first. */
function write() {
  remember(KEY, underWay.size && !document.hidden ? "1" : undefined);
}

document.addEventListener("visibilitychange", write);
addEventListener("pagehide", () => remember(KEY, undefined));
write();
