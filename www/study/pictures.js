// A study's charts, whose dots and cells open as races. The tables offer the same races to the keyboard.
import { saveButton } from "../figures/dialog.js";
import { el } from "../ui/dom.js";
import { cellPicker } from "./cell-picker.js";

/** @import { DrawnPicture as Picture, PlacedSpot as Spot } from "#wasm/tools" */

/** How far from a mark, in pixels, the pointer still means it. */
const REACH = 26;

/**
 * @param {Picture[]} pictures
 * @param {import("./report.js").Open} open
 */
export function pictureRow(pictures, open) {
  return el("div", { className: "study-pictures" }, ...pictures.map((picture) => figure(picture, open)));
}

/**
 * @param {Picture} picture
 * @param {import("./report.js").Open} open
 */
function figure({ svg, description, spots, lattice }, open) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const tip = el("span", { className: "study-tip", hidden: true });
  const box = el("div", { role: "img", "aria-label": description }, drawing, tip);
  if (lattice) return el("figure", {}, box, saveButton(description), cellPicker(box, lattice, open));

  const spotUnder = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = box.getBoundingClientRect();
    const distance = (/** @type {Spot} */ { at: [x, y] }) =>
      Math.hypot(left + x - clientX, top + y - clientY);
    return spots.filter((spot) => distance(spot) < REACH).sort((a, b) => distance(a) - distance(b))[0];
  };
  const point = (/** @type {Spot | undefined} */ spot) => {
    tip.hidden = !spot;
    box.style.cursor = spot ? "pointer" : "";
    if (!spot) return;
    tip.textContent = `${spot.text}. Click to race it.`;
    const [x, y] = spot.at;
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, box.offsetWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y - tip.offsetHeight - 12}px`;
  };
  box.onpointermove = (event) => point(spotUnder(event));
  box.onpointerleave = () => point(undefined);
  box.onclick = (event) => {
    const spot = spotUnder(event);
    if (spot) open.race(spot.opens);
  };
  return el("figure", {}, box, saveButton(description));
}
