//! [`super::matrix`]'s products, fused with tanh, for a hidden layer that has two inputs.
//!
//! So narrow a layer has little arithmetic for each value loaded, and separate passes leave the CPU waiting.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::matrix::add_quads;
use super::{LANES, Tanh, dot, sum, vectorized};

/// Taking samples four at a time leaves less padding than [`LANES`] does.
const QUAD: usize = 4;
/// The lanes of an AVX-512 vector.
const WIDEST: usize = 16;

/// `hidden = tanh(weights · [inputs; 1])`, on padded rows of `len` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], hidden: &mut [f32], len: usize) {
    let width = len.next_multiple_of(LANES);
    // Where vectors are wide, padding is quicker than stopping short, and only a run of fixed length fills one.
    let (len, runs) =
        if cfg!(target_arch = "x86_64") { (width, width / WIDEST) } else { (len.next_multiple_of(QUAD), 0) };
    vectorized(
        #[inline(always)]
        || {
            let tanh = black_box(Tanh::FIT);
            let (x1, x2) = inputs.split_at(width);
            let (first, later) = hidden.split_at_mut(width);
            let (mut started, scaled) = (cleared_to(first, len), unit_weights(&tanh, weights, 0));
            for at in 0..len {
                started[at] = start(&tanh, scaled, x1[..len][at], x2[..len][at]);
            }
            for (unit, row) in later.chunks_exact_mut(width).enumerate() {
                let (row, weights) = (cleared_to(row, len), unit_weights(&tanh, weights, unit + 1));
                for run in 0..runs {
                    let at = run * WIDEST;
                    finish_and_start(
                        &tanh,
                        weights,
                        &mut started[at..][..WIDEST],
                        &mut row[at..],
                        &x1[at..],
                        &x2[at..],
                    );
                }
                let at = runs * WIDEST;
                finish_and_start(&tanh, weights, &mut started[at..], &mut row[at..], &x1[at..], &x2[at..]);
                started = row;
            }
            for value in started {
                *value = tanh.finish(*value);
            }
        },
    );
}

/// The row's first `len` values, with the padding after them made finite.
#[inline(always)]
fn cleared_to(row: &mut [f32], len: usize) -> &mut [f32] {
    if let Some(last) = row.last_chunk_mut() {
        *last = [0.0; QUAD];
    }
    &mut row[..len]
}

#[inline(always)]
fn unit_weights(tanh: &Tanh, weights: &[f32], unit: usize) -> [f32; 3] {
    let weights = &weights[3 * unit..][..3];
    [tanh.scale(weights[0]), tanh.scale(weights[1]), tanh.scale(weights[2])]
}

#[inline(always)]
fn start(tanh: &Tanh, [w1, w2, bias]: [f32; 3], x1: f32, x2: f32) -> f32 {
    tanh.bound(w1 * x1 + bias + w2 * x2)
}

/// Finishes one unit's tanh and starts the next one's: two short chains keep the CPU busier than one long one.
#[inline(always)]
fn finish_and_start(
    tanh: &Tanh,
    weights: [f32; 3],
    started: &mut [f32],
    next: &mut [f32],
    x1: &[f32],
    x2: &[f32],
) {
    let (next, x1, x2) = (&mut next[..started.len()], &x1[..started.len()], &x2[..started.len()]);
    for at in 0..started.len() {
        started[at] = tanh.finish(started[at]);
        next[at] = start(tanh, weights, x1[at], x2[at]);
    }
}

/// Adds the gradients of that layer and of a single output after it, whose `deltas` are one row.
///
/// A unit with output weight v has the delta v·d·(1 - h²), so its gradient is v·(Σ d·x - Σ d·h²·x) for each input
/// x. The first sum is the same for every unit.
#[inline(never)]
pub fn add_gradients(
    output_weights: &[f32],
    [inputs, hidden, deltas]: [&[f32]; 3],
    [hidden_gradient, output_gradient]: [&mut [f32]; 2],
    len: usize,
) {
    let (width, units, quads) = (deltas.len(), output_weights.len() - 1, len.div_ceil(QUAD));
    let (x1, x2) = inputs.split_at(width);
    let shared = [dot(deltas, x1), dot(deltas, x2), sum(deltas)];
    output_gradient[units] += shared[2];
    let hidden_gradient = hidden_gradient.as_chunks_mut::<3>().0;
    dispatch!(Level::new(), simd => {
        // Cutting every row to one length here lets the compiler drop the bounds checks in the loop.
        let (x1, x2, deltas) = (quads_of(x1, quads), quads_of(x2, quads), quads_of(deltas, quads));
        let shared = f32x4::load_array(simd, [shared[0], shared[1], shared[2], 0.0]);
        // Each half of a vector is one unit; an odd last unit fills both.
        for first in (0..units).step_by(2) {
            let second = (first + 1).min(units - 1);
            let upper = quads_of(&hidden[first * width..], deltas.len());
            let lower = quads_of(&hidden[second * width..], deltas.len());
            let mut sums = [f32x8::splat(simd, 0.0); 4];
            for at in 0..deltas.len() {
                let h = f32x4::load_array_ref(simd, &upper[at]).combine(f32x4::load_array_ref(simd, &lower[at]));
                let by_h = f32x8::block_splat(f32x4::load_array_ref(simd, &deltas[at])) * h;
                let by_h_squared = by_h * h;
                sums[0] += by_h_squared * f32x8::block_splat(f32x4::load_array_ref(simd, &x1[at]));
                sums[1] += by_h_squared * f32x8::block_splat(f32x4::load_array_ref(simd, &x2[at]));
                sums[2] += by_h_squared;
                sums[3] += by_h;
            }
            let [a, b, c, d] = [sums[0].split(), sums[1].split(), sums[2].split(), sums[3].split()];
            let totals = [add_quads([a.0, b.0, c.0, d.0]), add_quads([a.1, b.1, c.1, d.1])];
            for half in 0..2 {
                if let Some([by_x1, by_x2, bias]) = hidden_gradient.get_mut(first + half) {
                    let parts = (shared - totals[half]) * output_weights[first + half];
                    (*by_x1, *by_x2, *bias) = (*by_x1 + parts[0], *by_x2 + parts[1], *bias + parts[2]);
                    output_gradient[first + half] += totals[half][3];
                }
            }
        }
    });
}

#[inline(always)]
fn quads_of(row: &[f32], count: usize) -> &[[f32; QUAD]] {
    &row.as_chunks().0[..count]
}
