// Setup's section for the network: its layers, activation, starting weights and penalties.
import { settingFields } from "../setting-fields.js";
import { state } from "../shell.js";
import { el, grouped, iconButton, setText } from "../ui/dom.js";
import { enter, keepShowing, withSlider } from "./controls.js";

export const NETWORK_KEYS = "hidden activation init l1 l2".split(" ");
const WIDTHS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 128, 256, 512, 1024, 2048, 4096];
const NEW_LAYER = 16;

/** The widths of the live race's hidden layers. */
export const hiddenWidths = () => state.layers.slice(1).map(({ inputs }) => inputs);

export function mountNetwork(/** @type {HTMLElement} */ container) {
  container.className = "fields";
  const showFields = settingFields(container, (key) => NETWORK_KEYS.includes(key), {
    extensions: { hidden: withLayers },
    otherwise: withSlider,
  });
  keepShowing(container, () => {
    showFields();
    container.closest("section")?.toggleAttribute("hidden", Boolean(state.landscape));
  });
}

/** Shows the layers from inputs to outputs, with buttons for their widths. @type {import("../setting-fields.js").Extension} */
function withLayers(_, { element, input }) {
  const set = (/** @type {number[]} */ widths) => enter(input, widths.join(",") || "none");
  const [inputs, outputs, size] = [0, 1, 2].map(() => el("span", { className: "hint" }));
  const add = el("button", { className: "button" }, "Add a layer");
  const remove = el("button", { className: "button" }, "Remove a layer");
  add.onclick = () => set([...hiddenWidths(), Math.min(hiddenWidths().at(-1) ?? NEW_LAYER, NEW_LAYER)]);
  remove.onclick = () => set(hiddenWidths().slice(0, -1));
  const chain = el("div", { className: "row layer-chain" }, inputs, outputs);
  const row = el("div", { className: "row layer-text" });
  input.replaceWith(chain, row);
  row.append(add, remove, input, size);
  element.classList.add("wide");

  const stepper = (/** @type {number} */ layer) => {
    /** @param {(width: number) => number | undefined} next */
    const resize = (next) =>
      set(hiddenWidths().map((each, index) => (index === layer && next(each)) || each));
    return el(
      "div",
      { className: "stepper", role: "group", "aria-label": `Layer ${layer + 1}` },
      iconButton("minus", `Fewer units in layer ${layer + 1}`, () =>
        resize((now) => WIDTHS.findLast((it) => it < now)),
      ),
      el("output"),
      iconButton("plus", `More units in layer ${layer + 1}`, () =>
        resize((now) => WIDTHS.find((it) => it > now)),
      ),
    );
  };
  const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
    `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

  return () => {
    const [layers, widths] = [state.layers, hiddenWidths()];
    // Steppers stay for as long as their layers do, and so keep the focus.
    const steppers = [...chain.querySelectorAll(".stepper")];
    for (const extra of steppers.slice(widths.length)) extra.remove();
    for (let layer = steppers.length; layer < widths.length; layer++) outputs.before(stepper(layer));
    chain.querySelectorAll("output").forEach((output, layer) => setText(output, grouped(widths[layer])));
    setText(inputs, `${counted(layers[0].inputs, "input")} →`);
    setText(outputs, `→ ${counted(layers[widths.length].outputs, "output")}`);
    setText(size, counted(state.weightCount, "weight"));
    remove.ariaDisabled = String(!widths.length);
  };
}
