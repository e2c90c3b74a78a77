// The sentence under the charts, and what it offers next.
import { isResting, on, progress, send, state } from "../shell.js";
import { showTab } from "../tabs.js";
import { find, grouped, setText } from "../ui/dom.js";
import { announce, attempt } from "../ui/notices.js";

/** A wait shorter than this is over before its message could be read. */
const NOTICEABLE_MS = 400;

export function startVerdict() {
  const [verdict, cancel, fairness] = [find("#verdict"), find("#cancel"), find("#fairness")];
  cancel.onclick = () => {
    send("cancel");
    find("#play").focus();
  };
  for (const button of fairness.querySelectorAll("button")) {
    button.onclick = () => attempt(async () => (await showTab("compare")).start?.(button.value));
  }

  let busySince = Infinity;
  let announced = "";
  const show = () => {
    const { measuring, reached, step, steps } = progress;
    const busy = progress.busy || Boolean(measuring);
    busySince = busy ? Math.min(busySince, performance.now()) : Infinity;
    const waiting = performance.now() - busySince > NOTICEABLE_MS;
    const task = measuring ? `Measuring ${measuring} up to` : "Working towards";
    const share = reached < step ? `: ${Math.floor((100 * reached) / step)}%` : "…";
    if (waiting) setText(verdict, `${task} step ${grouped(step)}${share}`);
    else if (!busy) setText(verdict, progress.verdict);
    cancel.hidden = !waiting;
    fairness.hidden = waiting || state.racers.length < 2;

    // The outcome is said once for each time that it is reached, and only when it is final.
    const outcome = step < steps ? "" : isResting ? progress.verdict : announced;
    if (outcome !== announced) announce((announced = outcome));
  };
  on("progress", show);
  on("change", show);
}
