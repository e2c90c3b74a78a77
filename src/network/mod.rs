//! A dense network: the forward pass, the loss and the backward pass, on one flat list of weights.

mod activation;
mod hessian;
mod layer;
mod loss;
mod penalty;
mod shallow;
mod tile;

pub(crate) use crate::kernels::MAX_TILE;
pub use activation::Activation;
pub(crate) use hessian::Rates;
pub use layer::{Init, Layer};
pub use loss::{Prediction, Task};
pub use penalty::Penalty;
pub(crate) use tile::Tile;

use crate::kernels::{matrix, narrow, weight_gradient};
use crate::pause::{count, in_parts, spend};

/// Roughly the time that an activation takes, and that a sample's loss takes, in multiply-adds.
const UNIT_WORK: usize = 8;
const SAMPLE_WORK: usize = 30;

/// A network's shape. Its weights are kept apart, since every racer has its own.
#[derive(Clone, Debug)]
pub struct Network {
    layers: Vec<Layer>,
    activation: Activation,
    task: Task,
}

impl Network {
    /// The forward pass. For each layer, z = W·x + b and h = activation(z); the last layer's outputs are its z.
    pub(crate) async fn forward(&self, weights: &[f32], tile: &mut Tile) {
        let (len, width) = (tile.len(), tile.width());
        for (index, layer) in self.layers.iter().enumerate() {
            in_parts(layer.outputs, (layer.inputs + 1 + UNIT_WORK) * width, |units| {
                let weights = &weights[layer.weights_of(&units)];
                let (inputs, outputs, kept_sums) = tile.inputs_and_units(index, &units);
                if index == 0 && self.starts_narrow() {
                    return narrow::forward(weights, inputs, outputs, len);
                }
                let is_hidden = index + 1 < self.layers.len();
                let sums =
                    if is_hidden && self.activation.keeps_sums() { &mut *kept_sums } else { &mut *outputs };
                matrix::forward(weights, inputs, sums, width);
                if is_hidden {
                    self.activation.apply(outputs, kept_sums);
                }
            })
            .await;
        }
    }

    /// The backward pass, which adds to `gradient`. A unit's delta is the loss's derivative by its sum z.
    ///
    /// [`Task::loss`] has put the outputs' deltas in their place, and each layer's deltas overwrite its units in turn.
    /// A network on two inputs with one hidden layer does the same sums in one loop.
    pub(crate) async fn backward(&self, weights: &[f32], tile: &mut Tile, gradient: &mut [f32]) {
        let (len, width) = (tile.len(), tile.width());
        if self.is_shallow() {
            spend(2 * weights.len() * width).await;
            return self.shallow_backward(weights, tile, gradient);
        }
        for (index, layer) in self.layers.iter().enumerate().rev() {
            // A weight's gradient is its unit's delta times its input, summed over the samples.
            in_parts(layer.outputs, (layer.inputs + 1) * width, |units| {
                let (inputs, deltas, _) = tile.inputs_and_units(index, &units);
                weight_gradient::add(deltas, inputs, &mut gradient[layer.weights_of(&units)], len);
            })
            .await;
            if index == 0 {
                break;
            }
            // The chain rule: the deltas of the layer before are slope ∘ (Wᵀ · deltas).
            in_parts(layer.inputs, layer.outputs * width, |units| {
                let (before, kept_sums, deltas) = tile.units_and_next(index, &units);
                self.activation.slopes(before, kept_sums);
                matrix::backward(&weights[layer.range()], deltas, (units.start, before), width);
            })
            .await;
        }
    }

    /// The sum of the tile's losses after a forward pass. It leaves `scale` times their derivatives in the outputs.
    pub(crate) fn loss(&self, tile: &mut Tile, scale: f32) -> f32 {
        count(SAMPLE_WORK * tile.width());
        self.task.loss(tile, scale)
    }

    /// Whether the first layer is tanh on two inputs, as on every pattern by default, and so has a fused kernel.
    fn starts_narrow(&self) -> bool {
        self.activation == Activation::Tanh && self.layers.len() > 1 && self.layers[0].inputs == 2
    }

    pub(crate) fn new(inputs: usize, hidden: &[usize], activation: Activation, task: Task) -> Self {
        let widths = [&[inputs], hidden, &[task.outputs()]].concat();
        Self { layers: Layer::stack(&widths), activation, task }
    }

    /// From the first hidden layer to the output layer.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// What its hidden units apply to their sums.
    pub fn activation(&self) -> Activation {
        self.activation
    }

    /// The same layers, with another activation if one is given.
    pub(crate) fn with_activation(&self, activation: Option<Activation>) -> Self {
        Self { activation: activation.unwrap_or(self.activation), ..self.clone() }
    }

    /// What its outputs mean.
    pub fn task(&self) -> Task {
        self.task
    }

    /// Roughly the multiply-adds for one sample's forward pass.
    pub(crate) fn sample_work(&self) -> u64 {
        let units: usize = self.layers.iter().map(|layer| layer.outputs).sum();
        (Layer::weight_count(&self.layers) + UNIT_WORK * units + SAMPLE_WORK) as u64
    }
}

#[cfg(test)]
mod tests;
