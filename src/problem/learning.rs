//! A network on data: which samples each step sees, and the cost on them.

use super::data::Data;
use super::{Part, ProblemSpec, ScoreTally, Table, Workspace};
use crate::Result;
use crate::formula::Scratch;
use crate::math::LANES;
use crate::math::random::{Draws, Shuffle, Stream};
use crate::network::{Init, Layer, MAX_TILE, Network, Penalty, Prediction, Task, Tile};

#[derive(Debug)]
pub struct Learning {
    network: Network,
    pub(super) data: Data,
    /// No larger than a fixed training set.
    batch: usize,
    penalty: Penalty,
    init: Init,
    seed: u64,
}

impl Learning {
    pub(super) fn new(spec: &ProblemSpec, seed: u64) -> Result<Self> {
        let data = Data::new(spec, seed)?;
        Ok(Self {
            network: Network::new(data.inputs(), &spec.hidden, spec.activation, data.task()),
            batch: spec.batch.min(data.train_len.unwrap_or(usize::MAX)),
            data,
            penalty: spec.penalty,
            init: spec.init,
            seed,
        })
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn task(&self) -> Task {
        self.network.task()
    }

    /// A table's classes, or a pattern's by number; none for a regression.
    pub fn class_names(&self) -> Vec<String> {
        match (self.table(), self.task()) {
            (Some(table), _) => table.classes.clone(),
            (None, Task::Classes(count)) => (0..count).map(|class| format!("class {class}")).collect(),
            (None, Task::Regression) => Vec::new(),
        }
    }

    /// The table, or the painted points as one.
    pub fn table(&self) -> Option<&Table> {
        self.data.table()
    }

    /// The table's rows in one part of the split; scores use the first [`Self::test_len`] test rows.
    pub fn rows(&self, part: Part) -> &[u32] {
        self.data.rows(part)
    }

    /// Nothing when every batch has fresh points.
    pub fn train_len(&self) -> Option<usize> {
        self.data.train_len
    }

    pub fn test_len(&self) -> usize {
        self.data.test_len
    }

    /// Each data column's `[mean, factor]`, then the target's: the network sees `(value - mean) * factor`.
    pub fn scaling(&self) -> (Vec<[f32; 2]>, [f32; 2]) {
        let inputs = (0..self.data.columns()).map(|column| self.data.input_scale(column));
        let target = self.data.target_scale();
        (inputs.map(|scale| [scale.mean, scale.factor]).collect(), [target.mean, target.factor])
    }

    /// The sample at each place of the batch for `step` (from 1), for one tile from place `first`.
    pub fn batch_ids(&self, step: u64, first: usize, ids: &mut [u64]) {
        let start = (step - 1) * self.batch as u64 + first as u64;
        match self.data.train_len {
            None => count_from(start, ids),
            Some(len) if len == self.batch => count_from(first as u64, ids),
            Some(len) => {
                // Epochs follow each other without a gap, each in its own order.
                let order =
                    |epoch| Shuffle::new(Draws::new(self.seed, Stream::EpochOrder).branch(epoch), len as u32);
                let (epoch, place) = (start / len as u64, (start % len as u64) as u32);
                let items = &mut [0; MAX_TILE][..ids.len()];
                let (this_epoch, next_epoch) = items.split_at_mut(ids.len().min(len - place as usize));
                order(epoch).fill(place, this_epoch);
                order(epoch + 1).fill(0, next_epoch);
                ids.iter_mut().zip(items).for_each(|(id, item)| *id = (*item).into());
            }
        }
    }

    pub(super) fn initial_weights(&self) -> Vec<f32> {
        self.init.weights(self.network.layers(), self.seed)
    }

    pub(super) fn batch_tiles(&self) -> usize {
        self.batch.div_ceil(self.network.tile_len())
    }

    pub(super) fn test_tiles(&self) -> usize {
        self.data.test_len.div_ceil(self.network.tile_len())
    }

    /// Roughly the multiply-adds for one sample's forward pass.
    pub fn sample_work(&self) -> u64 {
        const PER_UNIT: usize = 8;
        const PER_SAMPLE: usize = 30;
        let units: usize = self.network.layers().iter().map(|layer| layer.outputs).sum();
        (Layer::weight_count(self.network.layers()) + PER_UNIT * units + PER_SAMPLE) as u64
    }

    pub(super) fn tile_work(&self) -> u64 {
        let backward = 2 * Layer::weight_count(self.network.layers()) as u64;
        (self.sample_work() + backward)
            * self.batch.div_ceil(self.batch_tiles()).next_multiple_of(LANES) as u64
    }

    pub(super) fn test_tile_work(&self) -> u64 {
        self.sample_work() * self.network.tile_len() as u64
    }

    pub(super) fn add_gradient(
        &self,
        (step, index): (u64, usize),
        weights: &[f32],
        gradient: &mut [f32],
        workspace: &mut Workspace,
    ) -> f64 {
        let tile = workspace.tile.get_or_insert_with(|| self.network.new_tile());
        if workspace.loaded.replace((step, index)) != Some((step, index)) {
            let (first, len) = self.tile_span(index, self.batch);
            workspace.ids.resize(len, 0);
            self.batch_ids(step, first, &mut workspace.ids);
            self.load(Part::Train, &workspace.ids, tile, &mut workspace.formulas);
        }
        let loss = self.network.add_gradient(weights, tile, 1.0 / self.batch as f32, gradient);
        let penalty = if index == 0 {
            self.penalty.add_gradient(self.network.layers(), weights, gradient)
        } else {
            0.0
        };
        f64::from(loss) / self.batch as f64 + penalty
    }

    pub(super) fn add_score(
        &self,
        index: usize,
        weights: &[f32],
        tally: &mut ScoreTally,
        workspace: &mut Workspace,
    ) {
        let tile = self.test_forward(index, weights, workspace);
        if self.task() != Task::Regression {
            *tally.correct.get_or_insert(0) += self.task().correct(tile);
        }
        tally.count += tile.len();
        tally.loss += f64::from(self.task().loss(tile, 0.0));
    }

    /// Counts of the test points by true class (rows) and predicted class (columns); empty for a regression.
    pub fn confusion(&self, weights: &[f32]) -> Vec<Vec<u32>> {
        let Task::Classes(count) = self.task() else { return Vec::new() };
        let (mut counts, mut workspace) = (vec![vec![0; count]; count], Workspace::default());
        for index in 0..self.test_tiles() {
            let (tile, mut predictions) = (self.test_forward(index, weights, &mut workspace), Vec::new());
            self.task().predict(tile, &mut predictions);
            for (Prediction { value, .. }, &label) in predictions.into_iter().zip(&tile.targets) {
                counts[label as usize][value as usize] += 1;
            }
        }
        counts
    }

    /// For row-major unscaled `rows`: each one's probability of every class, or its value in the label's units.
    pub fn probabilities(&self, weights: &[f32], rows: &[f32]) -> Vec<f32> {
        let (columns, mut values) = (self.data.columns(), Vec::new());
        let value_of = |sample, column| rows[sample * columns + column];
        self.forward_each(weights, rows.len() / columns, value_of, |tile| {
            self.task().probabilities(tile, &mut values)
        });
        let scale = self.data.target_scale();
        values.iter_mut().for_each(|value| *value = scale.undo(*value));
        values
    }

    /// The first `len` samples of a part: row-major unscaled inputs, and targets in the label's units.
    pub fn samples(&self, part: Part, len: usize) -> (Vec<f32>, Vec<f32>) {
        let len =
            len.min(if part == Part::Test { self.data.test_len } else { self.data.train_len.unwrap_or(len) });
        let (columns, mut scratch) = (self.data.columns(), Scratch::default());
        let (mut x, mut y, mut inputs) = (Vec::new(), vec![0.0; len], vec![0.0; columns * MAX_TILE]);
        for (index, targets) in y.chunks_mut(MAX_TILE).enumerate() {
            let (ids, width) = (&mut [0; MAX_TILE][..targets.len()], targets.len().next_multiple_of(LANES));
            count_from((index * MAX_TILE) as u64, ids);
            self.data.read(part, ids, &mut inputs, targets, &mut scratch);
            x.extend((0..ids.len() * columns).map(|at| inputs[at % columns * width + at / columns]));
        }
        let scale = self.data.target_scale();
        (x, y.into_iter().map(|target| scale.undo(target)).collect())
    }

    /// Runs the network on `len` samples given by `value_of(sample, column)`, and shows `visit` each tile.
    pub(super) fn forward_each(
        &self,
        weights: &[f32],
        len: usize,
        value_of: impl Fn(usize, usize) -> f32,
        mut visit: impl FnMut(&Tile),
    ) {
        let (mut tile, mut scratch) = (self.network.new_tile(), Scratch::default());
        for index in 0..len.div_ceil(self.network.tile_len()) {
            let (first, len) = self.tile_span(index, len);
            tile.load(len, |inputs, _| {
                let rows = inputs.chunks_exact_mut(len.next_multiple_of(LANES)).take(self.data.columns());
                for (column, row) in rows.enumerate() {
                    (first..)
                        .zip(&mut row[..len])
                        .for_each(|(sample, value)| *value = value_of(sample, column));
                }
                self.data.prepare(inputs, len, &mut scratch);
            });
            self.network.forward(weights, &mut tile);
            visit(&tile);
        }
    }

    fn test_forward<'a>(&self, index: usize, weights: &[f32], workspace: &'a mut Workspace) -> &'a mut Tile {
        let tile = workspace.tile.get_or_insert_with(|| self.network.new_tile());
        let (first, len) = self.tile_span(index, self.data.test_len);
        workspace.ids.resize(len, 0);
        count_from(first as u64, &mut workspace.ids);
        workspace.loaded = None;
        self.load(Part::Test, &workspace.ids, tile, &mut workspace.formulas);
        self.network.forward(weights, tile);
        tile
    }

    fn load(&self, part: Part, ids: &[u64], tile: &mut Tile, scratch: &mut Scratch) {
        tile.load(ids.len(), |inputs, targets| {
            self.data.read(part, ids, inputs, targets, scratch);
            self.data.prepare(inputs, ids.len(), scratch);
        });
    }

    /// The first sample and the length of one tile out of `total` samples.
    fn tile_span(&self, index: usize, total: usize) -> (usize, usize) {
        let first = index * self.network.tile_len();
        (first, (total - first).min(self.network.tile_len()))
    }
}

fn count_from(first: u64, ids: &mut [u64]) {
    ids.iter_mut().enumerate().for_each(|(offset, id)| *id = first + offset as u64);
}
