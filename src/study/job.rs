//! One run of one racer on one seed: the unit of work for a thread or a worker.

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use super::measurements::{LATE_TESTS, Measurements, Meter};
use crate::Result;
use crate::experiment::Experiment;
use crate::optimizer::Counts;
use crate::race::{Metric, Outcome, Race, Recording, RunReport, ScoreChoice, TestPoint, test_steps};

/// A browser swaps in its optimised code only between calls, so no call may be long.
pub const WORK_PER_CALL: u64 = 40_000_000;

/// Some evaluations, as a number of gradients. A cost alone has no backward pass, and so a third of the multiply-adds.
fn charge(counts: Counts) -> u64 {
    counts.gradients + counts.costs.div_ceil(3)
}

/// What a run is for, and so how much of it is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// The results at the end.
    Final,
    /// Also the curve, from which the terms of the study are set before it begins.
    Pilot,
    /// Also the curve, to be reported.
    Curve,
    /// Also the curve and what the paper's claims and figures need.
    Paper,
}

impl Detail {
    /// Whether a run is tested along the way, and not only at its end.
    fn takes_test_curve(self, metric: Metric) -> bool {
        metric.needs_test_curve() || (self != Self::Final && metric != Metric::Train)
    }

    /// How many times a run of `steps` is tested.
    pub(super) fn tests(self, metric: Metric, steps: u64) -> usize {
        let along_the_way = if self.takes_test_curve(metric) { test_steps(steps).count() } else { 1 };
        along_the_way + if self == Self::Paper { LATE_TESTS as usize } else { 0 }
    }
}

/// A run to be made. It is small enough to send to a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Who runs.
    pub entrant: Entrant,
    /// On which seed.
    pub seed: u64,
    /// How much is kept.
    pub detail: Detail,
    /// How it is scored.
    pub choice: ScoreChoice,
}

/// A finished [`Job`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// What `magrad run` would report, with its score and outcome.
    pub report: RunReport,
    /// The seed that it ran on.
    pub seed: u64,
    /// The steps that it was given. It took fewer if it diverged.
    pub steps: u64,
    /// What guessing scores on this seed.
    pub guessing: f64,
    /// The step of its lowest test cost, if it went on to overfit.
    pub overfit_after: Option<u64>,
    /// The lowest of the test costs that were taken along the way, if any were.
    pub lowest_test: Option<f64>,
    /// Time spent training, without the measuring.
    pub seconds: f64,
    /// The [running score](Metric::running) at each test step from 1, until the run diverged.
    pub curve: Vec<f64>,
    /// The gradients taken by each of those steps, with three costs alone counted as one.
    pub curve_gradients: Vec<u64>,
    /// Only with [`Detail::Paper`].
    pub measurements: Option<Measurements>,
}

/// How one try at a job ended. One that goes over its budget of gradients is made again with fewer steps.
enum Ending {
    Finished(Box<Run>),
    Overspent { steps_that_fit: u64 },
}

/// Advances to `step`, unless a step on the way goes over `budget`. A run keeps its first step whatever that takes.
fn advance_within(race: &mut Race, step: u64, budget: Option<u64>) -> std::result::Result<(), Ending> {
    let first = if budget.is_some() { step.min(race.step() + 1) } else { step };
    for next in first..=step {
        while !race.advance(next, WORK_PER_CALL) {}
        let racer = &race.racers()[0];
        if racer.step() > 1 && budget.is_some_and(|budget| charge(racer.history().counts()) > budget) {
            return Err(Ending::Overspent { steps_that_fit: racer.step() - 1 });
        }
    }
    Ok(())
}

impl Job {
    /// `clock` gives the time in seconds. It affects nothing but [`Run::seconds`].
    pub fn run(&self, base: &Experiment, clock: impl Fn() -> f64) -> Result<Run> {
        // A line search's gradients are known only once it has taken them, and a schedule must know the length of the
        // run beforehand. So a run that does not fit its budget is made again at another length.
        let (mut entrant, mut may_lengthen) = (self.entrant.clone(), self.entrant.steps.is_some());
        loop {
            entrant.steps = match self.attempt(&entrant, base, &clock)? {
                Ending::Overspent { steps_that_fit } => Some(steps_that_fit),
                Ending::Finished(run) if may_lengthen && self.affords_another_step(&run) => None,
                Ending::Finished(run) => return Ok(*run),
            };
            may_lengthen = false;
        }
    }

    fn affords_another_step(&self, run: &Run) -> bool {
        let gradients = charge(run.report.counts);
        let with_another = gradients + gradients / run.steps;
        run.report.diverged_at.is_none()
            && self.entrant.gradients.is_some_and(|budget| with_another <= budget)
    }

