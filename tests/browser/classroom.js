// Steps that the classroom's tests share.
import { rest } from "./harness.js";
import { choose, textOf, waitForText } from "./page.js";

/** A `data-part` element that is on show. */
export const shown = (page, name, within = "") =>
  page.waitForSelector(`${within} [data-part="${name}"]`, { visible: true });

/** Opens one of the lecturer's tools from the Lessons tab. */
export async function openTool(page, name) {
  await page.click("#tab-lessons");
  await page.locator(`.classroom [data-part="${name}"]`).click();
  await page.waitForSelector("dialog[open]");
}

/** Puts text in a field at once, as pasting does. */
export async function paste(page, selector, text) {
  await page.waitForSelector(selector);
  return page.$eval(selector, (field, value) => void (field.value = value), text);
}

export async function checkHandIns(page, assignment, handIns) {
  await paste(page, "#check-assignment", assignment);
  await paste(page, "#check-hand-ins", handIns);
  await page.click(".check .primary");
  await waitForText(page, '.check [role="status"]', ".");
}

/** Predicts, runs and skips to the explanation of the lesson's part on screen, and gives its text. */
export async function finishPart(page, choice) {
  await (await page.waitForSelector(`.lesson input[value="${choice}"]`, { visible: true })).click();
  await page.click(".lesson form .primary");
  await page.$eval('.lesson [data-part="skip"]', (skip) => skip.checkVisibility() && skip.click());
  await shown(page, "explained");
  return textOf(page, '.lesson [data-part="explained"]');
}

/** Pastes a small table and races on it. `whenRead` runs while the dialog shows how it was understood. */
export async function importTable(page, whenRead) {
  const rows = Array.from({ length: 60 }, (_, row) => `${row % 7},${row % 5},${row % 7 > 3 ? "oak" : "elm"}`);
  await choose(page, "#page-menu", "Use your own table");
  await page.waitForSelector(".import");
  await page.$eval(
    "[data-takes-table]",
    (box, text) => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      box.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
    },
    ["width,height,tree", ...rows].join("\n"),
  );
  await page.waitForSelector(".import-cells td", { visible: true });
  await whenRead?.();
  await page.click('.import [name="use"]');
  await waitForText(page, "#legend", "oak");
  await page.waitForSelector("#pair");
  await rest(page);
}

/** Opens the editor on a copy of a built-in lesson's first part, once its experiment has run. */
export async function editCopyOf(page, title) {
  await page.click("#tab-lessons");
  await shown(page, "translate");
  await choose(page, '[data-part="translate"]', title);
  await (await shown(page, "first-part")).click();
  await page.waitForSelector('.editor [data-holds="true"]');
}

/** Drops a file on the page. */
export function drop(page, name, contents) {
  const send = (name, bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  return page.evaluate(send, name, [...Buffer.from(contents)]);
}
