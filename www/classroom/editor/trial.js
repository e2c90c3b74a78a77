// Runs the experiment of the part that is being edited, so that its numbers and claims can be seen.
import { inWorker, POOL_SIZE } from "../../pool.js";
import { drive } from "../../study/run.js";
import { explain } from "../../ui/notices.js";

/** @import { LessonPart, PartPlan, Quantity, Values } from "#wasm/tools" */
/** @import { Tools } from "../../tools.js" */

/** The name under which a number is worked out before the author has picked it. */
export const CANDIDATE = "?";
const MOST_KEPT = 8;

/** The latest runs, by their link and seeds. @type {Map<string, {measures: string[], results: string[]}>} */
const kept = new Map();

export class Trial {
  /** Nothing if the part's link has a fault. @type {PartPlan | undefined} */
  plan;
  /** The results on each seed. @type {string[] | undefined} */
  results;
  /** The part's numbers on each seed. @type {Values[] | undefined} */
  values;
  /** @type {Quantity | undefined} */
  candidate;
  /** Whether there are no results, or they lack a measure. */
  needsRun = true;
  status = "";
  /** @type {{key: string, cancellation: AbortController} | undefined} */
  #running;
  #tools;
  #part;
  #onNews;

  /**
   * @param {Tools} tools
   * @param {LessonPart} part
   * @param {AbortSignal} signal
   * @param {() => void} onNews
   */
  constructor(tools, part, signal, onNews) {
    this.#tools = tools;
    this.#part = part;
    this.#onNews = onNews;
    signal.addEventListener("abort", () => this.#running?.cancellation.abort());
  }

  get isRunning() {
    return Boolean(this.#running);
  }

  get #key() {
    return `${this.#part.seeds} ${this.#part.link}`;
  }

  /** Follows a change to the experiment or its numbers. It runs what is missing, unless that takes long. */
  update() {
    const [tools, run] = [this.#tools, kept.get(this.#key)];
    const numbers = { ...this.#part.numbers, ...(this.candidate && { [CANDIDATE]: this.candidate }) };
    try {
      this.plan = tools("planPart", { part: { ...this.#part, numbers }, cores: POOL_SIZE });
    } catch (error) {
      // A refusal is shown as the link's fault.
      if (!Object(error).kind) throw error;
      this.plan = undefined;
    }
    this.results = run?.results;
    this.values = run?.results.map((results) => tools("partValues", { numbers, results }));
    this.needsRun = !run || Boolean(this.plan?.measures.some((name) => !run.measures.includes(name)));
    if (this.#running?.key !== this.#key) this.#cancel();
    if (this.isRunning) return this.#onNews();
    if (this.plan && this.needsRun && !this.plan.isLong) return void this.run();
    const waiting = this.plan ? `This takes ${this.plan.estimate}.` : "";
    this.#say(this.needsRun ? waiting : "Press a number to use it in your claims and explanation.");
  }

  async run() {
    const [{ plan }, key, cancellation] = [this, this.#key, new AbortController()];
    if (!plan) return;
    const measures = [...new Set([...plan.measures, ...(kept.get(key)?.measures ?? [])])];
    const { signal } = cancellation;
    this.#running = { key, cancellation };
    this.#say(`Running, which takes ${plan.estimate}…`);
    try {
      const onSeed = (/** @type {number} */ later) =>
        inWorker("runPart", { part: this.#part, later, measures }, { signal });
      const results = plan.study
        ? [await this.#runStudy(plan.link, plan.study.options, signal)]
        : await Promise.all(Array.from({ length: this.#part.seeds }, (_, later) => onSeed(later)));
      signal.throwIfAborted();
      kept.delete(key);
      kept.set(key, { measures, results });
      for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
    } catch (error) {
      if (signal.aborted) return;
      this.#cancel();
      return this.#say(explain(error));
    }
    this.#running = undefined;
    this.update();
  }

  stop() {
    this.#cancel();
    this.#say("Stopped.");
  }

  /**
   * @param {string} link
   * @param {Record<string, string>} options
   * @param {AbortSignal} signal
   */
  async #runStudy(link, options, signal) {
    const tools = this.#tools;
    const plan = tools("planStudy", { link, options, cores: POOL_SIZE });
    try {
      await drive(tools, plan, { signal });
      return tools("studyFile", { study: plan.study, format: "json", address: "" });
    } finally {
      tools("dropStudy", { study: plan.study });
    }
  }

  #cancel() {
    this.#running?.cancellation.abort();
    this.#running = undefined;
  }

  #say(/** @type {string} */ status) {
    this.status = status;
    this.#onNews();
  }
}
