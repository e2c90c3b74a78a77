//! A dense layer's gradient: for each weight, the sum over a tile's samples of delta × input.
//!
//! A sum runs in [`LANES`] lanes, which a fixed tree then adds. A wider vector holds the lanes of two sums, so its
//! width never changes a bit.

use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, prelude::*};

use super::{LANES, Lanes, MAX_TILE};

/// `gradient += deltas · [inputs; 1]ᵀ`, on rows of `width` samples.
#[inline(never)]
pub fn add(deltas: &[f32], inputs: &[f32], gradient: &mut [f32], width: usize) {
    let sums = Sums { inputs: inputs.as_chunks().0, length: width / LANES, columns: inputs.len() / width };
    dispatch!(Level::new(), simd => sums.add(simd, deltas.as_chunks().0, gradient));
}

#[derive(Clone, Copy)]
struct Sums<'a> {
    inputs: &'a [Lanes],
    /// The length of a row, in [`Lanes`].
    length: usize,
    columns: usize,
}

impl Sums<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, deltas: &[Lanes], gradient: &mut [f32]) {
        let (length, stride) = (self.length, self.columns + 1);
        let rows = deltas.len() / length;
        // Laying units out in pairs takes a pass of its own, which pays only if many inputs share it.
        let paired = if S::f32s::LEN == 2 * LANES && self.columns >= 16 { rows - rows % 8 } else { 0 };
        if paired > 0 {
            let mut pairs = [[f32x16::splat(simd, 0.0); 4]; MAX_TILE / LANES];
            for first in (0..paired).step_by(8) {
                for (at, pairs) in pairs[..length].iter_mut().enumerate() {
                    for (pair, to) in pairs.iter_mut().enumerate() {
                        let row = first + pair / 2 * 4 + pair % 2;
                        *to = f32x8::load_array_ref(simd, &deltas[row * length + at])
                            .combine(f32x8::load_array_ref(simd, &deltas[(row + 2) * length + at]));
                    }
                }
                self.add_rows(simd, &pairs[..length], &mut gradient[first * stride..]);
            }
        }
        self.add_rows(simd, &deltas[paired * length..], &mut gradient[paired * stride..]);
    }

    /// Adds whole rows of the gradient, for the units whose `deltas` these are.
    #[inline(always)]
    fn add_rows<S: Simd, D: Deltas<S>>(self, simd: S, deltas: &[D], gradient: &mut [f32]) {
        let whole = self.columns - self.columns % 4;
        for first in (0..whole).step_by(4) {
            self.add_columns::<S, D, 4>(simd, deltas, first, gradient);
        }
        match self.columns % 4 {
            0 => self.add_columns::<S, D, 0>(simd, deltas, whole, gradient),
            1 => self.add_columns::<S, D, 1>(simd, deltas, whole, gradient),
            2 => self.add_columns::<S, D, 2>(simd, deltas, whole, gradient),
            _ => self.add_columns::<S, D, 3>(simd, deltas, whole, gradient),
        }
    }

    /// Adds `COLUMNS` columns of the gradient from `first`; fewer than four are the last, and take the bias along.
    #[inline(always)]
    fn add_columns<S: Simd, D: Deltas<S>, const COLUMNS: usize>(
        self,
        simd: S,
        deltas: &[D],
        first: usize,
        gradient: &mut [f32],
    ) {
        let mut inputs: [&[Lanes]; COLUMNS] = [&[]; COLUMNS];
        for (column, row) in inputs.iter_mut().enumerate() {
            *row = &self.inputs[(first + column) * self.length..][..self.length];
        }
        for (group, deltas) in deltas.chunks_exact(self.length).enumerate() {
            let mut sums = [D::zero(simd); 4];
            for (at, deltas) in deltas.iter().enumerate() {
                for column in 0..COLUMNS {
                    deltas.add_times(f32x8::load_array_ref(simd, &inputs[column][at]), &mut sums[column]);
                }
                if COLUMNS < 4 {
                    deltas.add_times(f32x8::splat(simd, 1.0), &mut sums[COLUMNS]);
                }
            }
            D::totals(
                sums,
                #[inline(always)]
                |unit, totals| {
                    let to = &mut gradient[(group * D::UNITS + unit) * (self.columns + 1) + first..]
                        [..4.min(COLUMNS + 1)];
                    if COLUMNS == 4 {
                        (f32x4::from_slice(simd, to) + totals).store_slice(to);
                    } else {
                        to.iter_mut().zip(<[f32; 4]>::from(totals)).for_each(|(sum, total)| *sum += total);
                    }
                },
            );
        }
    }
}

