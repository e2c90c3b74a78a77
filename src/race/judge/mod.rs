//! The one judge. Cards, sentences, studies, lessons, marks and the command all take a run's score, and the words for
//! it, from here. It is a pure function of what a racer has done, so it cannot change a run.

mod early_stopping;
mod guessing;
mod metric;
mod outcome;
mod words;

pub use metric::{Metric, ScoreChoice};
pub use outcome::Outcome;
pub use words::listed;

use serde::{Deserialize, Serialize};

use super::{Racer, TestPoint};
use crate::experiment::Entry;
use crate::network::Task;
use crate::number::{self, rounded};
use crate::problem::{Learning, Problem, Subset};
use crate::{Result, refuse};
use guessing::Guessing;

/// Scores within this share of each other are a tie.
const TIE: f64 = 0.01;
/// So are accuracies within this much.
const ACCURACY_TIE: f64 = 0.005;
/// Below this share of an untrained cost, float32 weights have little left to tell apart.
const NEGLIGIBLE: f64 = 1e-7;
/// A racer overfits when its test cost has risen by this share since its best step.
const OVERFIT: f64 = 0.1;

/// Decides what a race is scored by, and what its scores may be taken to show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Judge {
    /// The score.
    #[serde(rename = "score")]
    pub metric: Metric,
    /// The cost that racers are timed to, once there is one.
    pub target: Option<f64>,
    /// What ignoring the inputs scores, or the height of a landscape's start. For [`Metric::ToTarget`] it is a cost.
    pub guessing: f64,
    /// The size of an untrained cost.
    #[serde(skip)]
    usual_cost: f64,
    #[serde(skip)]
    is_landscape: bool,
    /// Whether `guessing` holds the score of the start.
    #[serde(skip)]
    is_held_to_start: bool,
    /// What the score holds besides a racer's errors on true labels.
    #[serde(skip)]
    surcharge: Option<&'static str>,
}

/// What the judge makes of one run so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Assessment {
    /// Nothing before it is first measured, after a divergence, or while a target has not been reached.
    pub score: Option<f64>,
    /// Whether it blew up or diverged. Such a run never leads.
    pub outcome: Outcome,
    /// The step of its lowest test cost, if an early-stopped run has got clearly worse since.
    pub overfit_after: Option<u64>,
}

/// Who won, in one plain sentence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The place of the racer that beat guessing and every other racer, when one did.
    pub winner: Option<usize>,
    /// It names the score, and quotes the numbers that it rests on.
    pub sentence: String,
}

impl Metric {
    /// The score that a problem has unless another is asked for. This is the one place that decides it.
    ///
    /// Batch costs are fair only while the batches are fresh: on a fixed set they reward memorising, and the final test
    /// cost rewards whoever is slowest to overfit. They also say nothing of a racer that outputs other weights.
    pub(crate) fn usual(problem: &Problem, racers: &[Entry]) -> Self {
        let Some(learning) = problem.learning() else { return Self::Test };
        match (learning.train_len(), learning.test_len()) {
            // The last 100 batches of one point each say far less than those of a thousand.
            (None, _) if racers.iter().any(|racer| racer.optimizer.own().batch.is_some()) => Self::Test,
            (None, _) if racers.iter().any(|racer| racer.optimizer.has_output()) => Self::Test,
            (None, _) | (_, 0) => Self::Train,
            (_, 1) => Self::Test,
            _ => Self::EarlyStopped,
        }
    }

    /// Refuses a score that the problem does not have.
    pub(crate) fn check(self, problem: &Problem) -> Result<()> {
        let (learning, name) = (problem.learning(), self.name());
        let test_points = learning.map_or(1, |learning| learning.test_len());
        match self {
            Self::Accuracy if learning.is_none_or(|learning| learning.task() == Task::Regression) => {
                refuse!("the score `{name}` needs classes, and this problem has none")
            }
            Self::EarlyStopped if learning.is_none() => {
                refuse!("the score `{name}` needs test points, and a landscape has none")
            }
            _ if self != Self::Train && test_points < 1 + usize::from(self == Self::EarlyStopped) => {
                refuse!("the score `{name}` needs more test points than so few rows can spare")
            }
            _ => Ok(()),
        }
    }
}

