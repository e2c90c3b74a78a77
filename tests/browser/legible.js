// Finds text that a reader cannot read whole: in the page, in its SVG pictures and on its canvases.
import { rest, settle } from "./harness.js";

/** For `prepare`. Each canvas keeps `words`, the text that is on it with its box, and SVG images keep their source. */
export function recordText(page) {
  return page.evaluateOnNewDocument(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { drawImage, fillText, resetTransform } = prototype;
    // A redraw starts by resetting the transform.
    prototype.resetTransform = function () {
      this.canvas.words = [];
      resetTransform.call(this);
    };
    prototype.drawImage = function (source, ...place) {
      this.canvas.words?.push(...(source.words ?? []));
      drawImage.call(this, source, ...place);
    };
    prototype.fillText = function (text, x, y) {
      const ink = this.measureText(text);
      const [one, other] = [
        { x: x - ink.actualBoundingBoxLeft, y: y - ink.actualBoundingBoxAscent },
        { x: x + ink.actualBoundingBoxRight, y: y + ink.actualBoundingBoxDescent },
      ].map((corner) => this.getTransform().transformPoint(corner));
      (this.canvas.words ??= []).push({
        text,
        box: new DOMRect(one.x, one.y, other.x - one.x, other.y - one.y),
      });
      fillText.call(this, text, x, y);
    };

    const { createObjectURL } = URL;
    window.svgFiles = new Map();
    URL.createObjectURL = (blob) => {
      const address = createObjectURL(blob);
      if (blob.type === "image/svg+xml") window.svgFiles.set(address, blob);
      return address;
    };
  });
}

/**
 * Describes each piece of text that is clipped, split, or written over another. It looks at the open menu or modal
 * dialog, or else at the whole page, which must have been opened with `recordText`.
 *
 * A chart with no room for a name ends it with an ellipsis. That passes only with `longNames`, and never inside a number.
 */
export async function illegibleText(page, { longNames = false } = {}) {
  await settle(page);
  await rest(page);
  return page.evaluate(findIllegible, longNames);
}

