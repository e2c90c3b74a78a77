//! [`super::matrix`]'s products, fused with tanh, for a hidden layer that has two inputs.
//!
//! So narrow a layer has little arithmetic for each value loaded, and separate passes leave the CPU waiting.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::matrix::add_quads;
use super::{LANES, MAX_TILE, Tanh, dot, sum, vectorized};

/// Taking samples four at a time leaves less padding than [`LANES`] does.
const QUAD: usize = 4;

/// `hidden = tanh(weights · [inputs; 1])`, on padded rows of `len` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], hidden: &mut [f32], len: usize) {
    let width = len.next_multiple_of(LANES);
    // Wider vectors than WebAssembly's are quicker to fill with padding than to stop short.
    let len = if cfg!(target_arch = "wasm32") { len.next_multiple_of(QUAD) } else { width };
    vectorized(
        #[inline(always)]
        || {
            let tanh = black_box(Tanh::FIT);
            let inputs = [&inputs[..len], &inputs[width..][..len]];
            // Each pass finishes one row and starts the next: two short chains keep the CPU busier than one long one.
            let mut spare = [0.0; MAX_TILE];
            let mut started = &mut spare[..len];
            for (weights, row) in weights.as_chunks::<3>().0.iter().zip(hidden.chunks_exact_mut(width)) {
                row[width - QUAD..].fill(0.0);
                finish_and_start(&tanh, started, &mut row[..len], weights, inputs);
                started = &mut row[..len];
            }
            started.iter_mut().for_each(|value| *value = tanh.finish(*value));
        },
    );
}

#[inline(always)]
fn finish_and_start(
    tanh: &Tanh,
    started: &mut [f32],
    next: &mut [f32],
    weights: &[f32; 3],
    [x1, x2]: [&[f32]; 2],
) {
    let [w1, w2, bias] = weights.map(|weight| tanh.scale(weight));
    let (next, x1, x2) = (&mut next[..started.len()], &x1[..started.len()], &x2[..started.len()]);
    for at in 0..started.len() {
        started[at] = tanh.finish(started[at]);
        next[at] = tanh.bound(w1 * x1[at] + bias + w2 * x2[at]);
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
    let [x1, x2, deltas] = [x1, x2, deltas].map(|row| &row.as_chunks::<QUAD>().0[..quads]);
    let hidden_gradient = hidden_gradient.as_chunks_mut::<3>().0;
    dispatch!(Level::new(), simd => {
        let shared = f32x4::load_array(simd, [shared[0], shared[1], shared[2], 0.0]);
        // Each half of a vector is one unit; an odd last unit fills both.
        for first in (0..units).step_by(2) {
            let second = (first + 1).min(units - 1);
            let upper = &hidden[first * width..].as_chunks::<QUAD>().0[..quads];
            let lower = &hidden[second * width..].as_chunks::<QUAD>().0[..quads];
            let mut sums = [f32x8::splat(simd, 0.0); 4];
            for at in 0..quads {
                let h = f32x4::load_array_ref(simd, &upper[at]).combine(f32x4::load_array_ref(simd, &lower[at]));
                let by_h = f32x8::block_splat(f32x4::load_array_ref(simd, &deltas[at])) * h;
                let by_h_squared = by_h * h;
                sums[0] += by_h_squared * f32x8::block_splat(f32x4::load_array_ref(simd, &x1[at]));
                sums[1] += by_h_squared * f32x8::block_splat(f32x4::load_array_ref(simd, &x2[at]));
                sums[2] += by_h_squared;
                sums[3] += by_h;
            }
            let [a, b, c, d] = [sums[0].split(), sums[1].split(), sums[2].split(), sums[3].split()];
            for (unit, sums) in (first..=second).zip([add_quads([a.0, b.0, c.0, d.0]), add_quads([a.1, b.1, c.1, d.1])]) {
                let gradient = <[f32; QUAD]>::from((shared - sums) * output_weights[unit]);
                hidden_gradient[unit].iter_mut().zip(gradient).for_each(|(total, part)| *total += part);
                output_gradient[unit] += sums[3];
            }
        }
    });
}
