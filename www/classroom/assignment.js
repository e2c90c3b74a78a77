// Doing an assignment: its instructions, its locks, the standing against its goal, and handing in.
import { addressOf } from "../links.js";
import {
  changed,
  datasetBytes,
  fragment,
  lab,
  on,
  openLink,
  play,
  progress,
  report,
  setExtras,
  state,
} from "../shell.js";
import { copyText } from "../ui/clipboard.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, iconButton, setText } from "../ui/dom.js";
import { field } from "../ui/field.js";
import { attempt, explain, notify } from "../ui/notices.js";
import { restrict } from "../ui/restrict.js";
import markup from "./assignment.html";
import { onChange, rememberAssignment, view, without } from "./parts.js";

/** @typedef {{link: string, task: string, goal: string | null, locked: string[], hidden: string[]}} Assignment */

/**
 * @param {import("./banner.js").Tools} tools
 * @returns {import("./banner.js").Banner}
 */
export function showAssignment(tools) {
  /** @returns {Assignment} */
  const read = () => JSON.parse(tools.read_assignment(lab.plain_fragment(), datasetBytes()));
  const { element, part } = view(markup);
  part("again").onclick = () => attempt(() => openLink(read().link, { keep: ["class.name", "view.embed"] }));
  part("hand-in").onclick = () => {
    judge();
    openHandIn(tools, part("standing").textContent || (part("goal").hidden ? "" : NOT_FINISHED));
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

  /** Announces no change, since that would add an entry to the browser's history. */
  function keepStart() {
    const start = tools.assignment_start(lab.plain_fragment(), datasetBytes());
    if (start) lab.set_extra("class.start", (state.extras["class.start"] = start));
  }

  function followOpened() {
    keepStart();
    if ("class.start" in state.extras) attempt(show);
  }

  function restoreLocked() {
    const restored = tools.restored_link(fragment(), datasetBytes());
    if (!restored) return;
    const { playing } = progress;
    lab.open(restored, undefined, false);
    changed();
    if (playing) play();
  }

  let judged = "";
  let wasOver = false;
  const isOver = () => lab.is_resting() && progress.step === progress.steps;
  function judge() {
    const link = lab.plain_fragment();
    if (link === judged && wasOver === isOver()) return;
    [judged, wasOver] = [link, isOver()];
    const ending = wasOver ? JSON.stringify(report()) : undefined;
    const { status, sentence } = JSON.parse(tools.judge_race(link, datasetBytes(), ending));
    setText(part("standing"), sentence);
    part("standing").dataset.status = status;
    part("again").hidden = status !== "outside_rules";
    part("hand-in").classList.toggle("primary", status === "met");
  }

  show();
  keepStart();
  judge();
  const listeners = [
    onChange((byLink) => (byLink ? followOpened() : restoreLocked())),
    on("progress", () => {
      // The banner outlives its assignment by a moment. And writing the link is too slow for every frame.
      if ("class.start" in state.extras && (wasOver || lab.is_resting())) attempt(judge);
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
 * @param {import("./banner.js").Tools} tools
 * @param {string} standing
 */
function openHandIn(tools, standing) {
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
    try {
      setExtras({ "class.name": tools.student_name(name.input.value) });
    } catch (error) {
      return name.setError(explain(error));
    }
    dialog.close();
    if (await copyText(addressOf(fragment()))) {
      notify("Your link is copied. Nothing has been sent: paste it where your lecturer asked.", {
        kind: "good",
      });
    }
  };
}
