//! The values that an optimizer is built and retuned with.

use super::compiled::{Source, Values};
use super::rule::Rule;
use super::schedule::Schedule;

/// The value of each parameter that a method declares, and the schedule of its step size.
#[derive(Clone, Copy, Debug)]
pub struct Hyperparameters<'a> {
    pub(super) rule: &'a Rule,
    /// In the order of the rule's parameters.
    pub(super) values: &'a [f64],
    pub(super) schedule: &'a Schedule,
}

impl Hyperparameters<'_> {
    /// The value of a parameter. It panics if the method has no `param` line for `name`.
    pub fn get(self, name: &str) -> f64 {
        let place = self.rule.params().position(|(declared, ..)| declared == name);
        self.values[place.unwrap_or_else(|| panic!("the method declares no parameter `{name}`"))]
    }

    pub(super) fn source(self, total_steps: u64, values: Values) -> Source {
        let values = if values == Values::Current { self.values.to_vec() } else { Vec::new() };
        Source { rule: self.schedule.applied_to(self.rule, total_steps), values }
    }
}
