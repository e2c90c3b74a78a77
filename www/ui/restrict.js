// Locks or hides controls by the names in their `data-control` attributes.

/** @type {{locked: string[], hidden: string[]}} */
let restrictions = { locked: [], hidden: [] };

const FIELDS = "button:not(.term), input, select, textarea, fieldset";

/**
 * Replaces the restrictions in force. They also hold for controls that appear later.
 * @param {{locked?: string[], hidden?: string[]}} names
 */
export function restrict({ locked = [], hidden = [] }) {
  restrictions = { locked, hidden };
  applyRestrictions(document);
}

/**
 * Whether a control is locked or hidden.
 * @param {string | undefined} names One or more, with spaces between.
 * @param {("locked" | "hidden")[]} ways
 */
export function isRestricted(names = "", ways = ["locked", "hidden"]) {
  return names.split(" ").some((name) => ways.some((way) => restrictions[way].includes(name)));
}

/** Call this on controls added outside `openDialog`. */
export function applyRestrictions(/** @type {ParentNode} */ root) {
  for (const field of root.querySelectorAll("[data-locked]")) lock(field, false);
  for (const control of root.querySelectorAll("[data-control]")) {
    const names = control.getAttribute("data-control") ?? "";
    control.toggleAttribute("data-withheld", isRestricted(names, ["hidden"]));
    if (!isRestricted(names, ["locked"])) continue;
    for (const field of control.matches(FIELDS) ? [control] : control.querySelectorAll(FIELDS))
      lock(field, true);
  }
}

/**
 * @param {Element} field
 * @param {boolean} locked
 */
function lock(field, locked) {
  field.toggleAttribute("data-locked", locked);
  field.toggleAttribute("disabled", locked);
}
