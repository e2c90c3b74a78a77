//! The backward pass in one loop, for two inputs, one hidden layer of any activation, and one or three outputs.
//!
//! It gives the same bits as the separate passes of [`Network::backward`], which on so narrow a network spend more time
//! on loading and storing than on arithmetic.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};

use super::{Activation, Network, Tile};
use crate::kernels::weight_gradient::{self, add_halves, add_quads};
use crate::kernels::{LANES, Lanes, MAX_TILE, QUAD, narrow};

/// The most outputs.
const MOST: usize = 3;

/// For [`LANES`] samples: the two inputs, then the outputs' deltas. Side by side, they need only one address.
type Shared = [Lanes; 2 + MOST];

impl Network {
    pub(super) fn is_shallow(&self) -> bool {
        matches!(self.layers[..], [first, last] if first.inputs == 2 && matches!(last.outputs, 1 | MOST))
    }

    #[inline(never)]
    pub(super) fn shallow_backward(&self, weights: &[f32], tile: &mut Tile, gradient: &mut [f32]) {
        // The paper's network has a shortcut of its own, which follows from tanh's slope.
        if self.activation == Activation::Tanh && self.task.outputs() == 1 {
            return narrow::add_gradients(
                weights,
                [0, 1, 2].map(|level| tile.rows(level)),
                gradient,
                tile.len(),
            );
        }
        self.activation.slopes_at_sums(None, tile.kept_sums_mut(1));
        let mut shared = [Shared::default(); MAX_TILE / LANES];
        let rows = [0, 2].into_iter().flat_map(|level| tile.rows(level).chunks_exact(tile.width()));
        for (index, row) in rows.enumerate() {
            shared.iter_mut().zip(row.as_chunks().0).for_each(|(shared, &lanes)| shared[index] = lanes);
        }
        dispatch!(Level::new(), simd => match self.task.outputs() {
            1 => self.add_hidden_units::<_, 1>(simd, weights, (tile, &shared), gradient),
            _ => self.add_hidden_units::<_, MOST>(simd, weights, (tile, &shared), gradient),
        });
        // The outputs' biases belong to no hidden unit.
        for (output, deltas) in tile.rows(2).chunks_exact(tile.width()).enumerate() {
            let bias = self.layers[1].weights_of(&(output..output + 1)).end - 1;
            weight_gradient::add(deltas, &[], &mut gradient[bias..], tile.len());
        }
    }

    /// Adds the gradients of the weights into and out of each hidden unit.
    #[inline(always)]
    fn add_hidden_units<S: Simd, const OUTPUTS: usize>(
        &self,
        simd: S,
        weights: &[f32],
        (tile, shared): (&Tile, &[Shared]),
        gradient: &mut [f32],
    ) {
        let (length, last) = (tile.width() / LANES, self.layers[1]);
        let one = black_box(1.0);
        let hidden = tile.rows(1).as_chunks().0.chunks_exact(length);
        let mut slopes = tile.kept_sums(1).as_chunks().0.chunks_exact(length);
        let (inward, outward) = gradient.split_at_mut(last.start);
        let weights = &weights[last.start..][..outward.len()];
        for (index, (hidden, inward)) in hidden.zip(inward.as_chunks_mut::<3>().0).enumerate() {
            let place = |output| output * (last.inputs + 1) + index;
            let mut unit = Unit {
                hidden,
                slopes: slopes.next().unwrap_or(hidden),
                shared,
                output_weights: [0.0; OUTPUTS],
                one,
            };
            for output in 0..OUTPUTS {
                unit.output_weights[output] = weights[place(output)];
            }
            let [a, b, c, d, e, f] = unit.quad_sums(simd, self.activation);
            let (totals, later) = (add_quads([a, b, c, d]), add_quads([e, f, e, f]));
            *inward = [inward[0] + totals[0], inward[1] + totals[1], inward[2] + totals[2]];
            for output in 0..OUTPUTS {
                outward[place(output)] += [totals[3], later[0], later[1]][output];
            }
        }
    }
}

struct Unit<'a, const OUTPUTS: usize> {
    hidden: &'a [Lanes],
    /// Read only for an activation that keeps its sums.
    slopes: &'a [Lanes],
    shared: &'a [Shared],
    output_weights: [f32; OUTPUTS],
    one: f32,
}

impl<const OUTPUTS: usize> Unit<'_, OUTPUTS> {
    /// The gradients of its own three weights and then of those to the outputs, each as four lanes still to be added.
    #[inline(always)]
    fn quad_sums<S: Simd>(&self, simd: S, activation: Activation) -> [f32x4<S>; 3 + MOST] {
        let mut sums = [f32x4::splat(simd, 0.0); 3 + MOST];
        if const { S::f32s::LEN == QUAD } {
            // Narrow vectors take the even quads and then the odd ones: the sums of both would not fit in registers.
            for half in 0..2 {
                let lanes = self.sums::<S, f32x4<S>>(simd, activation, half * QUAD);
                for which in 0..3 + OUTPUTS {
                    sums[which] += lanes[which];
                }
            }
        } else {
            let lanes = self.sums::<S, f32x8<S>>(simd, activation, 0);
            for which in 0..3 + OUTPUTS {
                sums[which] = add_halves(lanes[which]);
            }
        }
        sums
    }

    /// Gives each kind of slope a loop of its own.
    #[inline(always)]
    fn sums<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        activation: Activation,
        first_lane: usize,
    ) -> [V; 3 + MOST] {
        use Activation::{Gelu, Linear, Relu, Sigmoid, Sine, Tanh};
        match activation {
            Tanh => self.sweep(simd, Some(Tanh), first_lane),
            Relu => self.sweep(simd, Some(Relu), first_lane),
            Sigmoid => self.sweep(simd, Some(Sigmoid), first_lane),
            Linear => self.sweep(simd, Some(Linear), first_lane),
            Gelu | Sine => self.sweep(simd, None, first_lane),
        }
    }

    /// Sums over the samples, in the lanes from `first_lane`. Without an `activation`, the slopes are the stored ones.
    #[inline(always)]
    fn sweep<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        activation: Option<Activation>,
        first_lane: usize,
    ) -> [V; 3 + MOST] {
        let load = |lanes: &Lanes| V::from_slice(simd, &lanes[first_lane..][..V::LEN]);
        let mut sums = [V::splat(simd, 0.0); 3 + MOST];
        for ((h, slope), [x1, x2, deltas @ ..]) in self.hidden.iter().zip(self.slopes).zip(self.shared) {
            let (h, mut delta) = (load(h), V::splat(simd, 0.0));
            for output in 0..OUTPUTS {
                let term = load(&deltas[output]) * self.output_weights[output];
                delta = if output == 0 { term } else { delta + term };
                sums[3 + output] += load(&deltas[output]) * h;
            }
            delta *= match activation {
                Some(activation) => activation.slope_at_output(h, self.one),
                None => load(slope),
            };
            sums[0] += delta * load(x1);
            sums[1] += delta * load(x2);
            sums[2] += delta;
        }
        sums
    }
}
