// Shows the lesson or the assignment that the link's `class.*` keys describe, beside the race.
import { state } from "../shell.js";
import { loadTools } from "../tools.js";
import { find } from "../ui/dom.js";
import { showAssignment } from "./assignment.js";
import { showLesson } from "./lesson.js";
import "./classroom.css";

/** @typedef {{element: HTMLElement, close: () => void}} Banner */

/** Keys that change nothing in the banner. */
const UNSEEN = ["class.name", "class.start"];

/** @type {Banner | undefined} */
let banner;
let shown = "[]";

export async function followLink() {
  const tools = await loadTools();
  const keys = Object.entries(state.extras).filter(
    ([key]) => key.startsWith("class.") && !UNSEEN.includes(key),
  );
  if (shown === (shown = JSON.stringify(keys))) return;
  const hadFocus = find("#banner").contains(document.activeElement);
  banner?.close();
  banner?.element.remove();
  banner = undefined;
  // A course with no lesson open is shown in the Lessons tab.
  if (keys.every(([key]) => key === "class.course"))
    return void (hadFocus && find('[role="tab"][aria-selected="true"]').focus());
  banner = "class.lesson" in state.extras ? showLesson(tools) : showAssignment(tools);
  find("#banner").append(banner.element);
  if (!document.activeElement?.checkVisibility() || document.activeElement === document.body) {
    find("h2", banner.element).focus();
  }
}
