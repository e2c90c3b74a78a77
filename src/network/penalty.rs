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
                let gradient = gradient.as_deref_mut().map(|gradient| &mut gradient[part.clone()]);
                lanes = self.add_rows(layer.inputs, &weights[part], gradient, lanes);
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
        gradient: Option<&mut [f32]>,
        mut lanes: [f64; LANES],
    ) -> [f64; LANES] {
        let (l1, l2, rows) = (self.l1 as f32, self.l2 as f32, rows.chunks_exact(inputs + 1));
        let cost = move |w: f32| f64::from(w.abs() * (l1 + 0.5 * l2 * w.abs()));
        let slope = move |w: f32| l2 * w + if w == 0.0 { 0.0 } else { l1.copysign(w) };
        vectorized(
            #[inline(always)]
            move || {
                for (row, gradient) in
                    rows.clone().zip(gradient.unwrap_or_default().chunks_exact_mut(inputs + 1))
                {
                    row[..inputs].iter().zip(gradient).for_each(|(&w, gradient)| *gradient += slope(w));
                }
                for row in rows {
                    let (vectors, rest) = row[..inputs].as_chunks::<LANES>();
                    for vector in vectors {
                        lanes = std::array::from_fn(|lane| lanes[lane] + cost(vector[lane]));
                    }
                    lanes.iter_mut().zip(rest).for_each(|(lane, &w)| *lane += cost(w));
                }
                lanes
            },
        )
    }
}
