// The live race, as the rest of the page sees it: commands go in, and the view comes out.
import { arrange } from "./ui/arrange.js";
import { loadWasm } from "./wasm.js";

/** @import { Answer, Command, FrameEnd, Opening, Picture, Progress, Question, State, View } from "#wasm/lab" */
/** @import { Arguments, Names, Value } from "./calls.js" */

/**
 * What a listener is given, by the name of its event.
 * @typedef {object} Events
 * @property {View} open A link took the place of the whole race. "change" follows.
 * @property {View} change The experiment or the link's extras changed.
 * @property {View} move The reader played, stepped or scrubbed.
 * @property {View} theme `state.theme` changed, and with it the colours in `state`.
 * @property {FrameEnd} progress A frame was drawn.
 * @property {FrameEnd} rest The race has stopped, and everything is drawn.
 */

/** The experiment, as controls show it. @type {State} */
export let state;
/** How far the race is. @type {Progress} */
export let progress;
/** Whether nothing more will happen until the next command. */
export let isResting = true;

/** @type {typeof import("#wasm/lab")} */
let lab;
/** The time of the last frame, while they follow each other. @type {number | undefined} */
let lastFrame;
const events = new EventTarget();

export async function startLab() {
  lab = await loadWasm("lab");
  const wishes = ["color-scheme: dark", "reduced-motion: reduce"].map((it) => matchMedia(`(prefers-${it})`));
  const follow = () => send({ followSystem: { dark: wishes[0].matches, lessMotion: wishes[1].matches } });
  for (const wish of wishes) wish.onchange = follow;
  follow();
}

export const loadDigits = async () => lab.supply_digits((await import("./digits.js")).packed);

/**
 * Does what the reader asked, and tells the listeners. If it is refused, it throws and nothing changes.
 * The first command that needs the digits waits for them, and gives a promise of its end.
 * @param {Command} command
 * @returns {Promise<void> | void}
 */
export function send(command) {
  let view;
  try {
    view = lab.send(command);
  } catch (error) {
    if (/** @type {{kind?: string}} */ (error).kind !== "needs_digits") throw error;
    const sent = sendWithDigits(command);
    arrange(() => sent);
    return sent;
  }
  const oldTheme = JSON.stringify(state?.theme);
  [state, progress] = [view.state ?? state, view.progress];
  requestFrame();
  if (view.effect === "opened") emit("open", view);
  if (JSON.stringify(state.theme) !== oldTheme) {
    document.documentElement.dataset.theme = state.theme.dark ? "dark" : "light";
    document.documentElement.toggleAttribute("data-large", state.theme.large);
    emit("theme", view);
  }
  if (view.effect !== "watched") emit(view.effect === "moved" ? "move" : "change", view);
}

async function sendWithDigits(/** @type {Command} */ command) {
  const experiment = state.experimentLink;
  await loadDigits();
  if (state.experimentLink !== experiment)
    throw new Error("The race was changed while the digits were loading.");
  send(command);
}

/**
 * Asks the live race something that is not in the view.
 * @template {Names<Question>} Name
 * @param {Name} name
 * @param {Arguments<Question, Name>} about
 * @returns {Value<Answer, Name>}
 */
export const ask = (name, about) => Reflect.get(lab.ask(/** @type {never} */ ({ [name]: about })), name);

/**
 * Draws a picture that stands still. For one that follows the race, see `keepDrawn` in canvases.js.
 * @param {HTMLCanvasElement} canvas
 * @param {Picture} picture
 */
export const draw = (canvas, picture) => lab.draw(canvas, picture);

export function requestFrame() {
  if (isResting) requestAnimationFrame(runFrame);
  isResting = false;
  // It lets a test or an embedding script see whether the picture is final.
  document.body.toggleAttribute("data-working", true);
}

function runFrame(/** @type {number} */ time) {
  isResting = true;
  const end = lab.frame(time - (lastFrame ?? time));
  [progress, lastFrame] = [end.progress, end.unfinished ? time : undefined];
  if (end.unfinished) requestFrame();
  if (end.refresh) emit("progress", end);
  // A listener may have set the race going again.
  if (isResting) emit("rest", end);
  document.body.toggleAttribute("data-working", !isResting);
}

/**
 * Listens for an event, and gives the function that stops listening.
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(detail: Events[Name]) => unknown} listener
 * @returns {() => void}
 */
export function on(name, listener) {
  const listen = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
  events.addEventListener(name, listen);
  return () => events.removeEventListener(name, listen);
}

/** @type {<Name extends keyof Events>(name: Name, detail: Events[Name]) => unknown} */
const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

/** A racer's place in `state.racers` and in `progress.racers`. */
export function placeOf(/** @type {number} */ racer) {
  const place = state.racers.findIndex(({ id }) => id === racer);
  if (place < 0) throw new Error("That racer has been removed.");
  return place;
}

export const racerOf = (/** @type {number} */ racer) => state.racers[placeOf(racer)];

/** The link's text after the `#`, at the current step. For a link to hand out, see `exactLink` in links.js. */
export const fragment = () => ask("link", {});

/**
 * The table that a worker's call failed for want of, if the page has it.
 * @param {unknown} failure
 * @param {unknown} about The call's arguments, which have the link.
 */
export function missingTable(failure, about) {
  const [{ kind }, { link }] = [Object(failure), Object(about)];
  return kind === "needs_file" && link ? ask("tableNamedBy", { link }) : null;
}

/**
 * Loads a whole address or its fragment, and replays it to its step.
 * @param {string} link
 * @param {Opening} [options]
 */
export const openLink = (link, options) => send({ open: { ...options, link } });

/** Changes settings by their keys in a link. @param {Record<string, string>} settings */
export const setSettings = (settings) => send({ set: settings });

/** Changes the link's `view.*`, `study.*` and `class.*` keys. @param {Record<string, string | null>} extras */
export const setExtras = (extras) => send({ setExtras: extras });

export const play = () => send("play");
export const pause = () => send("pause");

/** Goes to a step at full speed and pauses there. Resolves at the next rest, wherever that is. */
export function goTo(/** @type {number} */ step) {
  send({ goTo: step });
  return nextRest();
}

/** Pauses, and resolves with every racer on the same step. */
export function stopRace() {
  pause();
  return nextRest();
}

const nextRest = () => new Promise((resolve) => events.addEventListener("rest", resolve, { once: true }));
