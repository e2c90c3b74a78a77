//! A network on data: which samples each step sees, and the cost on them.

use std::sync::Arc;

use super::data::Data;
use super::sample_buffer::SampleBuffer;
use super::{OwnSettings, ProblemSpec, Score, ScoreTally, Subset, Table, Workspace};
use crate::Result;
use crate::formula::Scratch;
use crate::kernels::LANES;
use crate::network::{Init, Layer, MAX_TILE, Network, Penalty, Prediction, Task, Tile};
use crate::pause::{PASS_WORK, finish, in_parts};
use crate::random::{Draws, Shuffle, Stream};

/// A network, its data and the size of its batches.
#[derive(Debug)]
pub struct Learning {
    network: Network,
    pub(super) data: Arc<Data>,
    /// No larger than a fixed training set.
    pub(super) batch: usize,
    pub(super) penalty: Penalty,
    init: Init,
    seed: u64,
}

impl Learning {
    pub(super) fn new(spec: &ProblemSpec, seed: u64) -> Result<Self> {
        let data = Data::new(spec, seed)?;
        Ok(Self {
            network: Network::new(data.inputs(), &spec.hidden, spec.activation, data.task()),
            batch: spec.batch.min(data.train_len.unwrap_or(usize::MAX)),
            data: data.into(),
            penalty: spec.penalty,
            init: spec.init,
            seed,
        })
    }

    /// The problem as a racer with these settings meets it. The two share their data.
    pub(crate) fn with(&self, own: OwnSettings) -> Self {
        Self {
            network: self.network.with_activation(own.activation),
            data: self.data.clone(),
            batch: own.batch.unwrap_or(self.batch).min(self.data.train_len.unwrap_or(usize::MAX)),
            init: own.init.unwrap_or(self.init),
            ..*self
        }
    }

    /// The network's shape.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Classes or a regression.
    pub fn task(&self) -> Task {
        self.network.task()
    }

    /// A table's classes, or a pattern's by number; none for a regression.
    pub fn class_names(&self) -> Vec<String> {
        match (self.table(), self.task()) {
            (Some(table), _) => table.classes.clone(),
            (None, Task::Classes(count)) if !self.data.on_unit_square => {
                (0..count).map(|digit| digit.to_string()).collect()
            }
            (None, Task::Classes(count)) => (0..count).map(|class| format!("class {class}")).collect(),
            (None, Task::Regression) => Vec::new(),
        }
    }

    /// The name of each input that comes from the data, before the extra features.
    pub fn input_names(&self) -> Vec<String> {
        let numbered = || (1..=self.data.columns()).map(|column| format!("x{column}")).collect();
        self.table().map_or_else(numbered, |table| table.features.clone())
    }

    /// The memory that the samples come to take.
    pub(crate) fn data_bytes(&self) -> u64 {
        self.data.bytes() as u64
    }

    /// The rows of a problem that has them, as a table.
    pub fn table(&self) -> Option<&Table> {
        self.data.table()
    }

    /// The table's rows in one part of the split; scores use the first [`Self::test_len`] test rows.
    pub fn rows(&self, subset: Subset) -> &[u32] {
        self.data.rows(subset)
    }

