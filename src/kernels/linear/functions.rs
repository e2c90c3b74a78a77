//! The functions of matrices that a rule can call, and what each takes in time and memory.

use std::fmt;

use super::eigen::Eigen;
use super::padded::{Form, Padded};
use super::view::View;
use crate::kernels::{LANES, vectorized};
use crate::pause::{PASS_WORK, in_parts, spend};

/// Muon's step X ← X (a + b XᵀX + c (XᵀX)²), which carries singular values towards 1.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.7750, 2.0315];
const NEWTON_SCHULZ_STEPS: u64 = 5;
/// In float32 an eigenvalue below this share of the largest is lost in rounding. A negative power leaves it out.
const LEAST_EIGENVALUE: f64 = 1e-6;
/// A share of a matrix's size that rounding cannot explain, even after a long run.
const BEYOND_ROUNDING: f64 = 1e-2;

/// Why a function has no value for a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsuitable {
    NotFinite,
    NotSymmetric,
    NegativeEigenvalue,
}

impl fmt::Display for Unsuitable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotFinite => "is not finite",
            Self::NotSymmetric => "is not symmetric",
            Self::NegativeEigenvalue => "has a negative eigenvalue, and so only whole powers",
        })
    }
}

/// Working memory. Each function writes its result to `out`, row after row.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    matrices: [Padded; 4],
    eigen: Eigen,
}

/// What one call takes.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// Roughly, in multiply-adds.
    pub work: u64,
    /// Of each part of a [`Workspace`], which grows to the most that any call asks of that part.
    pub bytes: [u64; 5],
}

pub fn product_needs([rows, columns]: [usize; 2], terms: usize) -> Needs {
    let left = Padded::bytes([rows, terms]).max(Padded::bytes([terms, rows]));
    let bytes = [left, Padded::bytes([terms, columns]), Padded::bytes([rows, columns]), 0, 0];
    Needs { work: Padded::work([rows, columns], terms) + bytes.iter().sum::<u64>(), bytes }
}

pub fn orthogonalize_needs([rows, columns]: [usize; 2]) -> Needs {
    let (long, short) = (rows.max(columns), rows.min(columns));
    let step = Padded::work([short, short], long + short) + Padded::work([long, short], short);
    let (tall, square) = (Padded::bytes([long, short]), Padded::bytes([short, short]));
    Needs { work: NEWTON_SCHULZ_STEPS * step + 2 * tall, bytes: [tall, tall, square, square, 0] }
}

/// For a power as well as for eigenvectors.
pub fn eigen_needs(size: usize) -> Needs {
    let square = Padded::bytes([size; 2]);
    Needs { work: Eigen::work(size), bytes: [square, square, square, 0, Eigen::bytes(size)] }
}

impl Workspace {
    pub async fn product(&mut self, left: View<'_>, right: View<'_>, out: &mut [f32]) {
        let [a, b, product, _] = &mut self.matrices;
        let (form, left) =
            if left.is_by_rows() { (Form::Plain, left) } else { (Form::Transposed, left.transposed()) };
        a.load(left).await;
        b.load(right).await;
        product.multiply(form, a, b).await;
        product.view().copy(out, right.columns).await;
    }

    /// Roughly U Vᵀ, for the matrix U S Vᵀ. Zero stays zero.
    pub async fn orthogonalize(
        &mut self,
        values: &[f32],
        [rows, columns]: [usize; 2],
        out: &mut [f32],
    ) -> Result<(), Unsuitable> {
        spend(2 * PASS_WORK * values.len()).await;
        divide_by_norm(values, out)?;
        let [a, b, c] = NEWTON_SCHULZ;
        if rows.min(columns) == 1 {
            // A single row or column has one singular value, its length, so the steps only rescale it.
            let length = (0..NEWTON_SCHULZ_STEPS).fold(1.0, |s, _| s * (a + s * s * (b + c * s * s)));
            out.iter_mut().for_each(|entry| *entry *= length);
            return Ok(());
        }
        // A wide matrix is worked on as its transpose, so that XᵀX is the smaller square.
        let is_wide = rows < columns;
        let [x, next, gram, polynomial] = &mut self.matrices;
        let (mut x, mut next, start) = (x, next, View::new(out, [rows, columns]));
        x.load(if is_wide { start.transposed() } else { start }).await;
        for _ in 0..NEWTON_SCHULZ_STEPS {
            gram.multiply(Form::Symmetric, x, x).await;
            polynomial.multiply(Form::Symmetric, gram, gram).await;
            let (squares, gram) = (polynomial.values_mut(), gram.values());
            vectorized(
                #[inline(always)]
                move || {
                    squares.iter_mut().zip(gram).for_each(|(square, gram)| *square = b * gram + c * *square)
                },
            );
            (0..rows.min(columns)).for_each(|row| polynomial.row_mut(row)[row] += a);
            next.multiply(Form::Plain, x, polynomial).await;
            std::mem::swap(&mut x, &mut next);
        }
        if is_wide { x.view().transposed() } else { x.view() }.copy(out, columns).await;
        Ok(())
    }