    fn attempt(&self, entrant: &Entrant, base: &Experiment, clock: impl Fn() -> f64) -> Result<Ending> {
        // The job takes the tests itself, so that they stay out of its timing.
        let mut race = Race::judged(entrant.experiment(base, self.seed)?, Recording::Timing, self.choice)?;
        let (judge, last_step) = (race.judge(), race.racers()[0].entry().steps(race.experiment().steps));
        let (is_tested, keeps_curve) =
            (self.detail.takes_test_curve(judge.metric), self.detail != Detail::Final);
        let checks: Vec<u64> = test_steps(last_step).filter(|_| is_tested || keeps_curve).collect();
        let mut meter = (self.detail == Detail::Paper).then(|| Meter::new(last_step));
        let mut stops: Vec<u64> = meter.iter().flat_map(Meter::stops).chain([last_step]).collect();
        stops.extend(&checks);
        stops.sort_unstable();
        stops.dedup();

        let (mut tests, mut curve, mut seconds) = (Vec::new(), Vec::new(), 0.0);
        let mut curve_gradients = Vec::new();
        for step in stops {
            let start = clock();
            if let Err(overspent) = advance_within(&mut race, step, entrant.gradients) {
                return Ok(overspent);
            }
            seconds += clock() - start;
            if race.racers()[0].diverged_at().is_some() {
                break;
            }
            if let Ok(place) = checks.binary_search(&step) {
                if is_tested {
                    tests.extend(race.score(0).map(|score| TestPoint { step, score }));
                }
                // The curve ends at its first gap, so that its places keep to their steps.
                if keeps_curve && place == curve.len() + 1 {
                    curve.extend(judge.running().assess(&race.racers()[0]).score);
                    curve_gradients.resize(curve.len(), charge(race.racers()[0].history().counts()));
                }
            }
            meter.iter_mut().for_each(|meter| meter.look(step, &mut race));
        }
        let (report, racer) = (race.run_report(0, false), &race.racers()[0]);
        let assessment = judge.assess_with(racer, &tests);
        Ok(Ending::Finished(Box::new(Run {
            seed: self.seed,
            steps: last_step,
            curve_gradients,
            report: RunReport { score: assessment.score, ..report },
            guessing: judge.guessing,
            overfit_after: assessment.overfit_after,
            lowest_test: tests
                .iter()
                .map(|test| test.score.cost)
                .filter(|cost| cost.is_finite())
                .reduce(f64::min),
            seconds,
            curve,
            measurements: meter.map(|meter| meter.finish(racer.history())),
        })))
    }
}

impl Run {
    /// Its score, or [`Metric::worst`] if it has none.
    pub fn score(&self, metric: Metric) -> f64 {
        self.report.score.unwrap_or(metric.worst())
    }

    /// A cost or a ratio of the run. A diverged run ranks last, and a measure that it was too short for is NaN.
    pub(super) fn read(&self, measure: impl Fn(&Self) -> Option<f64>) -> f64 {
        if self.report.outcome == Outcome::Diverged {
            f64::INFINITY
        } else {
            measure(self).unwrap_or(f64::NAN)
        }
    }

    /// Infinite for a run that diverged, or was not tested along the way.
    pub(super) fn lowest_test_cost(&self) -> f64 {
        self.lowest_test.filter(|_| self.report.outcome != Outcome::Diverged).unwrap_or(f64::INFINITY)
    }

    pub(super) fn first_cost(&self) -> f64 {
        self.report.first_cost.unwrap_or(f64::INFINITY)
    }

    pub(super) fn gradients_per_step(&self) -> f64 {
        self.report.counts.gradients as f64 / self.report.steps.max(1) as f64
    }

    /// The same, with its evaluations of the cost alone.
    pub(super) fn charge_per_step(&self) -> f64 {
        charge(self.report.counts) as f64 / self.report.steps.max(1) as f64
    }

    pub(super) fn seconds_per_step(&self) -> f64 {
        self.seconds / self.report.diverged_at.unwrap_or(self.report.steps) as f64
    }
}

/// How many of some runs went wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Failures {
    /// Their costs stopped being finite.
    pub diverged: usize,
    /// They ended far above where they began.
    pub blew_up: usize,
}

impl Failures {
    pub(super) fn of(runs: &[&Run]) -> Self {
        let count = |outcome| runs.iter().filter(|run| run.report.outcome == outcome).count();
        Self { diverged: count(Outcome::Diverged), blew_up: count(Outcome::BlewUp) }
    }

    /// How many did either.
    pub fn total(self) -> usize {
        self.diverged + self.blew_up
    }

    /// Whether they are at least half of `runs`, so that the racer cannot be recommended.
    pub(crate) fn are_usual(self, runs: usize) -> bool {
        self.total() > 0 && 2 * self.total() >= runs
    }

    /// "diverged", "blew up", or both.
    pub(crate) fn words(self) -> String {
        let happened = [(self.blew_up, Outcome::BlewUp), (self.diverged, Outcome::Diverged)];
        let words = happened.into_iter().filter(|&(count, _)| count > 0).filter_map(|(_, it)| it.words());
        words.collect::<Vec<_>>().join(" or ")
    }
}
