//! One animation frame: train for a while, then draw.

use serde::Serialize;
use tsify::Tsify;

use super::screen::Screen;
use crate::web::js::now;
use crate::web::lab::progress::Progress;
use crate::web::lab::session::{ReplayOutcome, SLICE};

/// A frame that has more training than this to do leaves the rest for the next, and seldom draws.
const TRAINING_MS: f64 = 24.0;
const SCORING_MS: f64 = 4.0;
const HURRIED_DRAWING_EVERY_MS: f64 = 120.0;
/// Each drawing takes about 14 ms from the training, and a reader who chose full speed would rather have the result.
const FULL_SPEED_DRAWING_EVERY_MS: f64 = 200.0;
/// Laying out new text takes a third of a frame. On a device whose frames come this late, that is done less often.
const LATE_FRAME_MS: f64 = 22.0;
const LATE_TEXT_EVERY_MS: f64 = 100.0;
const MAPS_AT_REST_MS: f64 = 24.0;
const PLANE_IN_PLAY_MS: f64 = 4.0;
/// After a longer gap, such as a hidden tab, the race goes on from where it was.
const LONGEST_GAP_MS: f64 = 100.0;

#[derive(Serialize, Tsify)]
pub struct FrameEnd {
    /// Whether another frame is needed.
    unfinished: bool,
    /// Whether the page should bring its text up to date.
    refresh: bool,
    progress: Progress,
    /// Given once, when an opened link has been replayed to its step.
    replay: Option<ReplayOutcome>,
}

impl Screen {
    pub fn frame(&mut self, milliseconds: f64) -> FrameEnd {
        let (start, steps) = (now(), self.lab.race.experiment().steps);
        let due = self.lab.playback.due_after(milliseconds.min(LONGEST_GAP_MS) / 1000.0, steps);
        let is_full_speed = self.lab.playback.playing && self.lab.playback.speed.is_infinite();
        let drawing_every =
            if is_full_speed { FULL_SPEED_DRAWING_EVERY_MS } else { HURRIED_DRAWING_EVERY_MS };
        let must_draw = start - self.drawn_at >= drawing_every;
        let deadline = start + if must_draw { TRAINING_MS / 4.0 } else { TRAINING_MS };
        let mut kept_up = self.train(due, deadline);
        if !kept_up && !must_draw {
            return FrameEnd {
                unfinished: true,
                refresh: false,
                progress: Progress::of(&self.lab),
                replay: None,
            };
        }
        self.drawn_at = start;
        if self.lab.wants_scores(kept_up) {
            self.lab.race.request_scores();
            kept_up &= self.work_until(deadline.max(now() + SCORING_MS));
        }

        let replay = self.lab.confirm_replay();
        let moving = self.lab.playback.playing || !kept_up;
        let timing = self.charts.time_racers(&self.lab);
        self.charts.draw(&self.lab, moving);
        self.ground.draw(&mut self.lab, moving);
        // While the race moves, one slice of one map is enough for a frame.
        let maps_until = if moving { start } else { start + MAPS_AT_REST_MS };
        let mapping = self.enlarged_maps.draw(&self.lab, moving, maps_until)
            | self.maps.draw(&self.lab, moving, maps_until);
        let plane_until = if moving { now() + PLANE_IN_PLAY_MS } else { maps_until };
        let measuring = self.weight_plane.work(&mut self.lab, kept_up, plane_until);
        let may_wait = self.lab.playback.playing && milliseconds > LATE_FRAME_MS && replay.is_none();
        let refresh = !may_wait || start - self.refreshed_at >= LATE_TEXT_EVERY_MS;
        if refresh {
            self.refreshed_at = start;
        }
        FrameEnd {
            unfinished: moving || timing || mapping || measuring,
            refresh,
            progress: Progress::of(&self.lab),
            replay,
        }
    }

    /// Trains towards step `due` until `deadline`, and gives whether it got there.
    fn train(&mut self, mut due: u64, deadline: f64) -> bool {
        let stride = self.lab.stride();
        loop {
            let arrived = self.lab.race.advance(self.lab.playback.goal, SLICE);
            if arrived && self.lab.pause_at_target() {
                due = self.lab.playback.goal;
            }
            if arrived && self.lab.playback.goal == due {
                break;
            }
            self.mark_stale();
            if now() > deadline {
                return false;
            }
            // A replay is confirmed at its own step before play moves on.
            if arrived && self.lab.replay.is_some() {
                return true;
            }
            if arrived {
                self.lab.playback.goal = self.lab.next_goal(due, stride);
            }
        }
        let (race, playback) = (&mut self.lab.race, &mut self.lab.playback);
        let all_diverged = race.racers().iter().all(|racer| racer.diverged_at().is_some());
        playback.playing &= !all_diverged && due < race.experiment().steps;
        true
    }

    /// Does the work that the racers have left until `deadline`, and gives whether that was all.
    fn work_until(&mut self, deadline: f64) -> bool {
        while !self.lab.race.advance(self.lab.playback.goal, SLICE) {
            if now() > deadline {
                return false;
            }
        }
        true
    }
}
