//! L1 and L2 penalties on the weights, biases left out.

use super::Layer;
use crate::kernels::{LANES, vectorized};
use crate::pause::in_parts;

/// Roughly the time that a weight takes, in multiply-adds.
const WORK: usize = 20;

/// Adds `l1·Σ|w| + l2/2·Σw²` to the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Penalty {
    /// Pulls every weight towards zero equally hard.
    pub l1: f64,
    /// Pulls each weight towards zero in proportion to its size.
    pub l2: f64,
}

impl Penalty {
    /// Gives the penalty, and adds its gradient to `gradient` if there is one.
    pub(crate) async fn add(
        self,
        layers: &[Layer],
        weights: &[f32],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let mut lanes = [0.0; LANES];
        for layer in layers {
            in_parts(layer.outputs, WORK * layer.inputs, |units| {
                let part = layer.weights_of(&units);
                lanes = match &mut gradient {
                    Some(gradient) => {
                        self.add_rows(layer.inputs, &weights[part.clone()], &mut gradient[part], lanes)
                    }
                    None => {
                        self.add_rows(layer.inputs, &weights[part.clone()], &mut vec![0.0; part.len()], lanes)
                    }
                };
            })
            .await;
        }
        lanes.iter().sum()
    }

    #[inline(never)]
    fn add_rows(
        self,
        inputs: usize,
        rows: &[f32],
        gradient: &mut [f32],
        mut lanes: [f64; LANES],
    ) -> [f64; LANES] {
        let (l1, l2) = (self.l1 as f32, self.l2 as f32);
        let add = move |w: f32, gradient: &mut f32| {
            *gradient += l2 * w + if w == 0.0 { 0.0 } else { l1.copysign(w) };
            f64::from(w.abs() * (l1 + 0.5 * l2 * w.abs()))
        };
        vectorized(
            #[inline(always)]
            move || {
                for (row, gradient) in
                    rows.chunks_exact(inputs + 1).zip(gradient.chunks_exact_mut(inputs + 1))
                {
                    let (row, row_rest) = row[..inputs].as_chunks::<LANES>();
                    let (gradient, gradient_rest) = gradient[..inputs].as_chunks_mut::<LANES>();
                    for (row, gradient) in row.iter().zip(gradient) {
                        for lane in 0..LANES {
                            lanes[lane] += add(row[lane], &mut gradient[lane]);
                        }
                    }
                    for ((&w, gradient), lane) in row_rest.iter().zip(gradient_rest).zip(&mut lanes) {
                        *lane += add(w, gradient);
                    }
                }
                lanes
            },
        )
    }
}
