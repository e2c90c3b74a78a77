//! Gradient descent with a backtracking line search: shrink the step until the cost falls enough.

use super::line::Line;
use super::searcher::{Searcher, code};
use super::vector::copy;
use crate::optimizer::method::Code;
use crate::optimizer::{Finding, Hyperparameters, Objective, Step};

pub const CODE: Code = code::<Backtracking>(1);

#[derive(Clone, Default)]
struct Backtracking {
    c1: f64,
    shrink: f64,
    grow: f64,
    /// Where the last search ended.
    last_size: Option<f64>,
}

impl Searcher for Backtracking {
    const DIRECTION: [&str; 2] = ["steepest(g)", "the gradient itself"];

    fn vectors_and_passes(_: Hyperparameters) -> (u64, u64) {
        (2, 16)
    }

    fn tune(&mut self, params: Hyperparameters) {
        [self.c1, self.shrink, self.grow] = ["c1", "shrink", "grow"].map(|name| params.get(name));
    }

    async fn search(&mut self, lr: f64, step: &Step<'_>, objective: &mut Objective<'_>) -> Line {
        let mut line = Line::new(step, copy(step.gradient).await, self.c1).await;
        // The last step size is a good guess at this one. Starting a little above it lets the size grow again.
        let first = self.last_size.map_or(lr, |last| lr.min(self.grow * last));
        let last = backtrack(&mut line, first, self.shrink, step, objective).await;
        self.last_size = (last > 0.0).then_some(last);
        line
    }
}

/// Multiplies `size` by `shrink` until the cost falls enough. Gives the size that it came to, accepted or not.
pub async fn backtrack(
    line: &mut Line,
    mut size: f64,
    shrink: f64,
    step: &Step<'_>,
    objective: &mut Objective<'_>,
) -> f64 {
    while line.go_to(size, step).await {
        let cost = objective.cost(&line.point).await;
        if line.falls_enough(size, cost) {
            line.record(size, cost, None, Finding::Accepted);
            line.search.size = size;
            break;
        }
        line.record(size, cost, None, Finding::TooHigh);
        size *= shrink;
    }
    size
}
