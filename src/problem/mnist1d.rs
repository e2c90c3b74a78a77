//! MNIST-1D (S. Greydanus and D. Kobak, ICML 2024): ten short shapes, each hidden somewhere in a noisy signal.
//!
//! The shapes and the recipe's numbers are the authors'. The random draws are ours, so the signals have the
//! distribution of the published set without being its signals.

use std::array::from_fn;
use std::sync::{LazyLock, OnceLock};

use crate::kernels::{exp, vectorized};
use crate::random::{Draws, normal_from, unit_pair};

/// The values in a finished signal.
pub(super) const LENGTH: usize = 40;
pub(super) const CLASSES: usize = 10;
/// Roughly the time that making a signal takes, in multiply-adds.
const WORK: usize = 20_000;

const SHAPE_LENGTH: usize = 12;
/// A signal is built at this length, and then thinned.
const FULL_LENGTH: usize = 72;
/// The fewest zeros after a shape; the most fill [`FULL_LENGTH`].
const LEAST_PADDING: usize = 36;
const SHIFTS: usize = 48;
const HEIGHT_RANGE: f32 = 0.4;
const SLOPE_RANGE: f32 = 0.75;
const BACKGROUND_NOISE: f32 = 0.25;
const FINE_NOISE: f32 = 0.02;
/// The background is blurred by a Gaussian of this deviation, cut off at [`BLUR_REACH`] points to each side.
const BLUR: f32 = 2.0;
const BLUR_REACH: usize = 8;
/// The mean and the standard deviation of all the values that the recipe gives.
const MEAN: f32 = -0.006;
const DEVIATION: f32 = 0.1547;

const OUTLINES: [[f32; SHAPE_LENGTH]; CLASSES] = [
    [5.0, 6.0, 6.5, 6.75, 7.0, 7.0, 7.0, 7.0, 6.75, 6.5, 6.0, 5.0],
    [5.0, 3.0, 3.0, 3.4, 3.8, 4.2, 4.6, 5.0, 5.4, 5.8, 5.0, 5.0],
    [5.0, 6.0, 6.5, 6.5, 6.0, 5.25, 4.75, 4.0, 3.5, 3.5, 4.0, 5.0],
    [5.0, 6.0, 6.5, 6.5, 6.0, 5.0, 5.0, 6.0, 6.5, 6.5, 6.0, 5.0],
    [5.0, 4.4, 3.8, 3.2, 2.6, 2.6, 5.0, 5.0, 5.0, 5.0, 5.0, 5.0],
    [5.0, 3.0, 3.0, 3.0, 3.0, 5.0, 6.0, 6.5, 6.5, 6.0, 4.5, 5.0],
    [5.0, 4.0, 3.5, 3.25, 3.0, 3.0, 3.0, 3.0, 3.25, 3.5, 4.0, 5.0],
    [5.0, 7.0, 7.0, 6.6, 6.2, 5.8, 5.4, 5.0, 4.6, 4.2, 5.0, 5.0],
    [5.0, 4.0, 3.5, 3.5, 4.0, 5.0, 5.0, 4.0, 3.5, 3.5, 4.0, 5.0],
    [5.0, 4.0, 3.5, 3.5, 4.0, 5.0, 5.0, 5.0, 5.0, 4.7, 4.3, 5.0],
];

/// Each outline, starting and ending at 0, with a standard deviation of a sixth.
static SHAPES: LazyLock<[[f32; SHAPE_LENGTH]; CLASSES]> = LazyLock::new(|| {
    let mean = |values: [f32; SHAPE_LENGTH]| values.iter().sum::<f32>() / SHAPE_LENGTH as f32;
    OUTLINES.map(|outline| {
        let offsets = outline.map(|value| value - mean(outline));
        let deviation = mean(offsets.map(|offset| offset * offset)).sqrt();
        outline.map(|value| (value - outline[0]) / (6.0 * deviation))
    })
});

static BLUR_WEIGHTS: LazyLock<[f32; 2 * BLUR_REACH + 1]> = LazyLock::new(|| {
    let bell = from_fn(|at| (at as f32 - BLUR_REACH as f32) / BLUR).map(|z| exp(-0.5 * z * z));
    bell.map(|weight| weight / bell.iter().sum::<f32>())
});

#[derive(Clone, Copy, Debug)]
pub(super) struct Signal {
    pub class: usize,
    /// Over all signals, these have a mean of 0 and a variance of 1.
    pub values: [f32; LENGTH],
}

