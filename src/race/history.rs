//! What a racer has done, in memory that does not grow with the number of steps.
//!
//! A replay gives the same numbers, so going back only hides the later ones; they are there when it returns.

use super::Recording;
use super::measure::{MEASURES, Measure, Pace, Reading};
use super::series::Series;
use super::tally::{Span, Summary, Tally, ratio};
use crate::optimizer::Counts;
use crate::problem::Score;

/// Steps up to here are kept one by one, and later ones in buckets aligned to the step number.
pub const EXACT_STEPS: u64 = 16_384;
const BUCKETS: u64 = 4096;
const TESTS: u64 = 100;
const SAMPLES: u64 = 400;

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

/// The same for [`Pace::Often`].
fn is_sample_step(step: u64, total_steps: u64) -> bool {
    let interval = (step.next_power_of_two() / 32).clamp(1, total_steps.div_ceil(SAMPLES));
    step == total_steps || step.is_multiple_of(interval)
}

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
    recording: Recording,
    bucket_steps: u64,
    tally: Tally,
    /// The furthest step recorded, which is ahead of the tally after going back.
    frontier: u64,
    /// The first step whose test and measures have not been taken.
    first_unmeasured: u64,
    costs: Vec<f32>,
    buckets: Series<Span>,
    counts: Series<(u64, Counts)>,
    tests: Series<TestPoint>,
    measures: Vec<Recorded>,
    /// Whether one of them that is on needs a name of the rule.
    needs_rule_names: bool,
    /// As [`Recorded::first_missing`], for the tests.
    first_untested: u64,
    trail: Option<Series<TrailPoint>>,
}

/// A measure's readings. They are kept while it is off, so that going back to it fills in only the steps since.
struct Recorded {
    measure: Measure,
    readings: Series<Reading>,
    is_on: bool,
    /// No step before this lacks its reading. It is brought up to date only when the measures change.
    first_missing: u64,
}

impl Recorded {
    fn new(measure: &Measure) -> Self {
        Self { measure: measure.clone(), readings: Series::default(), is_on: true, first_missing: 0 }
    }
}

