//! What a racer has done, in memory that does not grow with the number of steps.
//!
//! A replay gives the same numbers, so going back only hides the later ones; they are there when it returns.

use super::Recording;
use super::measure::{FIRST_TEST, Measure, Reading, TEST_COST};
use super::series::Series;
use super::tally::{Span, Summary, Tally, ratio};
use super::trainer::Taken;
use crate::optimizer::Counts;
use crate::problem::Score;

/// Steps up to here are kept one by one, and later ones in buckets aligned to the step number.
pub const EXACT_STEPS: u64 = 16_384;
const BUCKETS: u64 = 4096;

/// A point of the test curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestPoint {
    /// The steps completed.
    pub step: u64,
    /// Of the weights after them.
    pub score: Score,
}

/// Where a racer stood on a landscape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrailPoint {
    /// The steps completed.
    pub step: u64,
    /// Its x and y.
    pub at: [f32; 2],
}

/// A racer's costs, test curve and measures, up to its current step.
pub struct History {
    total_steps: u64,
    bucket_steps: u64,
    tally: Tally,
    /// The furthest step recorded, which is ahead of the tally after going back.
    frontier: u64,
    /// The least [`Recorded::next_due`] of the measures that are on.
    next_due: u64,
    costs: Vec<f32>,
    buckets: Series<Span>,
    counts: Series<(u64, Counts)>,
    tests: Series<TestPoint>,
    measures: Vec<Recorded>,
    trail: Option<Series<TrailPoint>>,
}

/// A measure's readings. They are kept while it is off, so that going back to it fills in only the steps since.
struct Recorded {
    measure: Measure,
    readings: Series<Reading>,
    is_on: bool,
    /// The first step that lacks its reading, or [`NEVER`].
    next_due: u64,
}

const NEVER: u64 = u64::MAX;

impl History {
    pub(super) fn new(total_steps: u64, recording: Recording, landscape_start: Option<[f32; 2]>) -> Self {
        Self {
            total_steps,
            bucket_steps: total_steps.div_ceil(BUCKETS).next_power_of_two(),
            tally: Tally::default(),
            frontier: 0,
            next_due: NEVER,
            costs: Vec::new(),
            buckets: Series::default(),
            counts: Series::default(),
            tests: Series::default(),
            measures: Vec::new(),
            trail: landscape_start.filter(|_| recording == Recording::Everything).map(|at| {
                let mut trail = Series::default();
                trail.push(0, TrailPoint { step: 0, at });
                trail
            }),
        }
    }

