// The race as an animated GIF. A worker runs it again, and draws it as the command does.
import packed from "../../src/plot/raster/inter.bin";
import { fragment } from "../shell.js";
import { download } from "../ui/download.js";
import { notify } from "../ui/notices.js";
import { lastStep, makeInParts } from "./in-parts.js";

/**
 * @param {string} name The file's, without an extension.
 * @param {import("./dialog.js").Animation} animation
 * @param {Pick<import("#wasm/tools").GifWish, "size" | "title" | "theme">} look
 */
export async function saveGif(name, { parts, only }, look) {
  const wish = { ...look, parts, until: lastStep() };
  const extras = { "view.enlarged": only === undefined ? null : String(only + 1) };
  let warning = "";
  const file = await makeInParts("Making the GIF", async function* (worker) {
    const link = await worker.call("withExtras", { link: fragment(), extras });
    await worker.call("beginGif", { link, wish, letters: packed });
    for (let part; (part = await worker.call("nextGif", {}));) {
      warning = part.warning ?? "";
      yield { bytes: part.bytes, share: part.progress, text: `${Math.floor(100 * part.progress)}% done` };
    }
  });
  download(`${name}.gif`, file, "image/gif");
  const saved = `Saved ${name}.gif, of ${(file.size / 1e6).toPrecision(2)} MB.`;
  notify(`${saved} ${warning}`.trim(), { kind: warning ? "error" : "good" });
}
