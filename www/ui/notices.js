// Messages to the reader.
import { el, find, iconButton } from "./dom.js";

const PASSING_MS = 6000;
export const NOT_LOADED =
  "Part of the page could not be loaded. The connection may be down, or the site may have been updated.";
/** How Chromium, Firefox and Safari word a failed `import()`. */
const FAILED_IMPORT = /dynamically imported module|Importing a module script failed/;

/** @typedef {{label: string, run: () => unknown}} Action */

/**
 * Shows a message in place of the last. Errors, and messages with actions, stay until they are dismissed.
 * @param {string} text
 * @param {{kind?: "info" | "good" | "error", actions?: Action[]}} [options]
 */
export function notify(text, { kind = "info", actions = [] } = {}) {
  const dismiss = () => notice.remove();
  const buttons = actions.map(({ label, run }) =>
    el("button", { className: "button", onclick: () => (dismiss(), attempt(run)) }, label),
  );
  const notice = el(
    "div",
    { className: "panel notice", "data-kind": kind, role: kind === "error" ? "alert" : undefined },
    el("div", { className: "row" }, el("p", {}, text), ...buttons),
    iconButton("close", "Dismiss", dismiss),
  );
  clearNotices();
  // Everything outside a modal dialog is out of reach.
  const dialog = [...document.querySelectorAll("dialog:modal")].at(-1);
  (dialog?.appendChild(el("div", { className: "notices" })) ?? find("#notices")).append(notice);
  if (kind !== "error") announce(text);
  if (kind !== "error" && !actions.length) setTimeout(dismiss, PASSING_MS);
}

export function clearNotices() {
  for (const notice of document.querySelectorAll(".notice, dialog > .notices")) notice.remove();
}

/** An error is about what the reader last tried, so it goes once something else has worked. */
export function clearErrors() {
  document.querySelector(".notice[data-kind=error]")?.remove();
}

/** Has a screen reader say `text`. */
export function announce(/** @type {string} */ text) {
  find("#announcer").textContent = text;
}

/** What went wrong, as a sentence. A WebAssembly trap is thrown on, since no message can mend it. */
export function explain(/** @type {unknown} */ error) {
  if (error instanceof WebAssembly.RuntimeError) throw error;
  const text = error instanceof Error ? error.message : String(error);
  if (error instanceof TypeError && FAILED_IMPORT.test(text)) return NOT_LOADED;
  return asSentence(text);
}

/** One of the library's messages, with a capital and a full stop. */
export const asSentence = (/** @type {string} */ text) =>
  text.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.?!]$/, "$&.");

/** Shows an error as a notice. A reload mends a part that did not load, and the address keeps the race. */
export function report(/** @type {unknown} */ error) {
  const [text, reload] = [explain(error), { label: "Reload the page", run: () => location.reload() }];
  notify(text, { kind: "error", actions: text === NOT_LOADED ? [reload] : [] });
}

/**
 * Runs `action`, and shows any error as a notice, unless the action was only cancelled. Gives whether it succeeded.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) report(error);
    return false;
  }
}
