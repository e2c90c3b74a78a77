// Ties a box or a list to one of the race's values, so that it cannot show another without saying so.
import { on } from "./shell.js";
import { explain, report } from "./ui/notices.js";

/** How many of each event there have been. */
const seen = { open: 0, change: 0 };
on("open", () => seen.open++);
on("change", () => seen.change++);

/**
 * The control shows the value in force, except while it is being typed in and while its refusal is on screen.
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {object} value
 * @param {() => string} value.read Takes it from the view.
 * @param {(text: string) => void} value.write Sends the command, which throws if it is refused.
 * @param {(message: string) => void} [value.setError] Without it a refusal is a notice, which the next change clears.
 */
export function bind(input, { read, write, setError }) {
  let drawn = { value: "", open: -1, change: -1 };

  function reset() {
    drawn = { value: read(), ...seen };
    if (input.value !== drawn.value) input.value = drawn.value;
    // For a box that is as wide as its number.
    input.style.setProperty("--digits", String(drawn.value.length));
    input.ariaInvalid = null;
    setError?.("");
  }

  /** Sends what is in the control, by default as it stands. */
  function submit(send = write) {
    try {
      send(input.value);
      reset();
    } catch (refusal) {
      showRefusal(refusal);
    }
  }

  function showRefusal(/** @type {unknown} */ refusal) {
    drawn = { value: read(), ...seen };
    if (input instanceof HTMLSelectElement) input.value = drawn.value;
    if (setError) return setError(explain(refusal));
    input.ariaInvalid = input instanceof HTMLSelectElement ? null : "true";
    report(refusal);
  }

  input.onchange = () => (input.value === read() ? reset() : submit());
  input.addEventListener("keydown", (event) => {
    // What refused the text may have changed since, and a browser reports the same text only once.
    if (/** @type {KeyboardEvent} */ (event).key === "Enter" && input.ariaInvalid) submit();
  });

  return {
    submit,
    /** Call this whenever the view may have changed. */
    show() {
      const isTyped = input === document.activeElement && input.value !== drawn.value && !input.ariaInvalid;
      const errorHasGone = !setError && drawn.change !== seen.change;
      if (drawn.open !== seen.open || (!isTyped && (read() !== drawn.value || errorHasGone))) reset();
    },
  };
}
