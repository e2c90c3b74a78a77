// Doing an assignment: its instructions, its locks, the standing against its goal, and handing in.
import { copyLink, exactLink } from "../links.js";
import { ask, isResting, on, openLink, progress, setExtras, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, iconButton, setText } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { attempt, explain } from "../ui/notices.js";
import { restrict } from "../ui/restrict.js";
import markup from "./assignment.html";
import { rememberAssignment, view, without } from "./parts.js";

/**
 * @param {import("../tools.js").Tools} tools
 * @returns {import("./banner.js").Banner}
 */
export function showAssignment(tools) {
  const read = () => tools("readAssignment", { link: state.link });
  const { element, part } = view(markup);
  part("again").onclick = () => attempt(() => openLink(read().link, { keep: ["class.name", "view.embed"] }));
  /** The standing as the Hand in dialog gives it. A racer may finish while that is open. */
  const outlook = el("p");
  part("hand-in").onclick = () => {
    judge();
    openHandIn(tools, outlook);
  };
  element.append(iconButton("close", "Leave the assignment", () => setExtras(without("class."))));

  /** Two assignments can differ in their races alone, so this follows every link that is opened. */
  function show() {
    const { link, task, goal, locked, hidden } = read();
    part("task").textContent = task;
    part("goal").hidden = !goal;
    find("span", part("goal")).textContent = `${goal}.`;
    restrict({ locked, hidden });
    if (!("class.name" in state.extras)) rememberAssignment(link);
  }

  let judged = "";
  let wasOver = false;
  const isOver = () => isResting && progress.step === progress.steps;
  function judge() {
    const link = state.link;
    if (link === judged && wasOver === isOver()) return;
    [judged, wasOver] = [link, isOver()];
    const report = wasOver ? ask("report", { weights: false }) : null;
    const { status, sentence } = tools("standing", { link, report });
    setText(part("standing"), sentence);
    setText(outlook, sentence || (part("goal").hidden ? "" : NOT_FINISHED));
    outlook.hidden = !outlook.textContent;
    part("standing").dataset.status = status;
    part("again").hidden = status !== "outside_rules";
    part("hand-in").classList.toggle("primary", status === "met");
  }

  show();
  judge();
  const listeners = [
    on("open", () => "class.start" in state.extras && attempt(show)),
    on("progress", () => {
      // The banner outlives its assignment by a moment. And writing the link is too slow for every frame.
      if ("class.start" in state.extras && (wasOver || isResting)) attempt(judge);
    }),
  ];
  return {
    element,
    close() {
      for (const stop of listeners) stop();
      restrict({});
    },
  };
}

const NOT_FINISHED = "This race has not been run to its end, so you have not seen whether it meets the goal.";

/**
 * @param {import("../tools.js").Tools} tools
 * @param {HTMLElement} outlook
 */
function openHandIn(tools, outlook) {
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
  const form = el("form", { className: "stack" }, outlook, name.element, button);
  const dialog = openDialog({ title: "Hand in", content: form });
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      setExtras({ "class.name": tools("studentName", { typed: name.input.value }) });
    } catch (error) {
      return name.setError(explain(error));
    }
    dialog.close();
    await copyLink(
      await exactLink(),
      "Your link is copied. Nothing has been sent: paste it where your lecturer asked.",
    );
  };
}
