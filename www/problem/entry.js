// The ways in to other problems and networks. This is all of them that the first screen carries.
import { addSetupSection } from "../setup.js";
import { on, state } from "../shell.js";
import { addMenuItem } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";

export const PROBLEM_KEYS = "problem formula stripes start gradient-noise samples noise features".split(" ");
export const NETWORK_KEYS = "hidden activation init l1 l2".split(" ");

export function addProblems() {
  addSetupSection({ title: "Problem", replaces: PROBLEM_KEYS, load: () => import("./picker.js") });
  addSetupSection({ title: "Network", replaces: NETWORK_KEYS, load: () => import("./network.js") });
  addMenuItem("target", {
    label: "Paint points…",
    control: "setup problem points",
    run: async () => (await import("./paint.js")).openPainter(),
  });
  addMenuItem("card", {
    label: "Hidden units…",
    when: () => !state.landscape && state.settings.hidden !== "none",
    run: async (racer) => (await import("./units.js")).openUnits(racer),
  });

  let hasShownLandscape = false;
  on("change", () => {
    hasShownLandscape ||= state.landscape;
    if (hasShownLandscape) attempt(async () => (await import("./landscape.js")).followRace());
  });
}
