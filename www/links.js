// Links in and out: the address bar, Back and Copy link.
import { endedAbruptly, noteWork } from "./last-visit.js";
import { ask, fragment, isResting, on, openLink, play, progress, state, stopRace } from "./shell.js";
import { copyText } from "./ui/clipboard.js";
import { find, grouped } from "./ui/dom.js";
import { clearNotices, explain, notify } from "./ui/notices.js";

/** Browsers refuse a flood of writes to the address, so there is this long between two that are not an action's. */
const WRITE_EVERY_MS = { atRest: 250, inPlay: 1000 };
/** Marks an entry of the browser's history as one that this page has been on. */
const VISITED = "visited";
/** Some mail and chat programs cut a link of more characters than this. */
const SAFE_LENGTH = 2000;

/**
 * What to offer when a link fails, by the error's kind.
 * @type {Record<string, import("./ui/notices.js").Action>}
 */
export const remedies = {};

/** The link that has asked for its table, until the reader turns to something else. */
export let awaitingTable = "";

/** An address that the reader brought stays as it is, good or bad, until they change something. */
let addressIsReaders = false;
let followingAddress = false;
/** Whether the reader has begun an action that has no entry in the browser's history yet. */
let isNewAction = false;
let [lastLink, lastHash, lastWrite] = ["", "", -Infinity];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pendingWrite;

/** The site that serves this page, or that this file was downloaded from. A file's own path is no use to others. */
export const home =
  location.protocol === "file:"
    ? document.querySelector('meta[name="home"]')?.getAttribute("content")
    : location.href.split("#")[0];

/** A link's fragment as an address to hand to someone else. */
export const addressOf = (/** @type {string} */ link) => `${home ?? "magrad-lab.html"}#${link}`;

/** Makes the next change a new entry in the browser's history. Those that follow from it share that entry. */
export const beginAction = () => void (isNewAction = true);

export function startLinks() {
  noticeActions();
  on("change", ({ effect, left, note }) => {
    if (note) notify(note, { kind: effect === "opened" ? "error" : "info" });
    if ((lastLink === (lastLink = state.link) && effect !== "opened") || followingAddress) return;
    awaitingTable = "";
    // In a frame, new entries would take over the Back button of the page around it.
    if (isNewAction && top === self) {
      if (left && !addressIsReaders) write("replaceState", left);
      write("pushState", fragment());
    } else writeSoon();
    addressIsReaders = isNewAction = false;
  });
  on("open", () => (awaitingTable = ""));
  on("move", () => (addressIsReaders = false));
  on("rest", () => addressIsReaders || writeSoon());
  on("progress", ({ replay }) => {
    if (replay) notify(replay.message, { kind: replay.matches ? "good" : "error" });
    if (progress.playing && performance.now() > lastWrite + WRITE_EVERY_MS.inPlay) writeSoon();
  });
  for (const start of /** @type {const} */ (["change", "move"])) on(start, () => noteWork("race", true));
  on("rest", () => noteWork("race", false));
  addEventListener("hashchange", followAddress);
  find("#copy-link").onclick = copyRaceLink;
  lastLink = state.link;
  if (endedAbruptly && location.hash) askBeforeFollowing();
  else followAddress();
}

function askBeforeFollowing() {
  [lastHash, addressIsReaders] = [location.hash, true];
  notify(
    "This link was not opened. The browser ended this tab while it was running, most likely for lack of memory. " +
      "A smaller network or fewer racers would need less.",
    { kind: "error", actions: [{ label: "Open it anyway", run: followAddress }] },
  );
}

/** A drag, or a key held down, is one action however many changes it makes. */
function noticeActions() {
  /** @type {Record<string, (event: Event & {target: Element}) => unknown>} */
  const begins = {
    pointerdown: () => true,
    drop: () => true,
    keydown: (event) => !Reflect.get(event, "repeat"),
    // A screen reader presses, types and chooses with neither a pointer nor a key.
    click: ({ target }) => target.closest("button"),
    input: ({ target }) => target.matches("select, input:not([type=range])"),
  };
  for (const [type, isBeginning] of Object.entries(begins)) {
    addEventListener(type, (event) => isBeginning(/** @type {never} */ (event)) && beginAction(), true);
  }
}

function writeSoon() {
  clearTimeout(pendingWrite);
  const wait = lastWrite + WRITE_EVERY_MS.atRest - performance.now();
  if (wait > 0) pendingWrite = setTimeout(writeSoon, wait);
  else write("replaceState", fragment());
}

/**
 * @param {"pushState" | "replaceState"} how
 * @param {string} link
 */
function write(how, link) {
  clearTimeout(pendingWrite);
  // If the address is not as the page left it, the reader has changed it and "hashchange" is on its way.
  if (location.hash !== lastHash || location.hash === `#${link}`) return;
  history[how](VISITED, "", `#${link}`);
  [lastHash, lastWrite] = [location.hash, performance.now()];
}

async function followAddress() {
  clearTimeout(pendingWrite);
  [lastHash, addressIsReaders, followingAddress, isNewAction] = [location.hash, true, true, false];
  const waiting = tryLink(location.hash, history.state === VISITED);
  history.replaceState(VISITED, "");
  if (waiting) await Promise.allSettled([waiting]);
  followingAddress = false;
}

/** Opens a link, or says why not and what can be done. */
export function tryLink(/** @type {string} */ link, revisit = false) {
  clearNotices();
  noteWork("race", true);
  try {
    return openLink(link, { revisit });
  } catch (error) {
    noteWork("race", !isResting);
    const { kind = "" } = /** @type {{kind?: string}} */ (error);
    awaitingTable = kind === "needs_file" ? link : "";
    const runAnyway = { label: "Run anyway", run: () => openLink(link, { despiteDamage: true }) };
    const remedy = kind === "damaged" ? runAnyway : remedies[kind];
    notify(`This link was not opened. ${explain(error)}`, { kind: "error", actions: remedy ? [remedy] : [] });
  }
}

/** The link to hand out, with its step and fingerprints. If a racer is still on its way there, this waits for it. */
export async function exactLink() {
  const [ready, { playing, step }] = [ask("exactLink", {}), progress];
  if (ready) return ready;
  const waiting = setTimeout(
    notify,
    400,
    `The link will be ready when every racer is at step ${grouped(step)}.`,
  );
  await stopRace();
  clearTimeout(waiting);
  const link = fragment();
  if (playing && progress.step < progress.steps) play();
  return link;
}

/**
 * Copies a link as an address to hand out, and says so.
 * @param {string} link
 * @param {string} message
 * @param {import("./ui/notices.js").Action[]} [actions]
 */
export async function copyLink(link, message, actions = []) {
  const address = addressOf(link);
  if (!(await copyText(address))) return;
  if (address.length <= SAFE_LENGTH) return notify(message, { kind: "good", actions });
  const warning = `Mail or chat may cut a link of ${grouped(address.length)} characters, so send it as a file.`;
  const save = async () => (await import("./ui/download.js")).download("link.txt", address, "text/plain");
  notify(`${message} ${warning}`, { actions: [...actions, { label: "Save the link as a file", run: save }] });
}

async function copyRaceLink() {
  const elsewhere = home ? "" : " Any copy of this page takes it, under “Open a link” in the menu.";
  const actions = state.table?.fitsInLink === false ? [remedies.too_large] : [];
  await copyLink(await exactLink(), `Link copied. ${state.linkNote}${elsewhere}`, actions);
}
