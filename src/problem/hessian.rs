//! The second derivatives of the training cost.

use super::fixed_sample::FixedSample;
use super::{Landscape, Learning, Problem};
use crate::network::{Rates, Tile};
use crate::pause::{PASS_WORK, in_parts, spend};

/// The Hessian at some weights, as something to multiply vectors by.
pub(crate) enum Hessian<'a> {
    Network(Box<NetworkHessian<'a>>),
    Landscape([[f64; 2]; 2]),
}

/// Every product is on the same points, or they would not be products with one matrix.
pub(crate) struct NetworkHessian<'a> {
    learning: &'a Learning,
    weights: &'a [f32],
    sample: FixedSample,
    tile: Tile,
    rates: Rates,
}

impl<'a> Hessian<'a> {
    pub async fn at(problem: &'a Problem, weights: &'a [f32]) -> Self {
        match problem {
            Problem::Learning(learning) => {
                let (network, sample) = (learning.network(), learning.fixed_sample().await);
                let (tile, rates) = (network.new_tile(), network.new_rates());
                Self::Network(Box::new(NetworkHessian { learning, weights, sample, tile, rates }))
            }
            Problem::Landscape(landscape) => {
                spend(8 * landscape.work()).await;
                Self::Landscape(second_derivatives(landscape, [weights[0].into(), weights[1].into()]))
            }
        }
    }

    pub async fn multiply(&mut self, vector: &[f32], product: &mut [f32]) {
        match self {
            Self::Network(hessian) => hessian.multiply(vector, product).await,
            Self::Landscape(rows) => {
                for (value, [by_x, by_y]) in product.iter_mut().zip(*rows) {
                    *value = (by_x * f64::from(vector[0]) + by_y * f64::from(vector[1])) as f32;
                }
            }
        }
    }
}

impl NetworkHessian<'_> {
    async fn multiply(&mut self, vector: &[f32], product: &mut [f32]) {
        let Self { learning, weights, sample, tile, rates } = self;
        let network = learning.network();
        in_parts(product.len(), PASS_WORK, |part| product[part].fill(0.0)).await;
        for part in &sample.0 {
            part.load(tile, 0, part.ids.len());
            network.add_hessian_product([weights, vector], tile, rates, product).await;
        }
        // The L1 penalty is straight wherever it has a slope, and neither penalty touches a bias.
        let (share, l2) = (1.0 / learning.fixed_sample_len() as f32, learning.penalty.l2 as f32);
        for layer in network.layers() {
            let columns = layer.inputs + 1;
            in_parts(layer.outputs, PASS_WORK * columns, |units| {
                for first in units.map(|unit| layer.start + unit * columns) {
                    let bias = first + layer.inputs;
                    (first..bias).for_each(|at| product[at] = share * product[at] + l2 * vector[at]);
                    product[bias] *= share;
                }
            })
            .await;
        }
    }
}

/// By differences of the exact gradient, in float64.
fn second_derivatives(landscape: &Landscape, at: [f64; 2]) -> [[f64; 2]; 2] {
    let [[xx, xy], [yx, yy]] = [0, 1].map(|axis| {
        let nudge = 1e-7 * at[axis].abs().max(0.01);
        let slopes = |nudges: f64| {
            let mut moved = at;
            moved[axis] += nudges * nudge;
            landscape.slopes(moved)
        };
        let change = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|part| (to[part] - from[part]) / nudge);
        // A kink, as in `abs`, makes a huge difference on one side of the point. The other side has the curvature.
        let sides = [change(slopes(-2.0), slopes(-1.0)), change(slopes(1.0), slopes(2.0))];
        let [below, above] = sides.map(|[x, y]| x.abs() + y.abs());
        sides[usize::from(above < below || below.is_nan())]
    });
    [[xx, (xy + yx) / 2.0], [(xy + yx) / 2.0, yy]]
}
