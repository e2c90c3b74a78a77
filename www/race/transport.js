// Play, step, restart, scrub, speed and seed.
import { changed, goTo, lab, on, pause, play, progress, setSettings, state } from "../shell.js";
import { find, grouped, setText } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";

export function startTransport() {
  const [scrub, seed] = /** @type {HTMLInputElement[]} */ ([find("#scrub"), find("#seed")]);
  const speed = /** @type {HTMLSelectElement} */ (find("#speed"));
  const [position, label, icon] = [find("#position"), find("#play span"), find("#play use")];

  // These ask the race itself, since a second press can come before the next frame.
  find("#play").onclick = () => (lab.is_playing() ? pause() : play());
  find("#step").onclick = () => goTo(lab.current_step() + 1);
  find("#restart").onclick = () => goTo(0);
  scrub.oninput = () => goTo(scrub.valueAsNumber);
  speed.onchange = () => lab.set_speed(Number(speed.value));
  seed.onchange = async () => {
    seed.ariaInvalid = (await attempt(() => setSettings({ seed: seed.value }))) ? null : "true";
  };
  find("#new-seed").onclick = () => attempt(() => (lab.new_seed(), changed()));

  const show = () => {
    const { step, steps, playing } = progress;
    Object.assign(scrub, { max: steps, value: step, ariaValueText: `step ${step} of ${steps}` });
    setText(position, `${grouped(step)} / ${grouped(steps)}`);
    const action = playing ? "Pause" : step === 0 ? "Race" : step < steps ? "Resume" : "Replay";
    if (label.textContent !== action) icon.setAttribute("href", playing ? "#icon-pause" : "#icon-play");
    setText(label, action);
  };
  on("progress", show);
  on("move", () => (speed.value = String(lab.speed())));
  on("change", () => {
    Object.assign(seed, { value: state.settings.seed, ariaInvalid: null });
    position.style.setProperty("--digits", String(2 * grouped(progress.steps).length + 3));
    show();
  });
}
