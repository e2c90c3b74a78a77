// The Lessons tab: the lessons and the lecturer's tools, or the editor.
import { pickLessonFile } from "../data/files.js";
import { on, setExtras, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { arrange } from "../ui/arrange.js";
import { el, find } from "../ui/dom.js";
import { attachMenu } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { builtIn, isFinished, openPart, unpack } from "./catalogue.js";
import { openCheck } from "./check.js";
import { courseOf, draftIds, edit, editCopy, editing, readDraft, setEditing } from "./drafts.js";
import { copyCourseLink, saveCourse, titleOf } from "./lesson-files.js";
import { openMake } from "./make.js";
import { view } from "./parts.js";
import { openShare } from "./share.js";
import markup from "./tab.html";
import { writtenAs } from "./text.js";
import "./classroom.css";

/** @import { Entry } from "./catalogue.js" */

const loadEditor = () => import("./editor/editor.js");

/** @param {HTMLElement} panel */
export function mount(panel) {
  const { element, part } = view(markup);
  let isShown = false;
  /** What is on show: a draft's id, and the link's course. */
  let shown = "";
  /** @type {{element: HTMLElement, close: () => void} | undefined} */
  let editor;

  function follow() {
    if (!isShown || state.extras["view.tab"] !== "lessons") return;
    const packed = state.extras["class.course"];
    // A course that the reader has opened goes before their draft.
    if (packed !== undefined && packed !== editing()?.previewed) setEditing(undefined);
    const id = editing()?.id ?? "";
    const wanted = `${id} ${id || packed}`;
    if (shown === (shown = wanted)) return;
    const hadFocus = panel.contains(document.activeElement) || document.activeElement === document.body;
    const hadEditor = Boolean(editor);
    closeEditor();
    arrange(async () => {
      if (!readDraft(id)) {
        await showList(packed);
        if (hadEditor && hadFocus) part("write").focus();
        return;
      }
      const [{ createEditor }, tools] = await Promise.all([loadEditor(), loadTools()]);
      if (shown !== wanted || editor) return;
      editor = createEditor(tools, id);
      element.hidden = true;
      panel.append(editor.element);
      if (hadFocus) find("h2", editor.element).focus();
    });
  }

  function closeEditor() {
    editor?.close();
    editor?.element.remove();
    editor = undefined;
    element.hidden = false;
  }

  /** @param {string | undefined} packed */
  async function showList(packed) {
    part("lessons").replaceChildren(...grouped(builtIn));
    showDrafts();
    part("received").hidden = true;
    if (packed === undefined) return;
    const tools = await loadTools();
    const { course, entries } = unpack(tools, packed);
    const language = writtenAs(course.lessons[0]);
    Object.assign(part("course-title"), language, { textContent: titleOf(course) });
    Object.assign(part("course-summary"), language, { textContent: course.summary });
    part("course").replaceChildren(...grouped(entries));
    part("copy-course").onclick = () => attempt(() => copyCourseLink(tools, course));
    part("save-course").onclick = () => attempt(() => saveCourse(tools, course));
    part("edit-course").onclick = () => attempt(() => editCopy(course));
    part("received").hidden = state.extras["class.course"] !== packed;
  }

  function showDrafts() {
    const tiles = draftIds().flatMap((id) => draftTile(id) ?? []);
    find("ul", part("drafts")).replaceChildren(...tiles);
    part("drafts").hidden = !tiles.length;
  }

  /** @param {Entry[]} entries */
  const copyOf = (entries) => async () => {
    const tools = await loadTools();
    editCopy(courseOf(...entries.map((entry) => entry.read(tools))));
  };
  attachMenu(part("translate"), () => [
    [{ label: "All of them, as a course", run: copyOf(builtIn) }],
    builtIn.map((entry) => ({ label: entry.heading.title, run: copyOf([entry]) })),
  ]);
  part("write").onclick = () =>
    attempt(async () => editCopy(courseOf((await loadEditor()).newLesson(await loadTools()))));
  part("open").onclick = () => attempt(pickLessonFile);
  part("close-course").onclick = () => setExtras({ "class.course": null });
  part("make").onclick = () => attempt(openMake);
  part("check").onclick = () => attempt(openCheck);
  part("share").onclick = () => attempt(openShare);
  panel.append(element);
  on("change", follow);
  addEventListener("storage", showDrafts);
  // Whatever is chosen here needs it, and reports a failure.
  loadTools().catch(() => {});
  return {
    show() {
      isShown = true;
      const draft = editing();
      if (draft?.previewed && draft.previewed === state.extras["class.course"]) edit(draft);
      if ("class.lesson" in state.extras) setExtras({ "class.lesson": null });
      follow();
    },
    hide() {
      [isShown, shown] = [false, ""];
      closeEditor();
    },
  };
}

/** A list of tiles for each run of lessons in one group, under its heading. */
function grouped(/** @type {Entry[]} */ entries) {
  /** @type {HTMLElement[]} */
  const elements = [];
  for (const [place, entry] of entries.entries()) {
    const { group = "" } = entry.heading;
    if (place === 0 || group !== (entries[place - 1].heading.group ?? "")) {
      if (group) elements.push(el("h3", writtenAs(entry.heading), group));
      elements.push(el("ol", { className: "tiles", start: place + 1 }));
    }
    elements.at(-1)?.append(lessonTile(entry, place));
  }
  return elements;
}

/**
 * @param {Entry} entry
 * @param {number} place
 */
function lessonTile(entry, place) {
  const { title, summary = "" } = entry.heading;
  const onclick = () => attempt(async () => openPart(await loadTools(), entry));
  const button = el(
    "button",
    { className: "panel tile", "data-lesson": entry.id, onclick },
    el("span", { className: "number" }, `Lesson ${place + 1}${isFinished(entry) ? " · done ✓" : ""}`),
    el("strong", writtenAs(entry.heading), title),
    el("span", { className: "hint", ...writtenAs(entry.heading) }, summary),
  );
  return el("li", {}, button);
}

function draftTile(/** @type {string} */ id) {
  const course = readDraft(id);
  if (!course) return undefined;
  const { length } = course.lessons;
  const button = el(
    "button",
    { className: "panel tile", onclick: () => edit({ id, lesson: length === 1 ? 0 : null, part: null }) },
    el("span", { className: "number" }, length === 1 ? "Lesson" : `Course of ${length} lessons`),
    el("strong", { dir: "auto" }, titleOf(course)),
  );
  return el("li", {}, button);
}
