//! What the optimizers descend: a network on data, or a function of two parameters.

mod data;
mod dataset;
mod digits;
mod fixed_sample;
mod hessian;
mod landscape;
mod learning;
mod map_inputs;
mod mnist1d;
mod modular;
mod own;
mod painted;
mod painting;
mod pattern;
mod plane;
mod questions;
mod relief;
mod sample_buffer;
mod spec;
mod split;

pub use data::Subset;
pub(crate) use data::TEST_POINTS;
pub use dataset::{Dataset, Table};
pub(crate) use dataset::{MAX_CLASSES, MAX_INPUTS, MAX_UNPACKED_BYTES};
pub(crate) use digits::FULL_INK;
#[cfg(feature = "web")]
pub use digits::{PACKED_DIGITS, supply_digits};
pub(crate) use hessian::Hessian;
pub use landscape::{LANDSCAPES, Landscape, NamedLandscape};
pub use learning::Learning;
pub use own::OwnSettings;
pub(crate) use own::name_of;
pub(crate) use painted::MAX_PAINTED_CLASSES;
pub use painted::{MAX_PAINTED_POINTS, PaintedPoint};
pub use painting::{BRUSH_RADIUS, Painting, Tool};
pub use pattern::{NamedPattern, PATTERNS};
pub use plane::{Grid, Plane};
pub(crate) use questions::{ENOUGH_OF_EACH_CLASS, Questions};
pub use relief::{Relief, Window, distance};
pub use spec::{ProblemKind, ProblemSpec};
#[cfg(feature = "tables")]
pub(crate) use split::held_out;

use crate::Result;
use crate::network::{Layer, Tile};
use crate::pause::{finish, spend};
use sample_buffer::SampleBuffer;

/// The most samples in a batch, or in a training set.
pub(crate) const MAX_SAMPLES: u64 = 10_000_000;

/// A cost to minimise, with its batches and its test set.
#[derive(Debug)]
pub enum Problem {
    /// A network on data.
    Learning(Box<Learning>),
    /// A function of two parameters.
    Landscape(Landscape),
}

/// Why two steps measure different things at the same weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Noise {
    /// Each step has other examples.
    Batches,
    /// A landscape's cost is exact, but noise is added to its gradient.
    Gradient,
}

/// Scratch memory that racers share. It remembers its samples, so racers in step draw each batch once.
#[derive(Default)]
pub struct Workspace {
    tile: Option<Tile>,
    /// The step and tile of the training samples in `tile`.
    loaded: Option<(u64, usize)>,
    samples: SampleBuffer,
    /// The test points, a tile of them in each.
    tests: Vec<SampleBuffer>,
}

/// Cost and accuracy on points never trained on, or a share of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Score {
    /// The mean loss, without any penalty.
    pub cost: f64,
    /// From 0 to 1; only a classification has one.
    pub accuracy: Option<f64>,
    /// The cost on the even and on the odd test points, so that one half can choose a step for the other to score.
    #[serde(skip)]
    pub halves: [f64; 2],
}

/// Running totals towards a [`Score`].
#[derive(Clone, Copy, Debug, Default)]
struct ScoreTally {
    loss: f64,
    half_losses: [f64; 2],
    correct: Option<usize>,
    count: usize,
}

impl ScoreTally {
    /// Nothing when no point was scored, as with a table too small to spare a row.
    fn score(self) -> Option<Score> {
        let count = self.count as f64;
        (self.count > 0).then(|| Score {
            cost: self.loss / count,
            accuracy: self.correct.map(|correct| correct as f64 / count),
            halves: [0, 1].map(|half| self.half_losses[half] / ((self.count + 1 - half) / 2).max(1) as f64),
        })
    }
}

impl Problem {
    /// Checks the settings against each other. Allocates nothing that grows with the network or the data.
    pub fn new(spec: &ProblemSpec, seed: u64) -> Result<Self> {
        Ok(if spec.kind.is_landscape() {
            Self::Landscape(Landscape::new(spec, seed)?)
        } else {
            Self::Learning(Box::new(Learning::new(spec, seed)?))
        })
    }

