// Sharing the race on screen: a QR code, large type, a snippet to embed, and the offline copy.
import { addressOf, exactLink, home } from "../links.js";
import { setExtras, state } from "../shell.js";
import { loadTools } from "../tools.js";
import { copyText } from "../ui/clipboard.js";
import { openDialog } from "../ui/dialog.js";
import { el, find } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, notify } from "../ui/notices.js";
import { isOfflineCopy } from "../wasm.js";
import { view } from "./parts.js";
import markup from "./share.html";
import "./classroom.css";

const OFFLINE_FILE = "magrad-lab.html";
/** A phone finds a code for a longer address hard to read across a room. */
const COMFORTABLE_LENGTH = 700;

const isOnThisComputer = () => !home || /^(localhost|127\.|\[::1\])/.test(new URL(home).hostname);

export async function openShare() {
  const [tools, link] = [await loadTools(), await exactLink()];
  const { element, part } = view(markup);
  // Unless it shows a course, the Lessons tab is only the way here: it is the race behind it that is shared.
  const isOnTheWay = state.extras["view.tab"] === "lessons" && !("class.course" in state.extras);
  const tab = isOnTheWay ? null : (state.extras["view.tab"] ?? null);
  /** The projector's large type is not for the audience's own screens. @param {string | null} embed */
  const address = (embed) =>
    addressOf(
      tools("withExtras", { link, extras: { "view.tab": tab, "view.large": null, "view.embed": embed } }),
    );

  const shared = address(null);
  const code = tools("qrCode", { text: shared });
  part("qr").hidden = part("enlarge").hidden = !code;
  if (code) find("img", element).setAttribute("src", `data:image/svg+xml,${encodeURIComponent(code)}`);
  part("qr-note").textContent = qrNote(shared, Boolean(code));
  part("enlarge").hidden ||= !document.fullscreenEnabled;
  part("enlarge").onclick = () => attempt(() => part("qr").requestFullscreen());
  part("qr").onclick = () => document.fullscreenElement && document.exitFullscreen();

  const large = /** @type {HTMLInputElement} */ (part("large"));
  large.checked = state.theme.large;
  large.onchange = () => setExtras({ "view.large": large.checked ? "1" : null });

  const snippet = embedding(address("1"));
  part("snippet").textContent = snippet;
  part("snippet-note").hidden = Boolean(home);
  part("copy").onclick = async () => (await copyText(snippet)) && notify("Snippet copied.", { kind: "good" });

  part("offline").hidden = isOfflineCopy;
  part("offline").onclick = () => attempt(downloadOfflineCopy);
  if (isOfflineCopy)
    part("offline-note").textContent = "This is the offline copy. Pass the file on as it is.";
  openDialog({ title: "Share and present", content: element, wide: true });
}

/**
 * @param {string} address
 * @param {boolean} fits
 */
function qrNote(address, fits) {
  if (!fits) return "This link is too long for a QR code. Use Copy link instead.";
  if (isOnThisComputer()) {
    return "This page is only on this computer, so a phone cannot open the address. It can paste the scanned text into “Open a link” in its own copy.";
  }
  return address.length > COMFORTABLE_LENGTH
    ? "The link is long and the code is fine-grained: fill the screen with it."
    : "Opens this experiment, at the step it has reached.";
}

/** An inert document builds the frame, which escapes its attributes and loads nothing. */
function embedding(/** @type {string} */ src) {
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const title = `MAGrad Lab: ${state.question}`;
  const attributes = {
    src,
    title,
    width: "100%",
    height: "720",
    style: "border:0",
    loading: "lazy",
    allow: "clipboard-write",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

/** The copy remembers this site, so that the links it makes open with a click anywhere. */
async function downloadOfflineCopy() {
  const response = await fetch(OFFLINE_FILE).catch(() => undefined);
  if (!response?.ok) throw new Error(`${OFFLINE_FILE} could not be fetched from this site`);
  const origin = isOnThisComputer() ? "" : el("meta", { name: "home", content: home }).outerHTML;
  const page = (await response.text()).replace("<title>", (title) => origin + title);
  download(OFFLINE_FILE, page, "text/html");
}
