// Where everything beyond the first screen joins the page. Each part loads when it is first used.
import { followClassroomKeys } from "./classroom/follow.js";
import { addCloseUps } from "./close-up/entry.js";
import { addData } from "./data/entry.js";
import { addFigures } from "./figures/entry.js";
import { addProblems } from "./problem/entry.js";
import { addRuleTools } from "./rules/entry.js";
import { addStudies } from "./study/entry.js";
import { addPage, addTab } from "./tabs.js";
import { addMenuItem } from "./ui/menu.js";

export function addFeatures() {
  addRuleTools();
  addProblems();
  addCloseUps();
  addStudies();
  addMenuItem("page", {
    label: "Open a link…",
    control: "open",
    run: async () => (await import("./paste-link.js")).askForLink(),
  });
  addData();
  addFigures();
  addTab("lessons", () => import("./classroom/tab.js"));
  addPage("about", () => import("./welcome/page.js"));
  addMenuItem("page", {
    label: "Share and present…",
    control: "share",
    run: async () => (await import("./classroom/share.js")).openShare(),
  });
  followClassroomKeys();
}
