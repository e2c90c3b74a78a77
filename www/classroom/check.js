// Checking a class's hand-ins: each is replayed in a worker and held to the assignment's own link.
import { addressOf } from "../links.js";
import { warmUp } from "../pool.js";
import { lab, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, explain } from "../ui/notices.js";
import { headerRow } from "../ui/table.js";
import { loadWasm } from "../wasm.js";
import markup from "./check.html";
import { lastMade } from "./make.js";
import { Marking } from "./marking.js";
import { view } from "./parts.js";
import "./classroom.css";

/** Every result makes the browser lay out the whole table again, so a long one is shown in pieces. */
const ROWS_AT_ONCE = 100;

/** Made once, so that closing the dialog loses neither the links nor the results. @type {HTMLElement | undefined} */
let content;

export function openCheck() {
  warmUp();
  content ??= createChecker();
  const assignment = /** @type {HTMLInputElement} */ (find("#check-assignment", content));
  const keys = Object.keys(state.extras).filter((key) => key.startsWith("class."));
  const isOpen = keys.length && !keys.includes("class.name") && !keys.includes("class.lesson");
  const known = lastMade || (isOpen && lab.plain_fragment());
  if (known) assignment.value ||= addressOf(known);
  openDialog({ title: "Check hand-ins", content, wide: true });
  find(assignment.value ? "#check-hand-ins" : "#check-assignment", content).focus();
}

function createChecker() {
  const { element, part } = view(markup);
  const [assignment, handIns, file] = ["assignment", "hand-ins", "file"].map(
    (name) => /** @type {HTMLInputElement} */ (part(name)),
  );
  const [bar, body] = [
    /** @type {HTMLProgressElement} */ (find("progress", element)),
    find("tbody", element),
  ];
  /** The one on screen, and the one whose hand-ins are being read. @type {(Marking | undefined)[]} */
  let [marking, reading] = [];

  function showMoreRows(/** @type {Marking} */ { rows }) {
    body.append(...rows.slice(body.children.length, body.children.length + ROWS_AT_ONCE).map(tableRow));
    const shown = body.children.length;
    part("more").hidden = shown === rows.length;
    part("more").textContent = `Show more (${grouped(shown)} of ${grouped(rows.length)} shown)`;
  }

  async function check() {
    reading?.close();
    const next = (reading = new Marking());
    await next.read(assignment.value, handIns.value);
    marking?.close();
    [marking, reading] = [next, undefined];
    find("thead", element).replaceChildren(headerRow(next.header));
    body.replaceChildren();
    showMoreRows(next);
    part("results").hidden = false;
    Object.assign(bar, { value: 0, max: next.jobs.length || 1 });
    showStatus(next, true);
    try {
      await next.replay((settled) => {
        for (const row of settled) body.children[row.place]?.replaceWith(tableRow(row));
        bar.value++;
        showStatus(next, true);
      });
    } finally {
      if (next === marking) showStatus(next, false);
    }
  }

  /**
   * @param {Marking} current
   * @param {boolean} isRunning
   */
  function showStatus(current, isRunning) {
    if (!isRunning && document.activeElement === part("stop")) part("csv").focus();
    bar.hidden = part("stop").hidden = !isRunning;
    part("summary").textContent = current.summary;
    part("done").textContent = isRunning ? "" : current.summary;
  }

  find("form", element).onsubmit = async (event) => {
    event.preventDefault();
    part("error").textContent = "";
    try {
      await check();
    } catch (error) {
      part("error").textContent = explain(error);
    }
  };
  part("more").onclick = () => {
    if (marking) showMoreRows(marking);
    if (part("more").hidden) find(".scrolls", element).focus();
  };
  part("stop").onclick = () => marking?.stop();
  part("csv").onclick = () =>
    attempt(async () => marking && download("hand-ins.csv", await marking.csv(), "text/csv"));
  part("choose").onclick = () => file.click();
  file.onchange = () =>
    attempt(async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      (await loadWasm("tools")).check_hand_in_size(chosen.size);
      handIns.value = await chosen.text();
    });
  return element;
}

function tableRow(/** @type {import("./marking.js").Row} */ { status, link, cells }) {
  const row = el("tr", { "data-status": status }, ...cells.map((text) => el("td", {}, text)));
  const [, , , , racer] = row.cells;
  const title = "Open this hand-in in a new tab";
  if (link && racer.textContent)
    racer.replaceChildren(el("a", { href: `#${link}`, target: "_blank", title }, racer.textContent));
  return row;
}
