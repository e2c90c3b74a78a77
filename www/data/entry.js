// The ways in to tables and saved files. This is all of them that the first screen carries.
import { remedies } from "../links.js";
import { on, state } from "../shell.js";
import { arrange } from "../ui/arrange.js";
import { addMenuItem } from "../ui/menu.js";
import { attempt } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";

/** The names under which an assignment locks the choice of problem. */
const CONTROL = "setup problem";

const files = () => import("./files.js");
const openFile = (/** @type {File} */ file) => attempt(async () => (await files()).openFile(file));

/** Shows the dialog that takes a table. */
export const askForTable = async () => (await import("./import.js")).showImport();

export function addData() {
  const open = { label: "Open an experiment file…", run: async () => (await files()).pickFile() };
  const save = { label: "Save an experiment file", run: async () => (await files()).saveExperiment() };
  Object.assign(remedies, { needs_file: open, too_large: save });
  addMenuItem("page", { label: "Use your own table…", control: CONTROL, run: askForTable });
  addMenuItem("target", { label: "Use your own table…", control: CONTROL, run: askForTable });
  addMenuItem("page", { ...open, control: "open" });
  addMenuItem("page", { ...save, control: "share" });
  addMenuItem("page", {
    label: "Save weights and predictions (.npz)",
    run: async () => (await files()).saveTrained(),
  });
  addMenuItem("card", {
    label: "Confusion matrix",
    when: () => state.hasClasses,
    run: async (racer) => (await import("./confusion.js")).showConfusion(racer),
  });

  let hasCaption = false;
  on("change", () => {
    hasCaption ||= Boolean(state.table || state.board);
    if (hasCaption) arrange(async () => (await import("./caption.js")).showCaption());
  });
  takeDropsAndPastes();
}

function takeDropsAndPastes() {
  /** @param {DragEvent} event */
  const holdsFile = (event) => !event.defaultPrevented && event.dataTransfer?.types.includes("Files");
  // Left to the browser, a dropped file would replace the page and the race with it.
  addEventListener("dragover", (event) => holdsFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && !isRestricted(CONTROL)) openFile(file);
  });
  addEventListener("paste", (event) => {
    const field = event.target instanceof Element ? event.target.closest("input, textarea") : null;
    const isInvited = field?.matches("[data-takes-table]");
    if (event.defaultPrevented || isRestricted(CONTROL) || (field && !isInvited)) return;
    // A spreadsheet also offers a picture of the cells, so text comes first.
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const isTable = text && (isInvited || (/[\r\n]/.test(text.trim()) && !text.includes("#v=")));
    const file = isTable ? new File([text], "Pasted table") : event.clipboardData?.files[0];
    if (!file) return;
    event.preventDefault();
    openFile(file);
  });
}
