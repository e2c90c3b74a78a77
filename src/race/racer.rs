//! One optimizer on its own copy of the weights. [`Racer::train`] is the training step.

use super::checkpoints::{Checkpoint, Checkpoints};
use super::{History, Recording, TestPoint};
use crate::experiment::{Entry, Experiment};
use crate::math::all_finite;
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
    scoring: Scoring,
}

/// A step pauses between tiles; this is how far it has come.
#[derive(Default)]
struct StepUnderWay {
    tiles_done: usize,
    cost: f64,
    gradient: Vec<f32>,
    /// Where the optimizer wants a second gradient on the same batch; empty if it does not.
    probe: Vec<f32>,
    probe_gradient: Vec<f32>,
    next_weights: Vec<f32>,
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
        let mut racer = Self {
            entry: entry.clone(),
            seed: experiment.seed,
            total_steps: experiment.steps,
            weights: problem.initial_weights(),
            optimizer: entry.optimizer.build(problem.layers(), experiment.seed, experiment.steps),
            update_work: entry.optimizer.work(problem.layers()),
            diverged_at: None,
            history: History::new(
                experiment.steps,
                recording,
                problem.landscape().map(|landscape| landscape.start()),
            ),
            checkpoints: Checkpoints::new(&entry.optimizer, problem.layers(), experiment.steps, recording),
            under_way: StepUnderWay::default(),
            scoring: Scoring::Unasked,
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
    fn train(&mut self, problem: &Problem, workspace: &mut Workspace) -> u64 {
        let (t, tiles, now) = (self.step() + 1, problem.batch_tiles(), &mut self.under_way);
        if now.tiles_done == 0 {
            now.begin(t, &self.weights, self.optimizer.as_mut());
        }

        // The cost and gradient are means over the batch, taken before the update.
        let tile = (t, now.tiles_done);
        now.cost += problem.add_gradient(tile, &self.weights, &mut now.gradient, workspace);
        let mut work = problem.tile_work();
        if !now.probe.is_empty() {
            problem.add_gradient(tile, &now.probe, &mut now.probe_gradient, workspace);
            work *= 2;
        }
        now.tiles_done += 1;
        if now.tiles_done < tiles {
            return work;
        }

        let step =
            Step { t, weights: &self.weights, gradient: &now.gradient, probe_gradient: &now.probe_gradient };
        let cost = now.cost as f32;
        if cost.is_finite()
            && self.optimizer.update(&step, &mut now.next_weights)
            && all_finite(&now.next_weights)
        {
            self.history.record(cost, &step, &now.next_weights, problem.layers());
            std::mem::swap(&mut self.weights, &mut now.next_weights);
            self.arrive();
        } else {
            self.diverged_at = Some(t);
        }
        work + self.update_work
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
        self.diverged_at = None;
        self.optimizer.retune(&self.entry.optimizer_at(self.step()));
        self.clear_work();
    }

    fn clear_work(&mut self) {
        self.under_way.tiles_done = 0;
        self.scoring = Scoring::Unasked;
        if self.history.wants_test() {
            self.request_score();
        }
    }

    pub(super) fn has_work(&self, target: u64) -> bool {
        matches!(self.scoring, Scoring::UnderWay { .. })
            || (self.step() < target && self.diverged_at.is_none())
    }

    /// Does one tile of scoring or training, and says roughly how many multiply-adds that took.
    pub(super) fn work(&mut self, problem: &Problem, workspace: &mut Workspace) -> u64 {
        let Scoring::UnderWay { tiles_done, tally } = &mut self.scoring else {
            return self.train(problem, workspace);
        };
        if *tiles_done < problem.test_tiles() {
            problem.add_score(*tiles_done, &self.weights, tally, workspace);
            *tiles_done += 1;
        } else {
            let score = tally.score();
            self.history.record_test(score);
            self.scoring = Scoring::Known(score);
        }
        problem.test_tile_work()
    }

    pub(super) fn step_work(&self, problem: &Problem) -> u64 {
        let gradients = u64::from(self.entry.optimizer.gradients_per_step());
        gradients * problem.tile_work() * problem.batch_tiles() as u64 + self.update_work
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
        let is_past = self.diverged_at.unwrap_or(self.step()) > target;
        match self.checkpoints.last_until(target) {
            Some(checkpoint) if is_past || checkpoint.tally.steps() > self.step() => {
                self.weights.copy_from_slice(&checkpoint.weights);
                self.optimizer = checkpoint.optimizer.snapshot();
                self.history.move_to(checkpoint.tally.clone());
            }
            None if is_past => {
                self.weights = problem.initial_weights();
                self.optimizer = self.entry.optimizer.build(problem.layers(), self.seed, self.total_steps);
                self.history.move_to(Default::default());
            }
            _ => return,
        }
        self.resume();
    }

    /// Takes on other mid-run edits, and forgets every step that they change.
    pub(super) fn revise(&mut self, entry: &Entry, problem: &Problem) {
        let in_common = self.entry.steps_in_common(entry);
        if in_common == u64::MAX {
            return;
        }
        self.entry = entry.clone();
        if self.diverged_at.unwrap_or(self.step()) > in_common {
            self.jump_towards(in_common, problem);
        }
        self.checkpoints.forget_after(self.step());
        self.history.forget_future();
        if self.diverged_at.is_none() {
            self.resume();
        }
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

impl StepUnderWay {
    fn begin(&mut self, t: u64, weights: &[f32], optimizer: &mut dyn Optimizer) {
        if !optimizer.probe(t, weights, &mut self.probe) {
            self.probe.clear();
        }
        self.cost = 0.0;
        for (gradient, len) in
            [(&mut self.gradient, weights.len()), (&mut self.probe_gradient, self.probe.len())]
        {
            gradient.clear();
            gradient.resize(len, 0.0);
        }
        self.next_weights.resize(weights.len(), 0.0);
    }
}
