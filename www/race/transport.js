// Play, step, restart, scrub, speed and seed.
import { bind } from "../bound.js";
import { goTo, on, pause, play, progress, send, setSettings, state } from "../shell.js";
import { find, grouped, setText } from "../ui/dom.js";

export function startTransport() {
  const [scrub, seed] = /** @type {HTMLInputElement[]} */ ([find("#scrub"), find("#seed")]);
  const speed = /** @type {HTMLSelectElement} */ (find("#speed"));
  const [position, label, icon] = [find("#position"), find("#play span"), find("#play use")];

  find("#play").onclick = () => (progress.playing ? pause() : play());
  find("#step").onclick = () => goTo(progress.step + 1);
  find("#restart").onclick = () => goTo(0);
  scrub.oninput = () => goTo(scrub.valueAsNumber);
  speed.onchange = () => send({ setSpeed: Number(speed.value) });
  const seedBox = bind(seed, { read: () => state.settings.seed, write: (seed) => setSettings({ seed }) });
  find("#new-seed").onclick = () => send({ newSeed: Math.random() });

  const show = () => {
    const { step, steps, playing } = progress;
    Object.assign(scrub, { max: steps, value: step, ariaValueText: `step ${step} of ${steps}` });
    setText(position, `${grouped(step)} / ${grouped(steps)}`);
    const action = playing ? "Pause" : step === 0 ? "Race" : step < steps ? "Resume" : "Replay";
    const picture = playing ? "#icon-pause" : "#icon-play";
    if (icon.getAttribute("href") !== picture) icon.setAttribute("href", picture);
    setText(label, action);
  };
  on("progress", show);
  on("move", () => (speed.value = String(progress.speed)));
  on("change", () => {
    seedBox.show();
    position.style.setProperty("--digits", String(2 * grouped(progress.steps).length + 3));
    show();
  });
}
