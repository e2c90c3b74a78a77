//! Arithmetic on lists as long as the weights, which can pause. Sums are in float64, where no square overflows.

use crate::kernels::LANES;
use crate::pause::{PASS_WORK, in_parts};

/// The sum of `term` over each pair of values. Separate totals let the CPU add several at once.
async fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f64, f64) -> f64) -> f64 {
    let mut totals = [0.0; LANES];
    in_parts(a.len(), PASS_WORK, |part| {
        let ((a, a_rest), (b, b_rest)) = (a[part.clone()].as_chunks::<LANES>(), b[part].as_chunks::<LANES>());
        let mut add = |a: &[f32], b: &[f32]| {
            for ((total, &a), &b) in totals.iter_mut().zip(a).zip(b) {
                *total += term(a.into(), b.into());
            }
        };
        a.iter().zip(b).for_each(|(a, b)| add(a, b));
        add(a_rest, b_rest);
    })
    .await;
    totals.iter().sum()
}

pub async fn dot(a: &[f32], b: &[f32]) -> f64 {
    sum_over(a, b, |a, b| a * b).await
}

pub async fn norm(a: &[f32]) -> f64 {
    dot(a, a).await.sqrt()
}

pub async fn sum_of_sizes(a: &[f32]) -> f64 {
    sum_over(a, a, |a, _| a.abs()).await
}

pub async fn distance(a: &[f32], b: &[f32]) -> f64 {
    sum_over(a, b, |a, b| (a - b) * (a - b)).await.sqrt()
}

pub async fn copy(a: &[f32]) -> Vec<f32> {
    let mut copy = Vec::with_capacity(a.len());
    in_parts(a.len(), 4 * PASS_WORK, |part| copy.extend_from_slice(&a[part])).await;
    copy
}

/// Sets each value of `a` from itself and the value of `b` in the same place.
pub async fn update(a: &mut [f32], b: &[f32], new: impl Fn(f64, f64) -> f64) {
    in_parts(a.len(), PASS_WORK, |part| {
        for (a, &b) in a[part.clone()].iter_mut().zip(&b[part]) {
            *a = new((*a).into(), b.into()) as f32;
        }
    })
    .await;
}

/// `a += factor * b`
pub async fn add(a: &mut [f32], factor: f64, b: &[f32]) {
    update(a, b, |a, b| a + factor * b).await;
}

/// `a *= factor`. A factor of zero gives zeros, even where `a` has overflowed.
pub async fn scale(a: &mut [f32], factor: f64) {
    let scaled = |value: f32| if factor == 0.0 { 0.0 } else { (factor * f64::from(value)) as f32 };
    in_parts(a.len(), PASS_WORK, |part| a[part].iter_mut().for_each(|value| *value = scaled(*value))).await;
}

/// `to = from + factor * along`
pub async fn place(to: &mut [f32], from: &[f32], factor: f64, along: &[f32]) {
    in_parts(to.len(), PASS_WORK, |part| {
        for ((to, &from), &along) in to[part.clone()].iter_mut().zip(&from[part.clone()]).zip(&along[part]) {
            *to = (f64::from(from) + factor * f64::from(along)) as f32;
        }
    })
    .await;
}