    /// The steps completed.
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
        exact.chain(self.buckets.until(self.steps()).iter().copied()).chain(self.tally.open_bucket)
    }

    /// The evaluations that its steps have used. Tests and measures are not counted.
    pub fn counts(&self) -> Counts {
        self.tally.counts
    }

    /// [`Self::counts`] as they stood at an earlier step, for an axis.
    ///
    /// [`Recording::Everything`] keeps them at up to 800 steps, and they are interpolated between those.
    pub fn counts_at(&self, step: u64) -> Counts {
        let step = step.min(self.steps());
        let (earlier, kept) = (self.counts.until(step), self.counts.until(self.steps()));
        let (from, low) = earlier.last().copied().unwrap_or_default();
        let (to, high) = kept.get(earlier.len()).copied().unwrap_or((self.steps(), self.counts()));
        let between = |count: fn(Counts) -> u64| {
            let rise = u128::from(count(high) - count(low)) * u128::from(step - from);
            count(low) + (rise / u128::from((to - from).max(1))) as u64
        };
        Counts {
            gradients: between(|it| it.gradients),
            costs: between(|it| it.costs),
            examples: between(|it| it.examples),
        }
    }

    /// The test score at step 0, at the last step, and between: see [`is_test_step`](super::is_test_step).
    pub fn tests(&self) -> &[TestPoint] {
        self.tests.until(self.steps())
    }

    /// A measure's readings so far. There are none if it is not recorded: see [`super::Race::watch`].
    pub fn readings(&self, measure: &Measure) -> &[Reading] {
        let found = self.measures.iter().find(|recorded| recorded.measure == *measure);
        found.map_or(&[], |recorded| recorded.readings.until(self.steps()))
    }

    /// On a landscape, the place at the start and at the end of each of the [`Self::spans`] that is complete.
    pub fn trail(&self) -> &[TrailPoint] {
        self.trail.as_ref().map_or(&[], |trail| trail.until(self.steps()))
    }

    pub(super) fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Adds a step.
    pub(super) fn record(&mut self, &Taken { cost, counts, first_weights }: &Taken) {
        let ratio = self.tally.add(cost, counts);
        let (step, mut full_bucket) = (self.steps(), None);
        if step > EXACT_STEPS {
            let span = Span::of(step, cost, ratio);
            self.tally.open_bucket = Some(self.tally.open_bucket.map_or(span, |open| open.merged(span)));
            full_bucket = self.tally.open_bucket.take_if(|_| step & (self.bucket_steps - 1) == 0);
        }
        if step <= self.frontier {
            return;
        }
        self.frontier = step;
        match full_bucket {
            Some(bucket) => self.buckets.push(step, bucket),
            None if step <= EXACT_STEPS => self.costs.push(cost),
            None => return,
        }
        if let Some(trail) = &mut self.trail {
            trail.push(step, TrailPoint { step, at: first_weights });
        }
    }

    /// Whether the current step has yet to be measured. A replay's steps have been.
    pub(super) fn is_unmeasured(&self) -> bool {
        self.steps() == self.next_due
    }

    /// The first step at which a measure lacks its reading. A racer must stop there, and take it.
    pub(super) fn next_due(&self) -> u64 {
        self.next_due
    }

    /// The measures that lack a reading that belongs at `step`.
    pub(super) fn measures_due(&self, step: u64) -> impl Iterator<Item = &Measure> {
        self.measures.iter().filter(move |it| it.is_on && it.next_due == step).map(|it| &it.measure)
    }

    /// Keeps a reading, or the lack of one, for each of the [`Self::measures_due`] at the current step.
    pub(super) fn record_measures(&mut self, score: Option<Score>, readings: Vec<Option<Reading>>) {
        let step = self.steps();
        let due = self.measures.iter_mut().filter(|it| it.is_on && it.next_due == step);
        for (recorded, reading) in due.zip(readings) {
            recorded.next_due = recorded.measure.pace.after(step, self.total_steps).unwrap_or(NEVER);
            reading.into_iter().for_each(|reading| recorded.readings.push(step, reading));
            if let Some(score) =
                score.filter(|_| recorded.measure == TEST_COST || recorded.measure == FIRST_TEST)
            {
                self.tests.push(step, TestPoint { step, score });
            }
            self.counts.push(step, (step, self.tally.counts));
        }
        self.find_next_due();
    }

    /// Records these measures and no others. Gives whether that turned any on, and whether it turned any off.
    pub(super) fn watch(&mut self, measures: &[Measure]) -> (bool, bool) {
        for measure in measures {
            if self.measures.iter().all(|recorded| recorded.measure != *measure) {
                let (measure, readings) = (measure.clone(), Series::default());
                self.measures.push(Recorded { measure, readings, is_on: false, next_due: 0 });
            }
        }
        let (mut some_added, mut some_dropped) = (false, false);
        for Recorded { measure, is_on, .. } in &mut self.measures {
            let was_on = std::mem::replace(is_on, measures.contains(measure));
            some_added |= *is_on && !was_on;
            some_dropped |= was_on && !*is_on;
        }
        self.find_next_due();
        (some_added, some_dropped)
    }

    fn find_next_due(&mut self) {
        self.next_due =
            self.measures.iter().filter(|it| it.is_on).map(|it| it.next_due).fold(NEVER, u64::min);
    }

    /// Goes to a step that it has recorded before.
    pub(super) fn move_to(&mut self, tally: Tally) {
        self.tally = tally;
    }

    /// Drops what lies after the current step, when an edit means that it will not happen again.
    pub(super) fn forget_future(&mut self) {
        let step = self.steps();
        self.frontier = step;
        self.costs.truncate(self.costs().len());
        self.buckets.forget_after(step);
        self.counts.forget_after(step);
        self.tests.forget_after(step);
        for Recorded { measure, readings, next_due, .. } in &mut self.measures {
            readings.forget_after(step);
            *next_due = measure.pace.after(step, self.total_steps).unwrap_or(NEVER).min(*next_due);
        }
        self.find_next_due();
        self.trail.iter_mut().for_each(|trail| trail.forget_after(step));
    }
}
