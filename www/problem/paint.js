// Painting points. The race takes them after each stroke.
import { goTo, play, state } from "../shell.js";
import { showTab } from "../tabs.js";
import { closeDialogs, openDialog } from "../ui/dialog.js";
import { el, find, fromMarkup, grouped, setText } from "../ui/dom.js";
import { explain } from "../ui/notices.js";
import { isRestricted } from "../ui/restrict.js";
import { loadWasm } from "../wasm.js";
import { setProblem } from "./change.js";
import { ARROWS } from "./controls.js";
import markup from "./paint.html";

const KEY_STRIDE = 0.04;

/** The settings that race on `points`. */
function settingsFor(/** @type {string} */ points) {
  // These were chosen for other data, and would quietly drop points or change their classes.
  const stale = state.settings.problem === "painted" ? [] : ["samples", "noise"];
  const cleared = stale.filter((key) => !isRestricted(key)).map((key) => [key, "0"]);
  return { problem: "painted", points, ...Object.fromEntries(cleared) };
}

export async function openPainter() {
  const { Painter, paint_colours } = await loadWasm("tools");
  const painter = new Painter(state.settings.points);
  // Undoing or clearing every point puts these back.
  const unpainted = Object.fromEntries(
    ["problem", "points", "start", "samples", "noise"].map((key) => [key, state.settings[key]]),
  );
  const view = fromMarkup(markup);
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", view));
  const [undo, clear, race] = ["undo", "clear", "race"].map((name) => find(`[name=${name}]`, view));
  const colours = paint_colours();
  find(".tools", view).prepend(...colours.map(classButton));
  const tools = [...find(".tools", view).querySelectorAll("button")];
  let [tool, brush, showsBrush, isSpraying] = ["0", [0.5, 0.5], false, false];

  function draw() {
    painter.draw(canvas, new Float64Array(showsBrush ? brush : []));
  }

  function show() {
    const counts = [...painter.counts()].flatMap((count, index) =>
      count ? `${grouped(count)} of class ${index}` : [],
    );
    const empty = "No points yet. Until there is one, the race keeps its problem.";
    setText(find(".tally", view), counts.length ? `Points: ${counts.join(", ")}.` : empty);
    for (const each of tools) each.ariaPressed = String(each.value === tool);
    undo.ariaDisabled = String(!painter.can_undo());
    clear.ariaDisabled = race.ariaDisabled = String(!counts.length);
    draw();
  }

  /** Gives whether `action` went through. */
  async function tried(/** @type {() => unknown} */ action) {
    try {
      await action();
      return true;
    } catch (error) {
      setText(find(".error", view), explain(error));
      return false;
    }
  }

  async function finishStroke() {
    show();
    const points = painter.points();
    if (points === "" && state.settings.problem === "painted") await tried(() => setProblem(unpainted));
    return points !== "" && tried(() => setProblem(settingsFor(points)));
  }

  function press() {
    setText(find(".error", view), "");
    tried(() => painter.press(tool ? Number(tool) : undefined, brush[0], brush[1]));
  }

  const drag = () => tried(() => painter.drag(brush[0], brush[1]));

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
  undo.onclick = () => (painter.undo(), finishStroke());
  clear.onclick = () => (painter.clear(), finishStroke());
  race.onclick = async () => {
    if (!(await finishStroke())) return;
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
