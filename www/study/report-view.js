// Keeps a study's report on screen up to date, without holding the page while its pictures are drawn.
import { state } from "../shell.js";
import { sleep } from "../sleep.js";
import { attempt } from "../ui/notices.js";
import { showReport } from "./report.js";

/** @param {HTMLElement} container */
export function createReportView(container) {
  /** What the report on screen, or on its way there, was drawn from. */
  let source = "";
  let drawing = new AbortController();

  return {
    /**
     * Overtakes any drawing under way, unless that would come out the same.
     * @param {import("#wasm/tools").Study} study
     * @param {import("./report.js").Open} open
     */
    async draw(study, open) {
      container.hidden = false;
      const width = container.clientWidth - 2 * parseFloat(getComputedStyle(container).paddingLeft);
      container.hidden = !container.firstChild;
      if (source === (source = JSON.stringify([study.progress(0), width, state.theme]))) return;
      drawing.abort();
      const { signal } = (drawing = new AbortController());
      container.ariaBusy = "true";
      await attempt(() =>
        showReport(container, blocksOf(study.report(width, JSON.stringify(state.theme)), signal), open),
      );
      if (!signal.aborted) Object.assign(container, { hidden: !container.firstChild, ariaBusy: null });
    },

    /** Makes way for another study. */
    clear() {
      drawing.abort();
      source = "";
      Object.assign(container, { hidden: true, ariaBusy: null }).replaceChildren();
    },
  };
}

/**
 * A report's blocks, with a new task after each row of pictures.
 * @param {import("#wasm/tools").StudyReport} report
 * @param {AbortSignal} signal
 */
async function* blocksOf(report, signal) {
  try {
    while (!report.is_finished()) {
      /** @type {import("./report.js").Block[]} */
      const blocks = JSON.parse(report.next_part());
      yield* report.is_finished() ? blocks : blocks.filter(({ type }) => type !== "method");
      await sleep();
      signal.throwIfAborted();
    }
  } finally {
    report.free();
  }
}
