// The editor of a draft: an outline of its lessons and parts, beside the fields of the one that is chosen.
import { state } from "../../shell.js";
import { el, find, setText } from "../../ui/dom.js";
import { attachMenu } from "../../ui/menu.js";
import { asSentence, attempt, notify } from "../../ui/notices.js";
import { lasting } from "../../ui/storage.js";
import { builtIn, openPart, unpack } from "../catalogue.js";
import { courseOf, draftIds, edit, editing, keepDraft, readDraft, setEditing } from "../drafts.js";
import { copyCourseLink, saveCourse, titleOf } from "../lesson-files.js";
import { view } from "../parts.js";
import markup from "./editor.html";
import { showFaults } from "./fields.js";
import { courseFields, lessonFields } from "./lesson-page.js";
import { createPartPage } from "./part-page.js";
import "./editor.css";

/** @import { Lesson, LessonPart } from "#wasm/tools" */
/** @import { Tools } from "../../tools.js" */
/** @import { Place } from "../drafts.js" */

/**
 * What a page of the editor is given. It changes the lesson in place, and then says so.
 * @typedef {object} Context
 * @property {Tools} tools
 * @property {Lesson} lesson
 * @property {() => void} changed
 * @property {(what: string, change: () => void) => void} undoably Makes a change that loses something.
 * @property {(part: LessonPart, holds: boolean) => void} concluded
 */

/** The parts, as text, that their own results did not bear out. @type {Set<string>} */
const refuted = new Set(JSON.parse(lasting.recall("refuted") ?? "[]"));
/** Each edit of such a part adds another, so only the latest outlast a reload. */
const MOST_REFUTED_KEPT = 100;
const isRefuted = (/** @type {LessonPart} */ part) => refuted.has(JSON.stringify(part));

/** A part about the race as it is set up. @returns {LessonPart} */
const newPart = (/** @type {Tools} */ tools) => ({
  ...{ setting: "", question: "", choices: ["", ""], answer: 0, seeds: 1, about_r: false },
  ...{ link: tools("partLink", { link: state.link }), numbers: {}, derived: {}, claims: [], explanation: [] },
});

/** @returns {Lesson} */
export const newLesson = (/** @type {Tools} */ tools) => ({
  ...{ title: "", summary: "", group: "", language: "", direction: "auto", next: "" },
  parts: [newPart(tools)],
});

const nameOf = (/** @type {Place} */ { lesson, part }) =>
  lesson === null ? "The course" : `Lesson ${lesson + 1}${part === null ? "" : `, part ${part + 1}`}`;

/**
 * @param {Tools} tools
 * @param {string} id
 */
