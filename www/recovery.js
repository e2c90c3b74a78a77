// What the reader sees when WebAssembly cannot start, or stops.
import { state } from "./shell.js";
import { el, find } from "./ui/dom.js";
import { explain, notify } from "./ui/notices.js";

const TOO_OLD =
  "MAGrad Lab needs WebAssembly with SIMD, which this browser lacks or has switched off. " +
  "A current version of Chrome, Edge, Firefox or Safari will run it.";

export function explainFailedStart(/** @type {unknown} */ error) {
  const unsupported = typeof WebAssembly !== "object" || error instanceof WebAssembly.CompileError;
  const sentence = unsupported ? TOO_OLD : `${explain(error)} Try reloading.`;
  find("main").replaceChildren(el("p", { className: "panel fault", role: "alert" }, sentence));
  find(".actions").hidden = true;
}

export function offerReloadAfterTrap() {
  /** Once the module has stopped, each call fails in its own way, and only the first says why. */
  let cause = "";
  const reload = () => {
    history.replaceState(null, "", `#${state.link}`);
    location.reload();
  };
  const check = (/** @type {unknown} */ error) => {
    if (!(error instanceof WebAssembly.RuntimeError)) return;
    cause ||= error.message;
    notify(
      `The engine has stopped, through a fault or a lack of memory. Your experiment is kept. (${cause})`,
      {
        kind: "error",
        actions: [{ label: "Reload this experiment", run: reload }],
      },
    );
  };
  addEventListener("error", (event) => check(event.error));
  addEventListener("unhandledrejection", (event) => check(event.reason));
}
