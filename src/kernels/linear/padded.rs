//! Matrices whose rows are padded to whole vectors, and their products.

use std::ops::Range;

use super::view::{View, transpose_four};
use crate::kernels::product::Product;
use crate::kernels::{LANES, QUAD, WIDEST};
use crate::pause::in_parts;

/// A row's values come in multiples of the first of these, and its room in multiples of the second: a cache line.
const ROW_UNITS: [usize; 2] = if cfg!(target_arch = "x86_64") { [LANES, WIDEST] } else { [QUAD; 2] };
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
        (self.rows, self.columns, self.stride) = (rows, columns, columns.next_multiple_of(ROW_UNITS[1]));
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
        let (mut first, end, stride) = (blocks.start * BLOCK_ROWS, blocks.end * BLOCK_ROWS, self.stride);
        while first < end {
            // A symmetric product goes in bands of rows, each of which starts further to the right.
            let start = if form == Form::Symmetric { first_column_kept(first) } else { 0 };
            let last = if form == Form::Symmetric { end.min(start + WIDEST) } else { end };
            let columns = start..self.columns.next_multiple_of(ROW_UNITS[0]);
            let out = &mut self.values_mut()[first * stride..last * stride];
            if form == Form::Plain {
                left.times::<false>(first, right, columns).write(out);
            } else {
                left.times::<true>(first, right, columns).write(out);
            }
            first = last;
        }
    }

    /// These `columns` of its product with `right`, from the row `first`.
    fn times<'a, const TRANSPOSED: bool>(
        &'a self,
        first: usize,
        right: &'a Self,
        columns: Range<usize>,
    ) -> Product<'a, TRANSPOSED> {
        Product {
            left: self.values(),
            left_stride: self.stride,
            first_row: first,
            right: &right.values()[..right.rows * right.stride],
            stride: right.stride,
            columns,
            is_layer: false,
        }
    }

    /// Fills in the columns that a symmetric product left out.
    #[inline(never)]
    fn mirror(&mut self) {
        let (rows, stride, values) = (self.rows, self.stride, self.values_mut());
        for row in (WIDEST..rows).step_by(QUAD) {
            let (above, rest) = values.split_at_mut(row * stride);
            transpose_four((above, stride), row, (rest, stride), first_column_kept(row));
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
