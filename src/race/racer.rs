//! One optimizer's place in a race: what it does next, and what it keeps of each step.

mod path;

pub(super) use path::Path;

use std::sync::{Arc, OnceLock};
use std::task::Poll;

use super::checkpoints::{Checkpoint, Checkpoints};
use super::measure::{FIXED_SAMPLE_COST, Measure, Moment, Reading};
use super::tally::Tally;
use super::trainer::{Taken, Trainer, Weights};
use super::{History, Recording, TestPoint};
use crate::experiment::{Entry, Experiment};
use crate::optimizer::{ExplainedLine, Objective, Step, Stop};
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
    /// The last score that was asked for, which may be newer than the end of the test curve.
    requested_test: Option<TestPoint>,
    stop: Option<Stop>,
    warning: Option<&'static str>,
    history: History,
    checkpoints: Checkpoints,
}

/// Work that may pause. It owns the trainer and a workspace, and gives them back when it is done.
struct Job {
    task: Task<'static, (Box<Trainer>, Box<Workspace>, Done)>,
    /// The step that it ends at, if it takes any.
    until: Option<u64>,
}

enum Done {
    Started,
    /// The steps taken, and why the next one failed, if it did.
    Stepped(Vec<Taken>, Option<Stop>),
    Measured(Option<Option<Score>>, Vec<Option<Reading>>),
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
            trainer: None,
            job: None,
            is_tuned: false,
            held_weights: OnceLock::new(),
            output: None,
            score: None,
            is_score_requested: false,
            requested_test: None,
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

    /// The newest test score that takes no computing: of the current weights if known, else the last one taken.
    pub fn latest_score(&self) -> Option<TestPoint> {
        let earlier = self.history.tests().last().into_iter().chain(&self.requested_test);
        match self.score {
            Some(score) => score.map(|score| TestPoint { step: self.step(), score }),
            None => earlier.max_by_key(|test| test.step).copied(),
        }
    }

    /// Its cost on the same points at the start and now. They are computed only in a race that keeps neither.
    pub(super) fn first_and_latest_costs(&self) -> Option<[f64; 2]> {
        if let [first, .., latest] = self.history.readings(&FIXED_SAMPLE_COST) {
            return Some([first.value, latest.value]);
        }
        let test = |weights: &[f32]| finish(self.problem.score(weights, &mut Workspace::default()));
        let scores = match self.history.tests().first() {
            Some(first) => [first.score, self.latest_score()?.score],
            None => {
                [test(&self.problem.initial_weights())?, self.score.unwrap_or_else(|| test(self.weights()))?]
            }
        };
        Some(scores.map(|score| score.cost))
    }

    pub(super) fn step_work(&self) -> u64 {
        self.step_work
    }

    /// The most steps that one job takes: about a turn's worth, so that small steps share the cost of starting it.
    pub(super) fn steps_in_a_job(&self) -> u64 {
        const MOST: u64 = 100;
        // Only a rule has a limit on its evaluations, and an output must be copied before the next step spoils it.
        let optimizer = &self.entry.optimizer;
        let can_run_on = optimizer.rule_text().is_some() && !optimizer.has_output();
        if can_run_on { pause::TURN.div_ceil(self.step_work).min(MOST) } else { 1 }
    }

    /// The step that the optimizer's state has reached, or has begun to reach.
    pub(super) fn state_step(&self) -> u64 {
        self.job.as_ref().and_then(|job| job.until).unwrap_or(self.step() + u64::from(self.stop.is_some()))
    }

    pub(super) fn has_work(&self, target: u64) -> bool {
        (self.step() < target.min(self.total_steps) && self.stop.is_none())
            || self.trainer.is_none()
            || self.wants_measuring()
    }

    fn wants_measuring(&self) -> bool {
        self.history.is_unmeasured() || self.is_score_requested
    }

    /// Calls `act` with its own workspace if it needs one, and otherwise with the race's.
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

