//! A dense layer's gradient: for each weight, the sum over a tile's samples of delta × input.
//!
//! A sum runs in [`LANES`] lanes, which a fixed tree then adds. Samples come in quads of four: the even quads go to
//! the first four lanes, and the odd ones to the rest. A wide vector holds a quad of each of several sums, so its width
//! never changes a bit.

use std::hint::black_box;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::{LANES, Lanes, MAX_TILE, QUAD, WIDEST};

/// `gradient += deltas · [inputs; 1]ᵀ`, on padded rows of `len` samples.
#[inline(never)]
pub fn add(deltas: &[f32], inputs: &[f32], gradient: &mut [f32], len: usize) {
    let (inputs, length) = (inputs.as_chunks().0, len.div_ceil(LANES));
    let sums = Sums { inputs, length, quads: len.div_ceil(QUAD).max(2), columns: inputs.len() / length };
    dispatch!(Level::new(), simd => sums.add(simd, deltas.as_chunks().0, gradient));
}

#[derive(Clone, Copy)]
struct Sums<'a> {
    inputs: &'a [Lanes],
    /// The length of a row, in [`Lanes`].
    length: usize,
    /// How many of a row's quads hold any samples, but at least one even and one odd.
    quads: usize,
    columns: usize,
}

/// As many inputs as a vector has lanes, laid out for [`Sums::add_panel`].
///
/// For each [`LANES`] samples it has the even quad and the odd one, each as four vectors: a quad of every input in turn.
type Panel<V> = [[[V; QUAD]; 2]];

impl Sums<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, deltas: &[Lanes], gradient: &mut [f32]) {
        let (lanes, units) = (S::f32s::LEN, deltas.len() / self.length);
        // Laying out a panel takes a pass of its own, which pays only if several units share it.
        let in_panels = if units >= 6 { self.columns - self.columns % lanes } else { 0 };
        let (paired, last) = deltas.split_at((units - units % 2) * self.length);
        if in_panels > 0 {
            let panel = &mut [[[S::f32s::splat(simd, 0.0); QUAD]; 2]; MAX_TILE / LANES][..self.length];
            for first in (0..in_panels).step_by(lanes) {
                self.lay_out(simd, first, panel);
                let mut units = 0..units;
                if const { S::f32s::LEN == WIDEST } {
                    self.add_panel::<S, 4>(simd, (first, panel), deltas, &mut units, gradient);
                }
                self.add_panel::<S, 2>(simd, (first, panel), deltas, &mut units, gradient);
            }
        }
        // What is left: the last few columns, and all of a unit that has no partner.
        let stride = self.columns + 1;
        for (deltas, first_unit, first) in [(paired, 0, in_panels), (last, units - units % 2, 0)] {
            if !deltas.is_empty() {
                self.add_rows(simd, deltas, first, &mut gradient[first_unit * stride..]);
            }
        }
    }

    #[inline(always)]
    fn lay_out<S: Simd>(self, simd: S, first: usize, panel: &mut Panel<S::f32s>) {
        let (each, length) = (S::f32s::LEN / QUAD, panel.len());
        for vector in 0..QUAD {
            let mut rows: [&[Lanes]; QUAD] = [&[]; QUAD];
            for (input, row) in rows[..each].iter_mut().enumerate() {
                *row = &self.inputs[(first + vector * each + input) * length..][..length];
            }
            for (at, halves) in panel.iter_mut().enumerate() {
                for (half, vectors) in halves.iter_mut().enumerate() {
                    let mut quads = S::f32s::splat(simd, 0.0);
                    for (input, to) in quads.as_mut_slice().as_chunks_mut().0.iter_mut().enumerate() {
                        *to = rows[input][at].as_chunks::<QUAD>().0[half];
                    }
                    vectors[vector] = quads;
                }
            }
        }
    }

    /// Adds the panel's columns, from `first`, for the `units` that make whole groups. It takes them off the range.
    #[inline(always)]
    fn add_panel<S: Simd, const GROUP: usize>(
        self,
        simd: S,
        (first, panel): (usize, &Panel<S::f32s>),
        deltas: &[Lanes],
        units: &mut Range<usize>,
        gradient: &mut [f32],
    ) {
        while units.len() >= GROUP {
            let mut rows: [&[Lanes]; GROUP] = [&[]; GROUP];
            for (unit, row) in rows.iter_mut().enumerate() {
                *row = &deltas[(units.start + unit) * self.length..][..self.length];
            }
            let even = half_sums::<S, GROUP, 0>(simd, &panel[..self.length], rows);
            // These wait in memory. Left to choose, Firefox keeps them in registers and evicts the sums that are in use.
            let even = black_box(&even);
            let odd = half_sums::<S, GROUP, 1>(simd, &panel[..self.quads / 2], rows);
            for unit in 0..GROUP {
                let ([a, b, c, d], [e, f, g, h]) = (even[unit], odd[unit]);
                let to = &mut gradient[(units.start + unit) * (self.columns + 1) + first..][..S::f32s::LEN];
                (S::f32s::from_slice(simd, to) + add_quads([a + e, b + f, c + g, d + h])).store_slice(to);
            }
            units.start += GROUP;
        }
    }

    /// Adds the columns from `first` to the bias, for the units whose `deltas` these are.
    #[inline(always)]
    fn add_rows<S: Simd>(self, simd: S, deltas: &[Lanes], first: usize, gradient: &mut [f32]) {
        let whole = self.columns - self.columns % 4;
        for first in (first..whole).step_by(4) {
            self.add_columns::<S, 4>(simd, deltas, first, gradient);
        }
        match self.columns % 4 {
            0 => self.add_columns::<S, 0>(simd, deltas, whole, gradient),
            1 => self.add_columns::<S, 1>(simd, deltas, whole, gradient),
            2 => self.add_columns::<S, 2>(simd, deltas, whole, gradient),
            _ => self.add_columns::<S, 3>(simd, deltas, whole, gradient),
        }
    }

    /// Adds `COLUMNS` columns of the gradient from `first`; fewer than four are the last, and take the bias along.
    #[inline(always)]
    fn add_columns<S: Simd, const COLUMNS: usize>(
        self,
        simd: S,
        deltas: &[Lanes],
        first: usize,
        gradient: &mut [f32],
    ) {
        let mut inputs: [&[Lanes]; COLUMNS] = [&[]; COLUMNS];
        for (column, row) in inputs.iter_mut().enumerate() {
            *row = &self.inputs[(first + column) * self.length..][..self.length];
        }
        for (unit, deltas) in deltas.chunks_exact(self.length).enumerate() {
            let mut sums = [f32x8::splat(simd, 0.0); 4];
            for (at, delta) in deltas.iter().enumerate() {
                let delta = f32x8::load_array_ref(simd, delta);
                for column in 0..COLUMNS {
                    sums[column] += delta * f32x8::load_array_ref(simd, &inputs[column][at]);
                }
                if COLUMNS < 4 {
                    sums[COLUMNS] += delta;
                }
            }
            let [a, b, c, d] = sums;
            let totals = add_quads([add_halves(a), add_halves(b), add_halves(c), add_halves(d)]);
            let to = &mut gradient[unit * (self.columns + 1) + first..][..4.min(COLUMNS + 1)];
            if COLUMNS == 4 {
                (f32x4::from_slice(simd, to) + totals).store_slice(to);
            } else {
                to.iter_mut().zip(<[f32; 4]>::from(totals)).for_each(|(sum, total)| *sum += total);
            }
        }
    }
}

