// Text typed in the rule editor and not yet raced. It outlasts the dialog and a reload.

const STORAGE_KEY = "magrad.rule-drafts";

/** Each draft, by the rule that it was begun from. @type {Map<string, string>} */
const drafts = new Map(withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? "[]")));

/**
 * A sandboxed frame has no storage, and then drafts last only as long as the page.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export const draftOf = (/** @type {string} */ rule) => drafts.get(rule) ?? rule;

/**
 * @param {string} rule
 * @param {string} text
 */
export function keepDraft(rule, text) {
  if (text === rule) drafts.delete(rule);
  else drafts.set(rule, text);
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify([...drafts])));
}
