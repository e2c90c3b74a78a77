//! How far a step moved each layer, and on how steep a slope.

use crate::kernels::Pieces;
use crate::network::Layer;
use crate::optimizer::Step;

#[derive(Clone, Debug, PartialEq)]
pub struct LayerSample {
    pub step: u64,
    pub layers: Vec<LayerStep>,
}

/// The lengths of one layer's gradient and of the change that it led to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerStep {
    pub gradient_norm: f64,
    pub change_norm: f64,
}

impl LayerStep {
    /// The step size with which plain SGD would have moved as far.
    pub fn effective_step_size(&self) -> Option<f64> {
        (self.gradient_norm > 0.0).then(|| self.change_norm / self.gradient_norm)
    }
}

/// The sums of squares that become a [`LayerStep`]; float64, where no float32's square overflows.
#[derive(Clone, Copy, Default)]
pub(super) struct LayerSquares {
    gradient: f64,
    change: f64,
}

impl LayerSquares {
    /// Adds to each layer's sums the weights that this turn covers.
    pub fn add(sums: &mut Vec<Self>, layers: &[Layer], step: &Step, next: &[f32], pieces: &mut Pieces) {
        const WORK: usize = 30;
        sums.resize(layers.len(), Self::default());
        for (sums, layer) in sums.iter_mut().zip(layers) {
            for at in pieces.share(layer.range().len(), WORK).map(|at| layer.start + at) {
                let (slope, moved) =
                    (f64::from(step.gradient[at]), f64::from(next[at]) - f64::from(step.weights[at]));
                sums.gradient += slope * slope;
                sums.change += moved * moved;
            }
        }
    }

    pub fn roots(&self) -> LayerStep {
        LayerStep { gradient_norm: self.gradient.sqrt(), change_norm: self.change.sqrt() }
    }
}
