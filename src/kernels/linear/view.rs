//! A matrix in someone else's memory, which can be transposed or repeated without moving it.

use std::ops::Range;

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
        for row in rows {
            let (from, out) = (&self.values[row * self.row_step..], &mut out[row * stride..][..self.columns]);
            if self.is_by_rows() && self.columns >= SHORT_ROW {
                out.copy_from_slice(&from[..self.columns]);
            } else {
                out.iter_mut().enumerate().for_each(|(column, out)| *out = from[column * self.column_step]);
            }
        }
    }
}
