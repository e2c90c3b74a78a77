//! What the optimizers descend: a network on data, or a function of two parameters.

mod data;
mod dataset;
mod digits;
mod landscape;
mod learning;
mod map_inputs;
mod mnist1d;
mod modular;
mod painted;
mod painting;
mod pattern;
mod plane;
mod relief;
mod spec;
mod split;
mod stock;

pub use data::Part;
pub use dataset::{Dataset, MAX_CLASSES, MAX_INPUTS, MAX_UNPACKED_BYTES, Table};
pub use landscape::{LANDSCAPES, Landscape, NamedLandscape};
pub use learning::Learning;
pub use painted::{MAX_PAINTED_CLASSES, MAX_PAINTED_POINTS, PaintedPoint};
pub use painting::{BRUSH_RADIUS, Painting, Tool};
pub use pattern::{NamedPattern, PATTERNS};
pub use plane::{Grid, Plane, PlanePoint};
pub use relief::{Relief, Window, distance};
pub use spec::{ProblemKind, ProblemSpec};
#[cfg(feature = "tables")]
pub(crate) use split::held_out;

use crate::Result;
use crate::kernels::Pieces;
use crate::network::{Layer, Tile};

/// A problem cuts each batch, and its test set, into tiles. Calls take one tile, in [`Pieces`].
#[derive(Debug)]
pub enum Problem {
    Learning(Box<Learning>),
    Landscape(Landscape),
}

/// Scratch memory that racers share. It remembers its samples, so racers in step draw each batch once.
#[derive(Default)]
pub struct Workspace {
    tile: Option<Tile>,
    /// The step and tile of the training samples in `tile`.
    loaded: Option<(u64, usize)>,
    stock: stock::Stock,
}

/// Cost and accuracy on points never trained on, or a share of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Score {
    pub cost: f64,
    /// From 0 to 1; only a classification has one.
    pub accuracy: Option<f64>,
    /// The cost on the even and on the odd test points, so that one half can choose a step for the other to score.
    #[serde(skip)]
    pub halves: [f64; 2],
}

/// Running totals towards a [`Score`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreTally {
    loss: f64,
    half_losses: [f64; 2],
    correct: Option<usize>,
    count: usize,
}

impl ScoreTally {
    /// Nothing when no point was scored, as with a table too small to spare a row.
    pub fn score(self) -> Option<Score> {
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

    pub fn learning(&self) -> Option<&Learning> {
        match self {
            Self::Learning(learning) => Some(learning),
            Self::Landscape(_) => None,
        }
    }

    pub fn landscape(&self) -> Option<&Landscape> {
        match self {
            Self::Learning(_) => None,
            Self::Landscape(landscape) => Some(landscape),
        }
    }

    pub fn layers(&self) -> &[Layer] {
        self.learning().map_or(&Landscape::LAYERS, |learning| learning.network().layers())
    }

    pub fn initial_weights(&self) -> Vec<f32> {
        match self {
            Self::Learning(learning) => learning.initial_weights(),
            Self::Landscape(landscape) => landscape.start().to_vec(),
        }
    }

    /// The least size of a weight that is not zero. An unused unit's weights shrink for ever, and their products
    /// would be slow denormals. They are held here and not zeroed, since from zero a unit could never come back.
    #[inline(always)]
    pub fn least_weight(&self) -> f32 {
        if matches!(self, Self::Learning(_)) { 1e-12 } else { 0.0 }
    }

    pub fn batch_tiles(&self) -> usize {
        self.learning().map_or(1, Learning::batch_tiles)
    }

    pub fn test_tiles(&self) -> usize {
        self.learning().map_or(1, Learning::test_tiles)
    }

    /// Roughly the multiply-adds for the gradient on a batch.
    pub fn gradient_work(&self) -> u64 {
        match self {
            Self::Learning(learning) => learning.gradient_work(),
            Self::Landscape(landscape) => landscape.work() as u64,
        }
    }

    /// Roughly the multiply-adds for scoring the test set.
    pub fn score_work(&self) -> u64 {
        self.learning().map_or(0, |learning| learning.sample_work() * learning.test_len() as u64)
    }

    /// Adds one tile's share of the gradient for `step` (from 1), and returns its share of the cost.
    ///
    /// While `pieces` is paused, nothing else may use the workspace.
    pub fn add_gradient(
        &self,
        (step, tile): (u64, usize),
        weights: &[f32],
        gradient: &mut [f32],
        workspace: &mut Workspace,
        pieces: &mut Pieces,
    ) -> f64 {
        match self {
            Self::Learning(learning) => {
                learning.add_gradient((step, tile), weights, gradient, workspace, pieces)
            }
            Self::Landscape(landscape) if pieces.takes(landscape.work()) => {
                landscape.add_gradient(step, weights, gradient)
            }
            Self::Landscape(_) => 0.0,
        }
    }

    /// The cost and gradient on the whole batch of `step`.
    pub fn gradient(&self, step: u64, weights: &[f32], workspace: &mut Workspace) -> (f64, Vec<f32>) {
        let (mut gradient, mut pieces) = (vec![0.0; weights.len()], Pieces::unlimited());
        let shares = (0..self.batch_tiles())
            .map(|tile| self.add_gradient((step, tile), weights, &mut gradient, workspace, &mut pieces));
        (shares.sum(), gradient)
    }

    /// Scores one tile of the test set. A landscape's test cost is its height, without noise.
    pub fn add_score(
        &self,
        tile: usize,
        weights: &[f32],
        tally: &mut ScoreTally,
        workspace: &mut Workspace,
        pieces: &mut Pieces,
    ) {
        match self {
            Self::Learning(learning) => learning.add_score(tile, weights, tally, workspace, pieces),
            Self::Landscape(landscape) => {
                let loss = landscape.height([weights[0].into(), weights[1].into()]);
                *tally = ScoreTally { loss, count: 1, ..ScoreTally::default() };
            }
        }
    }
}
