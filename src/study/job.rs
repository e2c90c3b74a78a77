//! One run of one racer on one seed: the unit of work for a thread or a worker.

use serde::{Deserialize, Serialize};

use super::entrant::Entrant;
use super::metric::Metric;
use super::paper::{Course, CourseWatcher};
use crate::Result;
use crate::experiment::Experiment;
use crate::race::{Race, Recording, RunReport};

/// A browser swaps in its optimised code only between calls, so no call may be long.
pub const WORK_PER_CALL: u64 = 40_000_000;

/// How much of a run is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Final,
    /// Also the score along the way.
    Curve,
    /// Also what the paper's claims and figures need.
    Course,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Job {
    pub entrant: Entrant,
    pub seed: u64,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub report: RunReport,
    /// Time spent training, without the measuring.
    pub seconds: f64,
    /// The score at each of [`curve_steps`], until the run diverged.
    pub curve: Vec<f64>,
    pub course: Option<Course>,
}

impl Job {
    /// `clock` gives the time in seconds. It affects nothing but [`Outcome::seconds`].
    pub fn run(&self, base: &Experiment, clock: impl Fn() -> f64) -> Result<Outcome> {
        let mut race = Race::new(self.entrant.experiment(base, self.seed)?, Recording::Timing)?;
        let (last_step, metric) = (race.experiment().steps, Metric::of(race.problem()));
        let curve_steps = if self.detail == Detail::Final { Vec::new() } else { curve_steps(last_step) };
        let mut watcher = (self.detail == Detail::Course).then(|| CourseWatcher::new(last_step));
        let mut stops: Vec<u64> = watcher.iter().flat_map(CourseWatcher::stops).chain([last_step]).collect();
        stops.extend(&curve_steps);
        stops.sort_unstable();
        stops.dedup();

        let (mut curve, mut seconds) = (Vec::new(), 0.0);
        for step in stops {
            let start = clock();
            while !race.advance(step, WORK_PER_CALL) {}
            seconds += clock() - start;
            if curve_steps.get(curve.len()) == Some(&step) {
                curve.extend(metric.read(&mut race));
            }
            watcher.iter_mut().for_each(|watcher| watcher.look(step, &mut race));
        }
        let course = watcher.map(|watcher| watcher.course(race.racers()[0].history()));
        Ok(Outcome { report: race.run_report(0, false), seconds, curve, course })
    }
}

/// Every step at first, then ever further apart up to 1% of the run, and always the last.
pub(super) fn curve_steps(last_step: u64) -> Vec<u64> {
    let widest = last_step.div_ceil(100);
    let next = |&step: &u64| {
        let stride = (step / 8).clamp(1, widest);
        let next = if stride == widest { (step / widest + 1) * widest } else { step + stride };
        (step < last_step).then(|| next.min(last_step))
    };
    std::iter::successors(Some(1), next).collect()
}

impl Outcome {
    /// One number about the run. A diverged run ranks last on every measure.
    pub fn read(&self, measure: impl Fn(&Self) -> Option<f64>) -> f64 {
        measure(self).filter(|_| self.report.diverged_at.is_none()).unwrap_or(f64::INFINITY)
    }

    pub fn score(&self, metric: Metric) -> f64 {
        self.read(
            |run| if metric == Metric::CostLast100 { run.report.cost_last100 } else { run.report.test_cost },
        )
    }

    pub(super) fn score_at(&self, point: usize) -> f64 {
        self.curve.get(point).copied().unwrap_or(f64::INFINITY)
    }

    pub(super) fn first_cost(&self) -> f64 {
        self.report.first_cost.unwrap_or(f64::INFINITY)
    }

    pub(super) fn seconds_per_step(&self) -> f64 {
        self.seconds / self.report.diverged_at.unwrap_or(self.report.steps) as f64
    }
}
