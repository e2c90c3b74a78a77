//! A matrix in someone else's memory, which can be transposed or repeated without moving it.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x4, prelude::*};

use crate::kernels::QUAD;
use crate::pause::{PASS_WORK, in_parts};

#[derive(Clone, Copy)]
pub struct View<'a> {
    values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a> View<'a> {
    /// `values` holds one row after another.
    pub fn new(values: &'a [f32], [rows, columns]: [usize; 2]) -> Self {
        Self::with_stride(values, [rows, columns], columns)
    }

    /// Each row begins `stride` values after the one before.
    pub(super) fn with_stride(values: &'a [f32], [rows, columns]: [usize; 2], stride: usize) -> Self {
        Self { values, rows, columns, row_step: stride, column_step: 1 }
    }

    pub fn transposed(self) -> Self {
        let Self { values, rows, columns, row_step, column_step } = self;
        Self { values, rows: columns, columns: rows, row_step: column_step, column_step: row_step }
    }

    /// A single row or column, repeated to this size.
    pub fn repeated(self, [rows, columns]: [usize; 2]) -> Self {
        let row_step = if self.rows == 1 { 0 } else { self.row_step };
        let column_step = if self.columns == 1 { 0 } else { self.column_step };
        Self { rows, columns, row_step, column_step, ..self }
    }

    /// Whether its rows lie together in memory, which makes a copy quick.
    pub(super) fn is_by_rows(self) -> bool {
        self.column_step == 1
    }

    #[inline(always)]
    pub fn at(self, row: usize, column: usize) -> f32 {
        self.values[row * self.row_step + column * self.column_step]
    }

    /// Writes the rows to `out`, each `stride` values after the one before.
    pub async fn copy(self, out: &mut [f32], stride: usize) {
        in_parts(self.rows, PASS_WORK * self.columns, |rows| self.copy_rows(rows, out, stride)).await;
    }

    #[inline(never)]
    fn copy_rows(self, rows: Range<usize>, out: &mut [f32], stride: usize) {
        /// A call to copy fewer values than this takes longer than the copying.
        const SHORT_ROW: usize = 16;
        // A transpose goes in blocks of 4 × 4, and what they leave goes a value at a time.
        let blocks_end = if self.row_step == 1 && self.columns >= QUAD {
            rows.end - rows.len() % QUAD
        } else {
            rows.start
        };
        let whole_columns = self.columns - self.columns % QUAD;
        for row in (rows.start..blocks_end).step_by(QUAD) {
            transpose_four(
                (self.values, self.column_step),
                row,
                (&mut out[row * stride..], stride),
                whole_columns,
            );
        }
        for row in rows {
            let (from, out) = (&self.values[row * self.row_step..], &mut out[row * stride..][..self.columns]);
            if self.is_by_rows() && self.columns >= SHORT_ROW {
                out.copy_from_slice(&from[..self.columns]);
            } else {
                for column in if row < blocks_end { whole_columns } else { 0 }..self.columns {
                    out[column] = from[column * self.column_step];
                }
            }
        }
    }
}

/// Writes four columns of one matrix, from `first`, as the first four rows of another. Each matrix has its stride.
///
/// It takes `len` values of each column, which is a multiple of four.
#[inline(never)]
pub(super) fn transpose_four(
    (from, from_stride): (&[f32], usize),
    first: usize,
    (to, to_stride): (&mut [f32], usize),
    len: usize,
) {
    let (mut to, blocks) = (to.chunks_mut(to_stride), len / QUAD);
    let to: [&mut [[f32; QUAD]]; QUAD] =
        from_fn(|_| &mut to.next().unwrap_or_default().as_chunks_mut().0[..blocks]);
    dispatch!(Level::new(), simd => for block in 0..blocks {
        let from = &from[block * QUAD * from_stride + first..];
        let mut rows = [f32x4::splat(simd, 0.0); QUAD];
        for row in 0..QUAD {
            rows[row] = f32x4::from_slice(simd, &from[row * from_stride..][..QUAD]);
        }
        let ((a, b), (c, d)) = (rows[0].interleave(rows[2]), rows[1].interleave(rows[3]));
        let ((a, b), (c, d)) = (a.interleave(c), b.interleave(d));
        for (row, column) in [a, b, c, d].into_iter().enumerate() {
            column.store_array(&mut to[row][block]);
        }
    });
}
