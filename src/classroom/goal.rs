//! What an assignment asks a racer to reach by the last step.

use std::fmt;

use crate::network::Task;
use crate::number::{self, excerpt, grouped, rounded, shortest};
use crate::problem::Problem;
use crate::race::RunReport;
use crate::{Result, refuse};

/// One of the numbers in a racer's report.
#[derive(Debug, serde::Serialize)]
pub struct Measure {
    pub key: &'static str,
    pub title: &'static str,
    /// A share from 0 to 1, of which more is better. The others are costs.
    pub is_share: bool,
    #[serde(skip)]
    read: fn(&RunReport) -> Option<f64>,
}

pub static MEASURES: [Measure; 4] = [
    Measure { key: "test_cost", title: "test cost", is_share: false, read: |run| run.test_cost },
    Measure { key: "test_accuracy", title: "test accuracy", is_share: true, read: |run| run.test_accuracy },
    Measure {
        key: "cost_last100",
        title: "mean of the last 100 costs",
        is_share: false,
        read: |run| run.cost_last100,
    },
    Measure { key: "last_cost", title: "last cost", is_share: false, read: |run| run.last_cost },
];

impl Measure {
    /// The best of the racers that did not diverge, with its value.
    pub fn best<'a>(&self, runs: &'a [RunReport]) -> Option<(&'a RunReport, f64)> {
        let finished = runs.iter().filter(|run| run.diverged_at.is_none());
        let badness = |value: f64| if self.is_share { -value } else { value };
        finished
            .filter_map(|run| Some((run, (self.read)(run)?)))
            .min_by(|one, other| badness(one.1).total_cmp(&badness(other.1)))
    }

    pub fn show(&self, value: f64) -> String {
        if self.is_share { format!("{}%", rounded(100.0 * value, 4)) } else { rounded(value, 4) }
    }

    pub fn exists_for(&self, problem: &Problem) -> bool {
        let Some(learning) = problem.learning() else { return !self.is_share };
        let can_be_tested = learning.test_len() > 0 || !self.key.starts_with("test_");
        can_be_tested && !(self.is_share && learning.task() == Task::Regression)
    }

    fn sign(&self) -> char {
        if self.is_share { '>' } else { '<' }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub measure: &'static Measure,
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

    pub fn is_met_by(&self, value: f64) -> bool {
        if self.measure.is_share { value > self.threshold } else { value < self.threshold }
    }

    /// "test cost under 0.25 after 10,000 steps"
    pub fn in_words(&self, steps: u64) -> String {
        let target = match self.measure.is_share {
            true => format!("over {}%", rounded(100.0 * self.threshold, 12)),
            false => format!("under {}", shortest(self.threshold)),
        };
        format!(
            "{} {target} after {} step{}",
            self.measure.title,
            grouped(steps),
            if steps == 1 { "" } else { "s" }
        )
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.measure.key, self.measure.sign(), shortest(self.threshold))
    }
}
