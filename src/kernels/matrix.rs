//! The three matrix products of a dense layer.
//!
//! A row holds one unit's value for every sample of a tile, so vector lanes are samples and the weights need no
//! padding. `weights` is row-major, outputs × (inputs + 1), with the bias last. Products add their terms in
//! order, and sums over samples use [`LANES`] lanes, so block sizes never change a bit.

use std::array::from_fn;
use std::iter::Zip;
use std::ops::Range;
use std::slice::ChunksExact;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::LANES;

type Vector = [f32; LANES];

/// `outputs = weights · [inputs; 1]`, on rows of `width` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], outputs: &mut [f32], width: usize) {
    let product = Product::<false>::new(weights, inputs.len() / width + 1, inputs, width);
    dispatch!(Level::new(), simd => product.write(simd, outputs));
}

/// Multiplies the `slopes` of a layer's inputs, from the one numbered `first`, by `weightsᵀ · deltas`.
#[inline(never)]
pub fn backward(weights: &[f32], deltas: &[f32], (first, slopes): (usize, &mut [f32]), width: usize) {
    let stride = weights.len() / (deltas.len() / width);
    let product = Product::<true> { first_column: first, ..Product::new(weights, stride, deltas, width) };
    dispatch!(Level::new(), simd => product.write(simd, slopes));
}

/// `gradient += deltas · [inputs; 1]ᵀ`.
#[inline(never)]
pub fn add_gradient(deltas: &[f32], inputs: &[f32], gradient: &mut [f32], width: usize) {
    let columns = inputs.len() / width;
    let (deltas, inputs, vectors) = (deltas.as_chunks().0, inputs.as_chunks().0, width / LANES);
    let sums = Sums { deltas, inputs, vectors, outputs: deltas.len() / vectors, stride: columns + 1 };
    let whole = columns - columns % 4;
    dispatch!(Level::new(), simd => {
        for first in (0..whole).step_by(4) {
            sums.add::<_, 4>(simd, first, gradient);
        }
        match columns % 4 {
            0 => sums.add::<_, 0>(simd, whole, gradient),
            1 => sums.add::<_, 1>(simd, whole, gradient),
            2 => sums.add::<_, 2>(simd, whole, gradient),
            _ => sums.add::<_, 3>(simd, whole, gradient),
        }
    });
}

/// Each term's number, its source row and, if transposed, its row of weights.
type Terms<'a> = Zip<Range<usize>, Zip<ChunksExact<'a, Vector>, ChunksExact<'a, f32>>>;

/// Weighted sums of `terms` source rows; with `TRANSPOSED`, by the weights' columns and with no bias.
struct Product<'a, const TRANSPOSED: bool> {
    weights: &'a [f32],
    stride: usize,
    first_column: usize,
    source: &'a [Vector],
    terms: usize,
    vectors: usize,
}

impl<'a, const TRANSPOSED: bool> Product<'a, TRANSPOSED> {
    fn new(weights: &'a [f32], stride: usize, source: &'a [f32], width: usize) -> Self {
        Self {
            weights,
            stride,
            first_column: 0,
            source: source.as_chunks().0,
            terms: source.len() / width,
            vectors: width / LANES,
        }
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, rows: &mut [f32]) {
        let rows = rows.as_chunks_mut().0;
        match (TRANSPOSED, self.terms) {
            (true, 1) => self.write_few_terms::<S, 1>(simd, rows),
            (false, 2) => self.write_few_terms::<S, 2>(simd, rows),
            _ => self.write_blocks(simd, rows),
        }
    }

    /// On the way back, a sum is multiplied by the slope that is in its place.
    #[inline(always)]
    fn store<S: Simd>(simd: S, sum: f32x8<S>, to: &mut Vector) {
        *to = if TRANSPOSED { sum * f32x8::load_array_ref(simd, to) } else { sum }.into();
    }

    /// With few terms, a row's weights stay in registers while its samples stream past.
    #[inline(always)]
    fn write_few_terms<S: Simd, const TERMS: usize>(&self, simd: S, rows: &mut [Vector]) {
        let source: [_; TERMS] = from_fn(|term| &self.source[term * self.vectors..][..self.vectors]);
        for (row, values) in rows.chunks_exact_mut(self.vectors).enumerate() {
            let weights = if TRANSPOSED {
                &self.weights[self.first_column + row..][..1]
            } else {
                &self.weights[row * self.stride..][..=TERMS]
            };
            let bias = f32x8::splat(simd, weights[weights.len() - 1]);
            let weights: [_; TERMS] = from_fn(
                #[inline(always)]
                |term| f32x8::splat(simd, weights[term]),
            );
            for at in 0..self.vectors {
                let mut sum = weights[0] * f32x8::load_array_ref(simd, &source[0][at]);
                if !TRANSPOSED {
                    sum += bias;
                }
                for term in 1..TERMS {
                    sum += weights[term] * f32x8::load_array_ref(simd, &source[term][at]);
                }
                Self::store(simd, sum, &mut values[at]);
            }
        }
    }

