//! One racer over many seeds: its scores, its curve, and how soon it reaches a target.

use std::collections::BTreeMap;

use serde::Serialize;

use super::entrant::Entrant;
use super::job::{Failures, Run};
use super::stats::{Spread, mean, median};
use super::subject::Subject;
use crate::experiment::Edit;
use crate::optimizer::Counts;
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
    /// Whether it has a batch, initialisation or activation of its own.
    #[serde(skip)]
    pub has_own_settings: bool,
    /// What was run.
    #[serde(skip)]
    pub entrant: Entrant,
    /// How many values were tried for it beforehand.
    pub tries: usize,
    /// The median length of its runs. They differ only where a line search is held to a number of gradients.
    pub steps: u64,
    /// The length of its run on each seed.
    #[serde(skip)]
    pub(super) lengths: Vec<u64>,
    /// The median `gradients`, `costs` and `examples` that a run used.
    #[serde(flatten)]
    pub counts: Counts,
    /// The median over its runs of their mean.
    pub gradients_per_step: f64,
    /// What its optimizer warns of on most seeds, such as batch noise.
    pub warning: Option<String>,
    /// The median and range of `scores`.
    pub score: Spread,
    /// One for each seed; [`Metric::worst`] where a run has none.
    pub scores: Vec<f64>,
    /// How many of its runs went wrong.
    #[serde(flatten)]
    pub failures: Failures,
    /// The first reason that one of its runs gave for stopping.
    pub stopped_because: Option<String>,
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
    /// The median gradients in those steps.
    pub gradients: f64,
    /// The median and range of the scores.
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
    /// The gradients in those steps, with three costs alone counted as one.
    pub gradients: f64,
    /// Their time on this machine.
    pub seconds: f64,
}

impl Standing {
    pub(super) fn of(subject: &Subject, entrant: &Entrant, runs: &[&Run]) -> Self {
        let (metric, lengths) = (subject.judge.metric, runs.iter().map(|run| run.steps).collect::<Vec<_>>());
        let usual = |amount: fn(&Run) -> u64| median(runs.iter().map(|run| amount(run) as f64)) as u64;
        let steps = if runs.is_empty() { subject.steps(entrant) } else { usual(|run| run.steps) };
        // The recipe names a last step only if every seed has the same one.
        let is_one_length = lengths.iter().all(|&length| length == steps);
        let described = subject.describe(&entrant.lasting(if is_one_length { steps } else { u64::MAX }));
        let scores: Vec<f64> = runs.iter().map(|run| run.score(metric)).collect();
        let warnings: Vec<&String> = runs.iter().filter_map(|run| run.report.warning.as_ref()).collect();
        let best_steps: Vec<f64> = runs.iter().filter_map(|run| Some(run.overfit_after? as f64)).collect();
        Self {
            name: subject.names[entrant.racer].clone(),
            recipe: described.recipe(),
            has_own_settings: !described.own.is_empty(),
            opt: described.opt,
            edits: described.edits,
            entrant: entrant.clone(),
            tries: 0,
            steps,
            lengths,
            counts: Counts {
                gradients: usual(|run| run.report.counts.gradients),
                costs: usual(|run| run.report.counts.costs),
                examples: usual(|run| run.report.counts.examples),
            },
            gradients_per_step: median(runs.iter().map(|run| run.gradients_per_step())),
            warning: (2 * warnings.len() > runs.len()).then(|| warnings[0].clone()),
            score: Spread::of(scores.iter().copied()),
            scores,
            failures: Failures::of(runs),
            stopped_because: runs.iter().find_map(|run| run.report.stopped_because.clone()),
            overfit_after: (2 * best_steps.len() > runs.len()).then(|| median(best_steps) as u64),
            seconds_per_step: pace(runs),
            to_target: None,
            curve: curve(runs, steps, metric),
        }
    }

    /// Whether it blows up or diverges on at least half of the seeds.
    pub(crate) fn usually_fails(&self) -> bool {
        self.failures.are_usual(self.scores.len())
    }

    /// A run's steps that can count as reaching a target, each with the badness of its running score.
    fn checks(run: &Run, metric: Metric) -> impl Iterator<Item = (u64, f64)> {
        let earliest = if metric == Metric::Train { BATCHES_TO_SETTLE.min(run.steps) } else { 1 };
        let checks = test_steps(run.steps).skip(1).zip(&run.curve).filter(move |&(step, _)| step >= earliest);
        checks.map(move |(step, &score)| (step, metric.running().badness(score)))
    }

    /// The steps and the gradients that a run takes to reach `target`; infinite if it never does.
    pub(super) fn effort(run: &Run, target: f64, metric: Metric) -> (f64, f64) {
        let step = match metric {
            Metric::ToTarget => run.score(metric),
            _ => {
                let reached =
                    Self::checks(run, metric).find(|&(_, badness)| badness <= metric.badness(target));
                reached.map_or(f64::INFINITY, |(step, _)| step as f64)
            }
        };
        let check = test_steps(run.steps).skip(1).zip(&run.curve_gradients).find(|it| it.0 as f64 == step);
        // Only a run that never arrives, or starts at the target, has no such check.
        (step, check.map_or(step, |(_, &gradients)| gradients as f64))
    }

    pub(super) fn arrival(&self, runs: &[&Run], target: f64, metric: Metric) -> Arrival {
        let (each, gradients): (Vec<f64>, Vec<f64>) =
            runs.iter().map(|run| Self::effort(run, target, metric)).unzip();
        let steps = median(each.iter().copied());
        Arrival {
            seeds_reached: each.iter().filter(|step| step.is_finite()).count(),
            steps,
            gradients: median(gradients),
            seconds: steps * self.seconds_per_step,
        }
    }
}

/// The curve of runs that usually last `steps`. One of another length is read at the same share of its own.
fn curve(runs: &[&Run], steps: u64, metric: Metric) -> Vec<CurvePoint> {
    let mut checks: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
    for run in runs {
        checks.entry(run.steps).or_insert_with(|| test_steps(run.steps).skip(1).collect());
    }
    let point = |step: u64| {
        let place = |run: &Run| {
            checks[&run.steps].partition_point(|&check| check * steps <= step * run.steps).saturating_sub(1)
        };
        let score = |run: &&Run| run.curve.get(place(run)).copied().unwrap_or(metric.running().worst());
        // A run that has diverged would have gone on at the pace that it had.
        let gradients = |run: &&Run| match run.curve_gradients.get(place(run)) {
            Some(&gradients) => gradients as f64,
            None => step as f64 * run.charge_per_step(),
        };
        CurvePoint {
            step,
            gradients: median(runs.iter().map(gradients)),
            score: Spread::of(runs.iter().map(score)),
        }
    };
    test_steps(steps).skip(1).map(point).collect()
}

/// A target that the good racers each reach on most seeds.
pub(super) fn target_for(judge: &Judge, runs: &[Vec<&Run>]) -> Option<f64> {
    let metric = judge.metric.running();
    let usual_best = |runs: &Vec<&Run>| {
        let best =
            |run: &&Run| Standing::checks(run, metric).map(|check| check.1).fold(f64::INFINITY, f64::min);
        // With an even number of seeds, the median itself is reached by only half of them.
        let padding = runs.len().is_multiple_of(2).then_some(f64::INFINITY);
        metric.badness(median(runs.iter().map(best).chain(padding)))
    };
    over_seeds(judge, runs.first()?).target_among(runs.iter().map(usual_best))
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
