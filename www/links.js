// Links in and out: the address bar, Back and Copy link.
import { fragment, lab, on, openLink, progress } from "./shell.js";
import { copyText } from "./ui/clipboard.js";
import { find } from "./ui/dom.js";
import { clearNotices, explain, notify } from "./ui/notices.js";

/** Changes closer together than this share one entry of the browser's history. */
const BURST_MS = 250;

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
let lastExperiment = "";
let [lastChange, lastWrite] = [-Infinity, -Infinity];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pendingWrite;

/** The site that serves this page, or that this file was downloaded from. A file's own path is no use to others. */
export const home =
  location.protocol === "file:"
    ? document.querySelector('meta[name="home"]')?.getAttribute("content")
    : location.href.split("#")[0];

/** A link's fragment as an address to hand to someone else. */
export const addressOf = (/** @type {string} */ link) => `${home ?? "magrad-lab.html"}#${link}`;

export function startLinks() {
  on("change", () => {
    const experiment = lab.plain_fragment();
    const isNew = experiment !== lastExperiment;
    lastExperiment = experiment;
    if (followingAddress || !isNew) return;
    awaitingTable = "";
    const push = addressIsReaders || performance.now() - lastChange > BURST_MS;
    lastChange = performance.now();
    addressIsReaders = false;
    writeAddress(push);
  });
  on("open", () => (awaitingTable = ""));
  on("move", () => (addressIsReaders = false));
  on("rest", () => addressIsReaders || writeAddress(false));
  on("progress", () => {
    const { replay } = progress;
    if (replay) notify(replay.message, { kind: replay.matches ? "good" : "error" });
  });
  addEventListener("hashchange", followAddress);
  find("#copy-link").onclick = copyLink;
  lastExperiment = lab.plain_fragment();
  followAddress();
}

/** Browsers refuse a flood of writes, so all but the first of a burst wait for its end. */
function writeAddress(/** @type {boolean} */ push) {
  clearTimeout(pendingWrite);
  const wait = lastWrite + BURST_MS - performance.now();
  if (!push && wait > 0) return void (pendingWrite = setTimeout(writeAddress, wait, false));
  const hash = `#${fragment()}`;
  if (hash === location.hash) return;
  lastWrite = performance.now();
  // In a frame, new entries would take over the Back button of the page around it.
  history[push && top === self ? "pushState" : "replaceState"](null, "", hash);
}

function followAddress() {
  clearTimeout(pendingWrite);
  addressIsReaders = followingAddress = true;
  tryLink(location.hash);
  followingAddress = false;
}

/** Opens a link, or says why not and what can be done. */
export function tryLink(/** @type {string} */ link) {
  clearNotices();
  try {
    openLink(link);
  } catch (error) {
    const { kind = "" } = /** @type {{kind?: string}} */ (error);
    awaitingTable = kind === "needs_file" ? link : "";
    const runAnyway = { label: "Run anyway", run: () => openLink(link, { unchecked: true }) };
    const remedy = kind === "damaged" ? runAnyway : remedies[kind];
    notify(`This link was not opened. ${explain(error)}`, { kind: "error", actions: remedy ? [remedy] : [] });
  }
}

async function copyLink() {
  const elsewhere = home ? "" : " Any copy of this page takes it, under “Open a link” in the menu.";
  const actions = lab.link_needs_file() ? [remedies.too_large] : [];
  if (await copyText(addressOf(fragment())))
    notify(`Link copied. ${lab.link_note()}${elsewhere}`, { kind: "good", actions });
}
