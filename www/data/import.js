// The dialog that turns a file into the race's table. Nothing changes until "Use this table" succeeds.
import { remedies } from "../links.js";
import { send, state } from "../shell.js";
import { closeDialogs, openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup } from "../ui/dom.js";
import { explain, notify } from "../ui/notices.js";
import "./data.css";
import { pickFile } from "./files.js";
import markup from "./import.html";
import { previewTable } from "./preview.js";
import { TableReader } from "./reader.js";

/** @import { Choices, Preview, ReadOptions } from "#wasm/tables" */

/** @type {ImportDialog | undefined} */
let current;
/** What the last table was made from, so that its label or inputs can be changed without finding the file again.
 * @type {{file: File, preview: Preview, fields: [string, FormDataEntryValue][], hash?: string} | undefined}
 */
let lastUsed;

/**
 * Shows the dialog, or gives the open one another file.
 * @param {File} [file]
 */
export function showImport(file) {
  const isNew = !current;
  current ??= new ImportDialog();
  if (file) current.load(file);
  else if (!isNew) return;
  // A table that came in a link or an experiment file has no file to read again.
  else if (state.table && state.table.hash !== lastUsed?.hash)
    current.say(`The race is on ${state.table.summary}.`);
  else if (lastUsed) current.load(lastUsed.file, lastUsed);
}

class ImportDialog {
  #form = /** @type {HTMLFormElement} */ (fromMarkup(markup));
  #reader = new TableReader();
  #dialog = openDialog({ title: "Use your own table", content: this.#form, wide: true });
  /** @type {File | undefined} */
  #file;
  /** @type {Preview | undefined} */
  #preview;
  #extraColumns = 0;
  /** Counts requests, so that only the newest one's answer is shown. */
  #request = 0;