    #[inline(always)]
    fn write_blocks<S: Simd>(&self, simd: S, rows: &mut [Vector]) {
        let count = rows.len() / self.vectors;
        let whole_rows = count - count % 4;
        let columns = self.weights.chunks_exact(if TRANSPOSED { self.stride } else { 1 });
        let terms = &(0..self.terms).zip(self.source.chunks_exact(self.vectors).zip(columns));
        for row in (0..whole_rows).step_by(4) {
            for at in 0..self.vectors {
                self.write_block::<S, 4, 1>(simd, terms, [row, at], rows);
            }
        }
        for row in whole_rows..count {
            let mut at = 0;
            // One vector alone would wait on its own additions, so a single output's last block takes five.
            while at < self.vectors {
                at += match self.vectors - at {
                    1..=3 => self.write_block::<S, 1, 1>(simd, terms, [row, at], rows),
                    5 if !TRANSPOSED => self.write_block::<S, 1, 5>(simd, terms, [row, at], rows),
                    _ => self.write_block::<S, 1, 4>(simd, terms, [row, at], rows),
                };
            }
        }
    }

    /// Four vectors of sums fill half of WebAssembly's registers, which leaves room for the operands.
    ///
    /// Returns how many vectors of each row it wrote.
    #[inline(always)]
    fn write_block<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        terms: &Terms<'a>,
        [first, at]: [usize; 2],
        rows: &mut [Vector],
    ) -> usize {
        let mut sums = [[f32x8::splat(simd, 0.0); VECTORS]; ROWS];
        let mut weight_rows: [&[f32]; ROWS] = [&[]; ROWS];
        if !TRANSPOSED {
            for row in 0..ROWS {
                let (weights, bias) = self.weights[(first + row) * self.stride..].split_at(self.terms);
                weight_rows[row] = weights;
                sums[row] = [f32x8::splat(simd, bias[0]); VECTORS];
            }
        }
        // Chunks of one length move the bounds checks out of the loop.
        let first_column = self.first_column + first;
        assert!(at <= self.vectors && VECTORS <= self.vectors - at);
        assert!(!TRANSPOSED || (first_column <= self.stride && ROWS <= self.stride - first_column));
        for (term, (source, column)) in terms.clone() {
            let source = &source[at..][..VECTORS];
            let column = if TRANSPOSED { &column[first_column..][..ROWS] } else { column };
            for row in 0..ROWS {
                let weight =
                    f32x8::splat(simd, if TRANSPOSED { column[row] } else { weight_rows[row][term] });
                for (sum, values) in sums[row].iter_mut().zip(source) {
                    *sum += weight * f32x8::load_array_ref(simd, values);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            for (sum, to) in sums.into_iter().zip(&mut rows[(first + row) * self.vectors + at..][..VECTORS]) {
                Self::store(simd, sum, to);
            }
        }
        VECTORS
    }
}

/// Sums over samples of delta × input.
struct Sums<'a> {
    deltas: &'a [Vector],
    inputs: &'a [Vector],
    vectors: usize,
    outputs: usize,
    stride: usize,
}

impl Sums<'_> {
    /// Adds `COLUMNS` columns of the gradient from `first`; fewer than four are the last, and take the bias along.
    #[inline(always)]
    fn add<S: Simd, const COLUMNS: usize>(&self, simd: S, first: usize, gradient: &mut [f32]) {
        let mut inputs: [&[Vector]; COLUMNS] = [&[]; COLUMNS];
        for (column, row) in inputs.iter_mut().enumerate() {
            *row = &self.inputs[(first + column) * self.vectors..][..self.vectors];
        }
        for row in 0..self.outputs {
            let deltas = &self.deltas[row * self.vectors..][..self.vectors];
            let mut sums = [f32x8::splat(simd, 0.0); 4];
            for (at, delta) in deltas.iter().enumerate() {
                let delta = f32x8::load_array_ref(simd, delta);
                for column in 0..COLUMNS {
                    sums[column] += delta * f32x8::load_array_ref(simd, &inputs[column][at]);
                }
                if COLUMNS < 4 {
                    sums[COLUMNS] += delta;
                }
            }
            let totals = &mut gradient[row * self.stride + first..][..4.min(COLUMNS + 1)];
            let sums = add_quads([
                add_halves(sums[0]),
                add_halves(sums[1]),
                add_halves(sums[2]),
                add_halves(sums[3]),
            ]);
            if COLUMNS == 4 {
                (f32x4::from_slice(simd, totals) + sums).store_slice(totals);
            } else {
                totals.iter_mut().zip(<[f32; 4]>::from(sums)).for_each(|(total, sum)| *total += sum);
            }
        }
    }
}

/// The totals of four vectors at once.
#[inline(always)]
pub(super) fn add_quads<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> f32x4<S> {
    add_pairs(add_pairs(a, c), add_pairs(b, d))
}

#[inline(always)]
fn add_halves<S: Simd>(lanes: f32x8<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    low + high
}

#[inline(always)]
fn add_pairs<S: Simd>(left: f32x4<S>, right: f32x4<S>) -> f32x4<S> {
    left.zip_low(right) + left.zip_high(right)
}
