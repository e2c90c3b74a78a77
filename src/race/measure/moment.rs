//! What an observer is shown, and what it gives back.

use crate::optimizer::OptimizerSpec;
use crate::problem::{Score, Workspace};
use crate::race::trainer::Trainer;

/// A racer just after a step. An observer can read all of it and change none of it.
pub(in crate::race) struct Moment<'a> {
    /// At step 0 there is no gradient or update to look at.
    pub step: u64,
    /// The ones to test: the optimizer's output if it has one.
    pub weights: &'a [f32],
    pub trainer: &'a Trainer,
    /// With the parameters that the step had.
    pub optimizer: &'a OptimizerSpec,
    pub total_steps: u64,
    /// This step's cost over the last one's.
    pub ratio: Option<f64>,
    pub workspace: &'a mut Workspace,
    /// The result of [`Self::score`], once it is known.
    pub score: Option<Option<Score>>,
}

/// A measure's value after `step` steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The steps completed.
    pub step: u64,
    /// For the whole network.
    pub value: f64,
    /// For each layer, if the measure goes by layer. It is NaN for a layer that has no such value.
    pub layers: Vec<f64>,
}

impl Moment<'_> {
    /// The score on the test points. However many observers ask, it is worked out once.
    pub async fn score(&mut self) -> Option<Score> {
        if self.score.is_none() {
            self.score = Some(self.trainer.problem.score(self.weights, self.workspace).await);
        }
        self.score.flatten()
    }

    /// A reading for the whole network alone.
    pub fn reading(&self, value: f64) -> Reading {
        Reading { step: self.step, value, layers: Vec::new() }
    }
}
