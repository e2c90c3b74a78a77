// Text that outlasts a reload of this tab. A sandboxed frame has no storage, and there it lasts as long as the page.

/** @type {Map<string, string | undefined>} */
const kept = new Map();

export function recall(/** @type {string} */ key) {
  try {
    return kept.has(key) ? kept.get(key) : (sessionStorage.getItem(`magrad.${key}`) ?? undefined);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {string | undefined} text Nothing forgets the key.
 */
export function remember(key, text) {
  kept.set(key, text);
  try {
    if (text === undefined) sessionStorage.removeItem(`magrad.${key}`);
    else sessionStorage.setItem(`magrad.${key}`, text);
  } catch {
    // `kept` has it.
  }
}
