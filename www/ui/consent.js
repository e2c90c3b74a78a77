// Asks before long work.
import { openDialog } from "./dialog.js";
import { el } from "./dom.js";

let agreedLink = "";

/** Spares the reader a second question about the work at `link`, which they have just agreed to. */
export const agreeTo = (/** @type {string} */ link) => void (agreedLink = link);

/**
 * @param {{link: string, title: string, sentence: string}} work
 * @returns {Promise<boolean>}
 */
export async function confirmed({ link, title, sentence }) {
  const isAgreed = link === agreedLink;
  agreedLink = "";
  if (isAgreed) return true;
  const button = (/** @type {string} */ label, /** @type {string} */ answer) =>
    el(
      "button",
      { className: answer ? "button primary" : "button", onclick: () => dialog.close(answer) },
      label,
    );
  const buttons = el("div", { className: "row" }, button("Run it", "run"), button("Not now", ""));
  const dialog = openDialog({
    title,
    content: el("div", { className: "stack" }, el("p", {}, sentence), buttons),
  });
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "run")),
  );
}
