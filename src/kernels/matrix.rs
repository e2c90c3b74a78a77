//! A dense layer's products with its weights: forwards, and backwards with their transpose.
//!
//! A row holds one unit's value for every sample of a tile, so vector lanes are samples and the weights need no
//! padding. `weights` is row-major, outputs × (inputs + 1), with the bias last. Every sum adds its terms in
//! order, so neither the width of a vector nor the size of a block changes a bit.

use std::array::from_fn;
use std::iter::Zip;
use std::ops::Range;
use std::slice::ChunksExact;

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};

use super::{LANES, Lanes};

/// `outputs = weights · [inputs; 1]`, on rows of `width` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], outputs: &mut [f32], width: usize) {
    let product = Product::<false>::new(weights, inputs.len() / width + 1, inputs, width);
    dispatch!(Level::new(), simd => product.write(simd, outputs.as_chunks_mut().0));
}

/// Multiplies the `slopes` of a layer's inputs, from the one numbered `first`, by `weightsᵀ · deltas`.
#[inline(never)]
pub fn backward(weights: &[f32], deltas: &[f32], (first, slopes): (usize, &mut [f32]), width: usize) {
    let stride = weights.len() / (deltas.len() / width);
    let product = Product::<true> { first_column: first, ..Product::new(weights, stride, deltas, width) };
    dispatch!(Level::new(), simd => product.write(simd, slopes.as_chunks_mut().0));
}

/// Each term's number, its source row and, if transposed, its row of weights.
type Terms<'a> = Zip<Range<usize>, Zip<ChunksExact<'a, Lanes>, ChunksExact<'a, f32>>>;

/// Weighted sums of `terms` source rows; with `TRANSPOSED`, by the weights' columns and with no bias.
struct Product<'a, const TRANSPOSED: bool> {
    weights: &'a [f32],
    stride: usize,
    first_column: usize,
    source: &'a [Lanes],
    terms: usize,
    /// The length of a row, in [`Lanes`].
    length: usize,
}

impl<'a, const TRANSPOSED: bool> Product<'a, TRANSPOSED> {
    fn new(weights: &'a [f32], stride: usize, source: &'a [f32], width: usize) -> Self {
        Self {
            weights,
            stride,
            first_column: 0,
            source: source.as_chunks().0,
            terms: source.len() / width,
            length: width / LANES,
        }
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, rows: &mut [Lanes]) {
        match (TRANSPOSED, self.terms) {
            (true, 1) => self.write_few_terms::<S, 1>(simd, rows),
            (false, 2) => self.write_few_terms::<S, 2>(simd, rows),
            _ => self.write_blocks(simd, rows),
        }
    }

    /// On the way back, a sum is multiplied by the slope that is in its place.
    #[inline(always)]
    fn store<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, sum: V, to: &mut [f32]) {
        if TRANSPOSED { sum * V::from_slice(simd, to) } else { sum }.store_slice(to);
    }

    /// With few terms, a row's weights stay in registers while its samples stream past.
    #[inline(always)]
    fn write_few_terms<S: Simd, const TERMS: usize>(&self, simd: S, rows: &mut [Lanes]) {
        let source: [_; TERMS] = from_fn(|term| &self.source[term * self.length..][..self.length]);
        for (row, values) in rows.chunks_exact_mut(self.length).enumerate() {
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
            for at in 0..self.length {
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

    /// Covers the rows with the largest blocks whose sums stay in the CPU's registers.
    #[inline(always)]
    fn write_blocks<S: Simd>(&self, simd: S, rows: &mut [Lanes]) {
        let count = rows.len() / self.length;
        let (tall_rows, whole_rows) =
            (if S::f32s::LEN == 16 { count - count % 8 } else { 0 }, count - count % 4);
        let columns = self.weights.chunks_exact(if TRANSPOSED { self.stride } else { 1 });
        let terms = &(0..self.terms).zip(self.source.chunks_exact(self.length).zip(columns));
        // Sixteen lanes outrun the second-level cache, so all the rows take a few samples before any takes more.
        let mut at = 0;
        while tall_rows > 0 && at < self.length {
            let mut span = 0;
            for row in (0..tall_rows).step_by(8) {
                span = match self.length - at {
                    6.. => self.write_block::<S, f32x16<S>, 8, 3>(simd, terms, [row, at], rows),
                    2.. => self.write_block::<S, f32x16<S>, 8, 1>(simd, terms, [row, at], rows),
                    _ => self.write_block::<S, f32x8<S>, 8, 1>(simd, terms, [row, at], rows),
                };
            }
            at += span;
        }
        for row in (tall_rows..whole_rows).step_by(4) {
            let mut at = 0;
            while at < self.length {
                at += match (S::f32s::LEN, self.length - at) {
                    (16 | 8, 2..) => self.write_block::<S, f32x16<S>, 4, 1>(simd, terms, [row, at], rows),
                    _ => self.write_block::<S, f32x8<S>, 4, 1>(simd, terms, [row, at], rows),
                };
            }
        }
        for row in whole_rows..count {
            let mut at = 0;
            // One vector alone would wait on its own additions, so a single output's last block takes five.
            while at < self.length {
                at += match (S::f32s::LEN, self.length - at) {
                    (16 | 8, 8..) => self.write_block::<S, f32x16<S>, 1, 4>(simd, terms, [row, at], rows),
                    (_, 5) if !TRANSPOSED => {
                        self.write_block::<S, f32x8<S>, 1, 5>(simd, terms, [row, at], rows)
                    }
                    (_, 4..) => self.write_block::<S, f32x8<S>, 1, 4>(simd, terms, [row, at], rows),
                    _ => self.write_block::<S, f32x8<S>, 1, 1>(simd, terms, [row, at], rows),
                };
            }
        }
    }

    /// Writes `VECTORS` vectors of each of `ROWS` rows, and gives how many [`Lanes`] of a row that is.
    #[inline(always)]
    fn write_block<S: Simd, V: SimdFloat<S, Element = f32>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        terms: &Terms<'a>,
        [first, at]: [usize; 2],
        rows: &mut [Lanes],
    ) -> usize {
        let span = VECTORS * V::LEN / LANES;
        let mut sums = [[V::splat(simd, 0.0); VECTORS]; ROWS];
        let mut weight_rows: [&[f32]; ROWS] = [&[]; ROWS];
        if !TRANSPOSED {
            for row in 0..ROWS {
                let (weights, bias) = self.weights[(first + row) * self.stride..].split_at(self.terms);
                weight_rows[row] = weights;
                sums[row] = [V::splat(simd, bias[0]); VECTORS];
            }
        }
        // Chunks of one length move the bounds checks out of the loop.
        let first_column = self.first_column + first;
        assert!(at <= self.length && span <= self.length - at);
        assert!(!TRANSPOSED || (first_column <= self.stride && ROWS <= self.stride - first_column));
        for (term, (source, column)) in terms.clone() {
            let source = source[at..][..span].as_flattened();
            let column = if TRANSPOSED { &column[first_column..][..ROWS] } else { column };
            for row in 0..ROWS {
                let weight = V::splat(simd, if TRANSPOSED { column[row] } else { weight_rows[row][term] });
                for vector in 0..VECTORS {
                    sums[row][vector] += weight * V::from_slice(simd, &source[vector * V::LEN..][..V::LEN]);
                }
            }
        }
        for row in 0..ROWS {
            let to = rows[(first + row) * self.length + at..][..span].as_flattened_mut();
            for vector in 0..VECTORS {
                Self::store(simd, sums[row][vector], &mut to[vector * V::LEN..][..V::LEN]);
            }
        }
        span
    }
}