impl History {
    pub(super) fn new(total_steps: u64, recording: Recording, landscape_start: Option<[f32; 2]>) -> Self {
        let keeps_all = recording == Recording::Everything;
        let usual = MEASURES.iter().filter(|measure| keeps_all && measure.is_usual);
        Self {
            total_steps,
            recording,
            bucket_steps: total_steps.div_ceil(BUCKETS).next_power_of_two(),
            tally: Tally::default(),
            frontier: 0,
            first_unmeasured: 0,
            costs: Vec::new(),
            buckets: Series::default(),
            counts: Series::default(),
            tests: Series::default(),
            measures: usual.map(Recorded::new).collect(),
            needs_rule_names: false,
            first_untested: 0,
            trail: landscape_start.filter(|_| keeps_all).map(|at| {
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

    /// The test score at step 0, at the last step, and between: see [`is_test_step`].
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

    /// Adds a step, which led to `weights`.
    pub(super) fn record(&mut self, cost: f32, counts: Counts, weights: &[f32]) {
        let ratio = self.tally.add(cost, counts);
        let (step, mut full_bucket) = (self.steps(), None);
        if step > EXACT_STEPS {
            let span = Span::of(step, cost, ratio);
            self.tally.open_bucket = Some(self.tally.open_bucket.map_or(span, |open| open.merged(span)));
            full_bucket = self.tally.open_bucket.take_if(|_| step & (self.bucket_steps - 1) == 0);
        }
        if self.is_unmeasured() && !self.wants_test() && self.measures_due(step).next().is_none() {
            self.first_unmeasured += 1;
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
            trail.push(step, TrailPoint { step, at: [weights[0], weights[1]] });
        }
    }

    /// Whether the current step has yet to be measured. A replay's steps have been.
    pub(super) fn is_unmeasured(&self) -> bool {
        self.steps() == self.first_unmeasured
    }

    pub(super) fn last_measured(&self) -> u64 {
        self.first_unmeasured.saturating_sub(1)
    }

    /// Whether the test curve lacks a point that belongs at the current step.
    pub(super) fn wants_test(&self) -> bool {
        self.recording >= Recording::Tests
            && self.tests.lacks(self.steps())
            && is_test_step(self.steps(), self.total_steps)
    }

    /// The measures that lack a reading that belongs at `step`, if that is the next to be measured.
    pub(super) fn measures_due(&self, step: u64) -> impl Iterator<Item = &Measure> {
        let paces = (!self.measures.is_empty() && step == self.first_unmeasured)
            .then(|| [is_sample_step, is_test_step].map(|is_due| is_due(step, self.total_steps)));
        let [often, with_tests] = paces.unwrap_or_default();
        self.measures.iter().filter_map(move |Recorded { measure, readings, is_on, .. }| {
            let is_due = if measure.pace == Pace::Often { often } else { with_tests };
            (is_due && *is_on && readings.lacks(step)).then_some(measure)
        })
    }

    /// The names of the rule whose values in the next step are wanted.
    pub(super) fn rule_names_due(&self) -> impl Iterator<Item = &str> {
        let due = self.needs_rule_names.then(|| self.measures_due(self.steps() + 1));
        due.into_iter().flatten().filter_map(|measure| measure.rule_name.as_deref())
    }

    pub(super) fn record_measures(&mut self, score: Option<Score>, readings: Vec<(Measure, Reading)>) {
        let step = self.steps();
        if !self.is_unmeasured() {
            return;
        }
        self.first_unmeasured += 1;
        self.counts.push(step, (step, self.tally.counts));
        if let Some(score) = score.filter(|_| self.wants_test()) {
            self.tests.push(step, TestPoint { step, score });
        }
        for (measure, reading) in readings {
            let found = self.measures.iter_mut().find(|recorded| recorded.measure == measure);
            found.expect("only a recorded measure is due").readings.push(step, reading);
        }
    }

    /// Records these measures, and the usual ones. Gives whether that turned any on, and whether it turned any off.
    pub(super) fn watch(&mut self, measures: &[Measure]) -> (bool, bool) {
        let (mut some_added, mut some_dropped) = (false, false);
        self.first_untested = self.first_untested.max(self.first_unmeasured);
        for Recorded { measure, is_on, first_missing, .. } in &mut self.measures {
            if *is_on {
                *first_missing = self.first_unmeasured.max(*first_missing);
            }
            let is_wanted =
                measures.contains(measure) || (measure.is_usual && self.recording == Recording::Everything);
            some_added |= is_wanted && !*is_on;
            some_dropped |= *is_on && !is_wanted;
            *is_on = is_wanted;
        }
        for measure in measures {
            if self.measures.iter().all(|recorded| recorded.measure != *measure) {
                self.measures.push(Recorded::new(measure));
                some_added = true;
            }
        }
        let on = || self.measures.iter().filter(|recorded| recorded.is_on);
        self.needs_rule_names = on().any(|recorded| recorded.measure.rule_name.is_some());
        self.first_unmeasured =
            on().map(|recorded| recorded.first_missing).fold(self.first_untested, u64::min);
        (some_added, some_dropped)
    }

    /// Goes to a step that it has recorded before.
    pub(super) fn move_to(&mut self, tally: Tally) {
        self.tally = tally;
    }

    /// Drops what lies after the current step, when an edit means that it will not happen again.
    pub(super) fn forget_future(&mut self) {
        let step = self.steps();
        (self.frontier, self.first_unmeasured) = (step, self.first_unmeasured.min(step + 1));
        self.costs.truncate(self.costs().len());
        self.buckets.forget_after(step);
        self.counts.forget_after(step);
        self.tests.forget_after(step);
        self.first_untested = self.first_untested.min(step + 1);
        for recorded in &mut self.measures {
            recorded.readings.forget_after(step);
            recorded.first_missing = recorded.first_missing.min(step + 1);
        }
        self.trail.iter_mut().for_each(|trail| trail.forget_after(step));
    }
}
