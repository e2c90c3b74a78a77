//! [`super::matrix`]'s products, fused with tanh, for a hidden layer that has two inputs.
//!
//! So narrow a layer has little arithmetic for each value loaded, and separate passes leave the CPU waiting.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x4, prelude::*};

use super::weight_gradient::add_quads;
use super::{LANES, NearTanh, QUAD, Tanh, WIDEST, dot, largest_size, sum, vectorized};

/// `hidden = tanh(weights · [inputs; 1])`, on padded rows of `len` samples.
#[inline(never)]
pub fn forward(weights: &[f32], inputs: &[f32], hidden: &mut [f32], len: usize) {
    let width = len.next_multiple_of(LANES);
    // Where vectors are wide, padding is quicker than stopping short, and only a run of fixed length fills one.
    let (len, runs) =
        if cfg!(target_arch = "x86_64") { (width, width / WIDEST) } else { (len.next_multiple_of(QUAD), 0) };
    let farthest = largest_size(inputs);
    vectorized(
        #[inline(always)]
        || {
            let fits = &black_box(Fits { near: NearTanh::FIT, any: Tanh::FIT });
            let inputs = inputs.split_at(width).into();
            let Some((first, later)) = hidden.split_at_mut_checked(width) else { return };
            let (mut started, mut before) = (cleared_to(first, len), Unit::new(fits, weights, farthest));
            let [x1, x2]: [&[f32]; 2] = inputs;
            // The bound changes nothing in a near unit.
            for at in 0..len {
                started[at] = fits.any.bound(before.sum(x1[..len][at], x2[..len][at]));
            }
            for (index, row) in later.chunks_exact_mut(width).enumerate() {
                let (row, unit) =
                    (cleared_to(row, len), Unit::new(fits, &weights[3 * (index + 1)..], farthest));
                let pass = Pass { fits, unit, inputs, runs };
                match (before.is_near, unit.is_near) {
                    (true, true) => pass.finish_and_start::<true, true>(started, row),
                    (true, false) => pass.finish_and_start::<true, false>(started, row),
                    (false, true) => pass.finish_and_start::<false, true>(started, row),
                    (false, false) => pass.finish_and_start::<false, false>(started, row),
                }
                (started, before) = (row, unit);
            }
            for value in started {
                *value = fits.finish(before.is_near, *value);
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

struct Fits {
    near: NearTanh,
    any: Tanh,
}

impl Fits {
    #[inline(always)]
    fn finish(&self, is_near: bool, y: f32) -> f32 {
        if is_near { self.near.finish(y) } else { self.any.finish(y) }
    }
}

#[derive(Clone, Copy)]
struct Unit {
    /// Whether every sum in the tile is within the reach of the shorter fit, as for most units of a wide layer.
    is_near: bool,
    /// Scaled for the fit.
    weights: [f32; 3],
}

impl Unit {
    /// No input is larger than `farthest`.
    #[inline(always)]
    fn new(fits: &Fits, weights: &[f32], farthest: f32) -> Self {
        let [w1, w2, bias] = *weights.first_chunk().expect("three weights a unit");
        let is_near = (w1.abs() + w2.abs()) * farthest + bias.abs() <= NearTanh::REACH;
        let scale = if is_near { fits.near.scale } else { fits.any.scale };
        Self { is_near, weights: [scale * w1, scale * w2, scale * bias] }
    }

    #[inline(always)]
    fn sum(&self, x1: f32, x2: f32) -> f32 {
        self.weights[0] * x1 + self.weights[2] + self.weights[1] * x2
    }
}

struct Pass<'a> {
    fits: &'a Fits,
    /// The one to start.
    unit: Unit,
    inputs: [&'a [f32]; 2],
    /// How many runs of [`WIDEST`] samples to take first.
    runs: usize,
}

impl Pass<'_> {
    /// Finishes one unit's tanh and starts the next one's: two short chains keep the CPU busier than one long one.
    #[inline(always)]
    fn finish_and_start<const WAS_NEAR: bool, const IS_NEAR: bool>(
        &self,
        started: &mut [f32],
        next: &mut [f32],
    ) {
        let ([x1, x2], runs) = (self.inputs, self.runs);
        let (started_runs, next_runs) =
            (&mut started.as_chunks_mut::<WIDEST>().0[..runs], &mut next.as_chunks_mut::<WIDEST>().0[..runs]);
        let (x1_runs, x2_runs) = (&x1.as_chunks::<WIDEST>().0[..runs], &x2.as_chunks::<WIDEST>().0[..runs]);
        for run in 0..runs {
            self.sweep::<WAS_NEAR, IS_NEAR>(
                &mut started_runs[run],
                &mut next_runs[run],
                &x1_runs[run],
                &x2_runs[run],
            );
        }
        let at = runs * WIDEST;
        self.sweep::<WAS_NEAR, IS_NEAR>(&mut started[at..], &mut next[at..], &x1[at..], &x2[at..]);
    }

    #[inline(always)]
    fn sweep<const WAS_NEAR: bool, const IS_NEAR: bool>(
        &self,
        started: &mut [f32],
        next: &mut [f32],
        x1: &[f32],
        x2: &[f32],
    ) {
        let (next, x1, x2) = (&mut next[..started.len()], &x1[..started.len()], &x2[..started.len()]);
        for at in 0..started.len() {
            started[at] = self.fits.finish(WAS_NEAR, started[at]);
            let sum = self.unit.sum(x1[at], x2[at]);
            next[at] = if IS_NEAR { sum } else { self.fits.any.bound(sum) };
        }
    }
}

/// Adds the gradients of that layer and of a single output after it, whose `deltas` are one row.
///
/// A unit with output weight v has the delta v·d·(1 - h²), so its gradient is v·(Σ d·x - Σ d·h²·x) for each input
/// x. The first sum is the same for every unit.
#[inline(never)]
pub fn add_gradients(
    weights: &[f32],
    [inputs, hidden, deltas]: [&[f32]; 3],
    gradient: &mut [f32],
    len: usize,
) {
    // Each hidden unit has three weights of its own and one to the output, which also has a bias.
    let units = weights.len() / 4;
    let (output_weights, (hidden_gradient, output_gradient)) =
        (&weights[3 * units..], gradient.split_at_mut(3 * units));
    let (x1, x2) = inputs.split_at(deltas.len());
    let shared = [dot(deltas, x1), dot(deltas, x2), sum(deltas), 0.0];
    output_gradient[units] += shared[2];
    let layer = Backward {
        samples: [deltas, x1, x2],
        hidden,
        output_weights: &output_weights[..units],
        shared,
        quads: len.div_ceil(QUAD),
    };
    dispatch!(Level::new(), simd => layer.add(simd, hidden_gradient.as_chunks_mut().0, output_gradient));
}

struct Backward<'a> {
    /// The rows of d, x1 and x2.
    samples: [&'a [f32]; 3],
    hidden: &'a [f32],
    output_weights: &'a [f32],
    /// Σ d·x1, Σ d·x2 and Σ d.
    shared: [f32; QUAD],
    quads: usize,
}

impl Backward<'_> {
    /// A vector holds four samples of several units, so its width does not change the order of any sum.
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, hidden: &mut [[f32; 3]], output: &mut [f32]) {
        // Last unit first, which leaves in the cache the rows that the next forward pass starts on.
        let mut left = self.output_weights.len();
        while S::f32s::LEN == WIDEST && left >= 4 {
            left -= 4;
            self.add_units(
                simd,
                left,
                hidden,
                output,
                #[inline(always)]
                |[a, b, c, d]| a.combine(b).combine(c.combine(d)),
            );
        }
        while left >= 2 {
            left -= 2;
            self.add_units(
                simd,
                left,
                hidden,
                output,
                #[inline(always)]
                |[a, b]| a.combine(b),
            );
        }
        if left == 1 {
            self.add_units(
                simd,
                0,
                hidden,
                output,
                #[inline(always)]
                |[a]| a,
            );
        }
    }

    #[inline(always)]
    fn add_units<S: Simd, V: SimdFloat<S, Element = f32, Block = f32x4<S>>, const UNITS: usize>(
        &self,
        simd: S,
        first: usize,
        hidden_gradient: &mut [[f32; 3]],
        output_gradient: &mut [f32],
        stack: impl Fn([f32x4<S>; UNITS]) -> V,
    ) {
        let [deltas, x1, x2] = self.samples;
        let mut rows: [&[[f32; QUAD]]; UNITS] = [&[]; UNITS];
        for (unit, row) in rows.iter_mut().enumerate() {
            *row = quads_of(&self.hidden[(first + unit) * deltas.len()..], self.quads);
        }
        // Rows of one length let the compiler drop the bounds checks in the loop.
        let (deltas, x1, x2) =
            (quads_of(deltas, self.quads), quads_of(x1, self.quads), quads_of(x2, self.quads));
        let mut sums = [V::splat(simd, 0.0); 4];
        for at in 0..self.quads {
            let mut quads = [f32x4::splat(simd, 0.0); UNITS];
            for unit in 0..UNITS {
                quads[unit] = f32x4::load_array_ref(simd, &rows[unit][at]);
            }
            let h = stack(quads);
            let by_h = V::block_splat(f32x4::load_array_ref(simd, &deltas[at])) * h;
            let by_h_squared = by_h * h;
            sums[0] += by_h_squared * V::block_splat(f32x4::load_array_ref(simd, &x1[at]));
            sums[1] += by_h_squared * V::block_splat(f32x4::load_array_ref(simd, &x2[at]));
            sums[2] += by_h_squared;
            sums[3] += by_h;
        }
        let weights = &self.output_weights[first..][..UNITS];
        let (hidden_gradient, output_gradient) =
            (&mut hidden_gradient[first..][..UNITS], &mut output_gradient[first..][..UNITS]);
        for unit in 0..UNITS {
            let mut quads = [f32x4::splat(simd, 0.0); 4];
            for which in 0..4 {
                quads[which] = f32x4::from_slice(simd, &sums[which].as_slice()[QUAD * unit..][..QUAD]);
            }
            let totals = add_quads(quads);
            let parts = (f32x4::load_array(simd, self.shared) - totals) * weights[unit];
            let [by_x1, by_x2, bias] = hidden_gradient[unit];
            hidden_gradient[unit] = [by_x1 + parts[0], by_x2 + parts[1], bias + parts[2]];
            output_gradient[unit] += totals[3];
        }
    }
}

#[inline(always)]
fn quads_of(row: &[f32], count: usize) -> &[[f32; QUAD]] {
    &row.as_chunks().0[..count]
}
