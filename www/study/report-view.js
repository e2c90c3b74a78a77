// Keeps a study's report on screen up to date, without holding the page while its pictures are drawn.
import { state } from "../shell.js";
import { sleep } from "../sleep.js";
import { attempt } from "../ui/notices.js";
import { showReport } from "./report.js";

/**
 * @param {HTMLElement} container
 * @param {import("../tools.js").Tools} tools
 */
export function createReportView(container, tools) {
  /** What the report on screen, or on its way there, was drawn from. */
  let source = "";
  let drawing = new AbortController();

  /**
   * The report's blocks, with a new task after each row of pictures.
   * @param {import("#wasm/tools").StudyId} study
   * @param {number} width
   * @param {typeof state.theme} theme
   * @param {AbortSignal} signal
   */
  async function* blocksOf(study, width, theme, signal) {
    tools("beginReport", { study });
    for (let blocks; (blocks = tools("nextBlocks", { study, width, theme })).length;) {
      yield* blocks;
      await sleep();
      signal.throwIfAborted();
    }
  }

  return {
    /**
     * Overtakes any drawing under way, unless that would come out the same.
     * @param {import("./session.js").Session} session
     * @param {import("./report.js").Open} open
     */
    async draw({ study, palette }, open) {
      const theme = { ...state.theme, palette };
      container.hidden = false;
      const width = container.clientWidth - 2 * parseFloat(getComputedStyle(container).paddingLeft);
      container.hidden = !container.firstChild;
      if (source === (source = JSON.stringify([tools("studyProgress", { study, seconds: 0 }), width, theme])))
        return;
      drawing.abort();
      const { signal } = (drawing = new AbortController());
      container.ariaBusy = "true";
      await attempt(() => showReport(container, blocksOf(study, width, theme, signal), open));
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
