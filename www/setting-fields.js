// Fields for the race's settings.
import { bind } from "./bound.js";
import { setSettings, state } from "./shell.js";
import { field } from "./ui/field.js";
import { applyRestrictions } from "./ui/restrict.js";

/** @import { Field } from "#wasm/lab" */

/**
 * Adds to a setting's field, and may give a function that shows each new value.
 * @typedef {(setting: Field, made: ReturnType<typeof field>) => ((value: string) => void) | void} Extension
 */

/**
 * Gives the function that brings `grid` up to date, with a field for each wanted setting that applies.
 * @param {HTMLElement} grid
 * @param {(key: string) => boolean} isWanted
 * @param {object} [options]
 * @param {Record<string, Extension>} [options.extensions] By key.
 * @param {Extension} [options.otherwise] For the other keys.
 */
export function settingFields(grid, isWanted, { extensions = {}, otherwise } = {}) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  const fields = new Map();
  const create = (/** @type {Field} */ setting) => {
    const made = field(setting);
    made.element.dataset.control = setting.name;
    const { show } = bind(made.input, {
      read: () => state.settings[setting.name],
      write: (text) => setSettings({ [setting.name]: text }),
      setError: made.setError,
    });
    const showMore = (extensions[setting.name] ?? otherwise)?.(setting, made);
    return { element: made.element, show: () => (show(), showMore?.(state.settings[setting.name])) };
  };

  return () => {
    const wanted = state.controls.filter(({ name }) => isWanted(name));
    for (const [key, { element }] of fields) element.hidden = !wanted.some((setting) => setting.name === key);
    let previous;
    for (const setting of wanted) {
      const known = fields.get(setting.name) ?? create(setting);
      fields.set(setting.name, known);
      if (!known.element.parentNode)
        grid.insertBefore(known.element, previous ? previous.nextSibling : grid.firstChild);
      known.show();
      previous = known.element;
    }
    applyRestrictions(grid.parentElement ?? grid);
  };
}
