//! Damped Newton's method: solve `(H + λ) d = g` for the direction, then backtrack along it.
//!
//! The Hessian H of a network is too large to form. Conjugate gradients need only its product with a vector, and on
//! a landscape they solve the system in two iterations.

use super::armijo::backtrack;
use super::line::Line;
use super::searcher::{Searcher, code};
use super::vector::{add, copy, dot, norm, place, update};
use crate::optimizer::method::Code;
use crate::optimizer::{Hyperparameters, Objective, Step};
use crate::pause::zeros;

pub const CODE: Code = code::<Newton>(21);

/// The length of the nudge that measures curvature, for weights of size 1. A shorter one drowns in float32's rounding.
const NUDGE: f64 = 2e-3;
/// The system counts as solved once the residual is this share of the gradient. The products are no more exact.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Default)]
struct Newton {
    damping: f64,
    iterations: usize,
    c1: f64,
}

impl Searcher for Newton {
    const DIRECTION: [&str; 2] = ["solve(g)", "solves (H + damping × |g|) d = g, where H is the Hessian"];

    fn vectors_and_passes(params: Hyperparameters) -> (u64, u64) {
        (6, 12 * params.get("iterations") as u64 + 16)
    }

    fn tune(&mut self, params: Hyperparameters) {
        [self.damping, self.c1] = ["damping", "c1"].map(|name| params.get(name));
        self.iterations = params.get("iterations") as usize;
    }

    async fn search(&mut self, lr: f64, step: &Step<'_>, objective: &mut Objective<'_>) -> Line {
        let mut line = Line::new(step, self.direction(step, objective).await, self.c1).await;
        backtrack(&mut line, lr, 0.5, step, objective).await;
        line
    }
}

impl Newton {
    /// Conjugate gradients. Each iteration moves `d` along a new direction `p`, which spoils none of the earlier moves.
    async fn direction(&self, step: &Step<'_>, objective: &mut Objective<'_>) -> Vec<f32> {
        let gradient_norm = norm(step.gradient).await;
        // The damping fades with the gradient, so the last steps to a minimum are Newton's own.
        let lambda = self.damping * gradient_norm;
        let mut d = zeros(step.gradient.len()).await;
        let (mut residual, mut p) = (copy(step.gradient).await, copy(step.gradient).await);
        let mut residual_squared = gradient_norm * gradient_norm;

        for iteration in 0..self.iterations.min(d.len()) {
            if residual_squared.sqrt() <= TOLERANCE * gradient_norm {
                break;
            }
            let mut product = hessian_times(&p, step, objective).await;
            add(&mut product, lambda, &p).await;
            let length = residual_squared / dot(&p, &product).await;
            if !(length > 0.0 && length.is_finite()) {
                // The cost does not curve upwards along `p`, so going on would lead to a saddle or a peak.
                // If there is no direction yet, take the gradient.
                if iteration == 0 {
                    add(&mut d, if length.is_normal() { length.abs() } else { 1.0 }, &p).await;
                }
                break;
            }
            add(&mut d, length, &p).await;
            add(&mut residual, -length, &product).await;
            let earlier = std::mem::replace(&mut residual_squared, dot(&residual, &residual).await);
            update(&mut p, &residual, |p, residual| residual + residual_squared / earlier * p).await;
        }
        d
    }
}

/// How fast the gradient changes along `p`, from a gradient on each side of the weights.
async fn hessian_times(p: &[f32], step: &Step<'_>, objective: &mut Objective<'_>) -> Vec<f32> {
    let typical_weight = norm(step.weights).await / (p.len() as f64).sqrt();
    let h = NUDGE * typical_weight.max(1.0) / norm(p).await;
    let (mut nudged, mut ahead, mut behind) =
        (zeros(p.len()).await, zeros(p.len()).await, zeros(p.len()).await);
    place(&mut nudged, step.weights, h, p).await;
    objective.gradient(&nudged, &mut ahead).await;
    place(&mut nudged, step.weights, -h, p).await;
    objective.gradient(&nudged, &mut behind).await;
    update(&mut ahead, &behind, |ahead, behind| (ahead - behind) / (2.0 * h)).await;
    ahead
}
