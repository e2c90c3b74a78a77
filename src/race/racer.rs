//! One optimizer on its own copy of the weights. [`Racer::train`] is the training step.

use super::checkpoints::{Checkpoint, Checkpoints};
use super::layer_steps::LayerSquares;
use super::under_way::{PASS_WORK, StepUnderWay, Turns};
use super::{History, Recording, TestPoint};
use crate::experiment::{Entry, Experiment};
use crate::kernels::{Pieces, raise_tiny};
use crate::optimizer::{ExplainedLine, Optimizer, Step};
use crate::problem::{Problem, Score, ScoreTally, Workspace};

pub struct Racer {
    entry: Entry,
    seed: u64,
    total_steps: u64,
    weights: Vec<f32>,
    optimizer: Box<dyn Optimizer>,
    update_work: u64,
    diverged_at: Option<u64>,
    history: History,
    checkpoints: Checkpoints,
    under_way: StepUnderWay,
    training_turns: Turns,
    scoring: Scoring,
    scoring_turns: Turns,
}

/// The test score of the current weights.
#[derive(Clone, Copy)]
enum Scoring {
    Unasked,
    UnderWay { tiles_done: usize, tally: ScoreTally },
    Known(Option<Score>),
}

impl Racer {
    pub(super) fn new(
        entry: &Entry,
        experiment: &Experiment,
        problem: &Problem,
        recording: Recording,
    ) -> Self {
        let total_steps = entry.steps(experiment.steps);
        let mut racer = Self {
            entry: entry.clone(),
            seed: experiment.seed,
            total_steps,
            weights: problem.initial_weights(),
            optimizer: entry.optimizer.build(problem.layers(), experiment.seed, total_steps),
            update_work: entry.optimizer.work(problem.layers()),
            diverged_at: None,
            history: History::new(
                total_steps,
                recording,
                problem.landscape().map(|landscape| landscape.start()),
            ),
            checkpoints: Checkpoints::new(&entry.optimizer, problem.layers(), total_steps, recording),
            under_way: StepUnderWay::default(),
            training_turns: Turns::default(),
            scoring: Scoring::Unasked,
            scoring_turns: Turns::default(),
        };
        racer.resume();
        racer
    }

    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// How many steps it has completed.
    pub fn step(&self) -> u64 {
        self.history.steps()
    }

    /// Whether it has taken its last step, which may come before the race's.
    pub fn is_finished(&self) -> bool {
        self.step() == self.total_steps
    }

    /// The step that the optimizer's state has reached, or has begun to reach.
    pub(super) fn state_step(&self) -> u64 {
        self.diverged_at.unwrap_or(self.step() + u64::from(self.under_way.is_updating))
    }

    /// Always finite: a racer that diverges keeps its last finite weights.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The step whose cost, weights or optimizer state were not finite.
    pub fn diverged_at(&self) -> Option<u64> {
        self.diverged_at
    }

