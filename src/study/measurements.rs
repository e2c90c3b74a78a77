//! The measurements, taken during a run, that the paper's claims and figures rest on.

use serde::{Deserialize, Serialize};

use super::fit::Line;
use crate::race::{History, Race, Span, Spread};

pub(super) const LATE_TESTS: u64 = 20;
const STRETCHES: u64 = 160;

/// Early is the first tenth of the run, and late the last tenth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    /// The highest early cost.
    pub early_peak: Option<f64>,
    /// The mean of the last 100 early costs.
    pub recovered_cost: Option<f64>,
    /// The mean of |r - 1|, early.
    pub early_swing: Option<f64>,
    /// The same, late.
    pub late_swing: Option<f64>,
    /// The standard deviation of the test cost about its trend.
    pub late_noise: Option<f64>,
    /// The whole run, for the figures.
    pub trace: Vec<Stretch>,
}

/// The least, the mean and the greatest over the steps that end at `step`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// The last of the steps.
    pub step: u64,
    /// Of the cost.
    pub cost: [f64; 3],
    /// Of r, where it has a value.
    pub r: Option<[f64; 3]>,
}

/// Takes the [`Measurements`] of a run as it goes.
pub(super) struct Meter {
    last_step: u64,
    tenth: u64,
    test_steps: Vec<u64>,
    tests: Vec<(f64, f64)>,
    /// The sum and the count of |r - 1|, early and late.
    swings: [(f64, f64); 2],
    measured: Measurements,
}

impl Meter {
    pub fn new(last_step: u64) -> Self {
        let tenth = last_step.div_ceil(10);
        let test_steps = (0..LATE_TESTS).map(|back| last_step - back * tenth / LATE_TESTS).collect();
        Self {
            last_step,
            tenth,
            test_steps,
            tests: Vec::new(),
            swings: Default::default(),
            measured: Measurements::default(),
        }
    }

    /// The steps at which it must [`Self::look`]: all of both windows, or in a long run 1,000 of each.
    pub fn stops(&self) -> impl Iterator<Item = u64> {
        let backs = (0..self.tenth).step_by(self.tenth.div_ceil(1000) as usize);
        backs
            .flat_map(|back| [self.tenth - back, self.last_step - back])
            .chain(self.test_steps.iter().copied())
    }

    pub fn look(&mut self, step: u64, race: &mut Race) {
        let Some(summary) = race.racers()[0].history().summary() else { return };
        let windows = [step <= self.tenth, step > self.last_step - self.tenth];
        for ((sum, count), is_inside) in self.swings.iter_mut().zip(windows) {
            if let Some(r) = summary.last_r.filter(|_| is_inside) {
                *sum += (r - 1.0).abs();
                *count += 1.0;
            }
        }
        if step == self.tenth {
            self.measured.early_peak = Some(summary.peak_cost);
            self.measured.recovered_cost = Some(summary.cost_last100);
        }
        if self.test_steps.contains(&step) {
            self.tests
                .extend(race.score(0).map(|test| (step as f64, test.cost)).filter(|test| test.1.is_finite()));
        }
    }

    pub fn finish(self, history: &History) -> Measurements {
        let [early_swing, late_swing] = self.swings.map(|(sum, count)| (count > 0.0).then(|| sum / count));
        let late_noise = Line::fit(&self.tests).map(|line| line.scatter);
        Measurements {
            early_swing,
            late_swing,
            late_noise,
            trace: trace(history, self.last_step),
            ..self.measured
        }
    }
}

fn trace(history: &History, last_step: u64) -> Vec<Stretch> {
    let width = last_step.div_ceil(STRETCHES);
    let mut stretches: Vec<Span> = Vec::new();
    for span in history.spans() {
        match stretches.last_mut() {
            Some(open) if span.last - open.first < width => *open = open.merged(span),
            _ => stretches.push(span),
        }
    }
    let values = |spread: Spread| [spread.min, spread.mean(), spread.max];
    let stretch =
        |span: Span| Stretch { step: span.last, cost: values(span.cost), r: span.ratio.map(values) };
    stretches.into_iter().map(stretch).collect()
}
