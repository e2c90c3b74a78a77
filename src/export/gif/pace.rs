//! Which steps a GIF shows, and for how long. Times are in hundredths of a second.

use crate::plot::{Along, Timeline};
use crate::race::Race;

const PLAYING_TIME: usize = 1000;
/// So that a race of a few steps does not drag.
const LONGEST_DELAY: usize = 50;
/// How long the last frame stays before the GIF begins again.
pub const REST: u16 = 300;

pub struct Pace {
    /// One for each frame, rising.
    pub steps: Vec<u64>,
}

impl Pace {
    /// The frames of a race that stands at its end. They cover the steps in view, while any racer is going.
    pub fn of(race: &Race, timeline: &Timeline, frames: u32) -> Self {
        let ends = race.racers().iter().map(|racer| racer.diverged_at().unwrap_or(racer.step()));
        let end = ends.max().unwrap_or(0);
        let zoom = timeline
            .zoom
            .filter(|_| timeline.along == Along::Steps)
            .and_then(|it| timeline.zoom_to(race, it));
        let in_view = zoom.map(|[from, to]| [from as u64, end.min(to as u64)]).filter(|[from, to]| from < to);
        Self::between(in_view.unwrap_or([0, end]), frames.into(), timeline.log)
    }

    /// The first tenth of the frames take one step each, since most happens there. Then the race gathers speed: by
    /// a constant factor on a `log` axis, and else by a constant amount.
    fn between([first, last]: [u64; 2], frames: u64, log: bool) -> Self {
        let moves = (frames - 1).min(last - first);
        let (opening, skipped) = (moves / 10, (last - first - moves) as f64);
        let step = |frame: u64| {
            let share = frame.saturating_sub(opening) as f64 / (moves - opening).max(1) as f64;
            let ahead = if log { libm::pow(skipped + 1.0, share) - 1.0 } else { skipped * share * share };
            first + frame + ahead.round() as u64
        };
        Self { steps: (0..=moves).map(step).collect() }
    }

    /// How long each frame but the last stays.
    pub fn delay(&self) -> u16 {
        (PLAYING_TIME / self.steps.len()).min(LONGEST_DELAY) as u16
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn frames_rise_from_the_first_step_to_the_last(
            first in 0..1000_u64, span in prop_oneof![0..600_u64, 0..10_000_000_u64], frames in 2..=500_u64, log: bool
        ) {
            let pace = Pace::between([first, first + span], frames, log);
            prop_assert_eq!(pace.steps.len() as u64, frames.min(span + 1));
            prop_assert_eq!((pace.steps[0], pace.steps[pace.steps.len() - 1]), (first, first + span));
            prop_assert!(pace.steps.is_sorted_by(|a, b| a < b));
            // Browsers slow a shorter delay to a tenth of a second.
            prop_assert!(pace.delay() >= 2);
        }
    }

    #[test]
    fn the_opening_is_shown_step_by_step() {
        assert_eq!(Pace::between([0, 10_000_000], 100, false).steps[..10], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }
}
