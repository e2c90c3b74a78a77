//! One racer's part of an experiment: its optimizer, and the changes made to it in mid-run.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::network::Layer;
use crate::number::{grouped, shortest};
use crate::optimizer::{OptimizerSpec, Values};
use crate::{Result, refuse};

/// A longer run is refused.
pub const MAX_STEPS: u64 = 10_000_000;
const MAX_EDITS: usize = 200;

/// Once `step` steps are done, `param` becomes `value`. The optimizer keeps its state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// The last step taken with the old value.
    pub step: u64,
    /// A parameter of the rule or of its schedule.
    pub param: String,
    /// Its value from then on.
    pub value: f64,
}

/// In words: `lr=0.1 after step 200`.
impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={} after step {}", self.param, shortest(self.value), grouped(self.step))
    }
}

/// One racer of an experiment.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The optimizer that it starts with.
    pub optimizer: OptimizerSpec,
    /// In order of step.
    pub edits: Vec<Edit>,
    /// The length of its own run, when a study has given it fewer steps than the race has. Its schedule spans these.
    pub stop: Option<u64>,
}

impl From<OptimizerSpec> for Entry {
    fn from(optimizer: OptimizerSpec) -> Self {
        Self { optimizer, edits: Vec::new(), stop: None }
    }
}

impl Entry {
    /// How many steps it takes in a race of `race_steps`.
    pub(crate) fn steps(&self, race_steps: u64) -> u64 {
        self.stop.map_or(race_steps, |stop| stop.min(race_steps))
    }

    /// Records a change, in place of any to the same parameter at the same step. On an error nothing changes.
    pub fn edit(&mut self, step: u64, param: &str, value: f64) -> Result<()> {
        self.optimizer.check_mid_run(param)?;
        self.optimizer.clone().set(param, value)?;
        self.edits.retain(|edit| (edit.step, edit.param.as_str()) != (step, param));
        if self.edits.len() >= MAX_EDITS || step > MAX_STEPS {
            refuse!("a racer takes at most {MAX_EDITS} mid-run edits, at steps up to {}", grouped(MAX_STEPS));
        }
        let place = self.edits.partition_point(|edit| edit.step <= step);
        self.edits.insert(place, Edit { step, param: param.into(), value });
        Ok(())
    }

    /// The optimizer that takes the next step once `step` steps are done.
    pub fn optimizer_at(&self, step: u64) -> OptimizerSpec {
        let mut optimizer = self.optimizer.clone();
        for edit in self.edits.iter().take_while(|edit| edit.step <= step) {
            // `validate` is where a bad edit is reported, and a race starts with it.
            optimizer.set(&edit.param, edit.value).ok();
        }
        optimizer
    }

    /// The most memory that its optimizer takes at any step.
    pub(crate) fn state_bytes(&self, layers: &[Layer]) -> Result<u64> {
        // An edit can bring to life a part of a rule that a parameter at zero had left out.
        let values = if self.edits.is_empty() { Values::Current } else { Values::Any };
        // That covers a rule, but a method in Rust says what it needs for one set of values.
        let mut changes = self.edits.iter().filter(|_| self.optimizer.rule_text().is_none());
        changes.try_fold(self.optimizer.state_bytes(layers, values)?, |most, edit| {
            Ok(most.max(self.optimizer_at(edit.step).state_bytes(layers, values)?))
        })
    }

    /// How many steps this entry and `other` are sure to take alike.
    pub(crate) fn steps_in_common(&self, other: &Self) -> u64 {
        if self.optimizer != other.optimizer || self.stop != other.stop {
            return 0;
        }
        let shared = self.edits.iter().zip(&other.edits).take_while(|(mine, theirs)| mine == theirs).count();
        [self, other]
            .iter()
            .filter_map(|entry| entry.edits.get(shared))
            .map(|edit| edit.step)
            .min()
            .unwrap_or(u64::MAX)
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.stop == Some(0) {
            refuse!("a racer takes at least one step");
        }
        if !self.edits.is_sorted_by_key(|edit| edit.step) {
            refuse!("mid-run edits must be in order of step");
        }
        let mut copy = Self::from(self.optimizer.clone());
        self.edits.iter().try_for_each(|edit| copy.edit(edit.step, &edit.param, edit.value))
    }
}
