// One part of a lesson: a prediction, the experiment, then what happened.
import { inWorker } from "../pool.js";
import { goTo, isResting, on, openLink, progress, setExtras, state } from "../shell.js";
import { showTab } from "../tabs.js";
import { el, find, iconButton } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { recall, remember } from "../ui/storage.js";
import { lessons, markFinished, openPart } from "./catalogue.js";
import markup from "./lesson.html";
import { view, without } from "./parts.js";

const STAGES = ["asking", "running", "explained"];

/**
 * @param {import("../tools.js").Tools} tools
 * @returns {import("./banner.js").Banner}
 */
export function showLesson(tools) {
  const { lesson, index } = addressedPart();
  const step = lesson.parts[index];
  const isStudy = step.link.includes("study.kind=");
  const { element, part } = view(markup);
  const form = /** @type {HTMLFormElement} */ (part("asking"));
  let stage = "asking";
  let experiment = "";
  let cancellation = new AbortController();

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
  const predictionKey = `prediction ${lesson.id}:${index}`;

  async function run({ isUnderWay = false } = {}) {
    remember(predictionKey, String(chosen()));
    const { signal } = (cancellation = new AbortController());
    part("prediction").replaceChildren(el("strong", {}, "You predict: "), step.choices[chosen() - 1]);
    part("skip").hidden = isStudy;
    enter("running", isStudy ? find("h2", element) : part("skip"));
    if (!isUnderWay) await openLink(step.link, { play: !isStudy, keep: ["class.lesson", "view.embed"] });
    experiment = state.experimentLink;
    part("changed").hidden = true;
    if (matchMedia("(max-width: 959px)").matches) find("#panel-race").scrollIntoView();
    try {
      const [results] = await Promise.all(
        isStudy ? [studyResults()] : [raceResults(signal), raceEnd(signal)],
      );
      if (!signal.aborted) explain(tools("explainLesson", { part: step, results }));
    } catch (error) {
      if (signal.aborted) return;
      enter("asking", find("button", form));
      throw error;
    }
  }

  /** The numbers come from the lesson's own links, whatever the reader does to the race meanwhile. */
  function raceResults(/** @type {AbortSignal} */ signal) {
    return Promise.all(
      tools("lessonLinks", { part: step }).map((link) =>
        inWorker("run", { link, weights: false }, { signal }),
      ),
    );
  }

  function explain(/** @type {string[]} */ paragraphs) {
    const isRight = chosen() === step.answer;
    part("outcome").textContent =
      `${isRight ? "As you predicted" : "Not what you predicted"}.\n${step.choices[step.answer - 1]}.`;
    part("outcome").dataset.right = String(isRight);
    part("explanation").replaceChildren(...paragraphs.map((text) => el("p", {}, text)));
    if (isLast) markFinished(lesson);
    enter("explained", part("outcome"));
  }

  const isLast = index === lesson.parts.length - 1;
  const following = lessons[lessons.indexOf(lesson) + 1];
  const leave = () => setExtras({ ...without("class."), "view.tab": "lessons" });
  const parts = lesson.parts.length > 1 ? `, part ${index + 1} of ${lesson.parts.length}` : "";
  part("place").textContent = `Lesson ${lessons.indexOf(lesson) + 1}${parts}`;
  find("h2", element).textContent = lesson.title;
  find("header", element).append(iconButton("close", "Leave the lesson", leave));
  part("setting").textContent = step.setting;
  find("legend", element).textContent = step.question;
  for (const [place, choice] of step.choices.entries()) {
    const radio = el("input", { type: "radio", name: "choice", value: place + 1, required: true });
    part("choices").append(el("label", {}, radio, choice));
  }
  part("next").hidden = !isLast;
  find("span", part("next")).textContent = lesson.next;
  part("onward").textContent = !isLast ? "Next question" : following ? "Next lesson" : "All lessons";
  part("onward").onclick = () =>
    !isLast ? openPart(lesson, index + 1) : following ? openPart(following) : leave();
  part("skip").onclick = () => goTo(progress.steps);
  part("back").onclick = part("again").onclick = () => {
    cancellation.abort();
    form.reset();
    remember(predictionKey, undefined);
    enter("asking", find("input", form));
    openPart(lesson, index);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(run);
  };

  const address = state.extras["class.lesson"];
  function supplyRace() {
    if (state.extras["class.lesson"] !== address) return;
    if (tools("lacksLessonRace", { link: state.experimentLink, part: step }))
      openPart(lesson, index, address);
  }
  supplyRace();
  element.toggleAttribute("data-study", isStudy);
  element.toggleAttribute("data-about-r", Boolean(step.about_r));
  showChart(step.about_r ? "ratio" : "cost");

  // Only a reader who has been here before finds the experiment begun.
  const prediction = recall(predictionKey);
  if (prediction && (isStudy ? "study.kind" in state.extras : progress.step > 0)) {
    Object.assign(form.elements.namedItem("choice") ?? {}, { value: prediction });
    attempt(() => run({ isUnderWay: true }));
  }

  const listeners = [
    on("change", ({ effect }) => effect === "opened" && supplyRace()),
    on("change", () => (part("changed").hidden = state.experimentLink === experiment)),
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

function addressedPart() {
  const [id, number = "1"] = state.extras["class.lesson"].split(":");
  const lesson = lessons.find((each) => each.id === id);
  const index = Number(number) - 1;
  if (lesson?.parts[index]) return { lesson, index };
  throw new Error(
    `This copy of the page has no such lesson. It has ${lessons.map(({ id }) => id).join(", ")}`,
  );
}

async function studyResults() {
  return [(await (await showTab(state.extras["view.tab"])).results?.()) ?? ""];
}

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
