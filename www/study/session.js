// A study on the page, from its start through any Cancel and Resume to its end.
import { POOL_SIZE } from "../pool.js";
import { state } from "../shell.js";
import { sleep } from "../sleep.js";
import { drive } from "./run.js";

const STATUS_PAUSE_MS = 250;
/** The report changes most at first. */
const REPORT_PAUSE_MS = { early: 1000, later: 2000 };
/** Drawing competes with the workers for the cores, so it waits at least this many times as long as it takes. */
const PAUSE_FACTOR = 25;

/**
 * @typedef {object} Display
 * @property {() => void} drawStatus
 * @property {() => Promise<boolean>} drawReport Gives whether the report has charts yet.
 */

export class Session {
  /** @type {AbortController | undefined} */
  #cancellation;
  #display;
  #tools;
  /** The experiment that was last opened from the report, and how far down the page that was. */
  opened = { link: "", scrollY: 0 };
  /** The options of the heat maps that this one zooms in on, the widest first. @type {Record<string, string>[]} */
  widerViews = [];
  /** The racers' colours go by their places, which the live race may change. */
  palette = state.theme.palette;
  #startedAt = 0;
  #secondsBefore = 0;
  #isClosed = false;

  /**
   * @param {import("../tools.js").Tools} tools
   * @param {string} race The link of the race to study.
   * @param {Record<string, string>} options
   * @param {Display} display
   */
  constructor(tools, race, options, display) {
    this.plan = tools("planStudy", { link: race, options, cores: POOL_SIZE });
    this.study = this.plan.study;
    this.link = this.plan.link;
    this.#tools = tools;
    this.options = options;
    this.#display = display;
  }

  get isRunning() {
    return Boolean(this.#cancellation);
  }

  /** @returns {{complete: boolean, share: number, text: string}} */
  progress() {
    const { complete, share, counted, text } = this.#tools("studyProgress", {
      study: this.study,
      seconds: this.#seconds(),
    });
    if (complete) return { complete, share, text: `${counted} in ${this.#secondsBefore.toFixed(1)} s` };
    if (!this.isRunning) return { complete, share, text: `Stopped after ${counted}, which are kept` };
    return { complete, share, text };
  }

  async run() {
    const cancellation = (this.#cancellation = new AbortController());
    const { drawStatus, drawReport } = this.#display;
    const status = throttled(() => (drawStatus(), STATUS_PAUSE_MS));
    // Until there are charts, the report is cheap and every result is news.
    const report = throttled(async () =>
      (await drawReport()) ? REPORT_PAUSE_MS[this.#seconds() < 1 ? "early" : "later"] : 0,
    );
    const onResult = () => [status, report].forEach(({ request }) => request());
    this.#startedAt = performance.now();
    const work = drive(this.#tools, this.plan, { signal: cancellation.signal, onResult });
    drawStatus();
    try {
      await work;
    } finally {
      this.#secondsBefore += this.#seconds();
      this.#cancellation = undefined;
      [status, report].forEach(({ cancel }) => cancel());
      if (!this.#isClosed) [drawStatus, drawReport].forEach((draw) => draw());
    }
  }

  cancel() {
    this.#cancellation?.abort();
  }

  /** Stops the study and frees its memory. */
  close() {
    this.cancel();
    this.#isClosed = true;
    this.#tools("dropStudy", { study: this.study });
  }

  #seconds() {
    return (performance.now() - this.#startedAt) / 1000;
  }
}

/** @param {() => number | Promise<number>} draw Gives the least pause before it is called again, in milliseconds. */
function throttled(draw) {
  let [isWanted, isBusy] = [false, false];
  async function request() {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    await sleep();
    while (isWanted) {
      isWanted = false;
      const start = performance.now();
      const pause = await draw();
      await sleep(pause && Math.max(pause, PAUSE_FACTOR * (performance.now() - start)));
    }
    isBusy = false;
  }
  return { request, cancel: () => (isWanted = false) };
}
