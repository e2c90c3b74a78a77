//! The same racers on many seeds: spreads, paired differences, time to a target, and a verdict.

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::field::Field;
use super::grid::round;
use super::job::{Detail, Outcome, curve_steps};
use super::metric::Metric;
use super::options::Options;
use super::stats::{Evidence, Spread, difference, mean, median};
use super::survey::{Runs, Survey};
use super::verdict::Verdict;
use crate::Result;
use crate::number;

/// What every racer gets the same amount of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    Steps,
    Gradients,
    Seconds,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    #[serde(rename = "score")]
    pub metric: Metric,
    pub count: Count,
    /// The seeds that every racer has finished.
    pub seeds: Vec<u64>,
    pub target: Option<f64>,
    pub racers: Vec<Standing>,
    /// Empty when every seed gives the same results.
    pub pairs: Vec<Pair>,
}

/// One racer over all seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub name: String,
    pub opt: String,
    #[serde(skip)]
    pub entrant: Entrant,
    /// The step at which the racer is scored.
    pub steps: u64,
    pub gradients_per_step: u32,
    pub score: Spread,
    /// One for each seed; infinite where the run diverged.
    pub scores: Vec<f64>,
    pub diverged: usize,
    pub seconds_per_step: f64,
    pub to_target: Option<Arrival>,
    pub curve: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct CurvePoint {
    pub step: u64,
    #[serde(flatten)]
    pub score: Spread,
}

/// Medians over all seeds, in which a run that never arrives ranks last.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Arrival {
    pub seeds_reached: usize,
    pub steps: f64,
    pub gradients: f64,
    pub seconds: f64,
}

/// The first racer's score minus the second's, seed by seed.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Pair {
    pub first: usize,
    pub second: usize,
    #[serde(flatten)]
    pub difference: Evidence,
    pub winner: Option<usize>,
}

impl Pair {
    pub fn involves(&self, racer: usize) -> bool {
        self.first == racer || self.second == racer
    }

    /// Tests the given pairs of racers as one family.
    pub fn family(scores: &[&[f64]], pairs: &[(usize, usize)]) -> Vec<Self> {
        let differences = |&(first, second): &(usize, usize)| {
            (scores[first].iter().zip(scores[second]).map(|(&a, &b)| difference(a, b)).collect(), 0.0)
        };
        let judge = |(&(first, second), difference): (&(usize, usize), Evidence)| {
            let winner = difference.is_clearly_below().then_some(first);
            Self {
                first,
                second,
                difference,
                winner: winner.or(difference.is_clearly_above().then_some(second)),
            }
        };
        pairs
            .iter()
            .zip(Evidence::of_family(&pairs.iter().map(differences).collect::<Vec<_>>()))
            .map(judge)
            .collect()
    }

    /// Tests every pair of racers.
    pub fn all(scores: &[&[f64]]) -> Vec<Self> {
        let later = |first| (first + 1..scores.len()).map(move |second| (first, second));
        Self::family(scores, &(0..scores.len()).flat_map(later).collect::<Vec<_>>())
    }
}

impl Comparison {
    /// All its racers on one seed.
    pub fn opening(&self, seed: u64) -> Opening {
        Opening { seed, entrants: self.racers.iter().map(|racer| racer.entrant.clone()).collect() }
    }
}

impl Standing {
    /// Lower is better.
    pub(super) fn ranking(&self) -> (f64, usize) {
        (self.score.median, self.diverged)
    }
}

#[derive(Clone, Debug)]
pub(super) struct ComparePlan {
    pub seeds: Vec<u64>,
    pub count: Count,
    pub target: Option<f64>,
}

impl ComparePlan {
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let count = match options.text("count") {
            "gradients" => Count::Gradients,
            "seconds" => Count::Seconds,
            _ => Count::Steps,
        };
        let seeds = field.seeds(options.seed_count("seeds", 20, 100)?);
        Ok(Self { seeds, count, target: options.parsed("target", number::parse)? })
    }

    /// Shortens the runs of a racer that takes several gradients a step, when gradients are what is counted.
    pub fn handicapped(&self, field: &Field, entrant: Entrant) -> Entrant {
        match u64::from(field.optimizer(&entrant).gradients_per_step()) {
            each @ 2.. if self.count == Count::Gradients => {
                Entrant { steps: Some((field.experiment.steps / each).max(1)), ..entrant }
            }
            _ => entrant,
        }
    }

    pub fn survey(&self, field: &Field, entrants: &[Entrant], survey: &mut Survey) -> Comparison {
        self.judge(field, entrants, &survey.ask(entrants, &self.seeds, Detail::Curve))
    }

    pub fn judge(&self, field: &Field, entrants: &[Entrant], runs: &Runs) -> Comparison {
        let paces: Vec<f64> = runs.by_entrant.iter().map(|outcomes| pace(outcomes)).collect();
        let fastest = paces.iter().copied().fold(f64::INFINITY, f64::min);
        let standing = |(index, entrant): (usize, &Entrant)| {
            let share_of_run =
                if self.count == Count::Seconds && fastest > 0.0 { fastest / paces[index] } else { 1.0 };
            standing(field, entrant, &runs.by_entrant[index], share_of_run)
        };
        let mut racers: Vec<Standing> = entrants.iter().enumerate().map(standing).collect();
        let target = self.target.or_else(|| target_for_all(&racers));
        for (racer, outcomes) in racers.iter_mut().zip(&runs.by_entrant) {
            racer.to_target = target.map(|target| arrival(racer, outcomes, target, field.metric));
        }
        let scores: Vec<&[f64]> = racers.iter().map(|racer| &racer.scores[..]).collect();
        let pairs = if is_one_race(&racers) { Vec::new() } else { Pair::all(&scores) };
        let (verdict, seeds) = (Verdict::of(&racers, &pairs), runs.seeds.clone());
        Comparison { verdict, metric: field.metric, count: self.count, seeds, target, racers, pairs }
    }
}

