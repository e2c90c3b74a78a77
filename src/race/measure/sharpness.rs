//! Sharpness: the largest eigenvalue of the training cost's Hessian, by the Lanczos iteration.
//!
//! Each product with the Hessian adds a row to a small tridiagonal matrix, whose largest eigenvalue rises to the
//! Hessian's. Power iteration would find the largest in size instead, which near a saddle can be negative.

use super::{Moment, Reading};
use crate::pause::{in_parts, spend, zeros};
use crate::problem::Hessian;
use crate::random::{self, Draws, Stream};

/// A measurement holds three more copies of the weights, which a browser must have room for.
pub const MOST_WEIGHTS: usize = 20_000_000;
const MOST_PRODUCTS: usize = 100;
/// Far tighter than the answer needs, since a looser test can settle on the second of two close eigenvalues.
const TOLERANCE: f64 = 2e-4;
/// Roughly the time that a pass in float64 takes for each weight, in multiply-adds.
const PASS_WORK: usize = 30;

pub async fn observe(moment: &mut Moment<'_>) -> Option<Reading> {
    let len = moment.weights.len();
    let mut hessian = Hessian::at(&moment.trainer.problem, moment.weights).await;
    let (mut previous, mut current, mut next) = (zeros(len).await, zeros(len).await, zeros(len).await);
    // The start is the same every time, so the result depends on the weights alone.
    let draws = Draws::new(0, Stream::InitialWeights);
    let draw = |at: usize| random::unit_pair(draws.at(at as u64))[0] - 0.5;
    in_parts(len, PASS_WORK, |part| part.for_each(|at| next[at] = draw(at))).await;

    let (mut length, mut matrix) = (dot(&next, &next).await.sqrt(), Tridiagonal::default());
    loop {
        (previous, current, next) = (current, next, previous);
        in_parts(len, PASS_WORK, |part| current[part].iter_mut().for_each(|it| *it /= length as f32)).await;
        hessian.multiply(&current, &mut next).await;
        let along = dot(&next, &current).await;
        let take_out = |at: usize| along as f32 * current[at] + length as f32 * previous[at];
        in_parts(len, PASS_WORK, |part| part.for_each(|at| next[at] -= take_out(at))).await;
        matrix.rows.push([if matrix.rows.is_empty() { 0.0 } else { length }, along]);
        length = dot(&next, &next).await.sqrt();
        if !length.is_finite() {
            return None;
        }
        spend(5000 * matrix.rows.len()).await;
        let (top, last_component) = matrix.top();
        // Some eigenvalue of the Hessian is within `error` of `top`.
        let (error, scale) = (length * last_component, top.abs().max(1e-3 * matrix.radius()));
        if error <= TOLERANCE * scale || matrix.rows.len() == MOST_PRODUCTS {
            return Some(moment.reading(top));
        }
    }
}

/// The sharpness above which the racer's step overshoots more and more.
pub async fn bound(moment: &mut Moment<'_>) -> Option<Reading> {
    Some(moment.reading(moment.optimizer.stability_bound(moment.step.max(1), moment.total_steps)?))
}

async fn dot(left: &[f32], right: &[f32]) -> f64 {
    let mut sum = 0.0;
    in_parts(left.len(), PASS_WORK, |part| {
        part.for_each(|at| sum += f64::from(left[at]) * f64::from(right[at]))
    })
    .await;
    sum
}

/// A symmetric matrix. Each row is the entry left of the diagonal, and the one on it.
#[derive(Default)]
struct Tridiagonal {
    rows: Vec<[f64; 2]>,
}

impl Tridiagonal {
    /// No eigenvalue is larger in size.
    fn radius(&self) -> f64 {
        3.0 * self.rows.as_flattened().iter().fold(0.0, |most: f64, entry| most.max(entry.abs()))
    }

    /// The largest eigenvalue, by bisection, and the size of the last component of its unit eigenvector.
    fn top(&self) -> (f64, f64) {
        let (mut low, mut high, mut slope) = (-self.radius(), self.radius(), 1.0);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            match self.last_pivot_slope(middle) {
                Some(found) => (high, slope) = (middle, found),
                None => low = middle,
            }
        }
        (high, 1.0 / slope.sqrt())
    }

    /// Eliminates x·I minus the matrix, whose pivots are all positive only if `x` is above every eigenvalue. If so, it
    /// gives the last pivot's derivative by x. At an eigenvalue, that is 1 over the square of the last component.
    fn last_pivot_slope(&self, x: f64) -> Option<f64> {
        let eliminate = |(pivot, slope): (f64, f64), &[beside, diagonal]: &[f64; 2]| {
            let ratio = beside / pivot;
            Some((x - diagonal - beside * ratio, 1.0 + slope * ratio * ratio)).filter(|next| next.0 > 0.0)
        };
        self.rows.iter().try_fold((1.0, 0.0), eliminate).map(|(_, slope)| slope)
    }
}
