//! L-BFGS: an estimate of Newton's direction, made from how the gradient changed over the last few steps.

use std::collections::VecDeque;
use std::sync::Arc;

use super::line::Line;
use super::searcher::{Searcher, code};
use super::vector::{add, copy, dot, scale, sum_of_sizes};
use super::wolfe;
use crate::optimizer::method::Code;
use crate::optimizer::{Hyperparameters, Objective, Step};

pub const CODE: Code = code::<Lbfgs>(2);

#[derive(Clone, Default)]
struct Lbfgs {
    history: usize,
    c1: f64,
    c2: f64,
    damping: f64,
    /// Oldest first. Checkpoints share them.
    pairs: VecDeque<Arc<Pair>>,
}

/// A step `s`, and the change `y` that it made to the gradient. The Hessian takes `s` to about `y`.
struct Pair {
    s: Vec<f32>,
    y: Vec<f32>,
    s_dot_y: f64,
}

impl Searcher for Lbfgs {
    const DIRECTION: [&str; 2] =
        ["two_loop(g)", "the gradient, divided by the curvature that recent steps have met"];

    fn vectors_and_passes(params: Hyperparameters) -> (u64, u64) {
        let history = params.get("history") as u64;
        (2 * history + 4, 4 * history + 24)
    }

    fn tune(&mut self, params: Hyperparameters) {
        [self.c1, self.c2, self.damping] = ["c1", "c2", "damping"].map(|name| params.get(name));
        self.history = params.get("history") as usize;
        self.forget_the_oldest();
    }

    async fn search(&mut self, lr: f64, step: &Step<'_>, objective: &mut Objective<'_>) -> Line {
        let mut line = Line::new(step, self.direction(step.gradient).await, self.c1).await;
        // With no curvature to go by, the first trial moves the weights by at most `lr` in all.
        let first = if self.pairs.is_empty() { lr / sum_of_sizes(step.gradient).await.max(1.0) } else { lr };
        let mut y = wolfe::search(&mut line, first, self.c2, step, objective).await;
        if line.search.size == 0.0 {
            // The estimate led nowhere, so start again from the gradient.
            self.pairs.clear();
            return line;
        }

        // Both gradients are of one batch. Those of two batches would differ mostly by noise.
        let mut s = copy(&line.direction).await;
        scale(&mut s, -line.search.size).await;
        add(&mut y, -1.0, step.gradient).await;
        if objective.noise().is_some() {
            // A direction that is flat on this batch may be steep on the next.
            add(&mut y, self.damping, &s).await;
        }
        // Where the cost curves downwards, a pair would turn later directions uphill.
        let s_dot_y = dot(&s, &y).await;
        if s_dot_y > 0.0 {
            self.pairs.push_back(Arc::new(Pair { s, y, s_dot_y }));
            self.forget_the_oldest();
        }
        line
    }
}

impl Lbfgs {
    /// The two-loop recursion, which multiplies the gradient by an inverse Hessian without ever forming one.
    async fn direction(&self, gradient: &[f32]) -> Vec<f32> {
        let mut d = copy(gradient).await;
        // Take out the part of the gradient that each pair accounts for, newest first.
        let mut shares = Vec::with_capacity(self.pairs.len());
        for pair in self.pairs.iter().rev() {
            let share = dot(&pair.s, &d).await / pair.s_dot_y;
            add(&mut d, -share, &pair.y).await;
            shares.push(share);
        }
        // Divide the rest by the newest curvature.
        if let Some(newest) = self.pairs.back() {
            scale(&mut d, newest.s_dot_y / dot(&newest.y, &newest.y).await).await;
        }
        // Put each part back as the step that would undo it.
        for (pair, share) in self.pairs.iter().zip(shares.into_iter().rev()) {
            let excess = dot(&pair.y, &d).await / pair.s_dot_y;
            add(&mut d, share - excess, &pair.s).await;
        }
        d
    }

    fn forget_the_oldest(&mut self) {
        self.pairs.drain(..self.pairs.len().saturating_sub(self.history));
    }
}