  constructor() {
    this.#dialog.addEventListener("close", () => {
      this.#reader.close();
      current = undefined;
    });
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#control("pick").onclick = this.#control("another").onclick = pickFile;
    this.#control("use").onclick = () => this.#use();
    this.#control("sheet").onchange = () => this.#read();
    this.#part("options").onchange = () => this.#read(this.#preview);
    this.#control("label").onchange = () => {
      const [earlier, label] = [this.#preview?.choices, Number(this.#control("label").value)];
      if (earlier) this.#update(() => this.#reader.previewNewLabel(earlier, label));
    };
    this.#control("task").onchange = () =>
      this.#choose({ regression: this.#control("task").value === "regression" });
  }

  /**
   * @param {File} file
   * @param {typeof lastUsed} [earlier] How it was read before.
   */
  load(file, earlier) {
    this.#file = file;
    this.#extraColumns = 0;
    this.#form.reset();
    this.#part("options").removeAttribute("open");
    const { names = [], chosen = 0 } = earlier?.preview.sheets ?? {};
    this.#showSheets(names, names[chosen]);
    for (const [name, value] of earlier?.fields ?? []) this.#control(name).value = String(value);
    Object.assign(find("h2", this.#dialog), { textContent: file.name, translate: false });
    this.#read(earlier?.preview);
  }

  say(/** @type {string} */ text) {
    this.#part("status").textContent = text;
  }

  /** @returns {HTMLSelectElement} */
  #control(/** @type {string} */ name) {
    return find(`[name="${name}"]`, this.#form);
  }

  #part(/** @type {string} */ name) {
    return find(`.import-${name}`, this.#form);
  }

  /**
   * Reads the file afresh.
   * @param {Preview} [before] Its choices are kept if the columns are the same.
   */
  #read(before) {
    const file = this.#file;
    if (!file) return;
    const value = (/** @type {string} */ name) => this.#control(name).value || undefined;
    const answer = (/** @type {string} */ name) => (value(name) ? value(name) === "true" : undefined);
    const options = /** @type {ReadOptions} */ ({
      sheet: value("sheet"),
      header: answer("header"),
      dates: value("dates"),
      decimal: value("decimal"),
      missing:
        value("missing")
          ?.split(";")
          .map((word) => word.trim()) ?? [],
      match_case: answer("case"),
      drop_gaps: answer("gaps") ?? false,
      keep_copies: answer("copies") ?? false,
      skip_uneven_rows: answer("uneven") ?? false,
    });
    const names = (/** @type {Preview=} */ preview) => preview?.columns.map(({ name }) => name).join("\n");
    this.say(`Reading ${file.name}…`);
    this.#update(async () => {
      const fresh = await this.#reader.read(file, options).catch(async (error) => {
        // A refused sheet must not hide the way to the others.
        this.#showSheets(await this.#reader.sheetNames(file).catch(() => []), value("sheet"));
        throw error;
      });
      return before && names(before) === names(fresh) ? this.#reader.preview(before.choices) : fresh;
    });
  }

  #choose(/** @type {Partial<Choices>} */ change) {
    if (!this.#preview) return;
    const choices = Object.assign(this.#preview.choices, change);
    this.#update(() => this.#reader.preview(choices));
  }

  async #update(/** @type {() => Promise<Preview>} */ ask) {
    const request = ++this.#request;
    this.#form.ariaBusy = this.#control("use").ariaDisabled = "true";
    const { preview, fault } = await ask().then(
      (preview) => ({ preview, fault: preview.fault }),
      (error) => ({ preview: undefined, fault: explain(error) }),
    );
    if (request !== this.#request) return;
    this.#preview = preview;
    this.#show(fault);
  }

  #show(/** @type {string | null} */ fault) {
    const preview = this.#preview;
    const focused = document.activeElement?.getAttribute("name");
    this.#form.ariaBusy = "false";
    this.say("");
    this.#part("source").hidden = Boolean(preview);
    for (const part of /** @type {NodeListOf<HTMLElement>} */ (
      this.#form.querySelectorAll("[data-when-read]")
    )) {
      part.hidden = !preview;
    }
    this.#part("options").hidden = false;
    if (preview) this.#showChoices(preview);
    find(".error", this.#form).textContent = fault ?? "";
    if (fault) this.#part("options").setAttribute("open", "");
    this.#control("use").ariaDisabled = String(Boolean(fault));

    const same = /** @type {HTMLElement | null} */ (this.#form.querySelector(`[name="${focused}"]`));
    (same?.checkVisibility() ? same : this.#control(preview ? "label" : "pick")).focus();
  }

  /**
   * @param {string[]} names
   * @param {string} [chosen]
   */
  #showSheets(names, chosen = "") {
    this.#part("sheet").hidden = names.length < 2;
    this.#control("sheet").replaceChildren(...names.map((value) => el("option", { value }, value)));
    this.#control("sheet").value = chosen;
  }

  #showChoices(/** @type {Preview} */ preview) {
    const { sheets, columns, choices } = preview;
    this.#showSheets(sheets.names, sheets.names[sheets.chosen]);
    this.#control("label").replaceChildren(
      ...columns.map(({ name }, value) => el("option", { value }, name)),
    );
    this.#control("label").selectedIndex = choices.label;
    this.#control("task").value = choices.regression ? "regression" : "classes";
    this.#part("notes").replaceChildren(...preview.notes.map((note) => el("li", {}, note)));
    this.#part("summary").textContent = preview.summary ?? "";
    const table = previewTable(preview, {
      extraColumns: this.#extraColumns,
      onRole: (column, role) => this.#choose({ roles: choices.roles.with(column, role) }),
      onMore: (extraColumns) => {
        this.#extraColumns = extraColumns;
        this.#show(preview.fault);
      },
    });
    this.#part("cells").replaceChildren(table);
  }

  async #use() {
    const button = this.#control("use");
    const [file, preview] = [this.#file, this.#preview];
    if (!file || !preview || button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    try {
      send({ useTable: await this.#reader.dataset(preview.choices) });
    } catch (error) {
      return this.#show(explain(error));
    }
    const fields = [...new FormData(this.#form)].filter(([name]) =>
      this.#part("options").contains(this.#control(name)),
    );
    lastUsed = { file, preview, fields, hash: state.table?.hash };
    closeDialogs();
    const ready = "Your table is ready to race.";
    if (state.table?.fitsInLink) return notify(ready, { kind: "good" });
    notify(`${ready} It is too large for a link, so a reload would lose it.`, {
      kind: "good",
      actions: [remedies.too_large],
    });
  }
}
