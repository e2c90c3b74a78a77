//! The limits on a whole experiment, which are checked before anything large is allocated.

use super::{Entry, Experiment, SETTINGS};
use crate::network::{Layer, MAX_TILE};
use crate::number::grouped;
use crate::problem::{Learning, Problem};
use crate::{Result, refuse};

/// An experiment with more is refused.
pub const MAX_RACERS: usize = 12;
/// The most bytes that a race may need, by [`Experiment::memory_bytes`].
pub const MAX_MEMORY: u64 = 1 << 30;
/// What one racer may spend on checkpoints for rewinding.
pub(crate) const CHECKPOINT_BYTES: u64 = 8 << 20;

impl Experiment {
    /// Checks every limit, before anything large is allocated.
    pub fn validate(&self) -> Result<()> {
        self.checked_problem().map(drop)
    }

    /// The problem, once the whole experiment has passed [`Self::validate`].
    pub fn checked_problem(&self) -> Result<Problem> {
        // Fields are public, so hold them to the same ranges as typed text.
        let mut scratch = Self::without_racers();
        for setting in &SETTINGS {
            setting.set(&mut scratch, &setting.get(self))?;
        }
        if !(1..=MAX_RACERS).contains(&self.racers.len()) {
            refuse!("a race takes 1 to {MAX_RACERS} racers, not {}", self.racers.len());
        }
        self.racers.iter().try_for_each(Entry::validate)?;
        let own = self.racers.iter().find_map(|entry| entry.optimizer.own().texts().next());
        if let Some(own) = own.filter(|_| self.problem.kind.is_landscape()) {
            refuse!("a racer's own `{own}` has no effect on a landscape, which has no network or batches");
        }
        let problem = Problem::new(&self.problem, self.seed)?;
        let bytes = self.memory_bytes(&problem)?;
        if bytes > MAX_MEMORY {
            refuse!(
                "this needs about {} MiB of memory for {} weights in each of {} racers, and the limit is {} MiB (1 GiB); \
                 make `hidden` smaller or race fewer optimizers",
                grouped(bytes >> 20),
                grouped(Layer::weight_count(problem.layers()) as u64),
                self.racers.len(),
                grouped(MAX_MEMORY >> 20),
            );
        }
        Ok(problem)
    }

    /// What a race of this experiment holds, however many steps it runs. Explaining a step briefly takes more.
    pub fn memory_bytes(&self, problem: &Problem) -> Result<u64> {
        const HISTORY_BYTES: u64 = 1 << 20;
        let layers = problem.layers();
        let weight_bytes = 4 * Layer::weight_count(layers) as u64;
        let units: usize = layers.iter().map(|layer| layer.inputs + layer.outputs).sum();
        // Racers share one tile of samples, except those with settings of their own.
        let tiles = 1 + self.racers.iter().filter(|entry| !entry.optimizer.own().is_empty()).count();
        let mut bytes =
            4 * (tiles * units * MAX_TILE) as u64 + problem.learning().map_or(0, Learning::data_bytes);
        for entry in &self.racers {
            // Its weights, their gradient and the next weights.
            bytes += 3 * weight_bytes + entry.state_bytes(layers)? + HISTORY_BYTES + CHECKPOINT_BYTES;
        }
        Ok(bytes)
    }
}
