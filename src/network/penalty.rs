//! L1 and L2 penalties on the weights, biases left out.

use super::Layer;
use crate::kernels::{LANES, Pieces, vectorized};

/// Roughly the time that a weight takes, in multiply-adds.
const WORK: usize = 20;

/// Adds `l1·Σ|w| + l2/2·Σw²` to the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Penalty {
    pub l1: f64,
    pub l2: f64,
}

impl Penalty {
    /// The penalty on the weights that this turn covers; its gradient is added to `gradient`.
    #[inline(always)]
    pub fn add_gradient(
        self,
        layers: &[Layer],
        weights: &[f32],
        gradient: &mut [f32],
        pieces: &mut Pieces,
    ) -> f64 {
        if self == Self::default() { 0.0 } else { self.add_nonzero(layers, weights, gradient, pieces) }
    }

    #[inline(never)]
    fn add_nonzero(
        self,
        layers: &[Layer],
        weights: &[f32],
        gradient: &mut [f32],
        pieces: &mut Pieces,
    ) -> f64 {
        let (l1, l2) = (self.l1 as f32, self.l2 as f32);
        let add = |w: f32, gradient: &mut f32| {
            *gradient += l2 * w + if w == 0.0 { 0.0 } else { l1.copysign(w) };
            w.abs() * (l1 + 0.5 * l2 * w.abs())
        };
        vectorized(
            #[inline(always)]
            || {
                let mut lanes = [0.0_f64; LANES];
                for layer in layers {
                    let part = layer.weights_of(&pieces.share(layer.outputs, WORK * layer.inputs));
                    let rows = weights[part.clone()].chunks_exact(layer.inputs + 1);
                    for (row, gradient) in rows.zip(gradient[part].chunks_exact_mut(layer.inputs + 1)) {
                        let (row, row_rest) = row[..layer.inputs].as_chunks::<LANES>();
                        let (gradient, gradient_rest) = gradient[..layer.inputs].as_chunks_mut::<LANES>();
                        for (row, gradient) in row.iter().zip(gradient) {
                            for lane in 0..LANES {
                                lanes[lane] += f64::from(add(row[lane], &mut gradient[lane]));
                            }
                        }
                        for ((&w, gradient), lane) in row_rest.iter().zip(gradient_rest).zip(&mut lanes) {
                            *lane += f64::from(add(w, gradient));
                        }
                    }
                }
                lanes.iter().sum()
            },
        )
    }
}
