// The views beside the race. Each is loaded when first shown, and the link's `view.tab` says which is.
import { on, pause, setExtras, state } from "./shell.js";
import { arrange } from "./ui/arrange.js";
import { el, find } from "./ui/dom.js";
import { attempt } from "./ui/notices.js";
import { applyRestrictions } from "./ui/restrict.js";

/** @typedef {{show?: () => void, hide?: () => void, start?: (what: string) => unknown, results?: () => Promise<string>}} View */
/** @typedef {{mount: (panel: HTMLElement) => View | void | Promise<View | void>}} ViewModule */
/** @typedef {{button?: HTMLElement, panel: HTMLElement, load?: () => Promise<ViewModule>, view?: Promise<View>}} Tab */

const ORDER = ["race", "compare", "paper", "lessons"];

/** @type {Map<string, Tab>} */
const tabs = new Map();
let shown = "";

/**
 * @param {string} name As in `view.tab`; with a capital, the tab's label.
 * @param {() => Promise<ViewModule>} [load]
 */
export function addTab(name, load) {
  const panel = load ? find("main").appendChild(el("div", { id: `panel-${name}` })) : find(`#panel-${name}`);
  const button = el("button", {
    id: `tab-${name}`,
    role: "tab",
    textContent: name[0].toUpperCase() + name.slice(1),
    "aria-controls": panel.id,
    onclick: () => attempt(() => showTab(name)),
  });
  panel.setAttribute("role", "tabpanel");
  panel.setAttribute("aria-labelledby", button.id);
  tabs.set(name, { button, panel, load });
  find("#tabs").replaceChildren(...ORDER.flatMap((each) => tabs.get(each)?.button ?? []));
}

/**
 * A view that has no tab. The link whose id is its name leads to it, and leaves the race as it is.
 * @param {string} name As in `view.tab`.
 * @param {() => Promise<ViewModule>} load
 */
export function addPage(name, load) {
  tabs.set(name, { panel: find("main").appendChild(el("div", { id: `panel-${name}` })), load });
  find(`#${name}`).onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    attempt(() => showTab(name));
  };
}

/** Shows a tab, and gives what its module's `mount` gave. */
export function showTab(/** @type {string} */ name) {
  if (name !== shown) setExtras({ "view.tab": name === "race" ? null : name });
  return viewOf(name);
}

export function startTabs() {
  addTab("race");
  find("#tabs").onkeydown = (event) => {
    const buttons = [...find("#tabs").querySelectorAll("button")];
    const current = buttons.findIndex((button) => button === event.target);
    const next = { ArrowRight: (current + 1) % buttons.length, ArrowLeft: current - 1, Home: 0, End: -1 }[
      event.key
    ];
    if (next !== undefined) buttons.at(next)?.focus();
  };
  on("change", followLink);
  followLink();
}

function followLink() {
  const name = tabs.has(state.extras["view.tab"]) ? state.extras["view.tab"] : "race";
  if (name === shown) return;
  const left = tabs.get(shown)?.view;
  shown = name;
  const inTabOrder = ORDER.includes(name) ? name : "race";
  for (const [each, { button, panel }] of tabs) {
    if (button)
      Object.assign(button, { ariaSelected: String(each === name), tabIndex: each === inTabOrder ? 0 : -1 });
    panel.hidden = each !== name;
  }
  if (name !== "race") pause();
  arrange(async () => {
    (await left?.catch(() => undefined))?.hide?.();
    const view = await viewOf(name);
    if (shown === name) view.show?.();
  });
}

/** @returns {Promise<View>} */
async function viewOf(/** @type {string} */ name) {
  const tab = tabs.get(name);
  if (!tab?.load) return {};
  tab.view ??= tab.load().then(async ({ mount }) => {
    const view = await mount(tab.panel);
    applyRestrictions(tab.panel);
    return view ?? {};
  });
  // A load that failed is tried again next time.
  tab.view.catch(() => (tab.view = undefined));
  return tab.view;
}
