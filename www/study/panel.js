// One kind of study on the page: its form, its progress, its report and its exports.
import { openFigure } from "../figures/dialog.js";
import { addressOf, copyLink } from "../links.js";
import { warmUp } from "../pool.js";
import { fragment, on, openLink, setExtras, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { confirmed } from "../ui/consent.js";
import { find, fromMarkup, setText } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { announce, attempt, clearErrors, explain, notify } from "../ui/notices.js";
import { applyRestrictions } from "../ui/restrict.js";
import { createOptions } from "./options.js";
import markup from "./panel.html";
import { createReportView } from "./report-view.js";
import { Session } from "./session.js";
import "./study.css";

/**
 * @typedef {object} Description
 * @property {string} kind
 * @property {string} title
 * @property {string} introduction
 * @property {string} action The label of the button that starts it.
 * @property {import("./options.js").Group[]} groups
 */

const PREFIX = "study.";
const MEDIA_TYPES = { csv: "text/csv", json: "application/json", svg: "image/svg+xml", md: "text/markdown" };

/** @param {Description} description */
export async function createPanel({ kind, title, introduction, action, groups }) {
  warmUp();
  const tools = await loadTools();
  const element = Object.assign(fromMarkup(markup), { id: `study-${kind}`, hidden: true });
  const part = (/** @type {string} */ name) => find(`[data-part="${name}"]`, element);
  const options = createOptions(part("options"), groups);
  const reportView = createReportView(part("report"), tools);
  /** @type {Session | undefined} */
  let session;
  /** The last study that the address asked for, so that a refusal is not asked again. */
  let requested = "";
  let isPublishing = false;
  let formAtLaunch = "";
  let seenScore = "{}";
  /** @type {((results: string) => void)[]} */
  const awaitingResults = [];

  /**
   * The study that `values` describe for the current race. Shows the reason, and gives nothing, if there is none.
   * @param {Record<string, string>} values
   */
  function plan(values) {
    try {
      const planned = new Session(
        tools,
        state.experimentLink,
        { ...values, kind },
        { drawStatus, drawReport },
      );
      setText(part("error"), "");
      setText(part("estimate"), planned.plan.estimate);
      showCaveat(planned.plan.caveat);
      return planned;
    } catch (error) {
      setText(part("error"), explain(error));
      setText(part("estimate"), "");
      showCaveat("");
    }
  }

  /** @param {string} sentence Why the study can name no winner, if that is known before it runs. */
  function showCaveat(sentence) {
    setText(part("caveat"), sentence);
    part("caveat").hidden = !sentence;
  }

  /** @param {Session | undefined} planned */
  async function launch(planned) {
    if (!planned) return;
    requested = planned.link;
    const sentence = `It takes ${planned.plan.estimate}. You can cancel at any time and keep what has finished.`;
    if (
      planned.plan.asksFirst &&
      !(await confirmed({ link: planned.link, title: "This is a large study", sentence }))
    ) {
      if (isAddressed()) setExtras(withoutStudy());
      requested = "";
      return planned.close();
    }
    session?.close();
    session = planned;
    part("stale").hidden = true;
    part("apply").dataset.control = (planned.options.param || "lr") === "lr" ? "lr" : "lr params";
    applyRestrictions(element);
    formAtLaunch = JSON.stringify(options.read());
    markOtherOptions();
    reportView.clear();
    const running = resume(planned);
    // The workers get their first jobs before the page redraws itself for the new address.
    queueMicrotask(() => element.hidden || publish(planned));
    await running;
  }

  /**
   * Draws another part of a heat map.
   * @param {Record<string, string>} values
   * @param {Record<string, string>[]} widerViews
   */
  function rerun(values, widerViews) {
    showOptions(values);
    const planned = plan(values);
    if (planned) planned.widerViews = widerViews;
    void launch(planned);
  }

  /** @param {Session} current */
  async function resume(current) {
    clearErrors();
    await attempt(() => current.run());
    if (current === session && current.progress().complete)
      announce(tools("headline", { study: current.study }));
    deliver();
  }

  function deliver() {
    if (session?.link !== requested || !session.progress().complete) return;
    for (const resolve of awaitingResults.splice(0)) resolve(fileOf(session, "json"));
  }

  /** @param {Record<string, string>} [values] */
  function showOptions(values) {
    const fields = tools("studyFields", {
      link: state.experimentLink,
      kind,
      values: values ?? options.read(),
    });
    options.show(fields, values);
  }

  /** Whether the race's score has changed since the form last took it over. */
  function hasNewScore() {
    const before = seenScore;
    seenScore = JSON.stringify(raceScore());
    return seenScore !== before;
  }

  const fileOf = (/** @type {Session} */ { study, link }, /** @type {string} */ format) =>
    tools("studyFile", { study, format, address: addressOf(link) });

  const isAddressed = () => state.extras[`${PREFIX}kind`] === kind;

  /** Names the study on screen in the address. That needs no following, which would plan the study twice more. */
  function publish(/** @type {Session} */ { plan, link }) {
    [requested, isPublishing] = [link, true];
    setExtras({ ...withoutKeys(studyKeys()), ...plan.extras });
    isPublishing = false;
  }

  /** Keeps the address and the screen in step: a study named in the address is the one shown. */
  function follow() {
    if (element.hidden || isPublishing) return;
    const values = isAddressed() ? addressedOptions() : undefined;
    if (!values) showOptions(hasNewScore() ? { ...options.read(), score: "", ...raceScore() } : undefined);
    if (session) {
      const repeat = plan(session.options);
      part("stale").hidden = repeat?.link === session.link;
      repeat?.close();
      drawStatus();
    }
    const planned = plan(values ?? options.read());
    if (values && planned?.link !== requested) {
      showOptions(values);
      return void launch(planned);
    }
    planned?.close();
  }

  /** A report must not pass for the answer to a form that has changed since. */
  function markOtherOptions() {
    part("other-options").hidden = !session || JSON.stringify(options.read()) === formAtLaunch;
  }

  function draw() {
    drawStatus();
    drawReport();
  }

  function drawStatus() {
    if (element.hidden || !session) return;
    const { complete, share, text } = session.progress();
    const hadFocus = part("status").contains(document.activeElement);
    part("status").hidden = false;
    element.dataset.state = complete ? "complete" : session.isRunning ? "running" : "stopped";
    Object.assign(find("progress", element), { value: share, hidden: complete });
    setText(part("progress"), text);
    part("cancel").hidden = !session.isRunning;
    part("zoom-out").hidden = !session.widerViews.length;
    part("resume").hidden = session.isRunning || complete;
    // A stale study's winners would put back the race as it was, which loses nothing only if it came from the study.
    const canApply = part("stale").hidden || session.opened.link === state.experimentLink;
    part("apply").hidden = !(
      complete &&
      kind === "sweep" &&
      canApply &&
      tools("winners", { study: session.study })
    );
    if (hadFocus && !document.activeElement?.checkVisibility())
      find("button:not([hidden])", part("status")).focus();
  }

  async function drawReport() {
    if (element.hidden || !session) return false;
    const { study, opened, widerViews, options: values } = session;
    const race = (/** @type {() => string} */ link) =>
      attempt(() => {
        opened.scrollY = scrollY;
        openRace(link());
        opened.link = state.experimentLink;
      });
    await reportView.draw(session, {
      race: (opening) => race(() => tools("raceLink", { study, opening })),
      cell: (cell) => race(() => tools("mapCell", { study, ...cell }).link),
      zoom: (cell) =>
        attempt(() =>
          rerun({ ...values, ...tools("mapCell", { study, ...cell }).zoom }, [...widerViews, values]),
        ),
    });
    return Boolean(element.querySelector(".study-pictures"));
  }

  part("report").addEventListener("click", ({ target }) => {
    const number = [...element.querySelectorAll(".save-figure")].findIndex((button) => button === target);
    if (number < 0 || !session) return;
    const { study, palette } = session;
    const figure = { study, number };
    openFigure({
      name: `${kind}-${number + 1}`,
      title: tools("figureTitle", figure),
      draw: (look) =>
        tools("studyFigure", { ...figure, look: { ...look, theme: { ...look.theme, palette } } }),
    });
  });

  find("h2", element).textContent = title;
  part("introduction").textContent = introduction;
  part("run").textContent = action;
  find("form", element).onchange = () => {
    showOptions();
    plan(options.read())?.close();
    markOtherOptions();
  };
  find("form", element).onsubmit = (event) => {
    event.preventDefault();
    void launch(plan(options.read()));
  };
  part("cancel").onclick = () => session?.cancel();
  part("resume").onclick = () => session && resume(session);
  part("zoom-out").onclick = () =>
    session && rerun(session.widerViews.at(-1) ?? {}, session.widerViews.slice(0, -1));
  part("apply").onclick = () =>
    attempt(() => {
      const winners = session && tools("winners", { study: session.study });
      if (winners) openRace(winners.link, ["class."]);
      if (winners?.note) notify(winners.note);
    });
  part("link").onclick = async () => {
    if (!session) return;
    const aboutTable = state.table && session.plan.isOnRace && part("stale").hidden ? state.linkNote : "";
    await copyLink(session.link, `Copied a link that repeats this study. ${aboutTable}`);
  };
  for (const [format, type] of Object.entries(MEDIA_TYPES)) {
    find(`[data-format="${format}"]`, element).onclick = () =>
      session && download(`magrad-${kind}.${format}`, fileOf(session, format), type);
  }
  applyRestrictions(element);
  on("change", follow);
  on("theme", draw);
  let drawnWidth = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (drawnWidth !== (drawnWidth = contentRect.width)) requestAnimationFrame(draw);
  }).observe(element);

  return {
    element,
    show() {
      if (!element.hidden) return;
      element.hidden = false;
      follow();
      if (session && !isAddressed() && part("stale").hidden) publish(session);
      draw();
      if (!session?.opened.scrollY) return;
      scrollTo(0, session.opened.scrollY);
      session.opened.scrollY = 0;
    },
    hide() {
      element.hidden = true;
      if (isAddressed()) setExtras(withoutStudy());
    },
    /** The JSON export of the study on screen, once it is complete. @returns {Promise<string>} */
    results() {
      return new Promise((resolve) => {
        awaitingResults.push(resolve);
        deliver();
      });
    },
    /** Runs the study with the race's score and default options, unless those very results are on hand. */
    start() {
      showOptions(raceScore());
      const planned = plan(raceScore());
      if (!session || planned?.link !== session.link) return void launch(planned);
      planned.close();
      if (!session.isRunning) void resume(session);
    },
  };
}

