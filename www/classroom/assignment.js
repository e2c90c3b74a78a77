// Doing an assignment: its instructions, its locks, the standing against its goal, and handing in.
import { addressOf } from "../links.js";
import { datasetBytes, fragment, lab, on, progress, report, setExtras, state } from "../shell.js";
import { copyText } from "../ui/clipboard.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, iconButton, setText } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { notify } from "../ui/notices.js";
import { restrict } from "../ui/restrict.js";
import markup from "./assignment.html";
import { view, without } from "./parts.js";

/** @typedef {{link: string, task: string, goal: string | null, locked: string[], hidden: string[]}} Assignment */

/**
 * @param {import("./banner.js").Tools} tools
 * @returns {import("./banner.js").Banner}
 */
export function showAssignment(tools) {
  /** @type {Assignment} */
  const { task, goal, locked, hidden } = JSON.parse(
    tools.read_assignment(lab.plain_fragment(), datasetBytes()),
  );
  const { element, part } = view(markup);
  part("task").textContent = task;
  part("goal").hidden = !goal;
  find("span", part("goal")).textContent = `${goal}.`;
  part("hand-in").onclick = () => openHandIn(goal ? part("standing").textContent || NOT_FINISHED : "");
  element.append(iconButton("close", "Leave the assignment", () => setExtras(without("class."))));
  restrict({ locked, hidden });

  function judge() {
    const isOver = goal && lab.is_resting() && progress.step === progress.steps;
    const judged = isOver && tools.judge_race(lab.plain_fragment(), datasetBytes(), JSON.stringify(report()));
    const { met = false, sentence = "" } = judged ? JSON.parse(judged) : {};
    setText(part("standing"), sentence);
    part("standing").dataset.right = String(met);
    part("hand-in").classList.toggle("primary", met);
  }
  judge();
  const stop = on("progress", judge);
  return {
    element,
    close() {
      stop();
      restrict({});
    },
  };
}

const NOT_FINISHED = "This race has not been run to its end, so you have not seen whether it meets the goal.";

function openHandIn(/** @type {string} */ standing) {
  const help =
    "It goes into the link. Your lecturer replays the link, and the best racer at the last step counts.";
  const name = field({ name: "student", label: "Your name", help, value: state.extras["class.name"] ?? "" });
  Object.assign(name.input, {
    required: true,
    maxLength: 100,
    autofocus: true,
    autocomplete: "name",
    autocapitalize: "words",
  });
  const button = el("button", { className: "button primary" }, "Copy my link");
  const form = el(
    "form",
    { className: "stack" },
    ...(standing ? [el("p", {}, standing)] : []),
    name.element,
    button,
  );
  const dialog = openDialog({ title: "Hand in", content: form });
  form.onsubmit = async (event) => {
    event.preventDefault();
    setExtras({ "class.name": name.input.value.trim() });
    dialog.close();
    if (await copyText(addressOf(fragment()))) {
      notify("Your link is copied. Nothing has been sent: paste it where your lecturer asked.", {
        kind: "good",
      });
    }
  };
}
