// The ways in to other problems and networks. This is all of them that the first screen carries.
import { on, state } from "../shell.js";
import { arrange } from "../ui/arrange.js";
import { find } from "../ui/dom.js";
import { addMenuItem } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";
import { remember } from "../ui/storage.js";

const PAINTING = "setup problem points";

export function addProblems() {
  const paint = async () => (await import("./paint.js")).openPainter();
  addMenuItem("target", { label: "Paint points…", control: PAINTING, run: paint });
  find("#target-map").onclick = () =>
    state.settings.problem === "painted" && !isRestricted(PAINTING) && attempt(paint);
  addMenuItem("card", {
    label: "Hidden units…",
    when: () => !state.landscape && state.settings.hidden !== "none",
    run: async (racer) => (await import("./units.js")).openUnits(racer),
  });
  // A link holds the painting only while the race is on it.
  on("change", () => state.settings.problem === "painted" && remember("painting", state.settings.points));
  on("change", () => state.landscape && arrange(async () => (await import("./landscape.js")).start()));
}
