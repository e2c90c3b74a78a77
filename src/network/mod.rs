//! A dense network: the forward pass, the loss and the backward pass, on one flat list of weights.

mod activation;
mod layer;
mod loss;
mod penalty;
mod tile;

pub use activation::Activation;
pub use layer::{Init, Layer};
pub use loss::{Prediction, Task};
pub use penalty::Penalty;
pub use tile::{MAX_TILE, Tile};

use crate::kernels::{Pieces, matrix, narrow};
use tile::rows_of;

/// Roughly the time that an activation takes, and that a sample's loss takes, in multiply-adds.
const UNIT_WORK: usize = 8;
const SAMPLE_WORK: usize = 30;

#[derive(Clone, Debug)]
pub struct Network {
    layers: Vec<Layer>,
    activation: Activation,
    task: Task,
}

impl Network {
    pub fn new(inputs: usize, hidden: &[usize], activation: Activation, task: Task) -> Self {
        let widths = [&[inputs], hidden, &[task.outputs()]].concat();
        Self { layers: Layer::stack(&widths), activation, task }
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub fn task(&self) -> Task {
        self.task
    }

    /// Roughly the multiply-adds for one sample's forward pass.
    pub fn sample_work(&self) -> u64 {
        let units: usize = self.layers.iter().map(|layer| layer.outputs).sum();
        (Layer::weight_count(&self.layers) + UNIT_WORK * units + SAMPLE_WORK) as u64
    }

    /// Fills the tile's units from its inputs: h = activation(W·x + b), with no activation on the last layer.
    pub fn forward(&self, weights: &[f32], tile: &mut Tile, pieces: &mut Pieces) {
        let (len, width) = (tile.len(), tile.width());
        for (index, layer) in self.layers.iter().enumerate() {
            let units = pieces.share(layer.outputs, (layer.inputs + 1 + UNIT_WORK) * width);
            let (weights, (inputs, outputs)) = (&weights[layer.weights_of(&units)], tile.around(index));
            let outputs = &mut outputs[rows_of(&units, width)];
            if index == 0 && self.starts_narrow() {
                narrow::forward(weights, inputs, outputs, len);
                continue;
            }
            matrix::forward(weights, inputs, outputs, width);
            if index + 1 < self.layers.len() {
                let (units, kept) = tile.units_and_kept(index + 1, &units);
                self.activation.apply(units, kept);
            }
        }
    }

    /// Adds `scale` times the gradient of the tile's summed losses to `gradient`. Gives that sum on the turn that
    /// finds it, and 0 on any other.
    pub fn add_gradient(
        &self,
        weights: &[f32],
        tile: &mut Tile,
        scale: f32,
        gradient: &mut [f32],
        pieces: &mut Pieces,
    ) -> f32 {
        self.forward(weights, tile, pieces);
        let loss = if pieces.takes(SAMPLE_WORK * tile.width()) { self.task.loss(tile, scale) } else { 0.0 };
        match self.layers[..] {
            [_, last] if last.outputs == 1 && self.starts_narrow() => {
                if pieces.takes(2 * weights.len() * tile.width()) {
                    let rows = [tile.rows(0), tile.rows(1), tile.rows(2)];
                    let gradients = gradient.split_at_mut(last.start).into();
                    narrow::add_gradients(&weights[last.range()], rows, gradients, tile.len());
                }
            }
            _ => self.backward(weights, tile, gradient, pieces),
        }
        loss
    }

    /// Deltas (the loss's derivatives by each unit's pre-activation) overwrite the units, last layer first.
    fn backward(&self, weights: &[f32], tile: &mut Tile, gradient: &mut [f32], pieces: &mut Pieces) {
        let width = tile.width();
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let units = pieces.share(layer.outputs, (layer.inputs + 1) * width);
            let (inputs, deltas) = tile.around(index);
            let gradient = &mut gradient[layer.weights_of(&units)];
            matrix::add_gradient(&deltas[rows_of(&units, width)], inputs, gradient, width);
            if index > 0 {
                let units = pieces.share(layer.inputs, layer.outputs * width);
                let (values, kept) = tile.units_and_kept(index, &units);
                let slope = self.activation.prepare_slope(values, kept);
                let (inputs, deltas) = tile.around(index);
                let inputs = &mut inputs[rows_of(&units, width)];
                matrix::backward(&weights[layer.range()], deltas, (units.start, inputs), width, slope);
            }
        }
    }

    /// Whether the first layer is tanh on two inputs, as on every pattern by default, and so has fused kernels.
    fn starts_narrow(&self) -> bool {
        self.activation == Activation::Tanh && self.layers.len() > 1 && self.layers[0].inputs == 2
    }
}
