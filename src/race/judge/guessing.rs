//! What a racer scores without learning anything: the best answer that ignores the inputs.

use crate::network::Task;
use crate::problem::{Learning, Subset};

/// Enough labels to know each class's share to within a percentage point or so.
const LABELS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Guessing {
    /// The entropy of the classes' shares, or the variance of a regression's targets.
    pub cost: f64,
    /// The share of the commonest class; 0 for a regression.
    pub accuracy: f64,
}

impl Guessing {
    /// Nothing when that subset of the data has no points.
    pub fn of(learning: &Learning, subset: Subset) -> Option<Self> {
        let labels = Some(learning.samples(subset, LABELS).1).filter(|labels| !labels.is_empty())?;
        let count = labels.len() as f64;
        Some(match learning.task() {
            Task::Classes(classes) => {
                let mut counts = vec![0_u32; classes];
                labels.iter().for_each(|&label| counts[label as usize] += 1);
                let shares = counts.iter().filter(|&&seen| seen > 0).map(|&seen| f64::from(seen) / count);
                Self {
                    cost: shares.clone().map(|share| -share * libm::log(share)).sum(),
                    accuracy: shares.fold(0.0, f64::max),
                }
            }
            Task::Regression => {
                // Costs are in the units that the network sees.
                let [_, factor] = learning.scaling().1;
                let targets = labels.iter().map(|&label| f64::from(label) * f64::from(factor));
                let mean = targets.clone().sum::<f64>() / count;
                let squares: f64 = targets.map(|target| (target - mean) * (target - mean)).sum();
                Self { cost: squares / count, accuracy: 0.0 }
            }
        })
    }
}
