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

use crate::math::{matrix, narrow};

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

    /// Fills the tile's units from its inputs: h = activation(W·x + b), with no activation on the last layer.
    pub fn forward(&self, weights: &[f32], tile: &mut Tile) {
        let (len, width) = (tile.len(), tile.width());
        for (index, layer) in self.layers.iter().enumerate() {
            let (inputs, outputs) = tile.around(index);
            if index == 0 && self.starts_narrow() {
                narrow::forward(&weights[layer.range()], inputs, outputs, len);
                continue;
            }
            matrix::forward(&weights[layer.range()], inputs, outputs, width);
            if index + 1 < self.layers.len() {
                let (units, kept) = tile.units_and_kept(index + 1);
                self.activation.apply(units, kept);
            }
        }
    }

    /// The sum of the losses of the tile's samples. Adds `scale` times its gradient to `gradient`.
    pub fn add_gradient(&self, weights: &[f32], tile: &mut Tile, scale: f32, gradient: &mut [f32]) -> f32 {
        self.forward(weights, tile);
        let loss = self.task.loss(tile, scale);
        match self.layers[..] {
            [_, last] if last.outputs == 1 && self.starts_narrow() => {
                let gradients = gradient.split_at_mut(last.start).into();
                narrow::add_gradients(
                    &weights[last.range()],
                    [0, 1, 2].map(|level| tile.rows(level)),
                    gradients,
                    tile.len(),
                );
            }
            _ => self.backward(weights, tile, gradient),
        }
        loss
    }

    /// Deltas (the loss's derivatives by each unit's pre-activation) overwrite the units, last layer first.
    fn backward(&self, weights: &[f32], tile: &mut Tile, gradient: &mut [f32]) {
        let width = tile.width();
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let (inputs, deltas) = tile.around(index);
            matrix::add_gradient(deltas, inputs, &mut gradient[layer.range()], width);
            if index > 0 {
                let (units, kept) = tile.units_and_kept(index);
                let slope = self.activation.prepare_slope(units, kept);
                let (inputs, deltas) = tile.around(index);
                matrix::backward(&weights[layer.range()], deltas, inputs, width, slope);
            }
        }
    }

    /// Whether the first layer is tanh on two inputs, as on every pattern by default, and so has fused kernels.
    fn starts_narrow(&self) -> bool {
        self.activation == Activation::Tanh && self.layers.len() > 1 && self.layers[0].inputs == 2
    }
}