    /// Takes one turn at its work towards step `target`, and says roughly how many multiply-adds that took.
    ///
    /// A new job takes the `shared` workspace. If it pauses, the other racers make another.
    pub(super) fn work(&mut self, target: u64, shared: &mut Option<Box<Workspace>>) -> u64 {
        let mut job =
            self.job.take().unwrap_or_else(|| self.next_job(target, shared.take().unwrap_or_default()));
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

    fn next_job(&mut self, target: u64, workspace: Box<Workspace>) -> Job {
        let Some(trainer) = self.trainer.take() else { return self.start(workspace) };
        self.held_weights = trainer.weights.clone().into();
        if self.wants_measuring() {
            self.measure(trainer, workspace)
        } else {
            self.train(target, trainer, workspace)
        }
    }

    fn take_back(&mut self, trainer: Box<Trainer>, done: Done) {
        match done {
            Done::Started => self.keep_output(&trainer),
            Done::Stepped(taken, stop) => self.keep_steps(&trainer, &taken, stop),
            Done::Measured(score, readings) => {
                self.keep_score(score);
                self.history.record_measures(score.flatten(), readings);
            }
        }
        self.trainer = Some(trainer);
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
        Job { task, until: None }
    }

    fn train(&mut self, target: u64, mut trainer: Box<Trainer>, mut workspace: Box<Workspace>) -> Job {
        if !std::mem::replace(&mut self.is_tuned, true) {
            trainer.optimizer.set_params(&self.entry.optimizer_at(self.step()));
        }
        let (first, last) = (self.step() + 1, self.next_stop(target));
        let rule_name = |measure: &Measure| measure.rule_name.as_deref().map(String::from);
        let mut names: Vec<String> = self.history.measures_due(last).filter_map(rule_name).collect();
        let task = Box::pin(async move {
            let mut taken = Vec::with_capacity((last + 1 - first) as usize);
            for t in first..last + 1 {
                if t == last && !names.is_empty() {
                    Box::pin(trainer.rehearse(t, std::mem::take(&mut names), &mut workspace)).await;
                }
                match trainer.step(t, &mut workspace).await {
                    Ok(step) => taken.push(step),
                    Err(stop) => return (trainer, workspace, Done::Stepped(taken, Some(stop))),
                }
            }
            (trainer, workspace, Done::Stepped(taken, None))
        });
        Job { task, until: Some(last) }
    }

    /// The first step on the way to `target` after which there is anything to do but take the next.
    fn next_stop(&self, target: u64) -> u64 {
        let (step, edits) = (self.step(), &self.entry.edits);
        let edit = edits.get(edits.partition_point(|edit| edit.step <= step)).map(|edit| edit.step);
        // Waiting here lets the other racers use the same samples.
        let end_of_samples = (step + 1).next_multiple_of(self.problem.batches_made_at_once());
        let stops =
            [target, self.total_steps, end_of_samples, self.history.next_due(), self.checkpoints.next_due()];
        stops.into_iter().chain(edit).filter(|&stop| stop > step).fold(step + self.steps_in_a_job(), u64::min)
    }

    fn measure(&self, trainer: Box<Trainer>, mut workspace: Box<Workspace>) -> Job {
        let (step, ratio, score) = (self.step(), self.history.tally().last_ratio, self.score);
        let wants_score = self.is_score_requested;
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
                readings.push(measure.observe(&mut moment).await);
            }
            let done = Done::Measured(moment.score, readings);
            (trainer, workspace, done)
        });
        Job { task, until: None }
    }

    fn keep_steps(&mut self, trainer: &Trainer, taken: &[Taken], stop: Option<Stop>) {
        taken.iter().for_each(|step| self.history.record(step));
        self.score.take_if(|_| !taken.is_empty());
        self.stop = stop;
        if self.stop.is_some() {
            return;
        }
        self.keep_output(trainer);
        let step = self.step();
        self.is_tuned &= self.entry.edits.binary_search_by_key(&step, |edit| edit.step).is_err();
        if step == self.checkpoints.next_due() {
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
        self.keep_score(self.score);
    }

    fn keep_score(&mut self, score: Option<Option<Score>>) {
        self.score = score;
        if score.is_some() && std::mem::take(&mut self.is_score_requested) && !self.history.tests().is_empty()
        {
            self.requested_test = self.latest_score();
        }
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
        let has_gone_past = self.state_step() >= self.history.next_due();
        // A dropped measure may be in the middle of a long reading.
        let is_measuring = self.job.as_ref().is_some_and(|job| job.until.is_none());
        if (some_added && has_gone_past) || (some_dropped && is_measuring) {
            self.restore(self.checkpoint_for(self.step()).cloned());
        }
    }

    /// Goes to the last checkpoint before `target`, if it is past `target` or the checkpoint is nearer.
    pub(super) fn jump_towards(&mut self, target: u64) {
        let checkpoint = self.checkpoint_for(target);
        if self.state_step() > target || checkpoint.is_some_and(|it| it.tally.steps() > self.step()) {
            self.restore(checkpoint.cloned());
        }
    }

    /// The last checkpoint on the way to `target`. A jump may not pass a step that has yet to be measured.
    fn checkpoint_for(&self, target: u64) -> Option<&Checkpoint> {
        self.checkpoints.last_until(target.min(self.history.next_due().saturating_sub(1)))
    }

    /// Abandons any job, and goes to a checkpoint or else to the start.
    fn restore(&mut self, checkpoint: Option<Checkpoint>) {
        (self.job, self.trainer, self.held_weights, self.output) = (None, None, OnceLock::new(), None);
        (self.score, self.is_score_requested, self.requested_test) = (None, false, None);
        (self.stop, self.is_tuned) = (None, false);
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
            twin.work(step, &mut workspace);
        }
        twin.trainer
    }
}
