// What features add to the Setup dialog, which itself loads when it is first opened.

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {() => Promise<{mount: (container: HTMLElement) => unknown}>} load
 * @property {string} [control] The name by which an assignment locks or hides it.
 * @property {string[]} [replaces] Keys of the settings that it has its own controls for. It then goes first.
 */

/** @type {Section[]} */
export const sections = [];

export function addSetupSection(/** @type {Section} */ section) {
  sections.push(section);
}
