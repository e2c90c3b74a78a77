//! Numbered samples, from a pattern, a table or MNIST-1D, and the network inputs made from them.

use std::sync::OnceLock;

use super::mnist1d::{self, Signals};
use super::pattern::Pattern;
use super::split::{Scale, Split};
use super::{MAX_INPUTS, ProblemKind, ProblemSpec, Table, digits, modular, painted};
use crate::formula::{Formula, Scratch};
use crate::kernels::{LANES, all_finite};
use crate::network::Task;
use crate::number::excerpt;
use crate::random::{Draws, Stream, normal_from, unit_pair};
use crate::{Result, refuse};

/// Test cost is taken on at most this many points.
pub(crate) const TEST_POINTS: usize = 4096;

/// One side of the split of the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subset {
    /// What batches are drawn from.
    Train,
    /// Never trained on.
    Test,
}

#[derive(Debug)]
pub(super) enum Source {
    Pattern(Pattern),
    Rows(Table),
    Signals { train: Signals, test: Signals },
}

/// What is learnt from a table's training rows, on first use.
#[derive(Debug)]
struct Fitted {
    split: Split,
    inputs: Vec<Scale>,
    target: Scale,
}

#[derive(Debug)]
pub(super) struct Data {
    pub source: Source,
    pub kind: ProblemKind,
    pub on_unit_square: bool,
    test_share: f64,
    /// Nothing when every batch has fresh points.
    pub train_len: Option<usize>,
    pub test_len: usize,
    features: Vec<Formula>,
    /// Roughly the time that making one sample takes, in multiply-adds.
    pub work: usize,
    pub noise: f32,
    seed: u64,
    fitted: OnceLock<Fitted>,
}

impl Data {
    pub fn new(spec: &ProblemSpec, seed: u64) -> Result<Self> {
        let wanted = (spec.samples > 0).then_some(spec.samples);
        let source = match (spec.kind, &spec.table) {
            (ProblemKind::Table, Some(table)) => Source::Rows(table.clone()),
            (ProblemKind::Table, None) => refuse!("`problem=table` needs a table; load one first"),
            (ProblemKind::Painted, _) => Source::Rows(painted::table_of(&spec.points)?),
            (ProblemKind::Digits, _) => Source::Rows(digits::table()?),
            (ProblemKind::Modular, _) => Source::Rows(modular::table(spec.modulus)?),
            (ProblemKind::Mnist1d, _) => {
                Source::Signals { train: Signals::new(wanted), test: Signals::new(Some(TEST_POINTS)) }
            }
            _ => Source::Pattern(Pattern::new(spec)?),
        };
        let (train_len, test_len) = match &source {
            Source::Pattern(_) | Source::Signals { .. } => (wanted, TEST_POINTS),
            Source::Rows(table) => {
                let held_out = Split::test_len(table, spec.test_share);
                (Some(wanted.unwrap_or(usize::MAX).min(table.y.len() - held_out)), held_out.min(TEST_POINTS))
            }
        };
        let mut data = Self {
            work: match &source {
                Source::Pattern(pattern) => pattern.label.work(),
                Source::Rows(_) => 0,
                Source::Signals { train, .. } => train.work(wanted),
            },
            on_unit_square: matches!(source, Source::Pattern(_)) || spec.kind == ProblemKind::Painted,
            source,
            kind: spec.kind,
            test_share: spec.test_share,
            train_len,
            test_len,
            features: Vec::new(),
            noise: spec.noise as f32,
            seed,
            fitted: OnceLock::new(),
        };
        for text in &spec.features {
            data.add_feature(text).map_err(|error| error.within(&format!("feature `{}`", excerpt(text))))?;
        }
        Ok(data)
    }

    fn add_feature(&mut self, text: &str) -> Result<()> {
        if self.inputs() >= MAX_INPUTS {
            refuse!("a network has at most {MAX_INPUTS} inputs");
        }
        let names: Vec<String> = (1..=self.columns()).map(|column| format!("x{column}")).collect();
        let feature = Formula::parse(text, &names.iter().map(String::as_str).collect::<Vec<_>>())?;
        // Eight values on both sides of zero show up a root or a logarithm of a scaled input.
        let trial = |column: usize| {
            (0..LANES).map(|at| (1.1 + (at * 7 + column * 3) as f32 * 0.37) % 3.4 - 1.7).collect()
        };
        let trials: Vec<Vec<f32>> = (0..self.columns()).map(trial).collect();
        let mut values = [0.0; LANES];
        feature.evaluate(
            &trials.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            &mut values,
            &mut Scratch::default(),
        );
        if !all_finite(&values) {
            refuse!(
                "it is not finite everywhere. It sees the inputs scaled to mean 0, so they can be negative"
            );
        }
        self.work += feature.work();
        self.features.push(feature);
        Ok(())
    }

    pub fn task(&self) -> Task {
        match &self.source {
            Source::Pattern(pattern) => pattern.task,
            Source::Rows(table) => table.task(),
            Source::Signals { .. } => Task::Classes(mnist1d::CLASSES),
        }
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.source {
            Source::Pattern(_) | Source::Signals { .. } => None,
            Source::Rows(table) => Some(table),
        }
    }

    /// The inputs that come from the data itself, before the extra features.
    pub fn columns(&self) -> usize {
        match &self.source {
            Source::Pattern(_) => 2,
            Source::Rows(table) => table.features.len(),
            Source::Signals { .. } => mnist1d::LENGTH,
        }
    }