    /// As columns, from the largest eigenvalue down, each with its largest entry positive.
    pub async fn eigenvectors(&mut self, of: View<'_>, out: &mut [f32]) -> Result<(), Unsuitable> {
        self.solve(of).await?;
        spend(4 * PASS_WORK * out.len()).await;
        for (column, (_, vector)) in self.eigen.pairs().enumerate() {
            let largest = vector
                .iter()
                .fold(0.0_f64, |most, &entry| if entry.abs() > most.abs() { entry } else { most });
            for (row, entry) in out.chunks_exact_mut(of.rows).zip(vector) {
                row[column] = (largest.signum() * entry) as f32;
            }
        }
        Ok(())
    }

    /// The matrix with the same eigenvectors, and its eigenvalues to `power`. As in a pseudo-inverse, zero stays zero.
    pub async fn power(&mut self, of: View<'_>, power: f64, out: &mut [f32]) -> Result<(), Unsuitable> {
        self.solve(of).await?;
        spend(4 * PASS_WORK * out.len()).await;
        let largest = self.eigen.pairs().fold(0.0, |largest, (value, _)| value.abs().max(largest));
        let [vectors, scaled, product, _] = &mut self.matrices;
        vectors.set_zero([of.rows; 2]);
        scaled.set_zero([of.rows; 2]);
        let (is_whole, least) = (power.floor() == power, LEAST_EIGENVALUE * largest);
        for (row, (value, vector)) in self.eigen.pairs().enumerate() {
            let raised = match value {
                _ if is_whole && value < -least => libm::pow(value, power),
                _ if value < -BEYOND_ROUNDING * largest => return Err(Unsuitable::NegativeEigenvalue),
                _ if power < 0.0 && value <= least => 0.0,
                _ => libm::pow(value.max(0.0), power),
            };
            for ((plain, scaled), entry) in
                vectors.row_mut(row).iter_mut().zip(scaled.row_mut(row)).zip(vector)
            {
                (*plain, *scaled) = (*entry as f32, (raised * entry) as f32);
            }
        }
        product.multiply(Form::Symmetric, vectors, scaled).await;
        product.view().copy(out, of.columns).await;
        Ok(())
    }

    async fn solve(&mut self, of: View<'_>) -> Result<(), Unsuitable> {
        let (mut is_finite, mut largest, mut asymmetry) = (true, 0.0_f32, 0.0_f32);
        in_parts(of.rows, 4 * PASS_WORK * of.columns, |rows| {
            for row in rows {
                for column in 0..=row {
                    let (below, above) = (of.at(row, column), of.at(column, row));
                    is_finite &= below.is_finite() && above.is_finite();
                    largest = largest.max(below.abs()).max(above.abs());
                    asymmetry = asymmetry.max((below - above).abs());
                }
            }
        })
        .await;
        if !is_finite {
            return Err(Unsuitable::NotFinite);
        }
        if f64::from(asymmetry) > BEYOND_ROUNDING * f64::from(largest) {
            return Err(Unsuitable::NotSymmetric);
        }
        self.eigen.solve(of, largest.into()).await;
        Ok(())
    }
}

/// The squares are float64, so that neither a huge matrix nor a tiny one loses its norm.
fn divide_by_norm(values: &[f32], out: &mut [f32]) -> Result<(), Unsuitable> {
    vectorized(
        #[inline(always)]
        move || {
            let square = |value: &f32| f64::from(*value) * f64::from(*value);
            let ((chunks, rest), mut lanes) = (values.as_chunks::<LANES>(), [0.0; LANES]);
            for chunk in chunks {
                lanes.iter_mut().zip(chunk).for_each(|(lane, value)| *lane += square(value));
            }
            let norm = lanes.into_iter().chain(rest.iter().map(square)).sum::<f64>().sqrt();
            let scale = if norm > 0.0 { 1.0 / norm } else { 0.0 };
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = (scale * f64::from(value)) as f32);
            if norm.is_finite() { Ok(()) } else { Err(Unsuitable::NotFinite) }
        },
    )
}