export function createEditor(tools, id) {
  const { element, part: piece } = view(markup);
  let course = readDraft(id) ?? courseOf();
  /** @type {Place} */
  let place = { lesson: null, part: null };
  let closing = new AbortController();
  /** Until the author tries to use the draft, a field that is merely empty is no fault. */
  let isStrict = false;

  const chosenLesson = () => course.lessons[place.lesson ?? -1];

  function changed() {
    const isKept = keepDraft(id, course);
    piece("kept").className = isKept ? "hint" : "error";
    const warning = "This browser cannot keep the draft. Save the file before you leave.";
    setText(piece("kept"), isKept ? "Kept in this browser as you type" : warning);
    drawState();
  }

  function drawState() {
    setText(find("h2", element), titleOf(course));
    drawOutline();
    const faults = tools("faults", { course, ...place });
    showFaults(
      piece("page"),
      faults.filter((fault) => isStrict || !fault.is_unwritten),
    );
  }

  /** @type {Context["undoably"]} */
  function undoably(what, change) {
    const [before, placeBefore] = [JSON.stringify(course), place];
    change();
    changed();
    const after = JSON.stringify(course);
    function run() {
      if (JSON.stringify(readDraft(id)) !== after)
        throw new Error("The draft has changed since, so this is not undone.");
      keepDraft(id, JSON.parse(before));
      place = placeBefore;
      // This editor may have been closed since, and another opened on the draft.
      dispatchEvent(new Event("storage"));
    }
    notify(what, { actions: [{ label: "Undo", run }] });
  }

  /** Shows the fields of a place, or of the nearest one that exists. */
  function choose(/** @type {Place} */ { lesson: lessonPlace, part: partPlace }) {
    const lesson = course.lessons[lessonPlace ?? -1];
    const part = lesson?.parts[partPlace ?? -1];
    place = { lesson: lesson ? lessonPlace : null, part: part ? partPlace : null };
    setEditing({ id, ...place });
    closing.abort();
    closing = new AbortController();
    /** @type {Context} */
    const context = {
      ...{ tools, lesson, changed, undoably },
      concluded(part, holds) {
        refuted[holds ? "delete" : "add"](JSON.stringify(part));
        lasting.remember("refuted", JSON.stringify([...refuted].slice(-MOST_REFUTED_KEPT)));
        drawOutline();
      },
    };
    const fields = part
      ? [createPartPage(context, part, closing.signal)]
      : lesson
        ? lessonFields(context, () => go({ ...place, part: 0 }))
        : courseFields(context, course);
    piece("page").replaceChildren(...fields);
    setText(piece("place"), nameOf(place));
    const { list, index } = siblings();
    piece("up").hidden = piece("down").hidden = list.length < 2;
    piece("up").ariaDisabled = String(index === 0);
    piece("down").ariaDisabled = String(index === list.length - 1);
    piece("remove").hidden = Boolean(part) && list.length < 2;
    setText(piece("remove"), list.length > 1 ? "Remove" : "Delete the draft");
    piece("add-part").hidden = !lesson;
    drawState();
  }

  function go(/** @type {Place} */ to) {
    choose(to);
    changed();
    piece("place").focus();
  }

  /** The list that the chosen lesson or part is in, and its place there. */
  function siblings() {
    /** @type {unknown[]} */
    const list = place.part !== null ? chosenLesson().parts : place.lesson !== null ? course.lessons : [];
    const at = (/** @type {number} */ index) => ({
      ...place,
      [place.part === null ? "lesson" : "part"]: index,
    });
    return { list, index: place.part ?? place.lesson ?? 0, at };
  }

  function move(/** @type {number} */ by) {
    const { list, index, at } = siblings();
    if (!list[index + by]) return;
    list.splice(index + by, 0, ...list.splice(index, 1));
    choose(at(index + by));
    changed();
  }

  function remove() {
    const { list, index, at } = siblings();
    if (list.length > 1) {
      undoably(`${nameOf(place)} was removed.`, () => list.splice(index, 1));
      return go(at(Math.min(index, list.length - 1)));
    }
    keepDraft(id, undefined);
    edit(undefined);
    const run = () => (keepDraft(id, course), edit({ id, ...place }));
    notify(`“${titleOf(course)}” was deleted.`, { actions: [{ label: "Undo", run }] });
  }

  /** What the outline last showed. It is left alone until that changes, since a press on it may be under way. */
  let outlined = "";

  function drawOutline() {
    /** @type {{to: Place, title: string, isFalse?: boolean}[]} */
    const lines = course.lessons.flatMap(({ title, parts }, lesson) => [
      { to: { lesson, part: null }, title: title || "Untitled" },
      ...(lesson === place.lesson ? parts : []).map((it, part) => ({
        ...{ to: { lesson, part }, title: it.question || "No question yet", isFalse: isRefuted(it) },
      })),
    ]);
    if (course.lessons.length !== 1 || course.title || course.summary || place.lesson === null)
      lines.unshift({ to: { lesson: null, part: null }, title: course.title || "Untitled" });
    if (outlined === (outlined = JSON.stringify([lines, place]))) return;
    const buttons = lines.map(({ to, title, isFalse }) => {
      const label = to.part === null ? nameOf(to) : `Part ${to.part + 1}`;
      return el(
        "button",
        {
          "aria-current": nameOf(to) === nameOf(place),
          "data-is-part": to.part !== null,
          onclick: () => go(to),
        },
        el("span", { className: isFalse ? "error" : "hint" }, isFalse ? `${label} · not borne out` : label),
        el("span", { dir: "auto" }, title),
      );
    });
    piece("outline").replaceChildren(...buttons);
  }

  /** Goes to the first fault, of one lesson or of them all, and gives whether there is none. */
  function isSound(/** @type {number | null} */ only = null) {
    const fault = tools("firstFault", { course: only === null ? course : courseOf(course.lessons[only]) });
    if (!fault) return true;
    isStrict = true;
    go({ lesson: only ?? fault.lesson ?? null, part: fault.part ?? null });
    const field = piece("page").querySelector('[aria-invalid="true"]');
    if (field instanceof HTMLElement) field.focus();
    else piece("page").querySelector(".error:not(:empty)")?.scrollIntoView({ block: "center" });
    notify(`${nameOf(place)} is not ready, at “${fault.field}”. ${asSentence(fault.message)}`, {
      kind: "error",
    });
    return false;
  }

  async function preview() {
    if (!isSound(place.lesson)) return;
    const packed = tools("packCourse", { course: chosenLesson() ? courseOf(chosenLesson()) : course });
    setEditing({ id, ...place, previewed: packed });
    await openPart(tools, unpack(tools, packed).entries[0], place.part ?? 0);
  }

  async function copy() {
    if (!isSound()) return;
    const lesson = course.lessons.findIndex(({ parts }) => parts.some(isRefuted));
    const where =
      lesson < 0 ? "" : nameOf({ lesson, part: course.lessons[lesson].parts.findIndex(isRefuted) });
    await copyCourseLink(tools, course, where && `${where} is not borne out, and will tell students so.`);
  }

  function addLesson(/** @type {Lesson} */ lesson) {
    go({ lesson: course.lessons.push(lesson) - 1, part: null });
  }

  attachMenu(piece("add-lesson"), () => [
    [{ label: "A new lesson", run: () => addLesson(newLesson(tools)) }],
    draftIds()
      .flatMap((other) => (other === id ? [] : (readDraft(other)?.lessons ?? [])))
      .map((lesson) => ({ label: `Your “${lesson.title || "Untitled"}”`, run: () => addLesson(lesson) })),
    builtIn.map((entry) => ({ label: entry.heading.title, run: () => addLesson(entry.read(tools)) })),
  ]);
  piece("add-part").onclick = () =>
    attempt(() => go({ ...place, part: chosenLesson().parts.push(newPart(tools)) - 1 }));
  piece("up").onclick = () => move(-1);
  piece("down").onclick = () => move(1);
  piece("remove").onclick = remove;
  piece("leave").onclick = () => edit(undefined);
  piece("preview").onclick = () => attempt(preview);
  piece("copy").onclick = () => attempt(copy);
  piece("save").onclick = () => attempt(() => saveCourse(tools, course));

  /** The same draft may be open in another tab, and whichever is typed in next must start from the other's text. */
  function followOtherTab() {
    const kept = readDraft(id);
    if (!kept) return edit(undefined);
    if (JSON.stringify(kept) === JSON.stringify(course)) return;
    course = kept;
    choose(place);
  }
  addEventListener("storage", followOtherTab);
  choose(editing() ?? place);
  changed();
  return {
    element,
    close() {
      closing.abort();
      removeEventListener("storage", followOtherTab);
    },
  };
}
