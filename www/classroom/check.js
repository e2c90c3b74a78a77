// Checking a class's hand-ins: each is replayed in a worker and held to the assignment's own link.
import { addressOf } from "../links.js";
import { isExperimentFile, readExperimentFile, textOf } from "../data/files.js";
import { inWorker, warmUp } from "../pool.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { submit } from "../ui/forms.js";
import { attempt, explain } from "../ui/notices.js";
import { headerRow, labelled } from "../ui/table.js";
import markup from "./check.html";
import { Marking } from "./marking.js";
import { latestAssignment, view } from "./parts.js";
import "./classroom.css";

/** Every result makes the browser lay out the whole table again, so a long one is shown in pieces. */
const ROWS_AT_ONCE = 100;

const NEEDS_FILE =
  "This assignment’s table is too large for its link. Choose “Read a file…”, and give the experiment file saved with it.";

/** Made once, so that closing the dialog loses neither the links nor the results. @type {HTMLElement | undefined} */
let content;
/** The assignment that was last put in its field for the lecturer. */
let offered = "";

export function openCheck() {
  warmUp();
  content ??= createChecker();
  const assignment = /** @type {HTMLInputElement} */ (find("#check-assignment", content));
  if (offered !== latestAssignment) {
    offered = latestAssignment;
    assignment.value = addressOf(offered);
    assignment.dispatchEvent(new Event("input"));
  }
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

  function showMoreRows(/** @type {Marking} */ { rows, header }) {
    const more = rows.slice(body.children.length, body.children.length + ROWS_AT_ONCE);
    body.append(...more.map((row) => labelled(tableRow(row), header)));
    const shown = body.children.length;
    part("more").hidden = shown === rows.length;
    part("more").textContent = `Show more (${grouped(shown)} of ${grouped(rows.length)} shown)`;
  }

  async function check() {
    reading?.close();
    const next = (reading = new Marking());
    await next.read(assignment.value, handIns.value).catch((error) => {
      throw error.kind === "needs_file" ? new Error(NEEDS_FILE) : error;
    });
    marking?.close();
    [marking, reading] = [next, undefined];
    find("thead", element).replaceChildren(headerRow(next.header));
    body.replaceChildren();
    showMoreRows(next);
    part("standard").textContent = next.standard;
    part("passed-over").textContent = next.passedOver;
    part("results").hidden = false;
    Object.assign(bar, { value: 0, max: next.jobs.length || 1 });
    showStatus(next, true);
    try {
      await next.replay((settled) => {
        for (const row of settled)
          body.children[row.place]?.replaceWith(labelled(tableRow(row), next.header));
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
  // Marks must never stand under an assignment that they were not made against.
  assignment.oninput = () => {
    for (const stale of [marking, reading]) stale?.close();
    marking = reading = undefined;
    part("results").hidden = true;
  };
  part("more").onclick = () => {
    if (marking) showMoreRows(marking);
    if (part("more").hidden) find(".scrolls", element).focus();
  };
  part("stop").onclick = () => marking?.stop();
  part("csv").onclick = () =>
    attempt(async () => marking && download("hand-ins.csv", await marking.csv(), "text/csv"));
  part("choose").onclick = () => file.click();
  file.onchange = () => {
    const [chosen] = file.files ?? [];
    file.value = "";
    attempt(() => readFile(chosen));
  };
  element.ondrop = (event) => {
    const [dropped] = event.dataTransfer?.files ?? [];
    if (!dropped) return;
    event.preventDefault();
    attempt(() => readFile(dropped));
  };

  /** Takes the hand-ins, or the experiment file that has the assignment's table. */
  async function readFile(/** @type {File} */ chosen) {
    part("error").textContent = "";
    if (await isExperimentFile(chosen)) {
      const link = await readExperimentFile(chosen);
      assignment.value ||= addressOf(link);
      if (handIns.value) submit(find("form", element));
    } else {
      await inWorker("checkHandInSize", { size: chosen.size });
      handIns.value = await textOf(chosen);
    }
  }
  return element;
}

function tableRow(/** @type {import("#wasm/tools").MarkRow} */ { status, link, cells }) {
  const row = el("tr", { "data-status": status }, ...cells.map((text) => el("td", {}, text)));
  const [, student, , , racer] = row.cells;
  student.translate = false;
  const title = "Open this hand-in in a new tab";
  if (link && cells[4])
    racer.replaceChildren(el("a", { href: `#${link}`, target: "_blank", title }, cells[4]));
  return row;
}
