// Checking a class's hand-ins: each is replayed in a worker and held to the assignment's own link.
import { addressOf } from "../links.js";
import { inWorker, POOL_SIZE } from "../pool.js";
import { datasetBytes, lab, state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, grouped } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt, explain } from "../ui/notices.js";
import { headerRow } from "../ui/table.js";
import { loadWasm } from "../wasm.js";
import markup from "./check.html";
import { lastMade } from "./make.js";
import { view } from "./parts.js";
import "./classroom.css";

/** @typedef {import("#wasm/tools").Marking} Marking */

/** Every result makes the browser lay out the whole table again, so a long one is shown in pieces. */
const ROWS_AT_ONCE = 100;

/** Made once, so that closing the dialog loses neither the links nor the results. @type {HTMLElement | undefined} */
let content;

export async function openCheck() {
  const tools = await loadWasm("tools");
  content ??= createChecker(tools);
  const assignment = /** @type {HTMLInputElement} */ (find("#check-assignment", content));
  const keys = Object.keys(state.extras).filter((key) => key.startsWith("class."));
  const isOpen = keys.length && !keys.includes("class.name") && !keys.includes("class.lesson");
  const known = lastMade || (isOpen && lab.plain_fragment());
  if (known) assignment.value ||= addressOf(known);
  openDialog({ title: "Check hand-ins", content, wide: true });
  find(assignment.value ? "#check-hand-ins" : "#check-assignment", content).focus();
}

/** @param {import("./banner.js").Tools} tools */
function createChecker(tools) {
  const { element, part } = view(markup);
  const [assignment, handIns, file] = ["assignment", "hand-ins", "file"].map(
    (name) => /** @type {HTMLInputElement} */ (part(name)),
  );
  const [bar, body] = [
    /** @type {HTMLProgressElement} */ (find("progress", element)),
    find("tbody", element),
  ];
  /** @type {Marking | undefined} */
  let marking;
  let cancellation = new AbortController();

  function showMoreRows(/** @type {Marking} */ current) {
    const [first, total] = [body.children.length, current.row_count()];
    const length = Math.min(ROWS_AT_ONCE, total - first);
    body.append(...Array.from({ length }, (_, place) => tableRow(current, first + place)));
    part("more").hidden = first + length === total;
    part("more").textContent = `Show more (${grouped(first + length)} of ${grouped(total)} shown)`;
  }

  function begin() {
    const dataset = datasetBytes();
    const next = new tools.Marking(assignment.value, dataset, handIns.value);
    cancellation.abort();
    marking?.free();
    marking = next;
    cancellation = new AbortController();
    find("thead", element).replaceChildren(headerRow(next.header()));
    body.replaceChildren();
    showMoreRows(next);
    part("results").hidden = false;
    return replay(next, dataset, cancellation.signal);
  }

  /**
   * @param {Marking} current
   * @param {Uint8Array | undefined} dataset
   * @param {AbortSignal} signal
   */
  async function replay(current, dataset, signal) {
    const jobs = current.jobs();
    Object.assign(bar, { value: 0, max: jobs.length || 1 });
    showStatus(current, true);
    const waiting = jobs.entries();
    const lane = async () => {
      for (const [job, link] of waiting) {
        const outcome = await inWorker("run_link", [link, dataset, false], { signal }).catch(
          (error) => error,
        );
        if (signal.aborted) return;
        const settled =
          typeof outcome === "string" ? current.record(job, outcome) : current.fail(job, outcome.message);
        for (const place of settled) body.children[place]?.replaceWith(tableRow(current, place));
        bar.value++;
        showStatus(current, true);
      }
    };
    await Promise.all(Array.from({ length: POOL_SIZE }, lane));
    if (current === marking) showStatus(current, false);
  }

  /**
   * @param {Marking} current
   * @param {boolean} isRunning
   */
  function showStatus(current, isRunning) {
    if (!isRunning && document.activeElement === part("stop")) part("csv").focus();
    bar.hidden = part("stop").hidden = !isRunning;
    part("summary").textContent = current.summary();
    part("done").textContent = isRunning ? "" : current.summary();
  }

  find("form", element).onsubmit = async (event) => {
    event.preventDefault();
    part("error").textContent = "";
    try {
      await begin();
    } catch (error) {
      part("error").textContent = explain(error);
    }
  };
  part("more").onclick = () => {
    if (marking) showMoreRows(marking);
    if (part("more").hidden) find(".scrolls", element).focus();
  };
  part("stop").onclick = () => cancellation.abort();
  part("csv").onclick = () => marking && download("hand-ins.csv", marking.csv(), "text/csv");
  part("choose").onclick = () => file.click();
  file.onchange = () =>
    attempt(async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      tools.check_hand_in_size(chosen.size);
      handIns.value = await chosen.text();
    });
  return element;
}

/**
 * @param {Marking} marking
 * @param {number} place
 */
function tableRow(marking, place) {
  /** @type {{status: string, link: string | null, cells: string[]}} */
  const { status, link, cells } = JSON.parse(marking.row(place));
  const row = el("tr", { "data-status": status }, ...cells.map((text) => el("td", {}, text)));
  const [, , , , racer] = row.cells;
  const title = "Open this hand-in in a new tab";
  if (link && racer.textContent)
    racer.replaceChildren(el("a", { href: `#${link}`, target: "_blank", title }, racer.textContent));
  return row;
}
