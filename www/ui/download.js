// Saving.
import { el } from "./dom.js";

/**
 * Saves a file.
 * @param {string} name
 * @param {BlobPart | Uint8Array} data
 * @param {string} [type]
 */
export function download(name, data, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (data)], { type }));
  el("a", { href, download: name }).click();
  // The browser reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
