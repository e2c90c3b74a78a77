//! Eigenvalues and eigenvectors of a symmetric matrix, in float64.
//!
//! Householder reflections make the matrix tridiagonal, and QR sweeps with Wilkinson's shift then make it diagonal.
//! It is written here because a library's solver can neither pause nor reuse its memory.

use std::ops::Range;

use super::view::View;
use crate::kernels::vectorized;
use crate::pause::{PASS_WORK, in_parts, spend};
use crate::sort::sort_by_number;

/// A smaller entry, as a share of the largest, counts as zero. The input's own rounding is about 1e-7.
const NEGLIGIBLE: f64 = 1e-11;
/// Two or three sweeps find an eigenvalue. This only bounds the loop.
const MOST_SWEEPS: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct Eigen {
    size: usize,
    /// The matrix as it is reduced. Right of the diagonal, each finished row keeps its reflection's vector.
    matrix: Vec<f64>,
    /// One eigenvector in each row, in the end.
    vectors: Vec<f64>,
    diagonal: Vec<f64>,
    off_diagonal: Vec<f64>,
    product: Vec<f64>,
    /// The rows of `vectors`, from the largest eigenvalue down.
    order: Vec<usize>,
}

impl Eigen {
    pub fn bytes(size: usize) -> u64 {
        8 * size as u64 * (2 * size as u64 + 4)
    }

    /// Roughly the time that [`Self::solve`] takes, in float32 multiply-adds.
    pub fn work(size: usize) -> u64 {
        (size as u64).pow(2) * (15 * size as u64 + 400)
    }

    /// Each eigenvalue and its vector of length 1, from the largest down.
    pub fn pairs(&self) -> impl Iterator<Item = (f64, &[f64])> {
        self.order.iter().map(|&row| (self.diagonal[row], &self.vectors[row * self.size..][..self.size]))
    }

    /// Solves the mean of `of` and its transpose. `largest` is the size of its largest entry, which is finite.
    pub async fn solve(&mut self, of: View<'_>, largest: f64) {
        let size = of.rows;
        self.size = size;
        for (list, len) in [(&mut self.matrix, size * size), (&mut self.vectors, size * size)]
            .into_iter()
            .chain([&mut self.diagonal, &mut self.off_diagonal, &mut self.product].map(|list| (list, size)))
        {
            list.clear();
            list.reserve_exact(len);
            list.resize(len, 0.0);
        }
        let half = if largest > 0.0 { 0.5 / largest } else { 0.0 };
        in_parts(size, 4 * PASS_WORK * size, |rows| {
            for row in rows {
                for (column, entry) in self.matrix[row * size..][..size].iter_mut().enumerate() {
                    *entry = half * (f64::from(of.at(row, column)) + f64::from(of.at(column, row)));
                }
            }
        })
        .await;

        for row in 0..size {
            spend(8 * (size - row).pow(2)).await;
            self.reflect(row);
        }
        for row in (0..size).rev() {
            spend(6 * (size - row).pow(2)).await;
            self.gather_reflection(row);
        }
        for row in 0..size {
            (0..row).for_each(|column| self.vectors.swap(row * size + column, column * size + row));
        }
        for last in (1..size).rev() {
            for _ in 0..MOST_SWEEPS {
                let coupled =
                    self.off_diagonal[..last].iter().rev().take_while(|entry| entry.abs() > NEGLIGIBLE);
                let count = coupled.count();
                if count == 0 {
                    break;
                }
                spend(count * (10 * size + 300)).await;
                self.sweep(last - count..last);
            }
        }

        self.diagonal.iter_mut().for_each(|value| *value *= largest);
        self.order.clear();
        self.order.extend(0..size);
        sort_by_number(&mut self.order, |&place| -self.diagonal[place]);
    }

