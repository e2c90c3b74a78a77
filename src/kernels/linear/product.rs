//! The matrix product, on matrices whose rows are padded to whole vectors.

use std::iter::Zip;
use std::ops::Range;
use std::slice::ChunksExact;

use fearless_simd::{Level, dispatch, prelude::*};

use super::view::View;
use crate::pause::in_parts;

/// The values in the widest vector of any platform, and in a cache line.
const WIDEST: usize = 16;
const ROW_UNIT: usize = if cfg!(target_arch = "x86_64") { WIDEST } else { 4 };
/// The rows of the result that are worked out together.
const BLOCK_ROWS: usize = 4;

/// Row-major. Resizing keeps its memory. What the padding holds never reaches a result.
#[derive(Clone, Debug, Default)]
pub struct Padded {
    memory: Vec<f32>,
    /// Where the first row begins: on a cache line, since a load across two takes twice as long.
    start: usize,
    rows: usize,
    columns: usize,
    stride: usize,
}

/// Which product [`Padded::multiply`] works out.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A B
    Plain,
    /// Aᵀ B
    Transposed,
    /// Aᵀ B, where that is known to be symmetric, so that about half of it can be copied from the rest.
    Symmetric,
}

impl Padded {
    /// The most that a matrix of this size takes on any platform.
    pub fn bytes([rows, columns]: [usize; 2]) -> u64 {
        4 * (rows.next_multiple_of(BLOCK_ROWS) as u64 * columns.next_multiple_of(WIDEST) as u64
            + WIDEST as u64)
    }

    /// The multiply-adds for a result of this size, padding included.
    pub fn work([rows, columns]: [usize; 2], terms: usize) -> u64 {
        rows.next_multiple_of(BLOCK_ROWS) as u64 * row_work(columns, terms) as u64
    }

    fn len(&self) -> usize {
        self.rows.next_multiple_of(BLOCK_ROWS) * self.stride
    }

    fn resize(&mut self, [rows, columns]: [usize; 2]) {
        (self.rows, self.columns, self.stride) = (rows, columns, columns.next_multiple_of(ROW_UNIT));
        if self.memory.len() < self.len() + WIDEST {
            self.memory = vec![0.0; self.len() + WIDEST];
        }
        self.start = (self.memory.as_ptr().addr() / 4).wrapping_neg() % WIDEST;
    }

    /// All the rows, with their padding.
    pub fn values(&self) -> &[f32] {
        &self.memory[self.start..][..self.len()]
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        let len = self.len();
        &mut self.memory[self.start..][..len]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.memory[self.start + row * self.stride..][..self.columns]
    }

    pub fn view(&self) -> View<'_> {
        View::with_stride(self.values(), [self.rows, self.columns], self.stride)
    }

    pub fn set_zero(&mut self, size: [usize; 2]) {
        self.resize(size);
        self.values_mut().fill(0.0);
    }

    pub async fn load(&mut self, from: View<'_>) {
        self.set_zero([from.rows, from.columns]);
        let stride = self.stride;
        from.copy(self.values_mut(), stride).await;
    }

    /// Becomes the product of `left` and `right`.
    pub async fn multiply(&mut self, form: Form, left: &Self, right: &Self) {
        let [rows, terms] =
            if form == Form::Plain { [left.rows, left.columns] } else { [left.columns, left.rows] };
        assert_eq!(terms, right.rows, "shapes are checked when a rule is read");
        self.resize([rows, right.columns]);
        let work = BLOCK_ROWS * row_work(right.columns, terms);
        in_parts(rows.div_ceil(BLOCK_ROWS), work, |blocks| self.write_blocks(form, left, right, blocks))
            .await;
        if form == Form::Symmetric {
            self.mirror();
        }
    }

    #[inline(never)]
    fn write_blocks(&mut self, form: Form, left: &Self, right: &Self, blocks: Range<usize>) {
        let product = Product {
            left: left.values(),
            left_stride: left.stride,
            right: &right.values()[..right.rows * right.stride],
            stride: right.stride,
            terms: right.rows,
            columns: right.columns,
        };
        let out = self.values_mut();
        dispatch!(Level::new(), simd => match form {
            Form::Plain => product.write::<_, false>(simd, blocks, false, out),
            _ => product.write::<_, true>(simd, blocks, form == Form::Symmetric, out),
        });
    }

    /// Fills in the columns that a symmetric product left out.
    fn mirror(&mut self) {
        let (rows, stride, values) = (self.rows, self.stride, self.values_mut());
        for row in WIDEST..rows {
            let (above, rest) = values.split_at_mut(row * stride);
            let left_out = &mut rest[..first_column_kept(row)];
            left_out
                .iter_mut()
                .zip(above.chunks_exact(stride))
                .for_each(|(entry, other)| *entry = other[row]);
        }
    }
}