    /// The memory that the samples come to take.
    pub fn bytes(&self) -> usize {
        match &self.source {
            Source::Pattern(_) => 0,
            Source::Rows(table) => 4 * (table.x.len() + 2 * table.y.len()),
            Source::Signals { train, test } => train.bytes() + test.bytes(),
        }
    }

    pub fn inputs(&self) -> usize {
        self.columns() + self.features.len()
    }

    fn fitted(&self, table: &Table) -> &Fitted {
        self.fitted.get_or_init(|| {
            let mut split = Split::new(table, self.test_share, self.seed);
            split.train.truncate(self.train_len.unwrap_or(usize::MAX));
            // In file order, the rows stream through the cache.
            let mut trained = vec![false; table.y.len()];
            split.train.iter().for_each(|&row| trained[row as usize] = true);
            let rows = (0..table.y.len()).filter(|&row| trained[row]);
            let inputs = Scale::fit(rows.clone().map(|row| table.row(row)), self.columns());
            let target = match table.task() {
                Task::Classes(_) => Scale::NONE,
                Task::Regression => Scale::fit(rows.map(|row| &table.y[row..=row]), 1)[0],
            };
            Fitted { split, inputs, target }
        })
    }

    /// A table's rows in one subset, in the order of their sample numbers.
    pub fn rows(&self, subset: Subset) -> &[u32] {
        match (self.table(), subset) {
            (None, _) => &[],
            (Some(table), Subset::Train) => &self.fitted(table).split.train,
            (Some(table), Subset::Test) => &self.fitted(table).split.test,
        }
    }

    pub fn input_scale(&self, column: usize) -> Scale {
        match self.table() {
            _ if self.on_unit_square => Scale::UNIT_INTERVAL,
            Some(table) => self.fitted(table).inputs[column],
            None => Scale::NONE,
        }
    }

    pub fn target_scale(&self) -> Scale {
        self.table().map_or(Scale::NONE, |table| self.fitted(table).target)
    }

    /// Writes the samples numbered `ids`: a row of unscaled values for each column, and the targets as trained on.
    pub fn read(
        &self,
        subset: Subset,
        ids: &[u64],
        inputs: &mut [f32],
        targets: &mut [f32],
        scratch: &mut Scratch,
    ) {
        let (len, width) = (ids.len(), ids.len().next_multiple_of(LANES));
        let draws = Draws::new(
            self.seed,
            if subset == Subset::Train { Stream::TrainingPoints } else { Stream::TestPoints },
        );
        match &self.source {
            Source::Pattern(pattern) => {
                let (x1, x2) = inputs.split_at_mut(width);
                pattern.place(draws, ids, &mut x1[..len], &mut x2[..len]);
                pattern.label(&x1[..len], &x2[..len], targets, scratch);
            }
            Source::Rows(table) => {
                let (rows, scale) = (self.rows(subset), self.target_scale());
                for (sample, (&id, target)) in ids.iter().zip(&mut *targets).enumerate() {
                    let row = rows[id as usize] as usize;
                    *target = scale.apply(table.y[row]);
                    set_sample(inputs, width, sample, table.row(row));
                }
            }
            Source::Signals { train, test } => {
                let signals = if subset == Subset::Train { train } else { test };
                for (sample, (&id, target)) in ids.iter().zip(&mut *targets).enumerate() {
                    let signal = signals.get(draws, id);
                    *target = signal.class as f32;
                    set_sample(inputs, width, sample, &signal.values);
                }
            }
        }
        if subset == Subset::Train && self.noise > 0.0 {
            self.add_noise(draws.branch(u64::MAX - 1), ids, targets);
        }
    }

    /// A sample's noise depends on its number alone, so a fixed set has fixed mistakes to overfit.
    fn add_noise(&self, draws: Draws, ids: &[u64], targets: &mut [f32]) {
        let pairs = ids.iter().map(|&id| unit_pair(draws.at(id)));
        for (target, [chance, choice]) in targets.iter_mut().zip(pairs) {
            match self.task() {
                Task::Regression => *target += self.noise * normal_from([chance, choice]),
                Task::Classes(count) if chance < self.noise => {
                    let other = 1 + (choice * (count - 1) as f32) as usize;
                    *target = ((*target as usize + other) % count) as f32;
                }
                Task::Classes(_) => {}
            }
        }
    }

    /// Scales the `len` unscaled values in each column's row, and fills the extra features' rows.
    pub fn prepare(&self, inputs: &mut [f32], len: usize, scratch: &mut Scratch) {
        let width = len.next_multiple_of(LANES);
        let (columns, extras) = inputs.split_at_mut(self.columns() * width);
        for (column, values) in columns.chunks_exact_mut(width).enumerate() {
            let scale = self.input_scale(column);
            values.iter_mut().for_each(|value| *value = scale.apply(*value));
        }
        if !self.features.is_empty() {
            let columns: Vec<&[f32]> = columns.chunks_exact(width).map(|values| &values[..len]).collect();
            for (feature, values) in self.features.iter().zip(extras.chunks_exact_mut(width)) {
                feature.evaluate(&columns, &mut values[..len], scratch);
                // One point on a pole, as in 1/x1, must not read as every optimizer diverging.
                values.iter_mut().for_each(|value| *value = if value.is_finite() { *value } else { 0.0 });
            }
        }
    }
}

/// Writes one sample's `values` down the rows of `inputs`, each of which is `width` long.
#[inline(always)]
fn set_sample(inputs: &mut [f32], width: usize, sample: usize, values: &[f32]) {
    for (column, &value) in inputs.chunks_exact_mut(width).zip(values) {
        column[sample] = value;
    }
}
