// The Lessons tab: the lessons, and the lecturer's tools.
import { setExtras, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { el } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { isFinished, lessons, openPart } from "./catalogue.js";
import { openCheck } from "./check.js";
import { openMake } from "./make.js";
import { view } from "./parts.js";
import { openShare } from "./share.js";
import markup from "./tab.html";
import "./classroom.css";

/** @param {HTMLElement} panel */
export function mount(panel) {
  const { element, part } = view(markup);
  part("make").onclick = () => attempt(openMake);
  part("check").onclick = () => attempt(openCheck);
  part("share").onclick = () => attempt(openShare);
  panel.append(element);
  // Whatever is chosen here needs it, and reports a failure.
  loadTools().catch(() => {});
  return {
    show() {
      if ("class.lesson" in state.extras) setExtras({ "class.lesson": null });
      part("lessons").replaceChildren(...lessons.map(tile));
    },
  };
}

/**
 * @param {import("./catalogue.js").Lesson} lesson
 * @param {number} place
 */
function tile(lesson, place) {
  const button = el(
    "button",
    { className: "panel tile", "data-lesson": lesson.id, onclick: () => attempt(() => openPart(lesson)) },
    el("span", { className: "number" }, `Lesson ${place + 1}${isFinished(lesson) ? " · done ✓" : ""}`),
    el("strong", {}, lesson.title),
    el("span", { className: "hint" }, lesson.summary),
  );
  return el("li", {}, button);
}
