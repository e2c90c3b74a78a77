//! The function that an optimizer descends, as it stands for one step.

use std::ops::AddAssign;

use crate::problem::{Noise, Problem, Workspace};

/// The cost on one step's batch. An optimizer may evaluate it at any weights, as often as it likes.
pub struct Objective<'a> {
    source: Source<'a>,
    counts: Counts,
}

enum Source<'a> {
    Batch { problem: &'a Problem, step: u64, workspace: &'a mut Workspace },
    Function(&'a mut (dyn FnMut(&[f32], &mut [f32]) -> f64 + Send)),
}

/// The evaluations that a racer has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    /// Forward and backward passes over a batch.
    pub gradients: u64,
    /// Forward passes that had no backward pass.
    pub costs: u64,
    /// The examples in all those passes. On a landscape each evaluation counts as one.
    pub examples: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.gradients += more.gradients;
        self.costs += more.costs;
        self.examples += more.examples;
    }
}

impl<'a> Objective<'a> {
    pub(crate) fn new(problem: &'a Problem, step: u64, workspace: &'a mut Workspace) -> Self {
        Self { source: Source::Batch { problem, step, workspace }, counts: Counts::default() }
    }

    /// For trying an optimizer outside a race: `function(weights, gradient)` fills the gradient and gives the cost.
    pub fn of(function: &'a mut (dyn FnMut(&[f32], &mut [f32]) -> f64 + Send)) -> Self {
        Self { source: Source::Function(function), counts: Counts::default() }
    }

    /// Fills `gradient`, which is as long as `weights`, and gives the cost.
    #[inline]
    pub fn gradient(&mut self, weights: &[f32], gradient: &mut [f32]) -> impl Future<Output = f64> + Send {
        assert_eq!(gradient.len(), weights.len(), "a gradient has one value for each weight");
        self.counts.gradients += 1;
        self.evaluate(weights, Some(gradient))
    }

    /// The cost alone, which takes about a third as long. It has the same bits as [`Self::gradient`]'s.
    pub fn cost(&mut self, weights: &[f32]) -> impl Future<Output = f64> + Send {
        self.counts.costs += 1;
        self.evaluate(weights, None)
    }

    /// The evaluations of this step so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Why another step would measure something else at the same weights, if it would.
    pub(crate) fn noise(&self) -> Option<Noise> {
        match &self.source {
            Source::Batch { problem, .. } => problem.noise(),
            Source::Function(_) => None,
        }
    }

    async fn evaluate(&mut self, weights: &[f32], gradient: Option<&mut [f32]>) -> f64 {
        match &mut self.source {
            Source::Batch { problem, step, workspace } => {
                self.counts.examples += problem.batch() as u64;
                problem.evaluate(*step, weights, gradient, workspace).await
            }
            Source::Function(function) => function(weights, gradient.unwrap_or(&mut weights.to_vec())),
        }
    }
}