    /// The words for what adds to a training cost but not to a test cost, if anything does.
    pub(crate) fn surcharge(&self) -> Option<&'static str> {
        match (self.penalty != Penalty::default(), self.data.noise > 0.0) {
            (true, true) => Some("the penalty and the label noise"),
            (true, false) => Some("the penalty"),
            (false, true) => Some("the label noise"),
            (false, false) => None,
        }
    }

    /// Nothing when every batch has fresh points.
    pub fn train_len(&self) -> Option<usize> {
        self.data.train_len
    }

    /// How many points a test score is taken on.
    pub fn test_len(&self) -> usize {
        self.data.test_len
    }

    /// Each data column's `[mean, factor]`, then the target's: the network sees `(value - mean) * factor`.
    pub fn scaling(&self) -> (Vec<[f32; 2]>, [f32; 2]) {
        let inputs = (0..self.data.columns()).map(|column| self.data.input_scale(column));
        let target = self.data.target_scale();
        (inputs.map(|scale| [scale.mean, scale.factor]).collect(), [target.mean, target.factor])
    }

    /// The sample at each place of the endless row of batches, from `place` on.
    pub fn batch_ids(&self, mut place: u64, mut ids: &mut [u64]) {
        let Some(len) = self.data.train_len else { return count_from(place, ids) };
        let mut items = [0; MAX_TILE];
        // Epochs follow each other without a gap, each in its own order. A full batch needs none.
        while !ids.is_empty() {
            let (epoch, first) = (place / len as u64, (place % len as u64) as usize);
            let count = ids.len().min(len - first).min(MAX_TILE);
            let (these, later) = ids.split_at_mut(count);
            if len == self.batch {
                count_from(first as u64, these);
            } else {
                let keys = Draws::new(self.seed, Stream::EpochOrder).branch(epoch);
                Shuffle::new(keys, len as u32).fill(first as u32, &mut items[..count]);
                these.iter_mut().zip(items).for_each(|(id, item)| *id = item.into());
            }
            (place, ids) = (place + count as u64, later);
        }
    }

    pub(super) async fn initial_weights(&self) -> Vec<f32> {
        self.init.weights(self.network.layers(), self.seed).await
    }

    fn test_tiles(&self) -> usize {
        self.data.test_len.div_ceil(self.network.tile_len())
    }

    /// Roughly the multiply-adds for making one sample and for its forward pass.
    pub(crate) fn sample_work(&self) -> u64 {
        self.network.sample_work() + self.data.work as u64
    }

    pub(super) fn gradient_work(&self) -> u64 {
        let backward = 2 * Layer::weight_count(self.network.layers()) as u64;
        (self.sample_work() + backward) * self.batch.next_multiple_of(LANES) as u64
    }

    /// The mean loss on the batch of `step`, plus any penalty. It also fills `gradient`, if there is one.
    pub(super) async fn evaluate(
        &self,
        step: u64,
        weights: &[f32],
        mut gradient: Option<&mut [f32]>,
        workspace: &mut Workspace,
    ) -> f64 {
        if let Some(gradient) = &mut gradient {
            in_parts(gradient.len(), PASS_WORK, |part| gradient[part].fill(0.0)).await;
        }
        let (network, mut cost) = (&self.network, 0.0);
        let tile = workspace.tile.get_or_insert_with(|| network.new_tile());
        // A batch is taken a tile of samples at a time, so that memory does not grow with it.
        for index in 0..self.batch.div_ceil(network.tile_len()) {
            if workspace.loaded.replace((step, index)) != Some((step, index)) {
                self.load_batch((step, index), &mut workspace.samples, tile);
            }
            network.forward(weights, tile).await;
            cost += f64::from(network.loss(tile, 1.0 / self.batch as f32)) / self.batch as f64;
            if let Some(gradient) = &mut gradient {
                network.backward(weights, tile, gradient).await;
            }
            if index == 0 && self.penalty != Penalty::default() {
                cost += self.penalty.add(network.layers(), weights, gradient.as_deref_mut()).await;
            }
        }
        cost
    }

    pub(super) fn batches_made_at_once(&self) -> usize {
        if self.batch > self.network.tile_len() {
            1
        } else {
            SampleBuffer::capacity(&self.data, self.batch) / self.batch
        }
    }

    fn load_batch(&self, (step, index): (u64, usize), samples: &mut SampleBuffer, tile: &mut Tile) {
        let (first, len) = self.tile_span(index, self.batch);
        // A full batch is the same at every step.
        let earlier_batches = if self.data.train_len == Some(self.batch) { 0 } else { step - 1 };
        let place = earlier_batches * self.batch as u64 + first as u64;
        if place < samples.places.start || samples.places.end < place + len as u64 {
            // Racers take a batch of several tiles in turn, so they would each remake anything past its end.
            let useful = if len < self.batch { self.batch - first } else { usize::MAX };
            samples.ids.resize(SampleBuffer::capacity(&self.data, len).min(useful), 0);
            samples.places = place..place + samples.ids.len() as u64;
            self.batch_ids(place, &mut samples.ids);
            samples.make(&self.data, Subset::Train);
        }
        samples.load(tile, (place - samples.places.start) as usize, len);
    }

    pub(super) async fn score(&self, weights: &[f32], workspace: &mut Workspace) -> Option<Score> {
        let mut tally = ScoreTally::default();
        for index in 0..self.test_tiles() {
            let tile = self.load_test(index, workspace);
            self.network.forward(weights, tile).await;
            if self.task() != Task::Regression {
                *tally.correct.get_or_insert(0) += self.task().correct(tile);
            }
            tally.loss += f64::from(self.network.loss(tile, 0.0));
            for (point, &loss) in (tally.count..).zip(tile.losses()) {
                tally.half_losses[point % 2] += f64::from(loss);
            }
            tally.count += tile.len();
        }
        tally.score()
    }

    /// Counts of the test points by true class (rows) and predicted class (columns); empty for a regression.
    pub fn confusion(&self, weights: &[f32]) -> Vec<Vec<u32>> {
        let Task::Classes(count) = self.task() else { return Vec::new() };
        let (mut counts, mut workspace) = (vec![vec![0; count]; count], Workspace::default());
        for index in 0..self.test_tiles() {
            let tile = self.load_test(index, &mut workspace);
            finish(self.network.forward(weights, tile));
            let mut predictions = Vec::new();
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

    /// The first `len` samples of a subset: row-major unscaled inputs, and targets in the label's units.
    pub fn samples(&self, subset: Subset, len: usize) -> (Vec<f32>, Vec<f32>) {
        let len = len.min(if subset == Subset::Test {
            self.data.test_len
        } else {
            self.data.train_len.unwrap_or(len)
        });
        let (columns, mut scratch) = (self.data.columns(), Scratch::default());
        let (mut x, mut y, mut inputs) = (Vec::new(), vec![0.0; len], vec![0.0; columns * MAX_TILE]);
        for (index, targets) in y.chunks_mut(MAX_TILE).enumerate() {
            let (ids, width) = (&mut [0; MAX_TILE][..targets.len()], targets.len().next_multiple_of(LANES));
            count_from((index * MAX_TILE) as u64, ids);
            self.data.read(subset, ids, &mut inputs, targets, &mut scratch);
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
            finish(self.network.forward(weights, &mut tile));
            visit(&tile);
        }
    }

    fn load_test<'a>(
        &self,
        index: usize,
        Workspace { tile, loaded, tests, .. }: &'a mut Workspace,
    ) -> &'a mut Tile {
        let tile = tile.get_or_insert_with(|| self.network.new_tile());
        let (first, len) = self.tile_span(index, self.data.test_len);
        if index == tests.len() {
            tests.push(SampleBuffer::of(&self.data, Subset::Test, first..first + len));
        }
        tests[index].load(tile, 0, len);
        *loaded = None;
        tile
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