/// The deltas of one or more units, for [`LANES`] samples.
trait Deltas<S: Simd> {
    const UNITS: usize;
    /// Each unit's sum with one input, lane by lane.
    type Sums: Copy;
    fn zero(simd: S) -> Self::Sums;
    fn add_times(&self, inputs: f32x8<S>, sums: &mut Self::Sums);
    /// Adds up the lanes, and gives each unit's number with its totals for the four inputs.
    fn totals(sums: [Self::Sums; 4], give: impl FnMut(usize, f32x4<S>));
}

/// One unit.
impl<S: Simd> Deltas<S> for Lanes {
    const UNITS: usize = 1;
    type Sums = f32x8<S>;

    #[inline(always)]
    fn zero(simd: S) -> f32x8<S> {
        f32x8::splat(simd, 0.0)
    }

    #[inline(always)]
    fn add_times(&self, inputs: f32x8<S>, sums: &mut f32x8<S>) {
        *sums += f32x8::load_array_ref(inputs.simd, self) * inputs;
    }

    #[inline(always)]
    fn totals([a, b, c, d]: [f32x8<S>; 4], mut give: impl FnMut(usize, f32x4<S>)) {
        give(0, add_quads([add_halves(a), add_halves(b), add_halves(c), add_halves(d)]));
    }
}

/// Eight units, two to a vector: 0 and 2, 1 and 3, 4 and 6, 5 and 7.
impl<S: Simd> Deltas<S> for [f32x16<S>; 4] {
    const UNITS: usize = 8;
    type Sums = Self;

    #[inline(always)]
    fn zero(simd: S) -> Self {
        [f32x16::splat(simd, 0.0); 4]
    }

    #[inline(always)]
    fn add_times(&self, inputs: f32x8<S>, sums: &mut Self) {
        for pair in 0..4 {
            sums[pair] += self[pair] * inputs.combine(inputs);
        }
    }

    #[inline(always)]
    fn totals(sums: [Self; 4], mut give: impl FnMut(usize, f32x4<S>)) {
        for half in 0..2 {
            let mut columns = sums[0];
            for (column, sums) in columns.iter_mut().zip(sums) {
                *column = add_pairs(interleaved(sums[2 * half]), interleaved(sums[2 * half + 1]));
            }
            let (low, high) = add_quads(columns).split();
            let ((a, b), (c, d)) = (low.split(), high.split());
            for (unit, totals) in [a, b, c, d].into_iter().enumerate() {
                give(4 * half + unit, totals);
            }
        }
    }
}

/// Two units' lanes in turn, so that a unit's lanes i and i + 4 are half a vector apart.
#[inline(always)]
fn interleaved<S: Simd>(pair: f32x16<S>) -> f32x16<S> {
    let (first, second) = pair.split();
    pair.zip_low(second.combine(first))
}

/// Adds the quarters of each of four vectors, and interleaves the results.
#[inline(always)]
pub(super) fn add_quads<S: Simd, V: SimdFloat<S>>([a, b, c, d]: [V; 4]) -> V {
    add_pairs(add_pairs(a, c), add_pairs(b, d))
}

#[inline(always)]
fn add_halves<S: Simd>(lanes: f32x8<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    low + high
}

/// Adds the halves of each of two vectors, and interleaves the results.
#[inline(always)]
fn add_pairs<S: Simd, V: SimdFloat<S>>(left: V, right: V) -> V {
    left.zip_low(right) + left.zip_high(right)
}