    /// Nothing on a landscape.
    pub fn learning(&self) -> Option<&Learning> {
        match self {
            Self::Learning(learning) => Some(learning),
            Self::Landscape(_) => None,
        }
    }

    /// Nothing for a network.
    pub fn landscape(&self) -> Option<&Landscape> {
        match self {
            Self::Learning(_) => None,
            Self::Landscape(landscape) => Some(landscape),
        }
    }

    /// How the weights are laid out.
    pub fn layers(&self) -> &[Layer] {
        self.learning().map_or(&Landscape::LAYERS, |learning| learning.network().layers())
    }

    /// Where every racer starts.
    pub fn initial_weights(&self) -> Vec<f32> {
        finish(self.make_initial_weights())
    }

    pub(crate) async fn make_initial_weights(&self) -> Vec<f32> {
        match self {
            Self::Learning(learning) => learning.initial_weights().await,
            Self::Landscape(landscape) => landscape.start().to_vec(),
        }
    }

    /// The least size of a weight that is not zero. An unused unit's weights shrink for ever, and their products
    /// would be slow denormals. They are held here and not zeroed, since from zero a unit could never come back.
    pub(crate) fn least_weight(&self) -> f32 {
        if matches!(self, Self::Learning(_)) { 1e-12 } else { 0.0 }
    }

    /// The examples in one batch; 1 on a landscape.
    pub fn batch(&self) -> usize {
        self.learning().map_or(1, |learning| learning.batch)
    }

    /// How many steps' batches a [`Workspace`] holds.
    pub(crate) fn batches_made_at_once(&self) -> u64 {
        self.learning().map_or(u64::MAX, |learning| learning.batches_made_at_once() as u64)
    }

    /// Nothing on a full batch, or on a landscape with exact gradients.
    pub(crate) fn noise(&self) -> Option<Noise> {
        match self {
            Self::Learning(learning) => {
                (learning.train_len() != Some(learning.batch)).then_some(Noise::Batches)
            }
            Self::Landscape(landscape) => (landscape.noise > 0.0).then_some(Noise::Gradient),
        }
    }

    /// Roughly the multiply-adds for the gradient on a batch.
    pub(crate) fn gradient_work(&self) -> u64 {
        match self {
            Self::Learning(learning) => learning.gradient_work(),
            Self::Landscape(landscape) => landscape.work() as u64,
        }
    }

    /// Roughly the multiply-adds for scoring the test set.
    pub(crate) fn score_work(&self) -> u64 {
        self.learning().map_or(0, |learning| learning.sample_work() * learning.test_len() as u64)
    }

    /// The cost on the batch of `step` (from 1). It also fills `gradient`, if there is one.
    pub(crate) async fn evaluate(
        &self,
        step: u64,
        weights: &[f32],
        gradient: Option<&mut [f32]>,
        workspace: &mut Workspace,
    ) -> f64 {
        match self {
            Self::Learning(learning) => learning.evaluate(step, weights, gradient, workspace).await,
            Self::Landscape(landscape) => {
                spend(landscape.work()).await;
                landscape.evaluate(step, weights, gradient)
            }
        }
    }

    /// The cost and gradient on the batch of `step` (from 1).
    pub fn gradient(&self, step: u64, weights: &[f32], workspace: &mut Workspace) -> (f64, Vec<f32>) {
        let mut gradient = vec![0.0; weights.len()];
        (finish(self.evaluate(step, weights, Some(&mut gradient), workspace)), gradient)
    }

    /// Scores the test set. A landscape's test cost is its height, without noise.
    pub(crate) async fn score(&self, weights: &[f32], workspace: &mut Workspace) -> Option<Score> {
        match self {
            Self::Learning(learning) => learning.score(weights, workspace).await,
            Self::Landscape(landscape) => {
                spend(landscape.work()).await;
                let loss = landscape.height([weights[0].into(), weights[1].into()]);
                ScoreTally { loss, count: 1, ..ScoreTally::default() }.score()
            }
        }
    }
}