    /// Twelve hexadecimal digits of a hash of the weights' bits.
    pub fn fingerprint(&self) -> String {
        format!("{:012x}", xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(&self.weights), 0) >> 16)
    }

    /// The newest test score that takes no computing: of the current weights if known, else from the test curve.
    pub fn latest_score(&self) -> Option<TestPoint> {
        match self.scoring {
            Scoring::Known(score) => score.map(|score| TestPoint { step: self.step(), score }),
            _ => self.history.tests().last().copied(),
        }
    }

    /// Takes one tile of the next step's batch and, after the last tile, updates the weights.
    ///
    /// On a large network this takes several turns, each of which skips what the earlier ones did.
    fn train(&mut self, problem: &Problem, workspace: &mut Workspace) {
        let (t, now, pieces) = (self.step() + 1, &mut self.under_way, &mut self.training_turns.pieces);
        if now.tiles_done == 0 {
            now.begin(t, &self.weights, self.optimizer.as_mut(), pieces);
        }
        if pieces.is_paused() {
            return;
        }

        // The cost and gradient are means over the batch, taken before the update.
        let tile = (t, now.tiles_done);
        now.cost += problem.add_gradient(tile, &self.weights, &mut now.gradient, workspace, pieces);
        if !now.probe.is_empty() {
            problem.add_gradient(tile, &now.probe, &mut now.probe_gradient, workspace, pieces);
        }
        if pieces.is_paused() {
            return;
        }
        if now.tiles_done + 1 < problem.batch_tiles() {
            now.tiles_done += 1;
            return;
        }

        let step =
            Step { t, weights: &self.weights, gradient: &now.gradient, probe_gradient: &now.probe_gradient };
        let (cost, next) = (now.cost as f32, &mut now.next_weights);
        now.is_updating = true;
        let is_finite = cost.is_finite()
            && self.optimizer.update_in(pieces, &step, next)
            && raise_tiny(&mut next[pieces.share(step.weights.len(), PASS_WORK)], problem.least_weight());
        if self.history.wants_layers(t) {
            LayerSquares::add(&mut now.layers, problem.layers(), &step, next, pieces);
        }
        if !is_finite {
            (self.diverged_at, now.is_updating, *pieces) = (Some(t), false, Pieces::default());
        } else if !pieces.is_paused() {
            self.history.record(t, cost, next, &now.layers);
            std::mem::swap(&mut self.weights, next);
            self.arrive();
        }
    }

    /// After a step: keeps a checkpoint, applies a mid-run edit and asks for a score, each when due.
    fn arrive(&mut self) {
        let step = self.step();
        if self.checkpoints.wants(step) {
            let (weights, optimizer) = (self.weights.clone(), self.optimizer.snapshot());
            self.checkpoints.keep(Checkpoint { weights, optimizer, tally: self.history.tally().clone() });
        }
        if self.entry.edits.binary_search_by_key(&step, |edit| edit.step).is_ok() {
            self.optimizer.retune(&self.entry.optimizer_at(step));
        }
        self.clear_work();
    }

    /// Readies it to go on from a step that it did not just take.
    fn resume(&mut self) {
        (self.diverged_at, self.training_turns) = (None, Turns::default());
        self.optimizer.retune(&self.entry.optimizer_at(self.step()));
        self.clear_work();
    }

    fn clear_work(&mut self) {
        (self.under_way.tiles_done, self.under_way.is_updating) = (0, false);
        if matches!(std::mem::replace(&mut self.scoring, Scoring::Unasked), Scoring::UnderWay { .. }) {
            self.scoring_turns = Turns::default();
        }
        if self.history.wants_test() {
            self.request_score();
        }
    }

    pub(super) fn has_work(&self, target: u64) -> bool {
        matches!(self.scoring, Scoring::UnderWay { .. })
            || (self.step() < target.min(self.total_steps) && self.diverged_at.is_none())
    }

    /// Takes one turn at scoring or training, and says roughly how many multiply-adds that took.
    pub(super) fn work(&mut self, problem: &Problem, workspace: &mut Workspace) -> u64 {
        let Scoring::UnderWay { tiles_done, tally } = &mut self.scoring else {
            self.training_turns.begin(workspace);
            self.train(problem, workspace);
            return self.training_turns.end(workspace);
        };
        let turns = &mut self.scoring_turns;
        turns.begin(workspace);
        if *tiles_done < problem.test_tiles() {
            problem.add_score(*tiles_done, &self.weights, tally, workspace, &mut turns.pieces);
            *tiles_done += usize::from(!turns.pieces.is_paused());
        } else {
            let score = tally.score();
            self.history.record_test(score);
            self.scoring = Scoring::Known(score);
        }
        turns.end(workspace)
    }

    pub(super) fn step_work(&self, problem: &Problem) -> u64 {
        let gradients = u64::from(self.entry.optimizer.gradients_per_step());
        gradients * problem.gradient_work() + self.update_work
    }

    pub(super) fn request_score(&mut self) {
        if let Scoring::Unasked = self.scoring {
            self.scoring = Scoring::UnderWay { tiles_done: 0, tally: ScoreTally::default() };
        }
    }

    pub(super) fn score_now(&mut self, problem: &Problem, workspace: &mut Workspace) -> Option<Score> {
        self.request_score();
        loop {
            if let Scoring::Known(score) = self.scoring {
                return score;
            }
            self.work(problem, workspace);
        }
    }

    /// Goes to the last checkpoint before `target`, if it is past `target` or the checkpoint is nearer.
    pub(super) fn jump_towards(&mut self, target: u64, problem: &Problem) {
        let is_past = self.state_step() > target;
        match self.checkpoints.last_until(target) {
            Some(checkpoint) if is_past || checkpoint.tally.steps() > self.step() => {
                self.restore(checkpoint.clone())
            }
            None if is_past => self.restore(Checkpoint {
                weights: problem.initial_weights(),
                optimizer: self.entry.optimizer.build(problem.layers(), self.seed, self.total_steps),
                tally: Default::default(),
            }),
            _ => {}
        }
    }

    fn restore(&mut self, Checkpoint { weights, optimizer, tally }: Checkpoint) {
        (self.weights, self.optimizer) = (weights, optimizer);
        self.history.move_to(tally);
        self.resume();
    }

    /// Takes on other mid-run edits, and forgets every step that they change.
    pub(super) fn revise(&mut self, entry: &Entry, problem: &Problem) {
        let in_common = self.entry.steps_in_common(entry);
        if in_common == u64::MAX {
            return;
        }
        self.entry = entry.clone();
        if self.state_step() > in_common {
            self.jump_towards(in_common, problem);
        }
        self.checkpoints.forget_after(self.step());
        self.history.forget_future();
        if self.diverged_at.is_none() && !self.under_way.is_updating {
            self.resume();
        }
    }

    /// Another racer at the same step, replayed from the last checkpoint, unless that would take long.
    pub(super) fn twin(
        &self,
        experiment: &Experiment,
        problem: &Problem,
        workspace: &mut Workspace,
    ) -> Option<Self> {
        const MOST_WORK: u64 = 5_000_000_000;
        let (step, checkpoint) = (self.step(), self.checkpoints.last_until(self.step()));
        let steps_left = step - checkpoint.map_or(0, |checkpoint| checkpoint.tally.steps());
        if steps_left.saturating_mul(self.step_work(problem)) > MOST_WORK {
            return None;
        }
        let mut twin = Self::new(&self.entry, experiment, problem, Recording::Costs);
        if let Some(checkpoint) = checkpoint {
            twin.restore(checkpoint.clone());
        }
        while twin.has_work(step) {
            twin.work(problem, workspace);
        }
        Some(twin)
    }

    pub(super) fn explain(
        &self,
        weight: usize,
        problem: &Problem,
        workspace: &mut Workspace,
    ) -> Vec<ExplainedLine> {
        let (t, mut optimizer, mut probe) = (self.step() + 1, self.optimizer.snapshot(), Vec::new());
        let gradient = problem.gradient(t, &self.weights, workspace).1;
        let wants_probe = optimizer.probe(t, &self.weights, &mut probe);
        let probe_gradient = if wants_probe { problem.gradient(t, &probe, workspace).1 } else { Vec::new() };
        optimizer.explain(
            &Step { t, weights: &self.weights, gradient: &gradient, probe_gradient: &probe_gradient },
            weight,
        )
    }
}
