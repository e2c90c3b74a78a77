// The ways in to other problems and networks. This is all of them that the first screen carries.
import { addSetupSection } from "../setup-sections.js";
import { on, state } from "../shell.js";
import { find } from "../ui/dom.js";
import { addMenuItem } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";

export const PROBLEM_KEYS = "problem formula stripes start gradient-noise samples noise features".split(" ");
export const NETWORK_KEYS = "hidden activation init l1 l2".split(" ");
const PAINTING = "setup problem points";

export function addProblems() {
  addSetupSection({ title: "Problem", replaces: PROBLEM_KEYS, load: () => import("./picker.js") });
  addSetupSection({ title: "Network", replaces: NETWORK_KEYS, load: () => import("./network.js") });
  const paint = async () => (await import("./paint.js")).openPainter();
  addMenuItem("target", { label: "Paint points…", control: PAINTING, run: paint });
  find("#target-map").onclick = () =>
    state.settings.problem === "painted" && !isRestricted(PAINTING) && attempt(paint);
  addMenuItem("card", {
    label: "Hidden units…",
    when: () => !state.landscape && state.settings.hidden !== "none",
    run: async (racer) => (await import("./units.js")).openUnits(racer),
  });
  on("change", () => state.landscape && attempt(async () => (await import("./landscape.js")).start()));
}
