//! The line `w - size * d` through the weights, and the trials made along it.

use super::vector::{distance, dot, place};
use crate::optimizer::{Finding, Search, Step, Trial};
use crate::pause::zeros;

/// The most step sizes that one search tries.
pub const MOST_TRIALS: usize = 25;

pub struct Line {
    /// `d`. Like a gradient, it points uphill.
    pub direction: Vec<f32>,
    /// The weights of the latest trial.
    pub point: Vec<f32>,
    pub search: Search,
}

impl Line {
    /// A trial must get `c1` of the fall that the slope at the start promises.
    pub async fn new(step: &Step<'_>, direction: Vec<f32>, c1: f64) -> Self {
        let slope = -dot(step.gradient, &direction).await;
        let search =
            Search { cost: step.cost, slope, needed_slope: c1 * slope, trials: Vec::new(), size: 0.0 };
        Self { point: zeros(direction.len()).await, direction, search }
    }

    /// Puts `point` at `size`, and says whether a trial there is worth making. It is not when the trials are spent,
    /// the line does not go downhill, or the step is too small to change any weight.
    pub async fn go_to(&mut self, size: f64, step: &Step<'_>) -> bool {
        let is_downhill = self.search.slope < 0.0 && self.search.slope.is_finite();
        if self.search.trials.len() == MOST_TRIALS || !is_downhill {
            return false;
        }
        place(&mut self.point, step.weights, -size, &self.direction).await;
        distance(&self.point, step.weights).await != 0.0
    }

    /// Armijo's condition. A cost that is not finite fails it.
    pub fn falls_enough(&self, size: f64, cost: f64) -> bool {
        cost.is_finite() && cost - self.search.cost <= size * self.search.needed_slope
    }

    pub fn record(&mut self, size: f64, cost: f64, slope: Option<f64>, finding: Finding) {
        let finding = if cost.is_finite() { finding } else { Finding::NotFinite };
        self.search.trials.push(Trial { size, cost, slope, finding });
    }
}
