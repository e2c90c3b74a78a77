// The ways in to the views that stand beside the charts. This is all of them that the first screen carries.
import { on, placeOf, setExtras, state } from "../shell.js";
import { arrange } from "../ui/arrange.js";
import { addMenuItem } from "../ui/menu.js";

/** Each view's module, by its key in a link. */
const VIEWS = {
  "view.enlarged": () => import("./enlarged.js"),
  "view.weights": () => import("./weights.js"),
};

export function addCloseUps() {
  addMenuItem("card", {
    label: "Enlarge the map",
    when: () => !state.landscape,
    run: (racer) => show("view.enlarged", [placeOf(racer)]),
  });
  addMenuItem("card", {
    label: "The landscape along its path",
    when: () => !state.landscape,
    run: (racer) => show("view.weights", [placeOf(racer)]),
  });
  addMenuItem("cost", {
    label: "The network’s landscape",
    when: () => !state.landscape,
    run: () => show("view.weights", state.racers.length > 1 ? [0, 1] : [0]),
  });
  for (const [key, load] of Object.entries(VIEWS)) {
    /** @type {() => void} */
    const stop = on("change", () => state.extras[key] && arrange(async () => (await load(), stop())));
  }
}

/**
 * Opens one view in the place of any other, and takes the reader to it.
 * @param {keyof typeof VIEWS} key
 * @param {number[]} places The racers that it is of.
 */
async function show(key, places) {
  setExtras({ "view.enlarged": null, "view.weights": null, [key]: places.map((place) => place + 1).join() });
  (await VIEWS[key]()).panel.focus();
}
