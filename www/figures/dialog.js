// Saves any chart or map as PNG or SVG, which are the one picture that the dialog shows, and a race's as a GIF.
import { state } from "../shell.js";
import { openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, grouped, setText } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { attempt } from "../ui/notices.js";
import markup from "./dialog.html";
import { lastStep } from "./in-parts.js";
import "./figures.css";

/** @import { Look } from "#wasm/lab" */
/**
 * @typedef {object} Figure
 * @property {string} name The file's, without an extension.
 * @property {string} title
 * @property {(look: Look, signal: AbortSignal) => string | Promise<string>} draw Gives SVG text.
 * @property {Animation} [animation] How it plays as a GIF, if it can.
 */
/** The parts as `--gif-show` takes them, and the place of the only racer whose map is shown. @typedef {{parts: string, only?: number}} Animation */

/**
 * `scale` is the PNG's pixels to one of the SVG's.
 * @type {Record<string, {width: number, height: number, large: boolean, scale: number, note: string}>}
 */
const MEDIA = {
  slide: { width: 960, height: 540, large: true, scale: 2, note: "with large type and thick lines" },
  paper: { width: 640, height: 400, large: false, scale: 3.125, note: "which is 17 cm wide at 300 dpi" },
};

/** A set of figures should match, so the choices last until the page is closed. */
const chosen = { medium: "slide", colours: "light" };

export function openFigure(/** @type {Figure} */ figure) {
  const view = fromMarkup(markup);
  const [medium, colours, parts] = view.querySelectorAll("select");
  const title = /** @type {HTMLInputElement} */ (find("input", view));
  const proof = find(".proof", view);
  [medium.value, colours.value, title.value] = [chosen.medium, chosen.colours, figure.title];
  let drawing = new AbortController();
  /** @type {Promise<{svg: string, image: HTMLImageElement}>} */
  let picture;

  function chosenLook() {
    const { width, height, large } = MEDIA[medium.value];
    const theme = { ...state.theme, large, dark: colours.value === "dark" };
    return { title: title.value.trim(), width, height, theme };
  }

  function redraw() {
    Object.assign(chosen, { medium: medium.value, colours: colours.value });
    const { width, height, scale, note } = MEDIA[medium.value];
    const pixels = [width, height].map((length) => grouped(length * scale)).join(" × ");
    setText(find(".hint", view), `The PNG has ${pixels} pixels, ${note}.`);
    setText(
      find(".animation .hint", view),
      `The GIF plays the race up to step ${grouped(lastStep())}, at ${width} × ${height} pixels.`,
    );
    drawing.abort();
    const { signal } = (drawing = new AbortController());
    const look = chosenLook();
    proof.ariaBusy = "true";
    picture = (async () => {
      const svg = await figure.draw(look, signal);
      return { svg, image: await svgImage(svg, `Preview of the figure. ${look.title}`) };
    })();
    attempt(async () => {
      const { image } = await picture;
      signal.throwIfAborted();
      proof.replaceChildren(image);
      proof.ariaBusy = "false";
    });
  }

  async function animate(/** @type {Animation} */ own) {
    const { width, height, theme, title } = chosenLook();
    // The usual title names one step, so the GIF takes its own in its place.
    const look = {
      size: /** @type {[number, number]} */ ([width, height]),
      theme,
      title: title === figure.title ? null : title,
    };
    const [name, animation] = parts.value === "own" ? [figure.name, own] : ["race", { parts: parts.value }];
    await (await import("./gif.js")).saveGif(name, animation, look);
  }

  async function save(/** @type {string} */ format) {
    if (format === "gif" && figure.animation) return animate(figure.animation);
    const [size, { svg, image }] = [MEDIA[medium.value], await picture];
    if (format === "svg") download(`${figure.name}.svg`, svg, "image/svg+xml");
    else download(`${figure.name}.png`, await png(image, size), "image/png");
  }

  find(".animation", view).hidden = !figure.animation;
  medium.onchange = colours.onchange = title.onchange = redraw;
  for (const button of view.querySelectorAll("button"))
    button.onclick = () => attempt(() => save(button.value));
  openDialog({ title: "Save a figure", content: view, wide: true }).addEventListener("close", () =>
    drawing.abort(),
  );
  redraw();
}

/**
 * The button beneath a chart that has no menu.
 * @param {string} subject
 * @param {() => unknown} [onclick]
 */
export function saveButton(subject, onclick) {
  const label = "Save as a figure";
  return el(
    "button",
    { className: "button quiet save-figure", "aria-label": `${label}: ${subject}`, onclick },
    `${label}…`,
  );
}

/**
 * An image that is ready to be shown.
 * @param {string} svg
 * @param {string} alt
 */
export async function svgImage(svg, alt) {
  const image = el("img", { alt, src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/**
 * @param {HTMLImageElement} image
 * @param {{width: number, height: number, scale: number}} size
 * @returns {Promise<Blob>}
 */
function png(image, { width, height, scale }) {
  const canvas = el("canvas", { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const refusal = new Error("The browser could not make a PNG. Save the SVG instead.");
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject(refusal))));
}
