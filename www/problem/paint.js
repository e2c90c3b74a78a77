// Painting points. The race takes them after each stroke.
import { ask, draw as drawOn, goTo, play, send } from "../shell.js";
import { showTab } from "../tabs.js";
import { closeDialogs, openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, setText } from "../ui/dom.js";
import { explain } from "../ui/notices.js";
import { recall, remember } from "../ui/storage.js";
import { ARROWS } from "./controls.js";
import markup from "./paint.html";

const KEY_STRIDE = 0.04;

export function openPainter() {
  send({ paint: { begin: recall("painting") ?? "" } });
  const view = fromMarkup(markup);
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", view));
  const [undo, clear, race] = ["undo", "clear", "race"].map((name) => find(`[name=${name}]`, view));
  find(".tools", view).prepend(...ask("easel", {}).colours.map(classButton));
  const tools = [...find(".tools", view).querySelectorAll("button")];
  let [tool, brush, showsBrush, isSpraying] = ["0", [0.5, 0.5], false, false];

  function draw() {
    drawOn(canvas, { easel: showsBrush ? [brush[0], brush[1]] : null });
  }

  function show() {
    const { tally, canUndo, isEmpty } = ask("easel", {});
    setText(find(".tally", view), tally);
    for (const each of tools) each.ariaPressed = String(each.value === tool);
    undo.ariaDisabled = String(!canUndo);
    clear.ariaDisabled = race.ariaDisabled = String(isEmpty);
    draw();
  }

  /** Gives whether the stroke went through. */
  function paint(/** @type {import("#wasm/lab").Stroke} */ stroke) {
    try {
      send({ paint: stroke });
      return true;
    } catch (error) {
      setText(find(".error", view), explain(error));
      return false;
    }
  }

  /** Gives whether the race has points to learn. @param {"lift" | "undo" | "clear"} how */
  function finishStroke(how = "lift") {
    const [isTaken, { isEmpty }] = [paint(how), ask("easel", {})];
    if (isEmpty) remember("painting", undefined);
    show();
    return isTaken && !isEmpty;
  }

  function press() {
    setText(find(".error", view), "");
    paint({ press: { class: tool ? Number(tool) : null, at: [brush[0], brush[1]] } });
  }

  const drag = () => paint({ drag: [brush[0], brush[1]] });

  function moveTo(/** @type {PointerEvent} */ { offsetX, offsetY, pointerType }) {
    brush = [offsetX / canvas.clientWidth, 1 - offsetY / canvas.clientHeight];
    showsBrush = pointerType !== "touch";
  }

  /** The pointer that is painting; a second finger is left out. @type {number | undefined} */
  let painting;
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || painting !== undefined) return;
    canvas.setPointerCapture((painting = event.pointerId));
    moveTo(event);
    press();
    draw();
  };
  canvas.onpointermove = (event) => {
    if (painting !== undefined && painting !== event.pointerId) return;
    moveTo(event);
    if (painting !== undefined) drag();
    draw();
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => {
    if (painting !== pointerId) return;
    painting = undefined;
    finishStroke();
  };
  canvas.onpointerleave = canvas.onblur = () => ((showsBrush = false), draw());
  canvas.onfocus = () => ((showsBrush = canvas.matches(":focus-visible")), draw());

  canvas.onkeydown = (event) => {
    const [arrow, places] = [ARROWS[event.key], [" ", "Enter"].includes(event.key)];
    if (!arrow && !places) return;
    event.preventDefault();
    showsBrush = true;
    if (places || (event.shiftKey && !isSpraying)) press();
    isSpraying = event.shiftKey;
    if (arrow) brush = brush.map((share, axis) => Math.min(1, Math.max(0, share + KEY_STRIDE * arrow[axis])));
    if (isSpraying) drag();
    if (places || isSpraying) finishStroke();
    else draw();
    const [across, up] = brush.map((share) => share.toFixed(2));
    canvas.ariaLabel = `Painting, with the brush at x1 ${across}, x2 ${up}`;
  };
  canvas.onkeyup = ({ shiftKey }) => void (isSpraying &&= shiftKey);
  view.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (!ctrlKey && !metaKey) tools.find(({ value }) => (value || "e") === key.toLowerCase())?.click();
    else if (key.toLowerCase() === "z") undo.click();
  };

  for (const each of tools) each.onclick = () => (([tool, isSpraying] = [each.value, false]), show());
  undo.onclick = () => finishStroke("undo");
  clear.onclick = () => finishStroke("clear");
  race.onclick = async () => {
    if (!finishStroke()) return;
    closeDialogs();
    await showTab("race");
    goTo(0);
    play();
  };

  const dialog = openDialog({ title: "Paint points", content: view, wide: true });
  const resizes = new ResizeObserver(draw);
  resizes.observe(canvas);
  dialog.addEventListener("close", () => resizes.disconnect());
  show();
}

/**
 * @param {string} colour
 * @param {number} index
 */
function classButton(colour, index) {
  const button = el("button", { className: "button", value: index }, `Class ${index}`);
  button.style.setProperty("--key", colour);
  return button;
}