const studyKeys = () => Object.keys(state.extras).filter((key) => key.startsWith(PREFIX));
const withoutKeys = (/** @type {string[]} */ keys) => Object.fromEntries(keys.map((key) => [key, null]));
/** The race is scored by these options too, so they stay when the study leaves the address. */
function raceScore() {
  const { score, target } = addressedOptions();
  return { ...(score && { score }), ...(score === "to-target" && target && { target }) };
}
const withoutStudy = () =>
  withoutKeys(studyKeys().filter((key) => !(key.slice(PREFIX.length) in raceScore())));
const addressedOptions = () =>
  Object.fromEntries(studyKeys().map((key) => [key.slice(PREFIX.length), state.extras[key]]));

/**
 * @param {string} link
 * @param {string[]} [keep] An assignment is kept only where the race stays within its rules.
 */
function openRace(link, keep = []) {
  const hasAssignment = () => ["class.task", "class.goal"].some((key) => key in state.extras);
  const [before, hadAssignment] = [fragment(), hasAssignment()];
  openLink(link, { keep: [...keep, "class.course"], play: true });
  if (hadAssignment && !hasAssignment()) {
    const back = { label: "Back to the assignment", run: () => openLink(before) };
    notify("This run is outside the assignment.", { actions: [back] });
  }
  find("#play").focus();
}
