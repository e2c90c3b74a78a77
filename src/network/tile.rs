//! The working memory for a fixed-size piece of a batch.

use std::ops::Range;

use super::{Layer, Network};
use crate::kernels::{LANES, MAX_TILE, pad};

/// Every unit's value for a few samples. Level 0 is the inputs and the last level is the outputs.
///
/// Each unit has a row of [`Self::width`] values; those past [`Self::len`] are padding.
pub struct Tile {
    len: usize,
    levels: Vec<Rows>,
    /// The units' sums, for the activations that need them on the way back.
    kept: Vec<Rows>,
    pub targets: [f32; MAX_TILE],
    losses: [f32; MAX_TILE],
}

impl Network {
    /// Samples in a full tile. It sets the order of sums, so it depends on the network's shape alone.
    pub(crate) fn tile_len(&self) -> usize {
        // A very large network takes smaller tiles, so that a layer's inputs stay in the cache.
        if Layer::weight_count(&self.layers) <= 1 << 20 { MAX_TILE } else { 3 * LANES }
    }

    pub(crate) fn new_tile(&self) -> Tile {
        let widths = [self.layers[0].inputs].into_iter().chain(self.layers.iter().map(|layer| layer.outputs));
        let kept = |units| if self.activation.keeps_sums() { units } else { 0 };
        Tile {
            len: 0,
            levels: widths.clone().map(Rows::new).collect(),
            kept: widths.map(kept).map(Rows::new).collect(),
            targets: [0.0; MAX_TILE],
            losses: [0.0; MAX_TILE],
        }
    }
}

impl Tile {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn width(&self) -> usize {
        self.len.next_multiple_of(LANES)
    }

    /// Starts on `len` new samples: `fill` gets the input rows and the targets, to write without padding.
    pub fn load(&mut self, len: usize, fill: impl FnOnce(&mut [f32], &mut [f32])) {
        self.len = len;
        let width = self.width();
        let inputs = self.levels[0].get_mut(width);
        fill(inputs, &mut self.targets[..len]);
        // Padding repeats a real sample, so it is finite whenever the real ones are.
        for row in inputs.chunks_exact_mut(width) {
            pad(row, len, row[0]);
        }
    }

    /// Each unit's values at one level, without padding.
    pub fn units(&self, level: usize) -> impl Iterator<Item = &[f32]> + Clone {
        self.rows(level).chunks_exact(self.width()).map(|row| &row[..self.len])
    }

    pub fn outputs(&self) -> impl Iterator<Item = &[f32]> + Clone {
        self.units(self.levels.len() - 1)
    }

    /// Each sample's loss, once [`Task::loss`](super::Task::loss) has been taken.
    pub fn losses(&self) -> &[f32] {
        &self.losses[..self.len]
    }

    pub(super) fn rows(&self, level: usize) -> &[f32] {
        self.levels[level].get(self.width())
    }

    /// Empty unless the activation keeps them.
    pub(super) fn kept_sums(&self, level: usize) -> &[f32] {
        self.kept[level].get(self.width())
    }

    pub(super) fn kept_sums_mut(&mut self, level: usize) -> &mut [f32] {
        let width = self.width();
        self.kept[level].get_mut(width)
    }

    pub(super) fn outputs_targets_and_losses(&mut self) -> (&mut [f32], &[f32], &mut [f32]) {
        let (width, last) = (self.width(), self.levels.len() - 1);
        (self.levels[last].get_mut(width), &self.targets[..width], &mut self.losses[..width])
    }

    /// A layer's inputs, then the rows of some of its units and of their kept sums.
    #[inline]
    pub(super) fn inputs_and_units(
        &mut self,
        layer: usize,
        units: &Range<usize>,
    ) -> (&[f32], &mut [f32], &mut [f32]) {
        let (width, (before, after)) = (self.width(), self.levels.split_at_mut(layer + 1));
        (before[layer].get(width), after[0].part(units, width), self.kept[layer + 1].part(units, width))
    }

    /// The rows of some units of a level and of their kept sums, then the whole of the next level.
    pub(super) fn units_and_next(
        &mut self,
        level: usize,
        units: &Range<usize>,
    ) -> (&mut [f32], &[f32], &[f32]) {
        let (width, (before, after)) = (self.width(), self.levels.split_at_mut(level + 1));
        (before[level].part(units, width), self.kept[level].part(units, width), after[0].get(width))
    }
}

/// Room for `count` rows, starting on a cache line so that no vector straddles two.
struct Rows {
    storage: Vec<f32>,
    start: usize,
    count: usize,
}

impl Rows {
    fn new(count: usize) -> Self {
        const LINE: usize = 64;
        let storage = vec![0.0; count * MAX_TILE + LINE];
        Self { start: storage.as_ptr().align_offset(LINE), storage, count }
    }

    fn get(&self, width: usize) -> &[f32] {
        &self.storage[self.start..][..self.count * width]
    }

    fn get_mut(&mut self, width: usize) -> &mut [f32] {
        &mut self.storage[self.start..][..self.count * width]
    }

    /// Empty if there are no rows.
    fn part(&mut self, rows: &Range<usize>, width: usize) -> &mut [f32] {
        self.get_mut(width).get_mut(rows.start * width..rows.end * width).unwrap_or_default()
    }
}