impl Judge {
    /// Refuses a chosen score that the problem does not have.
    pub fn new(problem: &Problem, racers: &[Entry], choice: ScoreChoice) -> Result<Self> {
        let metric = choice.metric.unwrap_or_else(|| Metric::usual(problem, racers));
        metric.check(problem)?;
        let (guessing, usual_cost) = match problem {
            Problem::Landscape(landscape) => (landscape.height(landscape.start().map(f64::from)), 1.0),
            Problem::Learning(learning) => {
                let test = Guessing::of(learning, Subset::Test);
                let own = if metric == Metric::Train { Guessing::of(learning, Subset::Train) } else { test };
                let score = |own: Guessing| if metric == Metric::Accuracy { own.accuracy } else { own.cost };
                let usual_cost = test.map(|test| test.cost).filter(|&cost| cost > 0.0);
                (own.map_or(f64::NAN, score), usual_cost.unwrap_or(1.0))
            }
        };
        let is_landscape = problem.landscape().is_some();
        Ok(Self {
            metric,
            target: choice.target,
            guessing,
            usual_cost,
            is_landscape,
            is_held_to_start: is_landscape,
            surcharge: problem.learning().filter(|_| metric == Metric::Train).and_then(Learning::surcharge),
        })
    }

    /// Whether a single race should keep its test curve: for the score, or for its first point.
    pub(crate) fn needs_tests(&self) -> bool {
        self.metric.needs_test_curve() || (self.metric != Metric::Train && !self.is_landscape)
    }

    /// On one seed, untrained weights can beat guessing by luck. Racers must then beat `start`, their test at step 0.
    pub(super) fn held_to(self, start: &TestPoint) -> Self {
        let start = match self.metric {
            Metric::Train => return self,
            Metric::Accuracy => start.score.accuracy.unwrap_or(0.0),
            _ => start.score.cost,
        };
        let is_lucky = self.metric.badness(start) < self.metric.badness(self.guessing);
        if is_lucky { Self { guessing: start, is_held_to_start: true, ..self } } else { self }
    }

    /// The same for a training cost, which has no exact value at the start, since every batch is another. The test points
    /// stay the same, so they tell whether `racer` is still as good as untrained. If so, its score is the one to beat.
    pub(super) fn held_to_untrained(self, racer: &Racer) -> Option<Self> {
        let score =
            self.assess(racer).score.filter(|_| self.metric == Metric::Train && !self.is_landscape)?;
        // A racer that overfits passes its first test cost on the way back up, with a far lower training cost.
        let opening = racer.history().costs().iter().take(10).map(|&cost| f64::from(cost));
        if 2.0 * score < opening.clone().sum::<f64>() / opening.len() as f64 {
            return None;
        }
        let [first, latest] = racer.first_and_latest_costs()?;
        let is_level = !self.beats(first, latest) && !self.beats(latest, first);
        is_level.then_some(Self { guessing: score, is_held_to_start: true, ..self })
    }

    /// The same judge, timing racers to another cost.
    pub fn with_target(self, target: Option<f64>) -> Self {
        Self { target, ..self }
    }

    /// The judge of the [running score](Metric::running).
    pub(crate) fn running(self) -> Self {
        Self { metric: self.metric.running(), ..self }
    }

    /// A racer where it stands, with the test curve that it has recorded.
    pub fn assess(&self, racer: &Racer) -> Assessment {
        self.assess_with(racer, racer.history().tests())
    }