fn row_work(columns: usize, terms: usize) -> usize {
    // Storing a sum takes about as long as four of its terms.
    columns.next_multiple_of(4) * (terms + 4)
}

/// Where a row of a symmetric product starts to be worked out. It is the same at every vector width.
#[inline(always)]
fn first_column_kept(row: usize) -> usize {
    row - row % WIDEST
}

/// Each term's number, its column of the left factor (if that is stored transposed) and its row of the right.
type Terms<'a> = Zip<Range<usize>, Zip<ChunksExact<'a, f32>, ChunksExact<'a, f32>>>;

struct Product<'a> {
    left: &'a [f32],
    left_stride: usize,
    right: &'a [f32],
    /// Of `right`, and of the result.
    stride: usize,
    terms: usize,
    columns: usize,
}

impl Product<'_> {
    #[inline(always)]
    fn write<S: Simd, const TRANSPOSED: bool>(
        &self,
        simd: S,
        blocks: Range<usize>,
        is_symmetric: bool,
        out: &mut [f32],
    ) {
        let lanes = S::f32s::LEN;
        let left_columns = self.left.chunks_exact(if TRANSPOSED { self.left_stride } else { 1 });
        let terms = &(0..self.terms).zip(left_columns.zip(self.right.chunks_exact(self.stride)));
        for row in blocks.map(|block| block * BLOCK_ROWS) {
            let out = &mut out[row * self.stride..][..BLOCK_ROWS * self.stride];
            let mut column = if is_symmetric { first_column_kept(row) } else { 0 };
            while column < self.columns {
                // The sums must fit in registers, and a CPU with the widest vectors has twice as many.
                column += match (self.columns - column).div_ceil(lanes) {
                    4.. if lanes == WIDEST => {
                        self.write_block::<S, TRANSPOSED, 4>(simd, terms, [row, column], out)
                    }
                    3 if lanes == WIDEST => {
                        self.write_block::<S, TRANSPOSED, 3>(simd, terms, [row, column], out)
                    }
                    2.. => self.write_block::<S, TRANSPOSED, 2>(simd, terms, [row, column], out),
                    _ => self.write_block::<S, TRANSPOSED, 1>(simd, terms, [row, column], out),
                };
            }
        }
    }

    /// Returns how many columns it wrote.
    #[inline(always)]
    fn write_block<S: Simd, const TRANSPOSED: bool, const VECTORS: usize>(
        &self,
        simd: S,
        terms: &Terms,
        [first_row, column]: [usize; 2],
        out: &mut [f32],
    ) -> usize {
        let (lanes, width) = (S::f32s::LEN, VECTORS * S::f32s::LEN);
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; BLOCK_ROWS];
        let mut left_rows: [&[f32]; BLOCK_ROWS] = [&[]; BLOCK_ROWS];
        if !TRANSPOSED {
            for (row, values) in left_rows.iter_mut().enumerate() {
                *values = &self.left[(first_row + row) * self.left_stride..][..self.terms];
            }
        }
        // With these, and chunks of one length, the loop needs no bounds checks.
        assert!(column <= self.stride && width <= self.stride - column);
        assert!(!TRANSPOSED || (first_row <= self.left_stride && BLOCK_ROWS <= self.left_stride - first_row));
        for (term, (left_column, right)) in terms.clone() {
            let right = &right[column..][..width];
            let left_column = if TRANSPOSED { &left_column[first_row..][..BLOCK_ROWS] } else { left_column };
            for (row, sums) in sums.iter_mut().enumerate() {
                let factor = if TRANSPOSED { left_column[row] } else { left_rows[row][term] };
                let factor = S::f32s::splat(simd, factor);
                for (vector, sum) in sums.iter_mut().enumerate() {
                    *sum += factor * S::f32s::from_slice(simd, &right[vector * lanes..][..lanes]);
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let out = &mut out[row * self.stride + column..][..width];
            for (vector, sum) in sums.into_iter().enumerate() {
                sum.store_slice(&mut out[vector * lanes..][..lanes]);
            }
        }
        width
    }
}
