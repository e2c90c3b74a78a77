//! The requestAnimationFrame loop: train for a while, draw, tell the page. It stops when nothing is left to do.

use std::cell::{Cell, RefCell};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Performance, Window};

use crate::progress::{Progress, is_early};
use crate::session::{Lab, with};

/// The multiply-adds between two looks at the clock: about half a millisecond.
pub const SLICE: u64 = 10_000_000;

/// A frame that has more training than this to do leaves the rest for the next, and seldom draws.
const TRAINING_MS: f64 = 24.0;
const HURRIED_DRAWING_EVERY_MS: f64 = 120.0;
const MAPS_AT_REST_MS: f64 = 24.0;
/// After a longer gap, such as a hidden tab, the race goes on from where it was.
const LONGEST_GAP_MS: f64 = 100.0;

thread_local! {
    static WINDOW: Window = web_sys::window().expect("the lab runs in a page");
    static CLOCK: Performance = WINDOW.with(Window::performance).expect("a page has a clock");
    static CALLBACK: Closure<dyn Fn(f64)> = Closure::new(run_frame);
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
    static REQUESTED: Cell<bool> = const { Cell::new(false) };
    static LAST_FRAME: Cell<Option<f64>> = const { Cell::new(None) };
    static LAST_DRAWN: Cell<f64> = const { Cell::new(0.0) };
}

/// In milliseconds.
pub fn now() -> f64 {
    CLOCK.with(Performance::now)
}

/// Starts drawing. `listener` gets the progress, as JSON, after each frame that drew.
#[wasm_bindgen]
pub fn start(listener: Function) {
    LISTENER.set(Some(listener));
    request();
}

/// Whether nothing more will happen until something is changed.
#[wasm_bindgen]
pub fn is_resting() -> bool {
    !REQUESTED.get()
}

pub fn request() {
    if !REQUESTED.replace(true) {
        let ask = |window: &Window| {
            CALLBACK.with(|callback| window.request_animation_frame(callback.as_ref().unchecked_ref()))
        };
        WINDOW.with(ask).expect("a page has animation frames");
    }
}

fn run_frame(time: f64) {
    REQUESTED.set(false);
    let seconds = LAST_FRAME.get().map_or(0.0, |last| (time - last).min(LONGEST_GAP_MS) / 1000.0);
    let (unfinished, progress) = with(|lab| lab.frame(seconds));
    LAST_FRAME.set(unfinished.then_some(time));
    if unfinished {
        request();
    }
    // The lab is free again here, so the listener may call back into it.
    if let (Some(progress), Some(listener)) = (progress, LISTENER.with_borrow(Clone::clone)) {
        listener
            .call1(&JsValue::NULL, &progress.into())
            .unwrap_or_else(|error| wasm_bindgen::throw_val(error));
    }
}

impl Lab {
    /// Gives whether another frame is needed, and the progress if this one drew.
    fn frame(&mut self, seconds: f64) -> (bool, Option<String>) {
        let start = now();
        let due = self.playback.due_after(seconds, self.race.experiment().steps);
        let draws = start - LAST_DRAWN.get() >= HURRIED_DRAWING_EVERY_MS;
        let kept_up = self.train(due, start + if draws { TRAINING_MS / 4.0 } else { TRAINING_MS });
        if !kept_up && !draws {
            return (true, None);
        }
        LAST_DRAWN.set(start);

        let replay = self.confirm_replay();
        let moving = self.playback.playing || !kept_up;
        let timing = self.time_racers();
        self.draw_charts(moving);
        // While the race moves, one slice of one map is enough for a frame.
        let mapping = self.draw_maps(moving, if moving { start } else { start + MAPS_AT_REST_MS });
        let unfinished = moving || timing || mapping;
        (unfinished, Some(magrad::web::json(&Progress::of(self, replay))))
    }

    /// Trains towards step `due` until `deadline`, and gives whether it got there.
    fn train(&mut self, due: u64, deadline: f64) -> bool {
        let stride = self.stride();
        loop {
            let arrived = self.race.advance(self.playback.goal, SLICE);
            if arrived && self.playback.goal == due {
                break;
            }
            self.charts.stale = true;
            if now() > deadline {
                return false;
            }
            // A replay is confirmed at its own step before play moves on.
            if arrived && self.link.replay.is_some() {
                return true;
            }
            if arrived {
                self.playback.goal = due.min(self.playback.goal + stride);
            }
        }
        let all_diverged = self.race.racers().iter().all(|racer| racer.diverged_at().is_some());
        if self.playback.playing && (all_diverged || due == self.race.experiment().steps) {
            self.playback.playing = false;
        }
        // The opening is slow enough to watch the scores change, and comes before the test curve's first point.
        if !self.playback.playing || (is_early(&self.race) && stride > 1) {
            self.race.request_scores();
            while !self.race.advance(due, SLICE) {
                if now() > deadline {
                    return false;
                }
            }
        }
        true
    }

    /// The steps in one slice of work. The goal moves by no more, so a pause finds the racers side by side.
    pub fn stride(&self) -> u64 {
        let work: u64 = (0..self.race.racers().len()).map(|racer| self.race.step_work(racer)).sum();
        (SLICE / work.max(1)).max(1)
    }
}