impl Signal {
    fn new(draws: Draws) -> Self {
        let [class, padding] = unit_pair(draws.at(0));
        let [height, shift] = unit_pair(draws.at(1));
        let [slope, _] = unit_pair(draws.at(2));
        let one_of = |count: usize, chance: f32| (chance * count as f32) as usize;
        let class = one_of(CLASSES, class);

        // Zeros are put after the shape and the whole is stretched to one length, so more zeros make it narrower.
        let mut padded = [0.0; FULL_LENGTH];
        padded[..SHAPE_LENGTH].copy_from_slice(&SHAPES[class]);
        let shortest = SHAPE_LENGTH + LEAST_PADDING;
        let padded = &padded[..shortest + one_of(FULL_LENGTH - shortest + 1, padding)];
        let width = (SHAPE_LENGTH * (FULL_LENGTH - 1)).div_ceil(padded.len() - 1);

        // The shape takes the place of a stretch of the background.
        let mut signal = blurred(normals(draws.branch(3))).map(|value| BACKGROUND_NOISE * value);
        let height = 1.0 + HEIGHT_RANGE * (height - 0.5);
        for (at, value) in signal[one_of(SHIFTS, shift)..][..width].iter_mut().enumerate() {
            *value = height * resampled(padded, at, FULL_LENGTH);
        }

        let slope = SLOPE_RANGE * (slope - 0.5);
        for (at, (value, noise)) in signal.iter_mut().zip(normals(draws.branch(4))).enumerate() {
            *value += FINE_NOISE * noise + slope * (at as f32 / (FULL_LENGTH - 1) as f32 - 0.5);
        }
        Self { class, values: from_fn(|at| (resampled(&signal, at, LENGTH) - MEAN) / DEVIATION) }
    }
}

/// Point `at` of `count` even points from the first of `values` to the last, on straight lines between them.
#[inline(always)]
fn resampled(values: &[f32], at: usize, count: usize) -> f32 {
    let (position, gaps) = (at * (values.len() - 1), count - 1);
    let (below, share) = (position / gaps, (position % gaps) as f32 / gaps as f32);
    values[below] + share * (values[(below + 1).min(values.len() - 1)] - values[below])
}

fn normals(draws: Draws) -> [f32; FULL_LENGTH] {
    let (mut values, mut angles) = ([0.0; FULL_LENGTH], [0.0; FULL_LENGTH]);
    let places: [u64; FULL_LENGTH] = from_fn(|at| at as u64);
    vectorized(
        #[inline(always)]
        || {
            draws.fill_unit_pairs(&places, &mut values, &mut angles);
            for (value, &angle) in values.iter_mut().zip(&angles) {
                *value = normal_from([*value, angle]);
            }
        },
    );
    values
}

/// Past each end, the values are mirrored.
fn blurred(values: [f32; FULL_LENGTH]) -> [f32; FULL_LENGTH] {
    let mut mirrored = [0.0; FULL_LENGTH + 2 * BLUR_REACH];
    mirrored[BLUR_REACH..][..FULL_LENGTH].copy_from_slice(&values);
    for past in 0..BLUR_REACH {
        mirrored[BLUR_REACH - 1 - past] = values[past];
        mirrored[BLUR_REACH + FULL_LENGTH + past] = values[FULL_LENGTH - 1 - past];
    }
    let mut sums = [0.0; FULL_LENGTH];
    for (weight, shifted) in BLUR_WEIGHTS.iter().zip(mirrored.windows(FULL_LENGTH)) {
        sums.iter_mut().zip(shifted).for_each(|(sum, value)| *sum += weight * value);
    }
    sums
}

/// Numbered signals. Making one takes as long as a small network's pass, so those of a fixed set are kept.
#[derive(Debug)]
pub(super) struct Signals {
    most_kept: usize,
    kept: OnceLock<Vec<OnceLock<Signal>>>,
}

impl Signals {
    /// For a fixed set of `len` signals, or fresh ones.
    pub fn new(len: Option<usize>) -> Self {
        const MOST_KEPT: usize = 1 << 16;
        Self { most_kept: len.unwrap_or(0).min(MOST_KEPT), kept: OnceLock::new() }
    }

    /// The signal numbered `id`. `draws` must be the same at every call.
    pub fn get(&self, draws: Draws, id: u64) -> Signal {
        let make = || Signal::new(draws.branch(id));
        if id >= self.most_kept as u64 {
            return make();
        }
        *self.kept.get_or_init(|| vec![OnceLock::new(); self.most_kept])[id as usize].get_or_init(make)
    }

    /// Roughly the time that one signal takes, in multiply-adds.
    pub fn work(&self, len: Option<usize>) -> usize {
        if len == Some(self.most_kept) { 0 } else { WORK }
    }

    pub fn bytes(&self) -> usize {
        self.most_kept * size_of::<OnceLock<Signal>>()
    }
}
