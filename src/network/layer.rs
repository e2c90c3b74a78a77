//! Where each layer's weights are in the flat list, and how they start.

use std::ops::Range;

use crate::pause::in_parts;
use crate::random::{self, Stream};

/// A row-major matrix of `outputs` × (`inputs` + 1) weights, with the bias as its last column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// The values that each unit reads, without the bias.
    pub inputs: usize,
    /// Its units.
    pub outputs: usize,
    /// Where its first weight is in the flat list.
    pub start: usize,
    /// False only for a landscape, whose last column is its second coordinate.
    pub has_bias: bool,
}

impl Layer {
    /// The layers between consecutive `widths`, laid end to end.
    pub fn stack(widths: &[usize]) -> Vec<Self> {
        let mut start = 0;
        let place = |pair: &[usize]| {
            let layer = Self { inputs: pair[0], outputs: pair[1], start, has_bias: true };
            start = layer.range().end;
            layer
        };
        widths.windows(2).map(place).collect()
    }

    /// Where all its weights are.
    pub fn range(&self) -> Range<usize> {
        self.weights_of(&(0..self.outputs))
    }

    /// Where the weights of some of its outputs are.
    pub(super) fn weights_of(&self, units: &Range<usize>) -> Range<usize> {
        self.start + units.start * (self.inputs + 1)..self.start + units.end * (self.inputs + 1)
    }

    /// The length of the flat list.
    pub fn weight_count(layers: &[Self]) -> usize {
        layers.last().map_or(0, |layer| layer.range().end)
    }
}

/// Initial weights are normal, with a variance that depends on the layer's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Init {
    /// 1 / (inputs + 1), biases included.
    Paper,
    /// 2 / (inputs + outputs), with zero biases.
    Xavier,
    /// 2 / inputs, with zero biases.
    He,
    /// Every weight is zero.
    Zero,
}

impl Init {
    /// Each one's name in a link, and its title on the page.
    pub(crate) const CHOICES: [(&str, &str, Self); 4] = [
        ("paper", "The paper's", Self::Paper),
        ("xavier", "Xavier", Self::Xavier),
        ("he", "He", Self::He),
        ("zero", "All zero", Self::Zero),
    ];

    pub(crate) async fn weights(self, layers: &[Layer], seed: u64) -> Vec<f32> {
        /// Roughly the time that drawing one takes, in multiply-adds.
        const WORK: usize = 100;
        let mut weights = Vec::with_capacity(Layer::weight_count(layers));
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
            let mut row = vec![0.0; layer.inputs + 1];
            in_parts(layer.outputs, WORK * row.len(), |units| {
                for _ in units {
                    random::fill_normal(&mut generator, &mut row);
                    // Adding zero turns -0 into 0.
                    weights.extend(row[..layer.inputs].iter().map(|normal| weight_spread * normal + 0.0));
                    weights.push(bias_spread * row[layer.inputs] + 0.0);
                }
            })
            .await;
        }
        weights
    }
}
