// Fields for the race's settings.
import { setSettings, state } from "./shell.js";
import { field } from "./ui/field.js";
import { explain } from "./ui/notices.js";
import { applyRestrictions } from "./ui/restrict.js";

/**
 * Adds to a setting's field, and may give a function that shows each new value.
 * @typedef {(setting: Field, made: ReturnType<typeof field>) => ((value: string) => void) | void} Extension
 */

/**
 * Gives the function that brings `grid` up to date, with a field for each wanted setting that applies.
 * @param {HTMLElement} grid
 * @param {(key: string) => boolean} isWanted
 * @param {object} [options]
 * @param {(settings: Record<string, string>) => unknown} [options.apply]
 * @param {Record<string, Extension>} [options.extensions] By key.
 * @param {Extension} [options.otherwise] For the other keys.
 */
export function settingFields(grid, isWanted, { apply = setSettings, extensions = {}, otherwise } = {}) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  const fields = new Map();
  const create = (/** @type {Field} */ setting) => {
    const made = field(setting);
    made.element.dataset.control = setting.name;
    made.input.onchange = async () => {
      try {
        made.setError("");
        await apply({ [setting.name]: made.input.value });
      } catch (error) {
        made.setError(explain(error));
      }
    };
    return { ...made, show: (extensions[setting.name] ?? otherwise)?.(setting, made) };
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
      // What was typed and refused stays, to be corrected.
      if (!known.input.ariaInvalid) known.input.value = setting.value;
      if (known.show) known.show(setting.value);
      previous = known.element;
    }
    applyRestrictions(grid.parentElement ?? grid);
  };
}
