//! The product of the loss's Hessian with a vector, exactly and without forming the Hessian.
//!
//! Let the weights move along a direction. Every number in the forward and backward passes then changes at some rate,
//! which the product rule gives, and the gradient's rate is the Hessian times the direction. Nothing is nudged, so no
//! sample crosses a ReLU's kink.

use super::{Layer, Network, Task, Tile};
use crate::kernels::{MAX_TILE, matrix, pad, weight_gradient};
use crate::pause::in_parts;

/// Roughly the time that the passes over one unit's value take, in multiply-adds.
const UNIT_WORK: usize = 20;

/// Working memory, with rows laid out as a [`Tile`]'s are.
pub(crate) struct Rates(Vec<LayerRates>);

struct LayerRates {
    /// The activation's slopes on the way forwards, which become the deltas on the way back.
    slopes: Vec<f32>,
    /// The rates of those.
    slope_rates: Vec<f32>,
    /// The rates of the units' outputs.
    output_rates: Vec<f32>,
}

impl Network {
    pub(crate) fn new_rates(&self) -> Rates {
        let rates = |layer: &Layer| {
            let rows = || vec![0.0; layer.outputs * MAX_TILE];
            LayerRates { slopes: rows(), slope_rates: rows(), output_rates: rows() }
        };
        Rates(self.layers.iter().map(rates).collect())
    }

    /// Adds to `product` the Hessian of the sum of the tile's losses, times `direction`.
    pub(crate) async fn add_hessian_product(
        &self,
        [weights, direction]: [&[f32]; 2],
        tile: &mut Tile,
        rates: &mut Rates,
        product: &mut [f32],
    ) {
        self.forward(weights, tile).await;
        self.forward_rates([weights, direction], tile, rates).await;
        self.loss(tile, 1.0);
        let (deltas, last) = (tile.rows(self.layers.len()), &mut rates.0[self.layers.len() - 1]);
        last.slopes[..deltas.len()].copy_from_slice(deltas);
        delta_rates(self.task, tile, deltas, &mut last.slope_rates[..deltas.len()]);
        self.backward_rates([weights, direction], tile, rates, product).await;
    }

