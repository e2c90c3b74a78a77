// Text that outlasts a reload. A sandboxed frame has no storage, and there it lasts as long as the page.

const PREFIX = "magrad.";

/** @param {() => Storage} area Even naming it can fail. */
function storeIn(area) {
  /** What the browser would not store. @type {Map<string, string | undefined>} */
  const unstored = new Map();
  /** @type {<T>(use: (area: Storage) => T) => T | undefined} */
  function tried(use) {
    try {
      return use(area());
    } catch {
      return undefined;
    }
  }
  const recall = (/** @type {string} */ key) =>
    unstored.has(key) ? unstored.get(key) : (tried((it) => it.getItem(PREFIX + key)) ?? undefined);
  return {
    recall,
    /**
     * Gives whether the browser stored it.
     * @param {string} key
     * @param {string | undefined} text Nothing forgets the key.
     */
    remember(key, text) {
      unstored.set(key, text);
      tried((it) => {
        if (text === undefined) it.removeItem(PREFIX + key);
        else it.setItem(PREFIX + key, text);
        unstored.delete(key);
      });
      return !unstored.has(key);
    },
    keys() {
      const stored = (tried(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX));
      const keys = new Set([...stored.map((key) => key.slice(PREFIX.length)), ...unstored.keys()]);
      return [...keys].filter((key) => recall(key) !== undefined);
    },
  };
}

/** For this tab alone. */
export const { recall, remember } = storeIn(() => sessionStorage);
/** For every tab of this browser, until its data is cleared. */
export const lasting = storeIn(() => localStorage);
