//! What a racer has done, in memory that does not grow with the number of steps.
//!
//! A replay gives the same numbers, so going back only hides the later ones; they are there when it returns.

use super::Recording;
use super::layer_steps::{LayerSample, LayerSquares};
use super::tally::{Span, Summary, Tally, ratio};
use crate::problem::Score;

/// Steps up to here are kept one by one, and later ones in buckets aligned to the step number.
pub const EXACT_STEPS: u64 = 16_384;
const BUCKETS: u64 = 4096;
const TESTS: u64 = 100;
const LAYER_SAMPLES: u64 = 400;

/// Whether a run is tested at `step`: at each of the first 16, then eight times a doubling until that is every 1% of
/// the run, and at the last. Tests are dense early on because a fast learner may be at its best there.
pub fn is_test_step(step: u64, total_steps: u64) -> bool {
    step == total_steps || step.is_multiple_of(test_interval(step, total_steps))
}

fn test_interval(step: u64, total_steps: u64) -> u64 {
    (step.next_power_of_two() / 16).clamp(1, total_steps.div_ceil(TESTS))
}

/// Every step that [`is_test_step`], from 0.
pub(crate) fn test_steps(total_steps: u64) -> impl Iterator<Item = u64> {
    // The interval changes only after a power of two, so no test lies before the nearer of these.
    let candidate = move |step: u64| {
        step.next_multiple_of(test_interval(step, total_steps)).min(step.next_power_of_two()).min(total_steps)
    };
    std::iter::successors(Some(0), move |&step| (step < total_steps).then(|| candidate(step + 1)))
        .filter(move |&step| is_test_step(step, total_steps))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestPoint {
    pub step: u64,
    pub score: Score,
}

/// Where a racer stood on a landscape after `step` steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrailPoint {
    pub step: u64,
    pub at: [f32; 2],
}

pub struct History {
    total_steps: u64,
    recording: Recording,
    bucket_steps: u64,
    tally: Tally,
    /// The furthest step recorded, which is ahead of the tally after going back.
    frontier: u64,
    costs: Vec<f32>,
    buckets: Vec<Span>,
    tests: Vec<TestPoint>,
    layer_samples: Vec<LayerSample>,
    trail: Vec<TrailPoint>,
}

impl History {
    pub(super) fn new(total_steps: u64, recording: Recording, landscape_start: Option<[f32; 2]>) -> Self {
        let trail_start = landscape_start.filter(|_| recording == Recording::Everything);
        Self {
            total_steps,
            recording,
            bucket_steps: total_steps.div_ceil(BUCKETS).next_power_of_two(),
            tally: Tally::default(),
            frontier: 0,
            costs: Vec::new(),
            buckets: Vec::new(),
            tests: Vec::new(),
            layer_samples: Vec::new(),
            trail: trail_start.into_iter().map(|at| TrailPoint { step: 0, at }).collect(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.tally.steps()
    }

    /// Nothing before the first step.
    pub fn summary(&self) -> Option<Summary> {
        self.tally.summary()
    }

    /// The cost of each step from 1, up to [`EXACT_STEPS`].
    pub fn costs(&self) -> &[f32] {
        &self.costs[..self.steps().min(EXACT_STEPS) as usize]
    }

    /// The whole run in order: single steps, then buckets.
    pub fn spans(&self) -> impl Iterator<Item = Span> + Clone {
        let previous = [0.0].into_iter().chain(self.costs().iter().copied());
        let exact = (1..)
            .zip(previous.zip(self.costs()))
            .map(|(step, (previous, &cost))| Span::of(step, cost, ratio(previous, cost)));
        exact
            .chain(self.until_now(&self.buckets, |bucket| bucket.last).iter().copied())
            .chain(self.tally.open_bucket)
    }

    /// The test score at step 0, at the last step, and between: see [`is_test_step`].
    pub fn tests(&self) -> &[TestPoint] {
        self.until_now(&self.tests, |test| test.step)
    }

    /// Every early step, then fewer and fewer: at most about 800 in all.
    pub fn layer_samples(&self) -> &[LayerSample] {
        self.until_now(&self.layer_samples, |sample| sample.step)
    }

    /// On a landscape, the place at the start and at the end of each of the [`Self::spans`] that is complete.
    pub fn trail(&self) -> &[TrailPoint] {
        self.until_now(&self.trail, |point| point.step)
    }

    fn until_now<'a, T>(&self, items: &'a [T], step_of: impl Fn(&T) -> u64) -> &'a [T] {
        &items[..items.partition_point(|item| step_of(item) <= self.steps())]
    }

    pub(super) fn tally(&self) -> &Tally {
        &self.tally
    }

    pub(super) fn record(&mut self, t: u64, cost: f32, next: &[f32], layers: &[LayerSquares]) {
        let ratio = self.tally.add(cost);
        let mut full_bucket = None;
        if t > EXACT_STEPS {
            let span = Span::of(t, cost, ratio);
            self.tally.open_bucket = Some(self.tally.open_bucket.map_or(span, |open| open.merged(span)));
            full_bucket = self.tally.open_bucket.take_if(|_| t & (self.bucket_steps - 1) == 0);
        }
        if t <= self.frontier {
            return;
        }
        self.frontier = t;
        self.costs.extend((t <= EXACT_STEPS).then_some(cost));
        self.buckets.extend(full_bucket);
        if !self.trail.is_empty() && (t <= EXACT_STEPS || full_bucket.is_some()) {
            self.trail.push(TrailPoint { step: t, at: [next[0], next[1]] });
        }
        if !layers.is_empty() {
            let layers = layers.iter().map(LayerSquares::roots).collect();
            self.layer_samples.push(LayerSample { step: t, layers });
        }
    }

    /// Whether a sample of the layers belongs at `step`.
    #[inline(always)]
    pub(super) fn wants_layers(&self, step: u64) -> bool {
        let interval = || (step.next_power_of_two() / 32).clamp(1, self.total_steps.div_ceil(LAYER_SAMPLES));
        self.recording == Recording::Everything && step.is_multiple_of(interval())
    }

    /// Whether the test curve lacks a point that belongs at the current step.
    pub(super) fn wants_test(&self) -> bool {
        let step = self.steps();
        self.recording >= Recording::Tests
            && is_test_step(step, self.total_steps)
            && self.tests.last().is_none_or(|test| test.step < step)
    }

    pub(super) fn record_test(&mut self, score: Option<Score>) {
        if let Some(score) = score.filter(|_| self.wants_test()) {
            self.tests.push(TestPoint { step: self.steps(), score });
        }
    }

    /// Goes to a step that it has recorded before.
    pub(super) fn move_to(&mut self, tally: Tally) {
        self.tally = tally;
    }

    /// Drops what lies after the current step, when an edit means that it will not happen again.
    pub(super) fn forget_future(&mut self) {
        self.frontier = self.steps();
        self.costs.truncate(self.costs().len());
        self.buckets.truncate(self.until_now(&self.buckets, |bucket| bucket.last).len());
        self.tests.truncate(self.tests().len());
        self.layer_samples.truncate(self.layer_samples().len());
        self.trail.truncate(self.trail().len());
    }
}
