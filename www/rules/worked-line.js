// One row of Inside a step.
import { el } from "../ui/dom.js";

/** @import { MatrixImage, WorkedLine } from "#wasm/lab" */

/** A matrix is drawn with square entries, unless that would make it too thin or too large. */
const SIDE_REM = { entry: 0.75, least: 1, most: 4 };

export function lineRow(/** @type {WorkedLine} */ { statement, note, numbers, value, remarks, matrix }) {
  const comment = note ? el("div", { className: "hint" }, `# ${note}`) : "";
  const cells = [
    el("th", { scope: "row" }, el("code", {}, statement), comment),
    el(
      "td",
      {},
      el("code", {}, `= ${numbers}`),
      ...remarks.map((remark) => el("p", { className: "hint" }, remark)),
    ),
    el("td", {}, el("code", {}, `= ${value}`), matrix ? matrixFigure(matrix) : ""),
  ];
  return el("tr", {}, ...cells);
}

function matrixFigure(/** @type {MatrixImage} */ { width, rgba, mark, caption, description }) {
  const image = new ImageData(Uint8ClampedArray.from(rgba), width);
  const canvas = el("canvas", { width, height: image.height, role: "img", "aria-label": description });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const side = (/** @type {number} */ entries) =>
    `clamp(${SIDE_REM.least}rem, ${entries * SIDE_REM.entry}rem, ${SIDE_REM.most}rem)`;
  const ring = el("span");
  Object.assign(canvas.style, { width: side(width), height: side(image.height) });
  Object.assign(ring.style, { left: `${100 * mark[0]}%`, top: `${100 * mark[1]}%` });
  const parts = [el("div", {}, canvas, ring), el("figcaption", { className: "hint" }, caption)];
  return el("figure", { className: "matrix" }, ...parts);
}
