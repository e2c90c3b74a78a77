//! What every optimizer does, built in or not.

use std::fmt;

use super::{Hyperparameters, Objective, Search};
use crate::network::Layer;
use crate::pause::{Task, finish};

/// Where a step starts. A race takes this cost and gradient for every racer, and charts the cost.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Counts from 1.
    pub t: u64,
    /// Layer by layer, as [`crate::network::Layer`] lays them out.
    pub weights: &'a [f32],
    /// On this step's batch, at `weights`.
    pub cost: f64,
    /// Of that cost.
    pub gradient: &'a [f32],
}

/// Why a racer cannot go on. It keeps its last good weights, and the others race on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The cost, a weight or the optimizer's state is infinite or not a number.
    NotFinite,
    /// Another failure, as a sentence for the user. A method that has converged need not stop: it can stay put.
    Because(String),
}

impl Stop {
    /// [`Self::NotFinite`] as an error, unless `is_finite`.
    pub fn unless_finite(is_finite: bool) -> Result<(), Self> {
        if is_finite { Ok(()) } else { Err(Self::NotFinite) }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotFinite => "Its cost, or some weight or state, is not finite.",
            Self::Because(reason) => reason,
        })
    }
}

/// One line of an update, worked through for one weight.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct ExplainedLine {
    /// What the line assigns.
    pub name: String,
    /// The right-hand side.
    pub formula: String,
    /// The formula with this step's numbers in place of its names.
    pub numbers: String,
    /// What it comes to.
    pub value: f64,
    /// The line's comment.
    pub note: String,
    /// In a rule with matrices, the line's whole value in the weight's layer, unless that is one number.
    pub picture: Option<Picture>,
    /// The trials, if the line is a search for a step size.
    pub search: Option<Search>,
}

/// A matrix, small enough to draw.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Picture {
    /// Its true rows and columns.
    pub size: [usize; 2],
    /// The row and column of the entry that the line's `value` is, in the true matrix.
    pub entry: [usize; 2],
    /// Its rows. Of more than 64 rows or columns, 64 evenly spaced ones are given.
    pub values: Vec<Vec<f32>>,
}

/// The size of something that a step works out.
#[derive(Clone, Debug, PartialEq)]
pub struct Assigned {
    /// For the whole network.
    pub whole: f64,
    /// For each layer.
    pub layers: Vec<f64>,
}

/// A method's state, and its step. It must be `Clone` too, since a checkpoint is a clone.
///
/// `examples/own_optimizer.rs` implements one.
pub trait Optimizer: Send + Sync + 'static {
    /// Writes all the new weights to `next`. Implement it as an `async fn`, which awaits any further evaluations
    /// of the objective, and [`crate::pause::in_parts`] for long work of its own.
    fn step(
        &mut self,
        step: &Step,
        objective: &mut Objective,
        next: &mut [f32],
    ) -> impl Future<Output = Result<(), Stop>> + Send
    where
        Self: Sized;

    /// Takes new parameter values for the same method, and keeps the state.
    fn retune(&mut self, params: Hyperparameters);

    /// Weights to test, draw and export in place of those that training goes on from, such as their average.
    fn output(&self) -> Option<&[f32]> {
        None
    }

    /// What is keeping it from making progress, in a few words of the form `Stalled by X: try Y`.
    fn warning(&self) -> Option<&'static str> {
        None
    }

    /// What the step would do to one weight, line by line.
    fn explain(&self, _step: &Step, _objective: &mut Objective, _weight: usize) -> Vec<ExplainedLine> {
        Vec::new()
    }

    /// What the step would leave in one of its rule's names.
    fn assigned<'a>(
        &'a self,
        _name: &'a str,
        _step: &'a Step,
        _objective: &'a mut Objective,
        _layers: &'a [Layer],
    ) -> Task<'a, Option<Assigned>> {
        Box::pin(async { None })
    }
}

/// Any [`Optimizer`], behind a pointer. An `async fn` cannot be called through `dyn`, so this trait boxes the step.
pub trait AnyOptimizer: Optimizer {
    /// [`Optimizer::step`].
    fn boxed_step<'a>(
        &'a mut self,
        step: &'a Step,
        objective: &'a mut Objective,
        next: &'a mut [f32],
    ) -> Task<'a, Result<(), Stop>>;

    /// A clone.
    fn snapshot(&self) -> Box<dyn AnyOptimizer>;
}

impl<T: Optimizer + Clone> AnyOptimizer for T {
    fn boxed_step<'a>(
        &'a mut self,
        step: &'a Step,
        objective: &'a mut Objective,
        next: &'a mut [f32],
    ) -> Task<'a, Result<(), Stop>> {
        Box::pin(self.step(step, objective, next))
    }

    fn snapshot(&self) -> Box<dyn AnyOptimizer> {
        Box::new(self.clone())
    }
}

impl dyn AnyOptimizer {
    /// One step outside a race, on a function as for [`Objective::of`].
    pub fn update_on(
        &mut self,
        step: &Step,
        mut function: impl FnMut(&[f32], &mut [f32]) -> f64 + Send,
        next: &mut [f32],
    ) -> Result<(), Stop> {
        finish(self.boxed_step(step, &mut Objective::of(&mut function), next))
    }

    /// The same for a method that needs only the step's own cost and gradient. It panics if asked for more.
    pub fn update(&mut self, step: &Step, next: &mut [f32]) -> Result<(), Stop> {
        self.update_on(step, |_, _| panic!("this method needs `update_on`"), next)
    }
}

impl Clone for Box<dyn AnyOptimizer> {
    fn clone(&self) -> Self {
        (**self).snapshot()
    }
}