    /// Leaves the rates of the last layer's sums in its `slope_rates`.
    async fn forward_rates(&self, [weights, direction]: [&[f32]; 2], tile: &Tile, rates: &mut Rates) {
        let width = tile.width();
        for (index, layer) in self.layers.iter().enumerate() {
            let (before, rest) = rates.0.split_at_mut(index);
            let own = &mut rest[0];
            in_parts(layer.outputs, (2 * layer.inputs + UNIT_WORK) * width, |units| {
                let (of_units, rows) = (layer.weights_of(&units), units.start * width..units.end * width);
                let (sum_rates, output_rates) =
                    (&mut own.slope_rates[rows.clone()], &mut own.output_rates[rows.clone()]);
                // z = W·x + b changes because the weights do, and because its inputs do.
                matrix::forward(&direction[of_units.clone()], tile.rows(index), sum_rates, width);
                if let Some(before) = before.last() {
                    let (weights, inputs) =
                        (&weights[of_units], &before.output_rates[..layer.inputs * width]);
                    matrix::forward(weights, inputs, output_rates, width);
                    let biases = weights.iter().skip(layer.inputs).step_by(layer.inputs + 1);
                    let rows = sum_rates.chunks_exact_mut(width).zip(output_rates.chunks_exact(width));
                    for ((sums, more), bias) in rows.zip(biases) {
                        sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more - bias);
                    }
                }
                if index + 1 < self.layers.len() {
                    let (outputs, slopes) =
                        (&tile.rows(index + 1)[rows.clone()], &mut own.slopes[rows.clone()]);
                    let sums = tile.kept_sums(index + 1).get(rows).unwrap_or_default();
                    slopes.copy_from_slice(outputs);
                    self.activation.slopes(slopes, sums);
                    for ((rate, slope), sum_rate) in output_rates.iter_mut().zip(&*slopes).zip(&*sum_rates) {
                        *rate = slope * sum_rate;
                    }
                    self.activation.times_second_derivative(sum_rates, outputs, sums);
                }
            })
            .await;
        }
    }

    async fn backward_rates(
        &self,
        [weights, direction]: [&[f32]; 2],
        tile: &Tile,
        rates: &mut Rates,
        product: &mut [f32],
    ) {
        let width = tile.width();
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let (before, rest) = rates.0.split_at_mut(index);
            let [deltas, delta_rates] =
                [&rest[0].slopes, &rest[0].slope_rates].map(|rows| &rows[..layer.outputs * width]);
            // A weight's gradient is delta × input, and both change. A bias's input is always 1.
            in_parts(layer.outputs, 2 * (layer.inputs + 1) * width, |units| {
                let (rows, product) =
                    (units.start * width..units.end * width, &mut product[layer.weights_of(&units)]);
                weight_gradient::add(&delta_rates[rows.clone()], tile.rows(index), product, tile.len());
                if let Some(before) = before.last() {
                    let biases: Vec<f32> =
                        product.chunks_exact(layer.inputs + 1).map(|row| row[layer.inputs]).collect();
                    weight_gradient::add(
                        &deltas[rows],
                        &before.output_rates[..layer.inputs * width],
                        product,
                        tile.len(),
                    );
                    product
                        .chunks_exact_mut(layer.inputs + 1)
                        .zip(biases)
                        .for_each(|(row, bias)| row[layer.inputs] = bias);
                }
            })
            .await;
            let Some(before) = before.last_mut() else { break };
            // The deltas before are slope ∘ (Wᵀ · deltas), and each of the three factors changes.
            let (weights, direction) = (&weights[layer.range()], &direction[layer.range()]);
            in_parts(layer.inputs, (4 * layer.outputs + UNIT_WORK) * width, |units| {
                let [slopes, total, term] =
                    [&mut before.slopes, &mut before.slope_rates, &mut before.output_rates]
                        .map(|rows| &mut rows[units.start * width..units.end * width]);
                matrix::backward(weights, deltas, (units.start, total), width);
                for (weights, deltas) in [(direction, deltas), (weights, delta_rates)] {
                    term.copy_from_slice(slopes);
                    matrix::backward(weights, deltas, (units.start, term), width);
                    total.iter_mut().zip(&*term).for_each(|(total, term)| *total += term);
                }
                // The first layer's inputs do not change, so its own deltas are not needed.
                if index > 1 {
                    matrix::backward(weights, deltas, (units.start, slopes), width);
                }
            })
            .await;
        }
    }
}

/// Turns the `rates` of the outputs into those of their `deltas`.
fn delta_rates(task: Task, tile: &Tile, deltas: &[f32], rates: &mut [f32]) {
    let width = tile.width();
    match task {
        Task::Regression => rates.iter_mut().for_each(|rate| *rate *= 2.0),
        // A delta's size is the wrong class's probability.
        Task::Classes(2) => {
            rates.iter_mut().zip(deltas).for_each(|(rate, delta)| *rate *= delta.abs() * (1.0 - delta.abs()));
        }
        Task::Classes(_) => {
            for (sample, &label) in tile.targets[..tile.len()].iter().enumerate() {
                // Rates are taken from the label's, which keeps their precision when its probability is nearly 1.
                let (classes, right) =
                    ((sample..rates.len()).step_by(width), label as usize * width + sample);
                let base = rates[right];
                let mean: f32 = classes.clone().map(|at| deltas[at] * (rates[at] - base)).sum();
                classes.for_each(|at| {
                    rates[at] = (deltas[at] + f32::from(at == right)) * (rates[at] - base - mean)
                });
            }
        }
    }
    rates.chunks_exact_mut(width).for_each(|row| pad(row, tile.len(), 0.0));
}
