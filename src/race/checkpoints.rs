//! Evenly spaced copies of a racer's state, within a fixed number of bytes.

use super::Recording;
use super::tally::Tally;
use super::trainer::Weights;
use crate::experiment::{CHECKPOINT_BYTES, Entry};
use crate::network::Layer;
use crate::optimizer::AnyOptimizer;

#[derive(Clone)]
pub(super) struct Checkpoint {
    pub weights: Weights,
    pub optimizer: Box<dyn AnyOptimizer>,
    pub tally: Tally,
}

impl Checkpoint {
    /// What [`Racer::weights`](super::Racer::weights) was at its step.
    pub fn shown_weights(&self) -> Weights {
        self.optimizer.output().map_or_else(|| self.weights.clone(), |output| output.to_vec().into())
    }
}

pub(super) struct Checkpoints {
    /// `kept[i]` is at step `(i + 1) * interval`.
    kept: Vec<Checkpoint>,
    interval: u64,
    total_steps: u64,
    recording: Recording,
}

impl Checkpoints {
    pub fn new(entry: &Entry, layers: &[Layer], total_steps: u64, recording: Recording) -> Self {
        const MOST: u64 = 125;
        let bytes =
            entry.state_bytes(layers).unwrap_or(CHECKPOINT_BYTES) + 4 * Layer::weight_count(layers) as u64;
        let count = if recording == Recording::Everything { MOST.min(CHECKPOINT_BYTES / bytes) } else { 0 };
        Self {
            kept: Vec::new(),
            interval: if count == 0 { total_steps + 1 } else { total_steps.div_ceil(count) },
            total_steps,
            recording,
        }
    }

    /// Thins them out if an edit, such as a longer `history`, makes the state too large for so many.
    pub fn make_room_for(&mut self, entry: &Entry, layers: &[Layer]) {
        let stride =
            Self::new(entry, layers, self.total_steps, self.recording).interval.div_ceil(self.interval);
        self.interval *= stride;
        self.kept.retain(|checkpoint| checkpoint.tally.steps().is_multiple_of(self.interval));
    }

    /// The step of the next one to keep.
    pub fn next_due(&self) -> u64 {
        (self.kept.len() as u64 + 1) * self.interval
    }

    pub fn keep(&mut self, checkpoint: Checkpoint) {
        self.kept.push(checkpoint);
    }

    pub fn last_until(&self, step: u64) -> Option<&Checkpoint> {
        self.kept[..self.count_until(step)].last()
    }

    pub fn forget_after(&mut self, step: u64) {
        self.kept.truncate(self.count_until(step));
    }

    fn count_until(&self, step: u64) -> usize {
        (step / self.interval).min(self.kept.len() as u64) as usize
    }
}
