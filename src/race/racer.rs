//! One optimizer's place in a race: what it does next, and what it keeps of each step.

mod path;

pub(super) use path::Path;

use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use super::checkpoints::{Checkpoint, Checkpoints};
use super::measure::{Measure, Moment, Reading};
use super::tally::Tally;
use super::trainer::{Trainer, Weights};
use super::{History, Recording, TestPoint};
use crate::experiment::{Entry, Experiment};
use crate::optimizer::{Counts, ExplainedLine, Objective, Step, Stop};
use crate::pause::{self, Task, finish};
use crate::problem::{Problem, Score, Workspace};

/// One optimizer on its own copy of the weights. Everything that it shows is of its last finished step.
pub struct Racer {
    entry: Entry,
    problem: Arc<Problem>,
    /// A workspace remembers one problem's batch, so a racer with settings of its own cannot use the race's.
    own_workspace: Option<Box<Workspace>>,
    seed: u64,
    total_steps: u64,
    step_work: u64,
    /// Whether a step is sure to be too short to need a pause. Only a rule has a limit on its evaluations.
    is_quick: bool,
    /// Nothing until the first job has made it, and while a job has it.
    trainer: Option<Box<Trainer>>,
    job: Option<Job>,
    /// Whether the optimizer has the parameters for the next step.
    is_tuned: bool,
    /// Stands in for the trainer's weights while it is away.
    held_weights: OnceLock<Weights>,
    /// The optimizer's output, if it has one.
    output: Option<Weights>,
    /// The test score of the current weights, once it is known.
    score: Option<Option<Score>>,
    is_score_requested: bool,
    stop: Option<Stop>,
    warning: Option<&'static str>,
    history: History,
    checkpoints: Checkpoints,
}

/// Work that may pause. It owns the trainer and a workspace, and gives them back when it is done.
struct Job {
    task: Task<'static, (Box<Trainer>, Box<Workspace>, Done)>,
    is_step: bool,
}

enum Done {
    Started,
    Stepped(Result<(f32, Counts), Stop>),
    Measured(Option<Option<Score>>, Vec<(Measure, Reading)>),
}

/// What a racer's next step will do to one weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The weight before the step.
    pub weight: f32,
    /// Its gradient on the step's batch.
    pub gradient: f32,
    /// The optimizer's update. There are none if it does not explain itself, or its state would take long to recover.
    pub lines: Vec<ExplainedLine>,
}

impl Racer {
    /// Allocates nothing that grows with the network: its first job does that, within the race's budget.
    pub(super) fn new(
        entry: &Entry,
        experiment: &Experiment,
        problem: &Arc<Problem>,
        recording: Recording,
    ) -> Self {
        let problem = match (problem.learning(), entry.optimizer.own()) {
            (Some(learning), own) if !own.is_empty() => {
                &Arc::new(Problem::Learning(learning.with(own).into()))
            }
            _ => problem,
        };
        let (optimizer, layers, total_steps) =
            (&entry.optimizer, problem.layers(), entry.steps(experiment.steps));
        let step_work =
            u64::from(optimizer.gradients_per_step()) * problem.gradient_work() + optimizer.work(layers);
        Self {
            entry: entry.clone(),
            problem: problem.clone(),
            own_workspace: None,
            seed: experiment.seed,
            total_steps,
            step_work,
            is_quick: optimizer.rule_text().is_some() && step_work < pause::TURN,
            trainer: None,
            job: None,
            is_tuned: false,
            held_weights: OnceLock::new(),
            output: None,
            score: None,
            is_score_requested: false,
            stop: None,
            warning: None,
            history: History::new(total_steps, recording, problem.landscape().map(|it| it.start())),
            checkpoints: Checkpoints::new(entry, layers, total_steps, recording),
        }
    }

    /// Its optimizer and mid-run edits.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// The race's problem, with the racer's own batch, initialisation and activation. Its weights are for this one.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How many steps it has completed.
    pub fn step(&self) -> u64 {
        self.history.steps()
    }

    /// Whether it has taken its last step, which may come before the race's.
    pub fn is_finished(&self) -> bool {
        self.step() == self.total_steps
    }

    /// The weights to test, draw and export: the optimizer's output if it has one. They are always finite.
    pub fn weights(&self) -> &[f32] {
        self.output.as_ref().map_or_else(|| self.training_weights(), |output| output)
    }

