// The live race, as the rest of the page sees it: its state, its events and the ways to change it.
import { loadWasm } from "./wasm.js";

/** @typedef {"change" | "open" | "move" | "progress" | "rest" | "theme"} EventName */

/** The lab module's exports. @type {typeof import("#wasm/lab")} */
export let lab;
/** The experiment; replaced before each "change" and "theme". @type {LabState} */
export let state;
/** How far the race is; replaced before each "progress". @type {LabProgress} */
export let progress;
export const theme = { dark: false, large: false };

const events = new EventTarget();
const systemDark = matchMedia("(prefers-color-scheme: dark)");

export async function startLab() {
  lab = await loadWasm("lab");
  lab.start((/** @type {string} */ json) => {
    progress = JSON.parse(json);
    emit("progress");
    // A listener may have set the race going again.
    if (lab.is_resting()) emit("rest");
    showWorking();
  });
  systemDark.onchange = () => refresh() && emit("theme");
  refresh();
}

/**
 * Listens for one of these, and gives the function that stops listening.
 * - "change": the experiment or the link's extras changed. "open" comes just before, if a link did it.
 * - "move": the reader played, stepped or scrubbed.
 * - "progress": a frame was drawn.
 * - "rest": the race has stopped and everything is drawn.
 * - "theme": `theme` changed, and with it the colours in `state`.
 * @param {EventName} name
 * @param {() => void} listener
 */
export function on(name, listener) {
  const listen = () => listener();
  events.addEventListener(name, listen);
  return () => events.removeEventListener(name, listen);
}

function emit(/** @type {EventName} */ name) {
  showWorking();
  events.dispatchEvent(new Event(name));
}

/** Lets a test or an embedding script see whether the picture is final. */
function showWorking() {
  document.body.toggleAttribute("data-working", !lab.is_resting());
}

/** @returns {Record<string, string>} */
const readExtras = () => Object.fromEntries(JSON.parse(lab.extras()));

/** Gives whether the theme changed. */
function refresh() {
  const extras = readExtras();
  const chosen = ["light", "dark"].find((name) => name === extras["view.theme"]);
  const [dark, large] = [chosen ? chosen === "dark" : systemDark.matches, extras["view.large"] === "1"];
  const restyled = dark !== theme.dark || large !== theme.large;
  Object.assign(theme, { dark, large });
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.documentElement.toggleAttribute("data-large", large);
  lab.set_theme(dark, large);
  const described = JSON.parse(lab.state());
  state = { ...described, settings: Object.fromEntries(described.settings), extras };
  progress = JSON.parse(lab.progress());
  return restyled;
}

/** Tells the page that a call to `lab` has changed the experiment. */
export function changed() {
  if (refresh()) emit("theme");
  emit("change");
}

/** The link's text after the `#`, with the current step and its fingerprints. */
export const fragment = () => lab.fragment();

/** @type {{hash?: bigint, bytes?: Uint8Array}} */
let copiedTable = {};

/** The table in use, for modules and workers that get the experiment as link text. Callers share one copy. */
export function datasetBytes() {
  const hash = lab.table_hash();
  if (hash !== copiedTable.hash) copiedTable = { hash, bytes: lab.table_bytes() };
  return copiedTable.bytes;
}

/**
 * Loads a whole address or its fragment, and replays it to its step. On an error nothing changes; the
 * error's `kind` is "invalid", "damaged" or "needs_file".
 * @param {string} link
 * @param {object} [options]
 * @param {Uint8Array} [options.dataset] The table that the link names.
 * @param {string[]} [options.keep] Prefixes of the current extras to carry over, unless the link has its own.
 * @param {boolean} [options.unchecked] Takes a damaged link as it stands.
 * @param {boolean} [options.play] Starts the race from step 0 instead.
 */
export function openLink(link, { dataset, keep = [], unchecked = false, play: start = false } = {}) {
  lab.open(link, dataset, unchecked);
  const own = readExtras();
  for (const [key, value] of Object.entries(state.extras)) {
    const kept = [...keep, "view.theme", "view.large"].some((prefix) => key.startsWith(prefix));
    if (kept && !(key in own)) lab.set_extra(key, value);
  }
  emit("open");
  changed();
  if (start) {
    lab.go_to(0);
    play();
  }
}

/**
 * Changes settings by their keys in a link: all of them, or on an error none.
 * @param {Record<string, string>} settings
 */
export function setSettings(settings) {
  lab.set_settings(Object.keys(settings), Object.values(settings));
  changed();
}

/**
 * Changes the link's `view.*`, `study.*` and `class.*` keys; null removes one.
 * @param {Record<string, string | null>} extras
 */
export function setExtras(extras) {
  for (const [key, value] of Object.entries(extras)) lab.set_extra(key, value);
  changed();
}

/** Plays on from the current step, or from the start once the race is over. */
export function play() {
  lab.play();
  emit("move");
}

export const pause = () => lab.pause();

/** Goes to a step at full speed and pauses there. Resolves at the next rest, wherever that is. */
export function goTo(/** @type {number} */ step) {
  lab.go_to(step);
  emit("move");
  return whenAtRest();
}

/** Pauses, and resolves with every racer on the same step. */
export function stopRace() {
  pause();
  return whenAtRest();
}

/** @returns {Promise<void>} */
function whenAtRest() {
  if (lab.is_resting()) return Promise.resolve();
  return new Promise((resolve) => events.addEventListener("rest", () => resolve(), { once: true }));
}

/**
 * What `magrad run --json` gives, at the current step.
 * @returns {Report}
 */
export const report = (weights = false) => JSON.parse(lab.report(weights));
