// Copying.

/** Copies text. Where the browser will not allow that, shows it selected instead and gives false. */
export async function copyText(/** @type {string} */ text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    (await import("./dialog.js")).offerToCopy(text);
    return false;
  }
}
