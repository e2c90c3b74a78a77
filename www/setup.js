// The Setup dialog, made from the table of settings. A change takes effect at once.
import { on, setSettings, state } from "./shell.js";
import { openDialog } from "./ui/dialog.js";
import { el } from "./ui/dom.js";
import { field } from "./ui/field.js";
import { attempt, explain } from "./ui/notices.js";
import { applyRestrictions } from "./ui/restrict.js";

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {() => Promise<{mount: (container: HTMLElement) => unknown}>} load
 * @property {string} [control] The name by which an assignment locks or hides it.
 * @property {string[]} [replaces] Keys of the settings that it has its own controls for. It then goes first.
 */

/** @type {Section[]} */
const sections = [];

export function addSetupSection(/** @type {Section} */ section) {
  sections.push(section);
}

export function openSetup() {
  const replaced = ["seed", ...sections.flatMap(({ replaces = [] }) => replaces)];
  const grid = el("div", { className: "fields" });
  /** @type {Map<string, ReturnType<typeof settingField>>} */
  const fields = new Map();

  const update = () => {
    const wanted = state.controls.filter(({ name }) => !replaced.includes(name));
    for (const [key, { element }] of fields) element.hidden = !wanted.some((setting) => setting.name === key);
    let previous;
    for (const setting of wanted) {
      const known = fields.get(setting.name) ?? settingField(setting);
      fields.set(setting.name, known);
      if (!known.element.parentNode)
        grid.insertBefore(known.element, previous ? previous.nextSibling : grid.firstChild);
      // What was typed and refused stays, to be corrected.
      if (!known.input.ariaInvalid) known.input.value = setting.value;
      previous = known.element;
    }
    applyRestrictions(grid);
  };
  update();

  const [before, after] = [true, false].map((first) =>
    sections.filter(({ replaces }) => !!replaces === first),
  );
  const done = el("button", { className: "button primary", onclick: () => dialog.close() }, "Done");
  const content = el(
    "div",
    { className: "stack setup" },
    ...before.map(mounted),
    grid,
    ...after.map(mounted),
    done,
  );
  const dialog = openDialog({ title: "Setup", content, wide: true });
  dialog.addEventListener("close", on("change", update));
}

function settingField(/** @type {Field} */ setting) {
  const made = field(setting);
  made.element.dataset.control = setting.name;
  made.input.onchange = () => {
    try {
      made.setError("");
      setSettings({ [setting.name]: made.input.value });
    } catch (error) {
      made.setError(explain(error));
    }
  };
  return made;
}

function mounted(/** @type {Section} */ { title, load, control }) {
  const container = el("div");
  const section = el(
    "section",
    { className: "stack", "data-control": control },
    el("h3", {}, title),
    container,
  );
  attempt(async () => {
    await (await load()).mount(container);
    applyRestrictions(section.parentElement ?? section);
  });
  return section;
}