/** Runs in the page. */
async function findIllegible(longNames) {
  const SLACK = 1;
  const WORD_OR_NUMBER =
    /-?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|(?<!\p{Lu}|\p{Ll})[\p{Lu}\p{Ll}]{2,20}(?!\p{Lu}|\p{Ll})/gu;
  const scope = [...document.querySelectorAll("body, :modal")].at(-1);
  const root = document.querySelector(":popover-open") ?? scope;
  const faults = new Set();
  const nameOf = (element) =>
    element.localName + (element.id ? `#${element.id}` : ["", ...element.classList].join("."));
  const report = ({ text, element }, fault) =>
    void faults.add(`“${text.trim().slice(0, 50)}” in ${nameOf(element)} ${fault}`);
  const ancestry = (element) => (element ? [element, ...ancestry(element.parentElement)] : []);
  const scrolls = (style) => /auto|scroll/.test(style.overflowX + style.overflowY);
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > SLACK;
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    ancestry(element).every((each) => getComputedStyle(each).clipPath !== "inset(50%)");

  /** Each line of the page's own text, and of inline SVG. */
  function* writtenLines() {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      const [text, element, range] = [node.data, node.parentElement, new Range()];
      if (!text.trim() || element.closest("textarea, select") || !isShown(element)) continue;
      if (getComputedStyle(element).color === "rgba(0, 0, 0, 0)") continue;
      if (element.matches("details:not([open])")) continue;
      const boxesOf = (start, end) => {
        range.setStart(node, start);
        range.setEnd(node, end);
        return [...range.getClientRects()].filter((box) => box.width && box.height);
      };
      const isDrawn = element instanceof SVGElement;
      const boxes = isDrawn ? [element.getBoundingClientRect()] : boxesOf(0, text.trimEnd().length);
      for (const { 0: word, index } of boxes.length > 1 ? text.matchAll(WORD_OR_NUMBER) : []) {
        if (new Set(boxesOf(index, index + word.length).map((box) => box.top)).size > 1)
          report({ text: word, element }, "is split between lines");
      }
      for (const { x, y, width, height } of boxes) {
        // A line's box has a margin above and below its letters.
        const [across, down] =
          isDrawn && element.hasAttribute("transform") ? [0.2 * width, 0] : [0, 0.2 * height];
        const box = new DOMRect(x + across, y + down, width - 2 * across, height - 2 * down);
        yield { text, element, box, isDrawn };
      }
    }
  }

  function* canvasLines() {
    for (const element of [...root.querySelectorAll("canvas")].filter(isShown)) {
      const { x, y, width } = element.getBoundingClientRect();
      const scale = width / element.width;
      for (const { text, box } of element.words ?? []) {
        const placed = new DOMRect(
          x + scale * box.x,
          y + scale * box.y,
          scale * box.width,
          scale * box.height,
        );
        yield { text, element, box: placed, isDrawn: true };
      }
    }
  }

  /** A box to type in may scroll through a formula or a link, but it must show the whole of a number. */
  function checkFields() {
    for (const element of [...root.querySelectorAll("input:read-write, input:not([type]), select")].filter(
      isShown,
    )) {
      const isList = element.matches("select");
      const text = isList ? (element.selectedOptions[0]?.text ?? "") : element.value;
      if (!isList && !/^[-+\d.,e]{1,16}$/.test(text)) continue;
      const style = getComputedStyle(element);
      const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {
        font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`,
      });
      const room = element.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
      const lines = isList ? Math.floor((element.clientHeight + SLACK) / parseFloat(style.lineHeight)) : 1;
      const rows = style.whiteSpace === "normal" ? lines : 1;
      if (ruler.measureText(text).width > rows * room + SLACK) report({ text, element }, "is cut");
    }
  }

  /** Holds a line within each box around it, up to one that scrolls. Gives that box, or whatever floats with the line. */
  function checkBounds(line) {
    let layer;
    for (const around of ancestry(line.element)) {
      const [style, edge] = [getComputedStyle(around), around.getBoundingClientRect()];
      const isPast = (start, end) =>
        line.box[start] < edge[start] - SLACK || line.box[end] > edge[end] + SLACK;
      // On a phone, even a table must fit. Source code and a spreadsheet cannot.
      if (
        around.matches(innerWidth > 720 ? ".scrolls" : "pre, .import-cells") ||
        around.matches("math[display=block]")
      )
        return layer ?? around;
      const clips = /hidden|clip/.test(style.overflowX) || around.matches("canvas");
      const frames = scrolls(style) || around.matches("html, button, th, td, .panel");
      const holdsHeight = (clips || around.matches("button, .panel")) && !layer && !scrolls(style);
      if ((clips || frames) && isPast("left", "right"))
        return report(line, `runs past the side of ${nameOf(around)}`);
      if (holdsHeight && isPast("top", "bottom"))
        return report(line, `runs past the top or bottom of ${nameOf(around)}`);
      if (scrolls(style) || /sticky|fixed/.test(style.position)) layer ??= around;
      if (style.position === "fixed" && !around.matches("dialog, [popover], .notices")) break;
    }
    return layer;
  }

  // An image's text cannot be measured, so a copy of each SVG file stands in the page meanwhile.
  const copies = [];
  for (const image of [...root.querySelectorAll("img")].filter(isShown)) {
    const source = await window.svgFiles.get(image.src)?.text();
    if (!source) continue;
    const copy = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    copy.style.position = "fixed";
    copies.push(root.appendChild(copy));
  }

  const lines = [...writtenLines(), ...canvasLines()].sort((one, other) => one.box.top - other.box.top);
  for (const line of lines) {
    line.layer = checkBounds(line);
    if (line.isDrawn && (longNames ? /\d[.,]?…/ : /…/).test(line.text)) report(line, "is shortened");
  }
  // Something opaque that is laid over a picture hides more than its own text does.
  for (const element of [...root.querySelectorAll("canvas ~ *, svg ~ *")].filter(isShown)) {
    const [{ position, backgroundColor }, cover] = [
      getComputedStyle(element),
      element.getBoundingClientRect(),
    ];
    if (position !== "absolute" || !backgroundColor.startsWith("rgb(")) continue;
    for (const line of lines.filter(({ isDrawn, box }) => isDrawn && overlap(box, cover)))
      report(line, `is under ${nameOf(element)}`);
  }
  lines.forEach((line, place) => {
    for (let next = place + 1; lines[next]?.box.top < line.box.bottom - SLACK; next++) {
      const { box, layer, text, element } = lines[next];
      // The parts of a formula are meant to tuck under each other.
      const isOneFormula = element.closest("math")?.contains(line.element);
      if (layer === line.layer && overlap(box, line.box) && !isOneFormula)
        report(line, `overlaps “${text.trim().slice(0, 50)}”`);
    }
  });
  checkFields();
  copies.forEach((copy) => copy.remove());

  for (const box of new Set([document.documentElement, root]))
    if (box.scrollWidth > box.clientWidth + SLACK) faults.add(`${nameOf(box)} scrolls sideways`);
  return [...faults];
}
