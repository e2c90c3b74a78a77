//! Notices when noise defeats a line search.
//!
//! A search trusts what it measures. On small batches it fits each batch in turn, and what it gains on one is lost on
//! the next. With noise in the gradient alone, it looks for lower ground in the wrong direction.

use crate::optimizer::Search;
use crate::problem::Noise;

/// The run is judged in stretches of at least this many steps, and of a quarter of the steps so far.
const SHORTEST_STRETCH: u64 = 20;
/// The share of the cost that counts as a real fall, in one step on its own batch or from stretch to stretch.
const REAL_FALL: f64 = 0.02;

#[derive(Clone, Default)]
pub struct NoiseWatch {
    earlier_steps: u64,
    /// The lowest mean cost of an earlier stretch, or the first cost.
    lowest: Option<f64>,
    stretch: Stretch,
    warning: Option<&'static str>,
}

/// Sums over the steps of a stretch.
#[derive(Clone, Default)]
struct Stretch {
    steps: u64,
    cost: f64,
    /// What the steps took off the cost of their own batches.
    gain: f64,
    /// The searches that tried and found nothing lower.
    failures: u64,
}

impl NoiseWatch {
    /// Adds a step, which went `share_taken` of the way that its search found.
    pub fn record(&mut self, noise: Noise, search: &Search, share_taken: f64) {
        let lowest = *self.lowest.get_or_insert(search.cost);
        self.stretch.steps += 1;
        self.stretch.cost += search.cost;
        match search.trials.iter().find(|trial| trial.size == search.size) {
            Some(found) => self.stretch.gain += (search.cost - found.cost) * share_taken.min(1.0),
            None => self.stretch.failures += u64::from(!search.trials.is_empty()),
        }
        if self.stretch.steps < SHORTEST_STRETCH.max(self.earlier_steps / 4) {
            return;
        }

        let Stretch { steps, cost, gain, failures } = std::mem::take(&mut self.stretch);
        let mean = cost / steps as f64;
        let has_stalled = lowest - mean < REAL_FALL * lowest.abs();
        self.warning = match noise {
            Noise::Batches if has_stalled && gain > REAL_FALL * cost => {
                Some("Stalled by batch noise: try a larger batch")
            }
            Noise::Gradient if 4 * failures > steps => Some("Misled by gradient noise: try less noise"),
            _ => None,
        };
        (self.lowest, self.earlier_steps) = (Some(lowest.min(mean)), self.earlier_steps + steps);
    }

    pub fn warning(&self) -> Option<&'static str> {
        self.warning
    }
}
