//! The upper-triangular factors of PSGD's preconditioner, and the matrices that they act on.
//!
//! Every loop runs along a row, in a fixed order. Rows are padded with zeros to whole SIMD vectors.

use crate::kernels::{self, LANES, Largest};

/// Row-major. Reshaping keeps its memory, so that a step allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    stride: usize,
    values: Vec<f32>,
}

impl Matrix {
    pub fn bytes(rows: usize, columns: usize) -> u64 {
        4 * rows as u64 * columns.next_multiple_of(LANES) as u64
    }

    pub fn fill(&mut self, rows: usize, columns: usize, value: impl Fn(usize, usize) -> f32) {
        (self.rows, self.columns, self.stride) = (rows, columns, columns.next_multiple_of(LANES));
        self.values.clear();
        self.values.resize(rows * self.stride, 0.0);
        for (row, values) in self.values.chunks_exact_mut(self.stride).enumerate() {
            for (column, out) in values[..columns].iter_mut().enumerate() {
                *out = value(row, column);
            }
        }
    }

    pub fn transpose(&mut self, of: &Self) {
        self.fill(of.columns, of.rows, |row, column| of.at(column, row));
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.values[row * self.stride + column]
    }

    /// A row from the start of the SIMD vector that holds `column`.
    #[inline(always)]
    fn tail(&self, row: usize, column: usize) -> &[f32] {
        &self.values[row * self.stride..][column - column % LANES..self.stride]
    }

    #[inline(always)]
    fn tail_mut(&mut self, row: usize, column: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][column - column % LANES..self.stride]
    }
}

#[inline(always)]
fn add_multiple(sum: &mut [f32], scale: f32, values: &[f32]) {
    let values = &values[..sum.len()];
    for index in 0..sum.len() {
        sum[index] += scale * values[index];
    }
}

/// Adds one multiple of a row and takes away another.
#[inline(always)]
fn add_difference(sum: &mut [f32], (up, added): (f32, &[f32]), (down, taken): (f32, &[f32])) {
    let (added, taken) = (&added[..sum.len()], &taken[..sum.len()]);
    for index in 0..sum.len() {
        sum[index] += up * added[index] - down * taken[index];
    }
}

/// An upper-triangular matrix Q. It acts on a matrix X from the right.
#[derive(Clone, Debug)]
pub struct Triangular(Matrix);

impl Triangular {
    pub fn identity(size: usize) -> Self {
        let mut matrix = Matrix::default();
        matrix.fill(size, size, |row, column| f32::from(row == column));
        Self(matrix)
    }

    pub fn largest_diagonal(&self) -> f32 {
        (0..self.0.rows).map(|index| self.0.at(index, index)).fold(0.0, f32::max)
    }

    pub fn scale(&mut self, by: f32) {
        self.0.values.iter_mut().for_each(|value| *value = kernels::flush_tiny(*value * by));
    }

    /// X becomes X Qᵀ.
    pub fn multiply_transposed(&self, x: &mut Matrix) {
        for i in 0..self.0.rows {
            for row in 0..x.rows {
                x.values[row * x.stride + i] = kernels::dot(x.tail(row, i), self.0.tail(i, i));
            }
        }
    }

    /// X becomes X Q.
    pub fn multiply(&self, x: &mut Matrix) {
        self.eliminate(x, (0..self.0.rows).rev(), |value, diagonal| (value, value * diagonal));
    }

    /// X becomes X Q⁻¹.
    pub fn divide(&self, x: &mut Matrix) {
        self.eliminate(x, 0..self.0.rows, |value, diagonal| (-value / diagonal, value / diagonal));
    }

    /// Adds a multiple of each row i of Q to each row of X. `pivot` gives that multiple and the new
    /// entry in column i, from the old entry and Q's diagonal.
    #[inline(always)]
    fn eliminate(
        &self,
        x: &mut Matrix,
        order: impl Iterator<Item = usize>,
        pivot: impl Fn(f32, f32) -> (f32, f32),
    ) {
        kernels::vectorized(
            #[inline(always)]
            || {
                for i in order {
                    for row in 0..x.rows {
                        let (multiple, entry) = pivot(x.at(row, i), self.0.at(i, i));
                        add_multiple(x.tail_mut(row, i), multiple, self.0.tail(i, i));
                        x.values[row * x.stride + i] = entry;
                    }
                }
            },
        );
    }

    /// Q becomes Q - rate · triu(D) Q / max |D|, where D = AᵀA - BᵀB.
    ///
    /// Row i of triu(AᵀA) Q is the sum over k of A[k, i] · (the sum over j ≥ i of A[k, j] · Q[j]).
    /// Going up the rows, the inner sums are running totals, so a thin A costs no cube.
    pub fn descend(&mut self, a: &Matrix, b: &Matrix, rate: f32, totals: &mut Matrix) {
        let size = self.0.rows;
        totals.fill(2 * a.rows, size, |_, _| 0.0);
        let largest = largest_difference(a, b, totals);
        if largest == 0.0 {
            return;
        }
        let step = rate / largest;
        kernels::vectorized(
            #[inline(always)]
            || {
                for i in (0..size).rev() {
                    for k in 0..a.rows {
                        add_multiple(totals.tail_mut(2 * k, i), a.at(k, i), self.0.tail(i, i));
                        add_multiple(totals.tail_mut(2 * k + 1, i), b.at(k, i), self.0.tail(i, i));
                    }
                    for k in 0..a.rows {
                        let from_b = (step * b.at(k, i), totals.tail(2 * k + 1, i));
                        let from_a = (step * a.at(k, i), totals.tail(2 * k, i));
                        add_difference(self.0.tail_mut(i, i), from_b, from_a);
                    }
                }
            },
        );
    }
}

/// The largest entry of |AᵀA - BᵀB|. It works in the first row of `zeros`, and leaves it zero.
fn largest_difference(a: &Matrix, b: &Matrix, zeros: &mut Matrix) -> f32 {
    kernels::vectorized(
        #[inline(always)]
        || {
            let mut largest = Largest::default();
            for i in 0..a.columns {
                let row = zeros.tail_mut(0, i);
                for k in 0..a.rows {
                    add_difference(row, (a.at(k, i), a.tail(k, i)), (b.at(k, i), b.tail(k, i)));
                }
                for entry in row {
                    largest = largest.with(std::mem::take(entry));
                }
            }
            largest.size()
        },
    )
}