    /// The same with a test curve that the caller took, as a study does to keep testing out of its timing.
    pub(crate) fn assess_with(&self, racer: &Racer, tests: &[TestPoint]) -> Assessment {
        let outcome = Outcome::of(racer, self.usual_cost);
        let latest = racer.latest_score().map(|test| test.score);
        let score = match self.metric {
            Metric::Train => racer.history().summary().map(|summary| summary.cost_last100),
            Metric::Test => latest.map(|score| score.cost),
            Metric::EarlyStopped => early_stopping::score(tests),
            Metric::Accuracy => latest.and_then(|score| score.accuracy),
            Metric::ToTarget => self
                .target
                .and_then(|target| Some(tests.iter().find(|test| test.score.cost <= target)?.step as f64)),
        };
        let overfit_after = (self.metric == Metric::EarlyStopped && outcome == Outcome::Ok)
            .then(|| self.overfit_after(racer, tests))
            .flatten();
        let score = score.filter(|score| score.is_finite() && outcome != Outcome::Diverged);
        Assessment { score, outcome, overfit_after }
    }

    /// A test cost that rises while the training cost does too is a step size too large, not overfitting.
    fn overfit_after(&self, racer: &Racer, tests: &[TestPoint]) -> Option<u64> {
        let best = early_stopping::lowest(tests, |test| test.score.cost)?;
        // With small batches the test cost bounces, so the rise must last through the final tenth of the run.
        let end = tests.last()?.step;
        let late = tests.iter().filter(|test| test.step >= end - end / 10);
        let lately = late.map(|test| test.score.cost).fold(f64::INFINITY, f64::min);
        let training = racer.history().summary()?.cost_last100;
        let rise = OVERFIT * best.score.cost.max(OVERFIT * self.usual_cost);
        (lately > best.score.cost + rise && training < best.score.cost).then_some(best.step)
    }

    /// The largest lead that is still a tie, for a racer whose score is `score`.
    pub(crate) fn tie_margin(&self, score: f64) -> f64 {
        match self.metric {
            Metric::Accuracy => ACCURACY_TIE,
            Metric::ToTarget => TIE * score,
            _ => self.cost_margin(score),
        }
    }

    fn cost_margin(&self, cost: f64) -> f64 {
        // A constant added to a landscape must not turn a lead into a tie.
        let descent = if self.is_landscape { (self.guessing - cost).abs() } else { f64::INFINITY };
        (TIE * cost.abs().min(descent)).max(NEGLIGIBLE * self.usual_cost)
    }

    /// Whether `score` is better than `other` by enough to matter. Either may be [`Metric::worst`].
    pub(crate) fn beats(&self, score: f64, other: f64) -> bool {
        self.metric.badness(other) - self.metric.badness(score) > self.tie_margin(score)
    }

    /// Whether a racer with this score has learnt something, or has gone down its landscape.
    pub fn beats_guessing(&self, score: f64) -> bool {
        match (self.metric, self.target) {
            (Metric::ToTarget, Some(target)) => {
                score.is_finite() && self.guessing - target > self.cost_margin(target)
            }
            (Metric::ToTarget, None) => false,
            _ => self.beats(score, self.guessing),
        }
    }

    /// A target that tells the good racers apart, from the best running score of each racer: that of the last one to get
    /// at least half as far beyond guessing as the leader. Nothing if no racer beats guessing.
    pub fn target_among(&self, scores: impl Iterator<Item = f64> + Clone) -> Option<f64> {
        let (judge, badness) = (self.running(), |score| self.metric.badness(score));
        let best =
            scores.clone().map(badness).reduce(f64::min).filter(|&it| judge.beats_guessing(badness(it)))?;
        let guessing = badness(self.guessing);
        // Costs this near the best tie with it, so a lower target would time nothing but rounding.
        let lowest = if judge.metric.is_cost() { best + NEGLIGIBLE * self.usual_cost } else { best };
        let last =
            scores.map(badness).filter(|&score| score <= (best + guessing) / 2.0).fold(lowest, f64::max);
        // Eased to a number that is easy to read, without letting a much worse racer through.
        let eased = |digits: usize| {
            let unit = libm::exp10(libm::log10(last.abs()).floor() + 1.0 - digits as f64);
            number::parse(&rounded((last / unit).ceil() * unit, digits)).ok()
        };
        let is_close = |&target: &f64| target >= last && target - last <= 0.05 * (guessing - last);
        Some(badness((2..10).filter_map(eased).find(is_close).unwrap_or(last)))
    }
}
