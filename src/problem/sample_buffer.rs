//! Training samples made ahead of need. One small batch at a time would spend longer starting loops than in them.

use std::ops::Range;

use super::Subset;
use super::data::Data;
use crate::formula::Scratch;
use crate::kernels::LANES;
use crate::network::Tile;

/// Few enough to stay in the cache beside a network.
const VALUES: usize = 3072;

/// The network inputs and targets of some samples.
#[derive(Default)]
pub(super) struct SampleBuffer {
    /// Where these samples stand in the endless row of batches, if they are for training steps.
    pub places: Range<u64>,
    pub ids: Vec<u64>,
    inputs: Vec<f32>,
    targets: Vec<f32>,
    scratch: Scratch,
}

impl SampleBuffer {
    /// How many samples to make at once, in whole tiles of `len`.
    pub fn capacity(data: &Data, len: usize) -> usize {
        (VALUES / (data.inputs() + 1) / len).max(1) * len
    }

    /// The samples with these numbers.
    pub fn of(data: &Data, subset: Subset, ids: Range<usize>) -> Self {
        let mut samples = Self { ids: ids.map(|id| id as u64).collect(), ..Self::default() };
        samples.make(data, subset);
        Self { scratch: Scratch::default(), ..samples }
    }

    /// Makes the samples numbered [`Self::ids`].
    pub fn make(&mut self, data: &Data, subset: Subset) {
        let len = self.ids.len();
        self.inputs.resize(data.inputs() * len.next_multiple_of(LANES), 0.0);
        self.targets.resize(len, 0.0);
        crate::pause::count(data.work * len);
        data.read(subset, &self.ids, &mut self.inputs, &mut self.targets, &mut self.scratch);
        data.prepare(&mut self.inputs, len, &mut self.scratch);
    }

    pub fn load(&self, tile: &mut Tile, first: usize, len: usize) {
        tile.load(len, |inputs, targets| {
            let rows = self.inputs.chunks_exact(self.ids.len().next_multiple_of(LANES));
            for (to, from) in inputs.chunks_exact_mut(len.next_multiple_of(LANES)).zip(rows) {
                to[..len].copy_from_slice(&from[first..][..len]);
            }
            targets.copy_from_slice(&self.targets[first..][..len]);
        });
    }
}