/// Some units' sums with a panel's inputs, over the even quads (`HALF` 0) or the odd ones.
///
/// Taking the halves in turn lets each vector that is loaded serve more sums, with all of them in registers.
#[inline(always)]
fn half_sums<S: Simd, const GROUP: usize, const HALF: usize>(
    simd: S,
    panel: &Panel<S::f32s>,
    mut deltas: [&[Lanes]; GROUP],
) -> [[S::f32s; QUAD]; GROUP] {
    for row in &mut deltas {
        *row = &row[..panel.len()];
    }
    let mut sums = [panel[0][HALF]; GROUP];
    for (sums, deltas) in sums.iter_mut().zip(deltas) {
        for sum in sums {
            *sum *= repeat_quad(simd, &deltas[0], HALF);
        }
    }
    for at in 1..panel.len() {
        for unit in 0..GROUP {
            for vector in 0..QUAD {
                sums[unit][vector] += panel[at][HALF][vector] * repeat_quad(simd, &deltas[unit][at], HALF);
            }
        }
    }
    sums
}

#[inline(always)]
fn repeat_quad<S: Simd>(simd: S, lanes: &Lanes, half: usize) -> S::f32s {
    S::f32s::block_splat(f32x4::from_slice(simd, &lanes[half * QUAD..][..QUAD]))
}

/// The total of each quad of four vectors, in order.
#[inline(always)]
pub fn add_quads<S: Simd, V: SimdFloat<S>>([a, b, c, d]: [V; 4]) -> V {
    if V::LEN == QUAD {
        // The same sums, by shuffles that browsers run faster.
        return add_pairs(add_pairs(a, c), add_pairs(b, d));
    }
    let ((even, odd), (later_even, later_odd)) = (a.deinterleave(b), c.deinterleave(d));
    let ((first, third), (second, fourth)) = (even.deinterleave(later_even), odd.deinterleave(later_odd));
    (first + third) + (second + fourth)
}

#[inline(always)]
pub fn add_halves<S: Simd>(lanes: f32x8<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    low + high
}

/// Adds the halves of each of two vectors, and interleaves the results.
#[inline(always)]
fn add_pairs<S: Simd, V: SimdFloat<S>>(left: V, right: V) -> V {
    left.zip_low(right) + left.zip_high(right)
}