    /// Clears `row` past its off-diagonal entry, by reflecting the rest of the matrix with I - v vᵀ on both sides.
    fn reflect(&mut self, row: usize) {
        let (size, next) = (self.size, row + 1);
        self.diagonal[row] = self.matrix[row * size + row];
        let (done, rest) = self.matrix.split_at_mut(next * size);
        let v = &mut done[row * size + next..];
        let Some((&mut first, tail)) = v.split_first_mut() else { return };
        let tail_square = dot(tail, tail);
        if tail_square <= NEGLIGIBLE * NEGLIGIBLE {
            self.off_diagonal[row] = first;
            return v.fill(0.0);
        }
        let length = (first * first + tail_square).sqrt().copysign(first);
        self.off_diagonal[row] = -length;
        v[0] += length;
        let scale = 1.0 / (length * v[0]).sqrt();
        v.iter_mut().for_each(|entry| *entry *= scale);

        // With p = A v and w = p - (p·v / 2) v, the reflected matrix is A - v wᵀ - w vᵀ.
        let (v, w) = (&*v, &mut self.product[next..]);
        combine_rows(v, rest, size, w);
        let along = 0.5 * dot(w, v);
        w.iter_mut().zip(v).for_each(|(w, v)| *w -= along * v);
        let w = &*w;
        vectorized(
            #[inline(always)]
            move || {
                for (entries, (&v_row, &w_row)) in rest.chunks_exact_mut(size).zip(v.iter().zip(w)) {
                    for (entry, (v, w)) in entries[next..].iter_mut().zip(v.iter().zip(w)) {
                        *entry -= v_row * w + w_row * v;
                    }
                }
            },
        );
    }

    /// Multiplies `vectors` from the left by the reflection of `row`. Going upwards, it fills only a corner.
    fn gather_reflection(&mut self, row: usize) {
        let (size, next) = (self.size, row + 1);
        self.vectors[row * size + row] = 1.0;
        let (v, rest) = (&self.matrix[row * size + next..next * size], &mut self.vectors[next * size..]);
        combine_rows(v, rest, size, &mut self.product[next..]);
        let product = &self.product[next..];
        vectorized(
            #[inline(always)]
            move || {
                for (entries, &v_row) in rest.chunks_exact_mut(size).zip(v) {
                    entries[next..]
                        .iter_mut()
                        .zip(product)
                        .for_each(|(entry, product)| *entry -= v_row * product);
                }
            },
        );
    }

    /// One QR step on the rows that the off-diagonal entries `coupled` join: a rotation for each, from the top.
    fn sweep(&mut self, coupled: Range<usize>) {
        let (size, diagonal, off) = (self.size, &mut self.diagonal, &mut self.off_diagonal);
        let (first, last, vectors) = (coupled.start, coupled.end, &mut self.vectors);
        // The shift is the eigenvalue of the last 2 × 2 block that is nearer to its corner.
        let (gap, square) = (0.5 * (diagonal[last - 1] - diagonal[last]), off[last - 1] * off[last - 1]);
        let shift = diagonal[last] - square / (gap + (gap * gap + square).sqrt().copysign(gap));
        let (mut kept, mut bulge) = (diagonal[first] - shift, off[first]);
        vectorized(
            #[inline(always)]
            move || {
                for row in coupled {
                    let length = (kept * kept + bulge * bulge).sqrt();
                    let (cos, sin) = if length > 0.0 { (kept / length, bulge / length) } else { (1.0, 0.0) };
                    if row > first {
                        off[row - 1] = length;
                    }
                    let mixed = sin * (diagonal[row + 1] - diagonal[row]) + 2.0 * cos * off[row];
                    diagonal[row] += sin * mixed;
                    diagonal[row + 1] -= sin * mixed;
                    off[row] = cos * mixed - off[row];
                    if row + 1 < last {
                        (kept, bulge) = (off[row], sin * off[row + 1]);
                        off[row + 1] *= cos;
                    }
                    let (upper, lower) = vectors[row * size..][..2 * size].split_at_mut(size);
                    for (upper, lower) in upper.iter_mut().zip(lower) {
                        (*upper, *lower) = (cos * *upper + sin * *lower, cos * *lower - sin * *upper);
                    }
                }
            },
        );
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Sets `sum` to the sum of the ends of `rows`, each times its factor.
fn combine_rows(factors: &[f64], rows: &[f64], size: usize, sum: &mut [f64]) {
    sum.fill(0.0);
    vectorized(
        #[inline(always)]
        move || {
            let skipped = size - sum.len();
            for (row, &factor) in rows.chunks_exact(size).zip(factors) {
                sum.iter_mut().zip(&row[skipped..]).for_each(|(sum, entry)| *sum += factor * entry);
            }
        },
    );
}
