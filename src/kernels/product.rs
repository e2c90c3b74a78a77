//! The matrix product, which serves a network's layers and the linear algebra of rules.
//!
//! Vector lanes hold neighbouring columns of the result. Every sum adds its terms in order, so neither the width of a
//! vector nor the size of a block changes a bit.

use std::iter::Zip;
use std::ops::Range;
use std::slice::ChunksExact;

use fearless_simd::{Level, dispatch, f32x4, f32x8, f32x16, prelude::*};

use super::{LANES, QUAD, WIDEST};

/// About as many values as a first-level cache holds.
const CACHED: usize = 8_000;

/// Some columns of `left · right`, or with `TRANSPOSED` of `leftᵀ · right`. All the matrices are row-major.
pub(super) struct Product<'a, const TRANSPOSED: bool> {
    pub left: &'a [f32],
    pub left_stride: usize,
    /// The first row of the result to write.
    pub first_row: usize,
    /// One row for each term of a sum.
    pub right: &'a [f32],
    /// Of `right`, and of the result.
    pub stride: usize,
    /// A multiple of [`LANES`] of them, or of four where vectors are that narrow and the rows come in fours.
    pub columns: Range<usize>,
    /// Whether `left` is a layer's weights. A sum then starts from the bias after its row of weights or, with
    /// `TRANSPOSED`, is multiplied by the slope that is in its place.
    pub is_layer: bool,
}

/// Each term's number, its row of `right` and, if transposed, its row of `left`.
type Terms<'a> = Zip<Range<usize>, Zip<ChunksExact<'a, f32>, ChunksExact<'a, f32>>>;

impl<'a, const TRANSPOSED: bool> Product<'a, TRANSPOSED> {
    /// Writes as many rows as `out` has.
    #[inline(never)]
    pub fn write(&self, out: &mut [f32]) {
        dispatch!(Level::new(), simd => self.write_all(simd, out));
    }

    #[inline(always)]
    fn write_all<S: Simd>(&self, simd: S, out: &mut [f32]) {
        let left = self.left.chunks_exact(if TRANSPOSED { self.left_stride } else { 1 });
        let right = self.right.chunks_exact(self.stride);
        let terms = &(0..right.len()).zip(right.zip(left));
        // Narrow vectors would pass down the columns of a large `left` many times, and miss the cache each time.
        // So there a few rows are finished before the next are started.
        let is_by_rows = TRANSPOSED && S::f32s::LEN < WIDEST && self.left.len() > CACHED;
        let (count, mut first) = (out.len() / self.stride, 0);
        while first < count {
            let mut rows = first..if is_by_rows { count.min(first + 4) } else { count };
            first = rows.end;
            // A block's sums must fit in registers, and a CPU with the widest vectors has twice as many.
            if const { S::f32s::LEN == WIDEST } {
                self.write_rows::<S, 8>(simd, terms, &mut rows, out);
            }
            self.write_rows::<S, 4>(simd, terms, &mut rows, out);
            if const { !TRANSPOSED } {
                self.write_rows::<S, 3>(simd, terms, &mut rows, out);
            }
            self.write_rows::<S, 1>(simd, terms, &mut rows, out);
        }
    }

    /// Writes the `rows` that make whole groups of `ROWS`, and takes them off the range.
    #[inline(always)]
    fn write_rows<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        terms: &Terms<'a>,
        rows: &mut Range<usize>,
        out: &mut [f32],
    ) {
        let whole = rows.start..rows.end - rows.len() % ROWS;
        rows.start = whole.end;
        let mut at = self.columns.start;
        macro_rules! blocks {
            ($count:literal of $vector:ident) => {
                self.write_blocks::<S, $vector<S>, ROWS, $count>(simd, terms, whole.clone(), at, out)
            };
        }
        // All the rows take a few columns before any takes more, which keeps those of `right` in the nearest cache.
        while !whole.is_empty() && at < self.columns.end {
            at += match self.columns.end - at {
                // One vector alone would wait on its own additions, so a single row takes four, and five at its end.
                64.. if const { ROWS == 1 && S::f32s::LEN > QUAD } => blocks!(4 of f32x16),
                40 if const { ROWS == 1 && !TRANSPOSED } => blocks!(5 of f32x8),
                32.. if const { ROWS == 1 } => blocks!(4 of f32x8),
                48.. if const { ROWS > 1 && S::f32s::LEN == WIDEST } => blocks!(3 of f32x16),
                32.. if const { ROWS == 8 } => blocks!(2 of f32x16),
                16.. if const { ROWS > 1 && S::f32s::LEN > QUAD } => blocks!(1 of f32x16),
                ..LANES if const { ROWS == 4 && S::f32s::LEN == QUAD } => blocks!(1 of f32x4),
                _ => blocks!(1 of f32x8),
            };
        }
    }

    /// Writes `VECTORS` vectors of the `rows`, from the column `at`, and gives how many columns that is.
    #[inline(always)]
    fn write_blocks<S: Simd, V: SimdFloat<S, Element = f32>, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        terms: &Terms<'a>,
        rows: Range<usize>,
        at: usize,
        out: &mut [f32],
    ) -> usize {
        let (span, count) = (VECTORS * V::LEN, self.right.len() / self.stride);
        for first in rows.step_by(ROWS) {
            let mut sums = [[V::splat(simd, 0.0); VECTORS]; ROWS];
            let mut left_rows: [&[f32]; ROWS] = [&[]; ROWS];
            if !TRANSPOSED {
                for row in 0..ROWS {
                    let (factors, after) =
                        self.left[(self.first_row + first + row) * self.left_stride..].split_at(count);
                    left_rows[row] = factors;
                    sums[row] = [V::splat(simd, if self.is_layer { after[0] } else { 0.0 }); VECTORS];
                }
            }
            // With these, and chunks of one length, the loop needs no bounds checks.
            let column = self.first_row + first;
            assert!(at <= self.stride && span <= self.stride - at);
            assert!(!TRANSPOSED || (column <= self.left_stride && ROWS <= self.left_stride - column));
            for (term, (right, left)) in terms.clone() {
                let (right, left) =
                    (&right[at..][..span], if TRANSPOSED { &left[column..][..ROWS] } else { left });
                for row in 0..ROWS {
                    let factor = V::splat(simd, if TRANSPOSED { left[row] } else { left_rows[row][term] });
                    for vector in 0..VECTORS {
                        sums[row][vector] +=
                            factor * V::from_slice(simd, &right[vector * V::LEN..][..V::LEN]);
                    }
                }
            }
            for row in 0..ROWS {
                let to = &mut out[(first + row) * self.stride + at..][..span];
                for vector in 0..VECTORS {
                    let (sum, to) = (sums[row][vector], &mut to[vector * V::LEN..][..V::LEN]);
                    if TRANSPOSED && self.is_layer { sum * V::from_slice(simd, to) } else { sum }
                        .store_slice(to);
                }
            }
        }
        span
    }
}
