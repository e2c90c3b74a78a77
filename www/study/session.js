// A study on the page, from its start through any Cancel and Resume to its end.
import { drive } from "./run.js";

const SHORTEST_PAUSE_MS = 300;
/** Drawing competes with the workers for the cores, so it waits this many times as long as it takes. */
const PAUSE_FACTOR = 25;

export class Session {
  /** @type {AbortController | undefined} */
  #cancellation;
  #redraw;
  #startedAt = 0;
  #secondsBefore = 0;
  #nextDraw = 0;
  #timer = 0;
  #isClosed = false;

  /**
   * @param {typeof import("#wasm/tools")} tools
   * @param {string} race The link of the race to study.
   * @param {Uint8Array | undefined} dataset
   * @param {Record<string, string>} options
   * @param {() => boolean} redraw Gives whether it had anything to show.
   */
  constructor(tools, race, dataset, options, redraw) {
    this.study = new tools.Study(race, dataset, JSON.stringify(options));
    this.link = this.study.link();
    this.dataset = dataset;
    this.options = options;
    this.#redraw = redraw;
  }

  get isRunning() {
    return Boolean(this.#cancellation);
  }

  /** @returns {{complete: boolean, share: number, text: string}} */
  progress() {
    const { complete, share, counted, text } = JSON.parse(this.study.progress(this.#seconds()));
    if (complete) return { complete, share, text: `${counted} in ${this.#secondsBefore.toFixed(1)} s` };
    if (!this.isRunning) return { complete, share, text: `Stopped after ${counted}, which are kept` };
    return { complete, share, text };
  }

  async run() {
    const { signal } = (this.#cancellation = new AbortController());
    this.#startedAt = performance.now();
    this.#nextDraw = 0;
    const work = drive(this.study, { dataset: this.dataset, signal, onResult: () => this.#drawSoon() });
    this.#redraw();
    try {
      await work;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#secondsBefore += this.#seconds();
      this.#cancellation = undefined;
      clearTimeout(this.#timer);
      this.#timer = 0;
      if (!this.#isClosed) this.#redraw();
    }
  }

  cancel() {
    this.#cancellation?.abort();
  }

  /** Stops the study and frees its memory. */
  close() {
    this.cancel();
    this.#isClosed = true;
    this.study.free();
  }

  #seconds() {
    return (performance.now() - this.#startedAt) / 1000;
  }

  #drawSoon() {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      if (this.#isClosed) return;
      const before = performance.now();
      const hasFindings = this.#redraw();
      const pause = Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - before));
      // Until there is something to show, every result is worth a look.
      this.#nextDraw = hasFindings ? before + pause : 0;
    }, this.#nextDraw - performance.now());
  }
}
