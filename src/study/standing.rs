//! One racer over many seeds: its scores, its curve, and how soon it reaches a target.

use serde::Serialize;

use super::entrant::Entrant;
use super::field::Field;
use super::job::{Failures, Run};
use super::stats::{Spread, mean, median};
use crate::experiment::Edit;
use crate::race::{Judge, Metric, test_steps};

/// Before this step, one lucky batch could pass for a training cost that reaches a target.
const BATCHES_TO_SETTLE: u64 = 100;

/// One racer over all seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// What tables and charts call it.
    pub name: String,
    /// The optimizer that it starts with, as a link spells it.
    pub opt: String,
    /// The changes made to `opt` in mid-run.
    pub edits: Vec<Edit>,
    /// All that it runs, for a person to read.
    #[serde(skip)]
    pub recipe: String,
    /// What was run.
    #[serde(skip)]
    pub entrant: Entrant,
    /// How many values were tried for it beforehand.
    pub tries: usize,
    /// The length of its runs.
    pub steps: u64,
    /// How many gradients it takes in a step.
    pub gradients_per_step: u32,
    /// The median and range of `scores`.
    pub score: Spread,
    /// One for each seed; [`Metric::worst`] where a run has none.
    pub scores: Vec<f64>,
    /// How many of its runs went wrong.
    #[serde(flatten)]
    pub failures: Failures,
    /// The median step of its lowest test cost, if it goes on to overfit on most seeds.
    pub overfit_after: Option<u64>,
    /// Its median pace on this machine.
    pub seconds_per_step: f64,
    /// Its effort to reach the comparison's target, if there is one.
    pub to_target: Option<Arrival>,
    /// Its [running score](Metric::running) along the way.
    pub curve: Vec<CurvePoint>,
}

/// The seeds' running scores at one step.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CurvePoint {
    /// How many steps have been taken.
    pub step: u64,
    /// Their median and range.
    #[serde(flatten)]
    pub score: Spread,
}

/// Medians over all seeds, in which a run that never arrives ranks last.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Arrival {
    /// On how many seeds it arrives.
    pub seeds_reached: usize,
    /// The steps that it takes.
    pub steps: f64,
    /// The gradients in those steps.
    pub gradients: f64,
    /// Their time on this machine.
    pub seconds: f64,
}

impl Standing {
    pub(super) fn of(field: &Field, entrant: &Entrant, runs: &[&Run]) -> Self {
        let (metric, steps, described) = (field.judge.metric, field.steps(entrant), field.describe(entrant));
        let point = |(place, step): (usize, u64)| {
            let at_place = |run: &&Run| run.curve.get(place).copied().unwrap_or(metric.running().worst());
            CurvePoint { step, score: Spread::of(runs.iter().map(at_place)) }
        };
        let scores: Vec<f64> = runs.iter().map(|run| run.score(metric)).collect();
        let best_steps: Vec<f64> = runs.iter().filter_map(|run| Some(run.overfit_after? as f64)).collect();
        Self {
            name: field.names[entrant.racer].clone(),
            recipe: described.recipe(),
            opt: described.opt,
            edits: described.edits,
            entrant: entrant.clone(),
            tries: 0,
            steps,
            gradients_per_step: field.gradients_per_step(entrant),
            score: Spread::of(scores.iter().copied()),
            scores,
            failures: Failures::of(runs),
            overfit_after: (2 * best_steps.len() > runs.len()).then(|| median(best_steps) as u64),
            seconds_per_step: pace(runs),
            to_target: None,
            curve: test_steps(steps).skip(1).enumerate().map(point).collect(),
        }
    }

    /// Whether it blows up or diverges on at least half of the seeds.
    pub fn usually_fails(&self) -> bool {
        self.failures.are_usual(self.scores.len())
    }

    /// A run's steps that can count as reaching a target, each with the badness of its running score.
    fn checks<'a>(&'a self, run: &'a Run, metric: Metric) -> impl Iterator<Item = (u64, f64)> + 'a {
        let earliest = if metric == Metric::Train { BATCHES_TO_SETTLE.min(self.steps) } else { 1 };
        let checks = self.curve.iter().zip(&run.curve).filter(move |(point, _)| point.step >= earliest);
        checks.map(move |(point, &score)| (point.step, metric.running().badness(score)))
    }

    pub(super) fn arrival(&self, runs: &[&Run], target: f64, metric: Metric) -> Arrival {
        let first_step = |run: &&Run| match metric {
            Metric::ToTarget => run.score(metric),
            _ => {
                let reached =
                    self.checks(run, metric).find(|&(_, badness)| badness <= metric.badness(target));
                reached.map_or(f64::INFINITY, |(step, _)| step as f64)
            }
        };
        let each: Vec<f64> = runs.iter().map(first_step).collect();
        let steps = median(each.iter().copied());
        Arrival {
            seeds_reached: each.iter().filter(|step| step.is_finite()).count(),
            steps,
            gradients: steps * f64::from(self.gradients_per_step),
            seconds: steps * self.seconds_per_step,
        }
    }
}

/// A target that the good racers each reach on most seeds.
pub(super) fn target_for(judge: &Judge, racers: &[Standing], runs: &[Vec<&Run>]) -> Option<f64> {
    let metric = judge.metric.running();
    let usual_best = |(racer, runs): (&Standing, &Vec<&Run>)| {
        let best = |run: &&Run| racer.checks(run, metric).map(|check| check.1).fold(f64::INFINITY, f64::min);
        // With an even number of seeds, the median itself is reached by only half of them.
        let padding = runs.len().is_multiple_of(2).then_some(f64::INFINITY);
        metric.badness(median(runs.iter().map(best).chain(padding)))
    };
    over_seeds(judge, runs.first()?).target_among(racers.iter().zip(runs).map(usual_best))
}

/// The judge for medians over `runs`, which holds them against the median score of guessing.
pub(super) fn over_seeds(judge: &Judge, runs: &[&Run]) -> Judge {
    let mut judge = *judge;
    if !runs.is_empty() {
        judge.guessing = median(runs.iter().map(|run| run.guessing));
    }
    judge
}

/// The median seconds a step, or the mean where most runs are shorter than a tick of the clock.
pub(super) fn pace(runs: &[&Run]) -> f64 {
    let paces: Vec<f64> = runs.iter().map(|run| run.seconds_per_step()).collect();
    Some(median(paces.iter().copied())).filter(|&pace| pace > 0.0).unwrap_or_else(|| mean(&paces))
}
