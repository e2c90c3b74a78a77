//! Optimizers: how a gradient becomes new weights.
//!
//! An [`OptimizerSpec`] says which one, with what parameters, and builds an [`Optimizer`]. Every
//! element-wise method is a [`Rule`] in the formula language, the built-in ones included.

mod builtins;
mod param;
mod psgd;
mod rule;
mod rule_reader;
mod schedule;
mod spec;
mod stepper;
mod triangular;

pub use builtins::{BUILTINS, Builtin};
pub use param::{Allowed, Param};
pub use psgd::MAX_PSGD_WIDTH;
pub use rule::{Line, Rule, Statement};
pub use rule_reader::{MAX_ASSIGNMENTS, MAX_DECLARATIONS};
pub use schedule::{SHAPES, Schedule};
pub use spec::OptimizerSpec;
pub use stepper::Values;

use crate::kernels::Pieces;

/// What an optimizer is given for one update.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Counts from 1.
    pub t: u64,
    pub weights: &'a [f32],
    pub gradient: &'a [f32],
    /// The gradient that [`Optimizer::probe`] asked for; empty if it asked for none.
    pub probe_gradient: &'a [f32],
}

/// One line of an update, worked through for one weight.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct ExplainedLine {
    pub name: String,
    pub formula: String,
    /// The formula with this step's numbers in place of its names.
    pub numbers: String,
    pub value: f64,
    pub note: String,
}

pub trait Optimizer: Send {
    /// Returns true to ask for a second gradient on the same batch, at the weights it puts in `at`.
    /// Asking again for the same `t` gives the same weights.
    fn probe(&mut self, _t: u64, _weights: &[f32], _at: &mut Vec<f32>) -> bool {
        false
    }

    /// Writes all the new weights. Returns false when the optimizer's own state is no longer finite.
    fn update(&mut self, step: &Step, next: &mut [f32]) -> bool {
        self.update_in(&mut Pieces::unlimited(), step, next)
    }

    /// One turn of [`Self::update`]. While it is paused, the state belongs to neither step.
    fn update_in(&mut self, pieces: &mut Pieces, step: &Step, next: &mut [f32]) -> bool;

    /// Takes new parameter values for the same method, and keeps the state.
    fn retune(&mut self, spec: &OptimizerSpec);

    fn snapshot(&self) -> Box<dyn Optimizer>;

    /// What `update` would do to one weight, line by line. Changes nothing.
    fn explain(&self, step: &Step, weight: usize) -> Vec<ExplainedLine>;
}
