//! Which step should be on screen, and how fast that moves.

use wasm_bindgen::prelude::wasm_bindgen;

use crate::session::{change, with};

/// At normal speed the first ten steps, where MAGrad spikes, take as long as the rest of the first 300.
const OPENING_STEPS: [f64; 2] = [10.0, 300.0];
const OPENING_SECONDS: f64 = 1.5;
const REMAINING_SECONDS: f64 = 9.0;

pub struct Playback {
    pub playing: bool,
    /// 1 is normal; infinite is as fast as the device can go.
    pub speed: f64,
    /// The step that the racers are at, or are on their way to.
    pub goal: u64,
    /// For a reader who has asked for less motion, the step axis never zooms.
    steady_axis: bool,
    /// Where the clock says that they should be, between steps.
    position: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: false, speed: 1.0, goal: 0, steady_axis: false, position: 0.0 }
    }
}

impl Playback {
    pub fn aim_at(&mut self, step: u64) {
        (self.goal, self.position) = (step, step as f64);
    }

    /// Lets `seconds` pass, and gives the step that is now due.
    pub fn due_after(&mut self, seconds: f64, steps: u64) -> u64 {
        if !self.playing {
            return self.goal;
        }
        if self.speed.is_infinite() {
            return steps;
        }
        // A device that fell behind does not owe the steps it missed.
        let position = self.goal as f64 + self.position.fract();
        let [first, second] = OPENING_STEPS;
        // A short race, as on a landscape, would be over before it could be watched.
        let hurried = ((second - first) / OPENING_SECONDS).min(steps as f64 / REMAINING_SECONDS);
        let opening_rate = (first / OPENING_SECONDS).max(if position < first { 0.0 } else { hurried });
        let later_rate = if position < second { 0.0 } else { (steps as f64 - second) / REMAINING_SECONDS };
        self.position = position + opening_rate.max(later_rate) * self.speed * seconds;
        steps.min(self.position as u64)
    }

    /// The step at the right edge of the charts: zoomed in on the opening, and easing out after each part.
    pub fn window(&self, steps: u64) -> u64 {
        let [first, second] = OPENING_STEPS;
        let at = self.goal as f64 + self.position.fract();
        let window = match self.goal {
            _ if self.steady_axis => return steps,
            0 if !self.playing => return steps,
            _ if at <= second => (at * at / first).clamp(first, second),
            _ => at * at / second,
        };
        steps.min(window as u64)
    }
}

/// Plays on, or from the start once the race is over.
#[wasm_bindgen]
pub fn play() {
    change(|lab| {
        if lab.playback.goal == lab.race.experiment().steps {
            lab.link.replay = None;
            lab.aim_at(0);
        }
        lab.playback.playing = true;
    });
}

#[wasm_bindgen]
pub fn pause() {
    change(|lab| lab.playback.playing = false);
}

/// Pauses, and goes to `step` at full speed.
#[wasm_bindgen]
pub fn go_to(step: f64) {
    change(|lab| {
        lab.playback.playing = false;
        lab.link.replay = None;
        lab.aim_at(step as u64);
    });
}

/// Gives up a long replay, and stays where the slowest racer is.
#[wasm_bindgen]
pub fn cancel() {
    go_to(with(|lab| lab.race.nearest_stop()) as f64);
}

#[wasm_bindgen]
pub fn set_speed(speed: f64) {
    if speed > 0.0 {
        with(|lab| lab.playback.speed = speed);
    }
}

#[wasm_bindgen]
pub fn set_steady_axis(steady: bool) {
    change(|lab| (lab.playback.steady_axis, lab.charts.stale) = (steady, true));
}

#[wasm_bindgen]
pub fn speed() -> f64 {
    with(|lab| lab.playback.speed)
}

#[wasm_bindgen]
pub fn is_playing() -> bool {
    with(|lab| lab.playback.playing)
}

#[wasm_bindgen]
pub fn current_step() -> f64 {
    with(|lab| lab.playback.goal as f64)
}
