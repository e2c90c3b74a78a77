//! A table's test split, and the scaling fitted on its training rows alone.

use super::Dataset;
use crate::random::{Draws, Shuffle, Stream};

/// `scaled = (raw - mean) * factor`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub mean: f32,
    pub factor: f32,
}

impl Scale {
    pub const NONE: Self = Self { mean: 0.0, factor: 1.0 };
    /// Gives a uniform number between 0 and 1 a mean of 0 and a variance of 1; the factor is √12.
    pub const UNIT_INTERVAL: Self = Self { mean: 0.5, factor: 3.464_101_6 };

    #[inline(always)]
    pub fn apply(self, raw: f32) -> f32 {
        (raw - self.mean) * self.factor
    }

    pub fn undo(self, scaled: f32) -> f32 {
        if self.factor == 0.0 { self.mean } else { scaled / self.factor + self.mean }
    }

    /// To mean 0 and variance 1, column by column. A constant column becomes 0.
    pub fn fit<'a>(rows: impl Iterator<Item = &'a [f32]>, columns: usize) -> Vec<Self> {
        let mut rows = rows.peekable();
        // Sums of differences from the first row do not cancel when values are large and close.
        let origin = rows.peek().map_or_else(|| vec![0.0; columns], |row| row.to_vec());
        let (mut sums, mut squares, mut count) = (vec![0.0_f64; columns], vec![0.0_f64; columns], 0.0);
        for row in rows {
            count += 1.0;
            for (((&value, &origin), sum), square) in row.iter().zip(&origin).zip(&mut sums).zip(&mut squares)
            {
                let offset = f64::from(value) - f64::from(origin);
                *sum += offset;
                *square += offset * offset;
            }
        }
        let fit = |column: usize| {
            let mean = sums[column] / count;
            let factor = (1.0 / (squares[column] / count - mean * mean).sqrt()) as f32;
            Self {
                mean: (f64::from(origin[column]) + mean) as f32,
                factor: if factor.is_finite() { factor } else { 0.0 },
            }
        };
        (0..columns).map(fit).collect()
    }
}

/// How many of a class's `rows`, or of a regression's, are held out for testing: `share` of them, to the
/// nearest row, but never the only one left to train on.
pub(crate) fn held_out(rows: usize, share: f64) -> usize {
    ((rows as f64 * share + 0.5) as usize).min(rows.saturating_sub(1))
}

/// Row numbers, each list in a seeded random order.
#[derive(Debug)]
pub(super) struct Split {
    pub train: Vec<u32>,
    pub test: Vec<u32>,
}

impl Split {
    /// Holds out `share` of each class.
    pub fn new(dataset: &Dataset, share: f64, seed: u64) -> Self {
        let rows = dataset.y.len() as u32;
        let shuffle = Shuffle::new(Draws::new(seed, Stream::TestSplit), rows);
        let mut seen = vec![0; dataset.classes.len().max(1)];
        let (mut train, mut test) = (shuffle.order(), Vec::new());
        train.retain(|&row| {
            let class = if dataset.classes.is_empty() { 0 } else { dataset.y[row as usize] as usize };
            seen[class] += 1;
            let is_held_out = held_out(seen[class], share) > held_out(seen[class] - 1, share);
            if is_held_out {
                test.push(row);
            }
            !is_held_out
        });
        Self { train, test }
    }

    /// The length of [`Self::test`], without making the split.
    pub fn test_len(dataset: &Dataset, share: f64) -> usize {
        let mut counts = vec![0; dataset.classes.len()];
        if counts.is_empty() {
            counts.push(dataset.y.len());
        } else {
            dataset.y.iter().for_each(|&class| counts[class as usize] += 1);
        }
        counts.iter().map(|&count| held_out(count, share)).sum()
    }
}
