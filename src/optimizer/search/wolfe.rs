//! A search for a step that meets the strong Wolfe conditions: the cost falls enough, and the slope flattens enough.
//!
//! It lengthens the step until a minimum is known to lie between two trials, and then closes in on it. The next size
//! is always chosen as PyTorch's `strong_wolfe` chooses it.

use super::line::Line;
use super::vector::{copy, dot};
use crate::optimizer::{Finding, Objective, Step};
use crate::pause::zeros;

/// The cost and its slope at one step size.
#[derive(Clone, Copy)]
struct Probe {
    size: f64,
    cost: f64,
    slope: f64,
}

/// Searches from `size` for a slope at most `c2` times as steep as the start's, and gives the gradient where it ends.
/// If the trials run out, it ends at the lowest that fell enough.
pub async fn search(
    line: &mut Line,
    mut size: f64,
    c2: f64,
    step: &Step<'_>,
    objective: &mut Objective<'_>,
) -> Vec<f32> {
    let start = Probe { size: 0.0, cost: step.cost, slope: line.search.slope };
    let (mut best, mut best_gradient) = (start, copy(step.gradient).await);
    let mut gradient = zeros(step.gradient.len()).await;
    // Once there is a bound, a minimum lies between it and `best`.
    let (mut bound, mut was_near_an_end) = (None::<Probe>, false);

    while line.go_to(size, step).await {
        let cost = objective.gradient(&line.point, &mut gradient).await;
        let trial = Probe { size, cost, slope: -dot(&gradient, &line.direction).await };
        let onwards = bound.map_or(1.0, |bound| bound.size - best.size);
        let finding = if !trial.slope.is_finite() {
            Finding::NotFinite
        } else if !line.falls_enough(size, cost) || cost >= best.cost {
            Finding::TooHigh
        } else if trial.slope.abs() <= c2 * start.slope.abs() {
            Finding::Accepted
        } else if trial.slope < 0.0 {
            Finding::TooShort
        } else {
            Finding::TooLong
        };
        line.record(size, cost, Some(trial.slope), finding);

        let earlier_best = best;
        if matches!(finding, Finding::NotFinite | Finding::TooHigh) {
            bound = Some(trial);
        } else {
            if trial.slope * onwards >= 0.0 {
                bound = Some(best);
            }
            best = trial;
            std::mem::swap(&mut best_gradient, &mut gradient);
        }
        size = match bound {
            _ if finding == Finding::Accepted => break,
            None => cubic_minimum(earlier_best, best, size + 0.01 * (size - earlier_best.size), 10.0 * size),
            Some(bound) => size_between(best, bound, &mut was_near_an_end),
        };
    }
    line.search.size = best.size;
    best_gradient
}

/// A trial close to either end tells little, so two such in a row are not allowed.
fn size_between(a: Probe, b: Probe, was_near_an_end: &mut bool) -> f64 {
    let (least, most) = (a.size.min(b.size), a.size.max(b.size));
    let size = cubic_minimum(a, b, least, most);
    let margin = 0.1 * (most - least);
    let well_inside = size.max(least + margin).min(most - margin);
    *was_near_an_end = size != well_inside && !*was_near_an_end && least < size && size < most;
    if *was_near_an_end { size } else { well_inside }
}

/// The minimum of the cubic that has both probes' costs and slopes, held between `least` and `most`.
/// If the cubic has no minimum, it is halfway between those.
fn cubic_minimum(a: Probe, b: Probe, least: f64, most: f64) -> f64 {
    let bend = a.slope + b.slope - 3.0 * (b.cost - a.cost) / (b.size - a.size);
    let root = (bend * bend - a.slope * b.slope).sqrt().copysign(b.size - a.size);
    let minimum = b.size - (b.size - a.size) * (b.slope + root - bend) / (b.slope - a.slope + 2.0 * root);
    if minimum.is_nan() { (least + most) / 2.0 } else { minimum.max(least).min(most) }
}