/// With nothing random, more seeds are copies of one race, and a test on them would count it many times over.
pub(super) fn is_one_race(racers: &[Standing]) -> bool {
    racers
        .iter()
        .all(|racer| racer.scores.len() > 1 && racer.scores.iter().all(|&score| score == racer.scores[0]))
}

/// The median seconds a step, or the mean where most runs are shorter than a tick of the clock.
fn pace(outcomes: &[&Outcome]) -> f64 {
    let paces: Vec<f64> = outcomes.iter().map(|outcome| outcome.seconds_per_step()).collect();
    Some(median(paces.iter().copied())).filter(|&pace| pace > 0.0).unwrap_or_else(|| mean(&paces))
}

fn standing(field: &Field, entrant: &Entrant, outcomes: &[&Outcome], share_of_run: f64) -> Standing {
    let mut steps = curve_steps(entrant.steps.unwrap_or(field.experiment.steps));
    if share_of_run < 1.0 {
        let allowed = share_of_run * steps[steps.len() - 1] as f64;
        steps.truncate(steps.partition_point(|&step| step as f64 <= allowed).max(1));
    }
    let scores_at = |point: usize| outcomes.iter().map(move |outcome| outcome.score_at(point));
    let point = |(point, &step): (usize, &u64)| CurvePoint { step, score: Spread::of(scores_at(point)) };
    let scores: Vec<f64> = scores_at(steps.len() - 1).collect();
    let optimizer = field.optimizer(entrant);
    Standing {
        name: field.names[entrant.racer].clone(),
        opt: optimizer.to_string(),
        entrant: entrant.clone(),
        steps: steps[steps.len() - 1],
        gradients_per_step: optimizer.gradients_per_step(),
        score: Spread::of(scores.iter().copied()),
        diverged: scores.iter().filter(|score| score.is_infinite()).count(),
        scores,
        seconds_per_step: pace(outcomes),
        to_target: None,
        curve: steps.iter().enumerate().map(point).collect(),
    }
}

/// The highest median that is no worse than the start, rounded up, so that every racer which learns has a time.
fn target_for_all(racers: &[Standing]) -> Option<f64> {
    // With an even number of seeds, the median itself is reached by only half of them.
    let upper_median = |racer: &Standing| {
        let padding = racer.scores.len().is_multiple_of(2).then_some(f64::INFINITY);
        median(racer.scores.iter().copied().chain(padding))
    };
    let learners = racers.iter().filter(|racer| racer.score.median <= racer.curve[0].score.median);
    let highest = learners.map(upper_median).filter(|median| median.is_finite()).reduce(f64::max)?;
    let unit = libm::exp10(libm::log10(highest.abs()).floor() - 1.0);
    Some(if highest == 0.0 { 0.0 } else { round((highest / unit).ceil() * unit, 3) })
}

fn arrival(racer: &Standing, outcomes: &[&Outcome], target: f64, metric: Metric) -> Arrival {
    let earliest = metric.steps_to_settle().min(racer.steps);
    let first_step = |outcome: &&Outcome| {
        let mut points = racer.curve.iter().enumerate();
        let reached =
            points.find(|(index, point)| point.step >= earliest && outcome.score_at(*index) <= target);
        reached.map_or(f64::INFINITY, |(_, point)| point.step as f64)
    };
    let each: Vec<f64> = outcomes.iter().map(first_step).collect();
    let steps = median(each.iter().copied());
    Arrival {
        seeds_reached: each.iter().filter(|step| step.is_finite()).count(),
        steps,
        gradients: steps * f64::from(racer.gradients_per_step),
        seconds: steps * racer.seconds_per_step,
    }
}
