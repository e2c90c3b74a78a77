//! What an assignment asks a racer to reach by the last step.

use std::fmt;

use crate::experiment::Link;
use crate::network::Task;
use crate::number::{self, excerpt, grouped, rounded, shortest};
use crate::problem::Problem;
use crate::race::{Metric, Racer, RunReport, ScoreChoice};
use crate::{Result, refuse};

pub(super) const GOAL_KEY: &str = "class.goal";

/// One of the numbers in a racer's report.
#[derive(Debug, serde::Serialize)]
pub struct Measure {
    /// Its name in a goal, a CSV file and JSON.
    pub key: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    /// A share from 0 to 1, of which more is better. The others are costs.
    pub is_share: bool,
    /// The judge's score that is ranked and written in the same way.
    #[serde(skip)]
    pub(crate) metric: Metric,
    /// Its name on a racer's card.
    #[serde(skip)]
    short_title: &'static str,
    #[serde(skip)]
    pub(super) in_report: fn(&RunReport) -> Option<f64>,
    #[serde(skip)]
    so_far: fn(&Racer) -> Option<f64>,
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// Every measure that a goal can be set on.
pub static MEASURES: [Measure; 4] = [
    Measure {
        key: "test_cost",
        title: "test cost",
        is_share: false,
        metric: Metric::Test,
        short_title: "test cost",
        in_report: |run| run.test_cost,
        so_far: |racer| Some(racer.latest_score()?.score.cost),
    },
    Measure {
        key: "test_accuracy",
        title: "test accuracy",
        is_share: true,
        metric: Metric::Accuracy,
        short_title: "accuracy",
        in_report: |run| run.test_accuracy,
        so_far: |racer| racer.latest_score()?.score.accuracy,
    },
    Measure {
        key: "cost_last100",
        title: "mean of the last 100 costs",
        is_share: false,
        metric: Metric::Train,
        short_title: "mean cost",
        in_report: |run| run.cost_last100,
        so_far: |racer| Some(racer.history().summary()?.cost_last100),
    },
    Measure {
        key: "last_cost",
        title: "last cost",
        is_share: false,
        metric: Metric::Train,
        short_title: "last cost",
        in_report: |run| run.last_cost,
        so_far: |racer| Some(racer.history().summary()?.last_cost),
    },
];

impl Measure {
    /// Whether a race on `problem` has this number.
    pub(crate) fn exists_for(&self, problem: &Problem) -> bool {
        let Some(learning) = problem.learning() else { return !self.is_share };
        let can_be_tested = learning.test_len() > 0 || !self.is_test();
        can_be_tested && !(self.is_share && learning.task() == Task::Regression)
    }

    /// Whether it is measured on the test points, and not on a training batch.
    pub(super) fn is_test(&self) -> bool {
        self.metric != Metric::Train
    }

    fn sign(&self) -> char {
        if self.is_share { '>' } else { '<' }
    }
}

/// A number to beat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// What is measured.
    pub measure: &'static Measure,
    /// A cost must end under this, and a share over it.
    pub threshold: f64,
}

impl Goal {
    /// Reads `test_cost<0.25`, or `test_accuracy>0.9` or `test_accuracy>90%`.
    pub fn parse(text: &str) -> Result<Self> {
        let threshold_of = |measure: &Measure| {
            text.trim().strip_prefix(measure.key)?.trim_start().strip_prefix(measure.sign())
        };
        let Some((measure, threshold)) =
            MEASURES.iter().find_map(|measure| Some((measure, threshold_of(measure)?)))
        else {
            let forms: Vec<_> =
                MEASURES.iter().map(|measure| format!("{}{}X", measure.key, measure.sign())).collect();
            refuse!("`{}` is not a goal; use one of {}", excerpt(text), forms.join(", "));
        };
        let threshold = match threshold.strip_suffix('%').filter(|_| measure.is_share) {
            Some(percent) => number::parse(&rounded(number::parse(percent)? / 100.0, 12))?,
            None => number::parse(threshold)?,
        };
        if measure.is_share && !(0.0..1.0).contains(&threshold) {
            refuse!("an accuracy to beat is from 0 to under 1, such as 0.9 or 90%");
        }
        Ok(Self { measure, threshold })
    }

    /// The goal that a link carries, if it has a valid one.
    pub fn of_link(link: &Link) -> Option<Self> {
        Self::parse(link.extra(GOAL_KEY)?).ok()
    }

    /// What to score a link's race by: the score that the link chooses, or else the one that its goal is about.
    pub fn score_choice(link: &Link) -> Result<ScoreChoice> {
        let chosen = ScoreChoice::from_link(link)?;
        let goals = Self::of_link(link).map(|Self { measure, .. }| match measure.key {
            // A landscape has no batches to average over: its last cost is its height.
            "last_cost" if link.experiment.problem.kind.is_landscape() => Metric::Test,
            _ => measure.metric,
        });
        Ok(ScoreChoice { metric: chosen.metric.or(goals), ..chosen })
    }

    /// A value with enough digits to show on which side of the threshold it is.
    pub fn figure(&self, value: f64) -> String {
        let [figure, _] = self.measure.metric.texts_apart([value, self.threshold]);
        figure
    }

    /// The name and the figure of the goal's number, for the card of a racer where it stands.
    pub(crate) fn on_card(&self, racer: &Racer) -> (&'static str, String) {
        let value = (self.measure.so_far)(racer).filter(|it| it.is_finite() && racer.diverged_at().is_none());
        (self.measure.short_title, self.figure(value.unwrap_or(f64::NAN)))
    }

    /// Equalling the threshold is not enough.
    pub fn is_met_by(&self, value: f64) -> bool {
        if self.measure.is_share { value > self.threshold } else { value < self.threshold }
    }

    /// "test cost under 0.25"
    pub(super) fn target(&self) -> String {
        match self.measure.is_share {
            true => format!("{} over {}%", self.measure.title, rounded(100.0 * self.threshold, 12)),
            false => format!("{} under {}", self.measure.title, shortest(self.threshold)),
        }
    }

    /// "test cost under 0.25 after 10,000 steps"
    pub fn in_words(&self, steps: u64) -> String {
        format!("{} after {} step{}", self.target(), grouped(steps), if steps == 1 { "" } else { "s" })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.measure.key, self.measure.sign(), shortest(self.threshold))
    }
}
