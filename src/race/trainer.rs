//! The training step, and the state that it works on.

use std::sync::Arc;

use crate::kernels::{all_finite, raise_tiny};
use crate::optimizer::{AnyOptimizer, Assigned, Counts, Objective, Step, Stop};
use crate::pause::{PASS_WORK, in_parts, zeros};
use crate::problem::{Problem, Workspace};

/// Shared, so that the last finished step can be read while the next is under way.
pub(super) type Weights = Arc<Vec<f32>>;

/// All that one step reads and changes.
pub(super) struct Trainer {
    pub problem: Arc<Problem>,
    pub optimizer: Box<dyn AnyOptimizer>,
    pub weights: Weights,
    /// A step writes here and then swaps it with `weights`, which leaves here the weights that it began with.
    pub spare: Weights,
    pub gradient: Vec<f32>,
    /// What [`Self::rehearse`] found for each name.
    pub assigned: Vec<(String, Assigned)>,
}

/// What the history keeps of a step.
pub(super) struct Taken {
    /// On its batch, before the update.
    pub cost: f32,
    pub counts: Counts,
    /// On a landscape, these are the place that it led to.
    pub first_weights: [f32; 2],
}

impl Trainer {
    /// Takes step `t`.
    pub async fn step(&mut self, t: u64, workspace: &mut Workspace) -> Result<Taken, Stop> {
        // The cost and its gradient, as means over this step's batch.
        let mut objective = Objective::new(&self.problem, t, workspace);
        let cost = objective.gradient(&self.weights, &mut self.gradient).await;
        Stop::unless_finite((cost as f32).is_finite())?;

        // The optimizer chooses the next weights, and may evaluate the objective again to do so.
        let step = Step { t, weights: &self.weights, cost, gradient: &self.gradient };
        let next = Arc::make_mut(&mut self.spare);
        self.optimizer.boxed_step(&step, &mut objective, next).await?;

        // They are accepted only if all are finite.
        let (least, output, mut is_finite) = (self.problem.least_weight(), self.optimizer.output(), true);
        in_parts(next.len(), PASS_WORK, |part| {
            is_finite &= output.is_none_or(|output| all_finite(&output[part.clone()]));
            is_finite &= raise_tiny(&mut next[part], least);
        })
        .await;
        Stop::unless_finite(is_finite)?;
        std::mem::swap(&mut self.weights, &mut self.spare);
        let shown = output.unwrap_or(&self.weights);
        Ok(Taken { cost: cost as f32, counts: objective.counts(), first_weights: [shown[0], shown[1]] })
    }

    /// Finds what step `t` will leave in some of the rule's names, without taking it.
    pub async fn rehearse(&mut self, t: u64, names: Vec<String>, workspace: &mut Workspace) {
        let mut objective = Objective::new(&self.problem, t, workspace);
        let cost = objective.gradient(&self.weights, &mut self.gradient).await;
        let step = Step { t, weights: &self.weights, cost, gradient: &self.gradient };
        self.assigned.clear();
        for name in names {
            let found = self.optimizer.assigned(&name, &step, &mut objective, self.problem.layers()).await;
            self.assigned.extend(found.map(|found| (name, found)));
        }
    }

    pub async fn new(
        problem: Arc<Problem>,
        optimizer: Box<dyn AnyOptimizer>,
        weights: Vec<f32>,
    ) -> Box<Self> {
        let (spare, gradient) = (zeros(weights.len()).await, zeros(weights.len()).await);
        Box::new(Self {
            problem,
            optimizer,
            weights: weights.into(),
            spare: spare.into(),
            gradient,
            assigned: Vec::new(),
        })
    }
}
