//! How far a racer has come with a step or a score, either of which can pause.

use super::layer_steps::LayerSquares;
use crate::kernels::Pieces;
use crate::optimizer::Optimizer;
use crate::problem::Workspace;

/// The multiply-adds after which the work on a tile pauses. Only a large network's takes so many.
const TURN: u64 = 10_000_000;
/// Roughly the time that one pass over a large list takes for each value, in multiply-adds.
pub(super) const PASS_WORK: usize = 8;

/// The work on one tile. While paused it keeps the shared workspace, and the other racers make a new one.
#[derive(Default)]
pub(super) struct Turns {
    pub pieces: Pieces,
    kept: Option<Workspace>,
}

impl Turns {
    #[inline(always)]
    pub fn begin(&mut self, shared: &mut Workspace) {
        if self.kept.is_some() {
            *shared = self.kept.take().unwrap_or_default();
        }
        self.pieces.begin_turn(TURN);
    }

    /// Gives the work that the turn did.
    #[inline(always)]
    pub fn end(&mut self, shared: &mut Workspace) -> u64 {
        if self.pieces.is_paused() {
            self.kept = Some(std::mem::take(shared));
        }
        self.pieces.spent()
    }
}

#[derive(Default)]
pub(super) struct StepUnderWay {
    pub tiles_done: usize,
    /// Whether the optimizer's state has begun to move on to the next step.
    pub is_updating: bool,
    pub cost: f64,
    pub gradient: Vec<f32>,
    /// Where the optimizer wants a second gradient on the same batch; empty if it does not.
    pub probe: Vec<f32>,
    pub probe_gradient: Vec<f32>,
    pub next_weights: Vec<f32>,
    pub layers: Vec<LayerSquares>,
}

impl StepUnderWay {
    /// Clears the sums for step `t`.
    #[inline(always)]
    pub fn begin(&mut self, t: u64, weights: &[f32], optimizer: &mut dyn Optimizer, pieces: &mut Pieces) {
        if pieces.takes(1) {
            if !optimizer.probe(t, weights, &mut self.probe) {
                self.probe.clear();
            }
            self.cost = 0.0;
            self.gradient.clear();
            self.layers.clear();
            self.probe_gradient.clear();
            self.probe_gradient.resize(self.probe.len(), 0.0);
        }
        let len = pieces.share(weights.len(), 2 * PASS_WORK).end;
        for values in [&mut self.gradient, &mut self.next_weights] {
            if values.len() < len {
                values.reserve_exact(weights.len() - values.len());
                values.resize(len, 0.0);
            }
        }
    }
}
