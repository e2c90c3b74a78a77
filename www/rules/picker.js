// Controls that choose one weight: its layer, the unit that it feeds, and the input that it comes from.
import { el, options } from "../ui/dom.js";

/** @import { LayerShape } from "#wasm/lab" */

/**
 * A list with its label beside it.
 * @param {string} label
 * @param {string[]} titles
 */
export function choice(label, titles = []) {
  const list = el("select", { name: label.toLowerCase().replace(" ", "-") });
  const element = el("label", { className: "row" }, label, list);
  const fill = (/** @type {string[]} */ texts) => {
    list.replaceChildren(...options(texts.map((text, index) => [String(index), text])));
  };
  fill(titles);
  return { element, list, fill };
}

/**
 * @param {number} index
 * @param {number} count
 */
export const layerName = (index, count) =>
  index === count - 1 ? "Output layer" : `Hidden layer ${index + 1}`;

/**
 * @param {number} count
 * @param {string} noun
 */
const numbered = (count, noun) => Array.from({ length: count }, (_, index) => `${noun} ${index + 1}`);

/**
 * @param {LayerShape[]} layers
 * @param {boolean} landscape A landscape's weights are its two coordinates.
 * @param {() => void} onchange
 */
export function weightPicker(layers, landscape, onchange) {
  const layer = choice(
    "Weight in",
    layers.map((_, index) => layerName(index, layers.length)),
  );
  const [source, unit] = [choice(landscape ? "Coordinate" : "from"), choice("to")];

  function fillLayer() {
    const { inputs, outputs } = layers[layer.list.selectedIndex];
    const sources = [...numbered(inputs, layer.list.selectedIndex === 0 ? "input" : "unit"), "the bias"];
    source.fill(landscape ? ["x", "y"] : sources);
    unit.fill(numbered(outputs, layer.list.selectedIndex === layers.length - 1 ? "output" : "unit"));
  }
  layer.list.onchange = () => (fillLayer(), onchange());
  source.list.onchange = unit.list.onchange = onchange;

  return {
    elements: (landscape ? [source] : [layer, source, unit]).map(({ element }) => element),

    /** The weight's place in the flat list of all of them. */
    get weight() {
      const { inputs, start } = layers[layer.list.selectedIndex];
      return start + unit.list.selectedIndex * (inputs + 1) + source.list.selectedIndex;
    },

    set weight(place) {
      layer.list.selectedIndex = layers.findLastIndex(({ start }) => start <= place);
      fillLayer();
      const { inputs, start } = layers[layer.list.selectedIndex];
      unit.list.selectedIndex = Math.floor((place - start) / (inputs + 1));
      source.list.selectedIndex = (place - start) % (inputs + 1);
    },
  };
}