    /// The weights that the next step starts from.
    pub fn training_weights(&self) -> &[f32] {
        match &self.trainer {
            Some(trainer) => &trainer.weights,
            None => self.held_weights.get_or_init(|| self.problem.initial_weights().into()),
        }
    }

    /// Whether it has its first weights. Reading them sooner makes them at once, which is slow on a large network.
    pub fn is_ready(&self) -> bool {
        self.trainer.is_some() || self.held_weights.get().is_some()
    }

    /// What it has done so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Why it cannot go on, if a step has failed.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// What its optimizer says is keeping it from making progress, such as batch noise.
    pub fn warning(&self) -> Option<&'static str> {
        self.warning
    }

    /// The step that failed, for the reason in [`Self::stop`].
    pub fn diverged_at(&self) -> Option<u64> {
        self.stop.as_ref().map(|_| self.step() + 1)
    }

    /// Twelve hexadecimal digits of a hash of the bits of [`Self::weights`].
    pub fn fingerprint(&self) -> String {
        format!("{:012x}", xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(self.weights()), 0) >> 16)
    }

    /// The newest test score that takes no computing: of the current weights if known, else from the test curve.
    pub fn latest_score(&self) -> Option<TestPoint> {
        match self.score {
            Some(score) => score.map(|score| TestPoint { step: self.step(), score }),
            None => self.history.tests().last().copied(),
        }
    }

    /// Its test scores at the start and now. They are computed only in a race that keeps no test curve.
    pub(super) fn first_and_latest_scores(&self) -> Option<[Score; 2]> {
        let test = |weights: &[f32]| finish(self.problem.score(weights, &mut Workspace::default()));
        let latest = self.latest_score().map(|it| it.score).or_else(|| test(self.weights()))?;
        let first = self.history.tests().first().map(|it| it.score);
        Some([first.or_else(|| test(&self.problem.initial_weights()))?, latest])
    }

    pub(super) fn step_work(&self) -> u64 {
        self.step_work
    }

    /// The step that the optimizer's state has reached, or has begun to reach.
    pub(super) fn state_step(&self) -> u64 {
        self.step() + u64::from(self.stop.is_some() || self.job.as_ref().is_some_and(|job| job.is_step))
    }

    pub(super) fn has_work(&self, target: u64) -> bool {
        (self.step() < target.min(self.total_steps) && self.stop.is_none())
            || self.trainer.is_none()
            || self.wants_measuring()
    }

    fn wants_measuring(&self) -> bool {
        self.history.is_unmeasured() || (self.is_score_requested && self.score.is_none())
    }

    /// Calls `act` with its own workspace if it needs one, and otherwise with the race's.
    #[inline]
    pub(super) fn in_workspace<T>(
        &mut self,
        shared: &mut Option<Box<Workspace>>,
        act: impl FnOnce(&mut Self, &mut Option<Box<Workspace>>) -> T,
    ) -> T {
        if self.entry.optimizer.own().is_empty() {
            return act(self, shared);
        }
        let mut own = self.own_workspace.take();
        let result = act(self, &mut own);
        self.own_workspace = own;
        result
    }

    /// Takes one turn at its work, and says roughly how many multiply-adds that took.
    ///
    /// A new job takes the `shared` workspace. If it pauses, the other racers make another.
    pub(super) fn work(&mut self, shared: &mut Option<Box<Workspace>>) -> u64 {
        // A quick step is taken on the spot, since making it a job would slow the paper's step by a few percent.
        if self.is_quick
            && !self.wants_measuring()
            && self.history.rule_names_due().next().is_none()
            && let Some(mut trainer) = self.trainer.take()
        {
            let t = self.tune(&mut trainer);
            let (result, spent) =
                pause::finish_counting(pin!(trainer.step(t, shared.get_or_insert_default())));
            self.take_back(trainer, Done::Stepped(result));
            return spent;
        }
        let mut job = self.job.take().unwrap_or_else(|| self.next_job(shared.take().unwrap_or_default()));
        let (result, spent) = pause::take_turn(&mut job.task);
        match result {
            Poll::Pending => self.job = Some(job),
            Poll::Ready((trainer, workspace, done)) => {
                (self.held_weights, *shared) = (OnceLock::new(), Some(workspace));
                self.take_back(trainer, done);
            }
        }
        spent
    }

    fn next_job(&mut self, workspace: Box<Workspace>) -> Job {
        let Some(trainer) = self.trainer.take() else { return self.start(workspace) };
        self.held_weights = trainer.weights.clone().into();
        if self.wants_measuring() { self.measure(trainer, workspace) } else { self.train(trainer, workspace) }
    }

    #[inline]
    fn take_back(&mut self, trainer: Box<Trainer>, done: Done) {
        match done {
            Done::Started => self.keep_output(&trainer),
            Done::Stepped(Ok((cost, counts))) => self.keep_step(&trainer, cost, counts),
            Done::Stepped(Err(stop)) => self.stop = Some(stop),
            Done::Measured(score, readings) => {
                self.score = score;
                self.history.record_measures(score.flatten(), readings);
            }
        }
        self.trainer = Some(trainer);
    }

    /// Gives the optimizer any mid-run edit that is due, and gives the number of the next step.
    fn tune(&mut self, trainer: &mut Trainer) -> u64 {
        if !std::mem::replace(&mut self.is_tuned, true) {
            trainer.optimizer.set_params(&self.entry.optimizer_at(self.step()));
        }
        self.step() + 1
    }

    fn start(&self, workspace: Box<Workspace>) -> Job {
        let (problem, spec) = (self.problem.clone(), self.entry.optimizer.clone());
        let (seed, total_steps) = (self.seed, self.total_steps);
        let task = Box::pin(async move {
            let weights = problem.make_initial_weights().await;
            pause::spend(pause::PASS_WORK * weights.len()).await;
            let optimizer = spec.build(problem.layers(), seed, total_steps);
            (Trainer::new(problem, optimizer, weights).await, workspace, Done::Started)
        });
        Job { task, is_step: false }
    }

    fn train(&mut self, mut trainer: Box<Trainer>, mut workspace: Box<Workspace>) -> Job {
        let t = self.tune(&mut trainer);
        let names: Vec<String> = self.history.rule_names_due().map(Into::into).collect();
        let task = Box::pin(async move {
            if !names.is_empty() {
                Box::pin(trainer.rehearse(t, names, &mut workspace)).await;
            }
            let result = trainer.step(t, &mut workspace).await;
            (trainer, workspace, Done::Stepped(result))
        });
        Job { task, is_step: true }
    }

    fn measure(&self, trainer: Box<Trainer>, mut workspace: Box<Workspace>) -> Job {
        let (step, ratio, score) = (self.step(), self.history.tally().last_ratio, self.score);
        let wants_score = self.is_score_requested || self.history.wants_test();
        let weights = self.output.as_ref().unwrap_or(&trainer.weights).clone();
        let measures: Vec<_> = self.history.measures_due(step).cloned().collect();
        let (optimizer, total_steps) = (self.entry.optimizer_at(step.saturating_sub(1)), self.total_steps);
        let task = Box::pin(async move {
            let mut moment = Moment {
                step,
                weights: &weights,
                trainer: &trainer,
                optimizer: &optimizer,
                total_steps,
                ratio,
                workspace: &mut workspace,
                score,
            };
            if wants_score {
                moment.score().await;
            }
            let mut readings = Vec::new();
            for measure in measures {
                let reading = measure.observe(&mut moment).await;
                readings.extend(reading.map(|reading| (measure, reading)));
            }
            let done = Done::Measured(moment.score, readings);
            (trainer, workspace, done)
        });
        Job { task, is_step: false }
    }

    fn keep_step(&mut self, trainer: &Trainer, cost: f32, counts: Counts) {
        self.keep_output(trainer);
        self.history.record(cost, counts, self.output.as_ref().unwrap_or(&trainer.weights));
        (self.score, self.is_score_requested) = (None, false);
        let step = self.step();
        self.is_tuned &= self.entry.edits.binary_search_by_key(&step, |edit| edit.step).is_err();
        if self.checkpoints.wants(step) {
            let (weights, optimizer) = (trainer.weights.to_vec().into(), trainer.optimizer.clone());
            self.checkpoints.keep(Checkpoint { weights, optimizer, tally: self.history.tally().clone() });
        }
    }

    fn keep_output(&mut self, trainer: &Trainer) {
        self.warning = trainer.optimizer.warning();
        match trainer.optimizer.output() {
            Some(output) => output.clone_into(Arc::make_mut(self.output.get_or_insert_default())),
            None => self.output = None,
        }
    }

    pub(super) fn request_score(&mut self) {
        self.is_score_requested = true;
    }

    pub(super) fn score_now(&mut self, workspace: &mut Workspace) -> Option<Score> {
        if self.score.is_none() {
            self.score = Some(finish(self.problem.score(self.weights(), workspace)));
        }
        self.score.flatten()
    }

    /// Records these measures from here on, and goes back to fill in any steps that they lack.
    pub(super) fn watch(&mut self, measures: &[Measure]) {
        let (some_added, some_dropped) = self.history.watch(measures);
        let has_gone_past = self.state_step() > self.history.last_measured() || self.step() == 0;
        // A dropped measure may be in the middle of a long reading.
        let is_measuring = self.job.as_ref().is_some_and(|job| !job.is_step);
        if (some_added && has_gone_past) || (some_dropped && is_measuring) {
            self.restore(self.checkpoints.last_until(self.step().min(self.history.last_measured())).cloned());
        }
    }

    /// Goes to the last checkpoint before `target`, if it is past `target` or the checkpoint is nearer.
    pub(super) fn jump_towards(&mut self, target: u64) {
        // A jump may not pass a step that has yet to be measured.
        let checkpoint = self.checkpoints.last_until(target.min(self.history.last_measured()));
        if self.state_step() > target || checkpoint.is_some_and(|it| it.tally.steps() > self.step()) {
            self.restore(checkpoint.cloned());
        }
    }

    /// Abandons any job, and goes to a checkpoint or else to the start.
    fn restore(&mut self, checkpoint: Option<Checkpoint>) {
        (self.job, self.trainer, self.held_weights, self.output) = (None, None, OnceLock::new(), None);
        (self.stop, self.score, self.is_score_requested, self.is_tuned) = (None, None, false, false);
        let Some(Checkpoint { weights, optimizer, tally }) = checkpoint else {
            self.warning = None;
            return self.history.move_to(Tally::default());
        };
        let trainer = finish(Trainer::new(self.problem.clone(), optimizer, weights.to_vec()));
        self.take_back(trainer, Done::Started);
        self.history.move_to(tally);
    }

    /// Takes on other mid-run edits, and forgets every step that they change.
    pub(super) fn revise(&mut self, entry: &Entry) {
        let in_common = self.entry.steps_in_common(entry);
        if in_common == u64::MAX {
            return;
        }
        (self.entry, self.is_tuned) = (entry.clone(), false);
        if self.state_step() > in_common {
            self.jump_towards(in_common);
        }
        self.checkpoints.forget_after(self.step());
        self.checkpoints.make_room_for(entry, self.problem.layers());
        self.history.forget_future();
    }

    pub(super) fn explain(&self, weight: usize, experiment: &Experiment) -> Explanation {
        let (t, weights, workspace) = (self.step() + 1, self.training_weights(), &mut Workspace::default());
        let (cost, gradient) = self.problem.gradient(t, weights, workspace);
        // After a failed step, or while a job has it, the state that the step begins with must be made again.
        let optimizer = match (&self.trainer, &self.stop) {
            (Some(trainer), None) => Some(trainer.optimizer.clone()),
            _ => self.replay(experiment).map(|trainer| trainer.optimizer),
        };
        let lines = optimizer.map_or_else(Vec::new, |mut optimizer| {
            optimizer.set_params(&self.entry.optimizer_at(self.step()));
            let step = Step { t, weights, cost, gradient: &gradient };
            optimizer.explain(&step, &mut Objective::new(&self.problem, t, workspace), weight)
        });
        Explanation { weight: weights[weight], gradient: gradient[weight], lines }
    }

    /// Another trainer at the same step, replayed from the last checkpoint, unless that would take long.
    fn replay(&self, experiment: &Experiment) -> Option<Box<Trainer>> {
        const MOST_WORK: u64 = 5_000_000_000;
        let (step, checkpoint) = (self.step(), self.checkpoints.last_until(self.step()));
        let steps_left = step - checkpoint.map_or(0, |checkpoint| checkpoint.tally.steps());
        if steps_left.saturating_mul(self.step_work) > MOST_WORK {
            return None;
        }
        let (mut twin, mut workspace) =
            (Self::new(&self.entry, experiment, &self.problem, Recording::Timing), None);
        twin.restore(checkpoint.cloned());
        while twin.has_work(step) {
            twin.work(&mut workspace);
        }
        twin.trainer
    }
}
