// One part of a lesson: a prediction, the experiment, then what happened.
import { inWorker, POOL_SIZE } from "../pool.js";
import { goTo, isResting, on, openLink, pause, progress, setExtras, state } from "../shell.js";
import { showTab } from "../tabs.js";
import { agreeTo, confirmed } from "../ui/consent.js";
import { el, find, iconButton } from "../ui/dom.js";
import { attachMenu } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { recall, remember } from "../ui/storage.js";
import { addressedPart, markFinished, openPart } from "./catalogue.js";
import { courseOf, edit, editCopy, editing, setEditing } from "./drafts.js";
import { saveCourse } from "./lesson-files.js";
import markup from "./lesson.html";
import { view } from "./parts.js";
import { showText } from "./text.js";

/** @import { Conclusion } from "#wasm/tools" */

const STAGES = ["asking", "running", "explained"];

/**
 * @param {import("../tools.js").Tools} tools
 * @returns {import("./banner.js").Banner}
 */
export function showLesson(tools) {
  const { entries, entry, lesson, index } = addressedPart(tools);
  const step = lesson.parts[index];
  const plan = tools("planPart", { part: step, cores: POOL_SIZE });
  const { element, part } = view(markup);
  const form = /** @type {HTMLFormElement} */ (part("asking"));
  let stage = "asking";
  let cancellation = new AbortController();

  const write = (/** @type {HTMLElement} */ place, /** @type {string} */ markdown) =>
    showText(place, tools("renderText", { markdown }), lesson);

  /**
   * @param {string} next
   * @param {HTMLElement} focus
   */
  function enter(next, focus) {
    stage = next;
    for (const each of STAGES) part(each).hidden = each !== stage;
    // The reader may have moved on to the race's own controls.
    const active = document.activeElement;
    if (element.contains(active) || active === document.body || stage === "explained") focus.focus();
  }

  const chosen = () => Number(new FormData(form).get("choice"));

  /** Makes a prediction outlast a reload. */
  const predictionKey = `prediction ${entry.key}:${index}`;

  async function mayRun() {
    pause();
    const sentence = `It takes ${plan.estimate} on a laptop, and longer on a phone. “Start over” stops it.`;
    const isAgreed = await confirmed({ link: plan.link, title: "This is a long experiment", sentence });
    if (isAgreed && plan.study) agreeTo(plan.study.link);
    return isAgreed;
  }

  async function run({ isUnderWay = false } = {}) {
    if (plan.isLong && !isUnderWay && !(await mayRun())) return;
    remember(predictionKey, String(chosen()));
    const { signal } = (cancellation = new AbortController());
    write(part("prediction"), step.choices[chosen() - 1]);
    part("skip").hidden = Boolean(plan.study);
    enter("running", plan.study ? find("h2", element) : part("skip"));
    try {
      if (!isUnderWay) await openLink(plan.link, { play: !plan.study, keep: ["class.", "view.embed"] });
      if (matchMedia("(max-width: 959px)").matches) find("#panel-race").scrollIntoView();
      const [seeds] = await Promise.all(plan.study ? [studyValues()] : [raceValues(signal), raceEnd(signal)]);
      if (!signal.aborted) explain(tools("concludePart", { part: step, seeds }));
    } catch (error) {
      if (signal.aborted) return;
      enter("asking", find("button", form));
      throw error;
    }
  }

  const valuesIn = (/** @type {string} */ results) => tools("partValues", { numbers: step.numbers, results });

  /** The numbers come from the lesson's own link, whatever the reader does to the race meanwhile. */
  function raceValues(/** @type {AbortSignal} */ signal) {
    const onSeed = (/** @type {number} */ later) =>
      inWorker("runPart", { part: step, later, measures: plan.measures }, { signal }).then(valuesIn);
    return Promise.all(Array.from({ length: step.seeds }, (_, later) => onSeed(later)));
  }

  async function studyValues() {
    const results = (await (await showTab(state.extras["view.tab"])).results?.()) ?? "{}";
    if (JSON.parse(results).link === plan.study?.link) return [valuesIn(results)];
    throw new Error(
      "The study was changed, so it does not answer the lesson’s question. Run the experiment again.",
    );
  }

  function explain(/** @type {Conclusion} */ { holds, explanation, claims, missing }) {
    const isRight = holds && chosen() === step.answer;
    const verdict = isRight ? "As you predicted." : "Not what you predicted. The answer is:";
    const answer = write(el("div"), step.choices[step.answer - 1]);
    part("outcome").replaceChildren(
      ...(holds ? [verdict, answer] : ["This run does not bear out the lesson."]),
    );
    part("outcome").dataset.right = String(isRight);
    showText(part("explanation"), holds ? explanation : [], lesson);
    const code = (/** @type {string} */ text) => el("code", { translate: false }, text);
    find("ul", part("unproven")).replaceChildren(
      ...Object.entries(missing).map(([name, reason]) =>
        el("li", {}, "a number ", code(name), `, but ${reason}`),
      ),
      ...claims.flatMap((it) => (it.holds ? [] : el("li", {}, code(it.claim), ", but ", code(it.evidence)))),
    );
    part("explanation").hidden = !holds;
    part("unproven").hidden = holds;
    part("next").hidden = !(holds && isLast && lesson.next);
    if (isLast) markFinished(entry);
    enter("explained", part("outcome"));
  }

  const isLast = index === lesson.parts.length - 1;
  const following = entries[entries.indexOf(entry) + 1];
  const draft = editing();
  const isPreview = Boolean(entry.packed) && draft?.previewed === entry.packed;
  function leave() {
    if (isPreview) return edit(draft);
    setEditing(undefined);
    setExtras({ "class.lesson": null, "view.tab": "lessons" });
  }

  const number = entries.length > 1 ? ` ${entries.indexOf(entry) + 1}` : "";
  const parts = lesson.parts.length > 1 ? `, part ${index + 1} of ${lesson.parts.length}` : "";
  part("place").textContent = `${isPreview ? "Preview" : "Lesson"}${number}${parts}`;
  showText(find("h2", element), [lesson.title], lesson);
  const more = Object.assign(
    iconButton("more", "More about the lesson", () => {}),
    { hidden: isPreview },
  );
  attachMenu(more, () => [
    [
      { label: "Edit or translate a copy", run: () => editCopy(courseOf(lesson)) },
      { label: "Save the lesson as a file", run: () => saveCourse(tools, courseOf(lesson)) },
    ],
  ]);
  find("header", element).append(more, iconButton("close", "Leave the lesson", leave));
  Object.assign(part("editor"), { hidden: !isPreview, onclick: leave });
  write(part("setting"), step.setting).hidden = !step.setting;
  part("choices").dir = write(find("legend", element), step.question).matches(":dir(rtl)") ? "rtl" : "ltr";
  for (const [place, choice] of step.choices.entries()) {
    const radio = el("input", { type: "radio", name: "choice", value: place + 1, required: true });
    part("choices").append(el("label", {}, radio, write(el("span"), choice)));
  }
  write(part("advice"), lesson.next);
  part("onward").textContent = !isLast
    ? "Next question"
    : following
      ? "Next lesson"
      : isPreview
        ? "End the preview"
        : "All lessons";
  part("onward").onclick = () =>
    attempt(() =>
      !isLast ? openPart(tools, entry, index + 1) : following ? openPart(tools, following) : leave(),
    );
  part("skip").onclick = () => goTo(progress.steps);
  part("back").onclick = part("again").onclick = () => {
    cancellation.abort();
    form.reset();
    remember(predictionKey, undefined);
    enter("asking", find("input", form));
    attempt(() => openPart(tools, entry, index));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(run);
  };

  const { "class.lesson": address, "class.course": course } = state.extras;
  function supplyRace() {
    if (state.extras["class.lesson"] !== address || state.extras["class.course"] !== course) return;
    if (tools("lacksLessonRace", { link: state.experimentLink, part: step }))
      openPart(tools, entry, index, address);
  }
  const noteChange = () => (part("changed").hidden = state.experimentLink === plan.experimentLink);
  supplyRace();
  noteChange();
  element.toggleAttribute("data-study", Boolean(plan.study));
  element.toggleAttribute("data-about-r", plan.isAboutMeasure);
  showChart(plan.isAboutMeasure ? "ratio" : "cost");

  // Only a reader who has been here before finds the experiment begun.
  const prediction = recall(predictionKey);
  if (prediction && (plan.study ? "study.kind" in state.extras : progress.step > 0)) {
    find(`input[value="${prediction}"]`, form).click();
    attempt(() => run({ isUnderWay: true }));
  }

  const listeners = [
    on("change", ({ effect }) => effect === "opened" && supplyRace()),
    on("change", noteChange),
    // With a prediction made, the page's own Race button is as good as the lesson's.
    on("progress", () => stage === "asking" && progress.playing && chosen() && attempt(run)),
  ];
  return {
    element,
    close() {
      cancellation.abort();
      for (const stop of listeners) stop();
      showChart("cost");
    },
  };
}

/** Chooses the chart that a phone shows. */
const showChart = (/** @type {string} */ name) => find(`.chart-switch [value="${name}"]`).click();

/** @returns {Promise<void>} */
function raceEnd(/** @type {AbortSignal} */ signal) {
  return new Promise((resolve) => {
    const isOver = () =>
      progress.step === progress.steps || progress.racers.every((racer) => racer.divergedAt);
    if (isResting && isOver()) return resolve();
    /** @type {() => void} */
    const stop = on("rest", () => isOver() && resolve(stop()));
    signal.addEventListener("abort", () => resolve(stop()));
  });
}
