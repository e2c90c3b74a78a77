//! How sharp a quadratic cost can be before an optimizer's steps on it overshoot more and more.

use super::{Objective, OptimizerSpec, Step};
use crate::network::Layer;
use crate::pause::finish;

impl OptimizerSpec {
    /// Whether theory gives it a [`Self::stability_bound`].
    pub(crate) fn has_stability_bound(&self) -> bool {
        self.bound_times_lr().is_some()
    }

    /// The bound on the Hessian's largest eigenvalue, with the step size of step `t`. Nothing while that is zero.
    pub(crate) fn stability_bound(&self, t: u64, total_steps: u64) -> Option<f64> {
        // Weight decay is curvature that the cost does not show.
        let bound = self.bound_times_lr()? / self.scheduled_lr(t, total_steps)? - self.get("weight_decay")?;
        bound.is_finite().then_some(bound)
    }

    /// Where a root of the update's recurrence passes -1.
    fn bound_times_lr(&self) -> Option<f64> {
        match (self.builtin()?.name, self.get("momentum")) {
            ("sgd", _) => Some(2.0),
            ("momentum", Some(momentum)) => Some(2.0 * (1.0 + momentum)),
            ("nesterov", Some(momentum)) => Some(2.0 * (1.0 + momentum) / (1.0 + 2.0 * momentum)),
            _ => None,
        }
    }

    /// A schedule is lines of a rule, so this runs them, on the smallest network there is.
    fn scheduled_lr(&self, t: u64, total_steps: u64) -> Option<f64> {
        let (layers, step) =
            (Layer::stack(&[1, 1]), Step { t, weights: &[0.0; 2], cost: 0.0, gradient: &[1.0; 2] });
        let (sgd, mut flat) =
            (self.as_sgd().ok()?.build(&layers, 0, total_steps), |_: &[f32], _: &mut [f32]| 0.0);
        finish(sgd.assigned("lr", &step, &mut Objective::of(&mut flat), &layers)).map(|lr| lr.whole)
    }
}
