//! Where each layer's weights are in the flat list, and how they start.

use std::ops::Range;

use crate::random::{self, Stream};

/// A row-major matrix of `outputs` × (`inputs` + 1) weights, with the bias as its last column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    pub start: usize,
}

impl Layer {
    /// The layers between consecutive `widths`, laid end to end.
    pub fn stack(widths: &[usize]) -> Vec<Self> {
        let mut start = 0;
        let place = |pair: &[usize]| {
            let layer = Self { inputs: pair[0], outputs: pair[1], start };
            start = layer.range().end;
            layer
        };
        widths.windows(2).map(place).collect()
    }

    pub fn range(&self) -> Range<usize> {
        self.weights_of(&(0..self.outputs))
    }

    /// Where the weights of some of its outputs are.
    #[inline(always)]
    pub(super) fn weights_of(&self, units: &Range<usize>) -> Range<usize> {
        self.start + units.start * (self.inputs + 1)..self.start + units.end * (self.inputs + 1)
    }

    pub fn weight_count(layers: &[Self]) -> usize {
        layers.last().map_or(0, |layer| layer.range().end)
    }
}

/// Initial weights are normal, with a variance that depends on the layer's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Init {
    Paper,
    Xavier,
    He,
    Zero,
}

impl Init {
    pub fn weights(self, layers: &[Layer], seed: u64) -> Vec<f32> {
        let mut weights = vec![0.0; Layer::weight_count(layers)];
        for (index, layer) in layers.iter().enumerate() {
            let (inputs, outputs) = (layer.inputs as f32, layer.outputs as f32);
            let variances = match self {
                Self::Paper => [1.0 / (inputs + 1.0); 2],
                Self::Xavier => [2.0 / (inputs + outputs), 0.0],
                Self::He => [2.0 / inputs, 0.0],
                Self::Zero => [0.0; 2],
            };
            let [weight_spread, bias_spread] = variances.map(f32::sqrt);
            let mut generator = random::stream(seed, Stream::InitialWeights, index as u64);
            for row in weights[layer.range()].chunks_exact_mut(layer.inputs + 1) {
                random::fill_normal(&mut generator, row);
                let (weights, bias) = row.split_at_mut(layer.inputs);
                // Adding zero turns -0 into 0.
                weights.iter_mut().for_each(|weight| *weight = weight_spread * *weight + 0.0);
                bias[0] = bias_spread * bias[0] + 0.0;
            }
        }
        weights
    }
}
