//! Stepping an experiment's racers, forwards and backwards, a budget of work at a time.

mod checkpoints;
mod history;
mod judge;
mod measure;
mod presets;
mod problem_defaults;
mod racer;
mod report;
mod series;
mod tally;
mod trainer;
mod turns;
mod weight_plane;

pub use history::{EXACT_STEPS, History, TestPoint, TrailPoint};
pub(crate) use judge::listed;
pub use judge::{Assessment, Judge, Metric, Outcome, ScoreChoice, Verdict};
pub(crate) use measure::test_steps;
pub use measure::{MEASURES, Measure, Reading, is_test_step};
#[cfg(any(feature = "web", test))]
pub(crate) use presets::PRESET_KEYS;
pub use problem_defaults::apply_problem_defaults;
pub use racer::{Explanation, Racer};
pub use report::{Confirmation, Report, RunReport};
pub use tally::{Span, Spread, Summary};
pub use weight_plane::{ProjectedTrail, Survey, Through, WeightPlane};

use std::sync::Arc;

use crate::Result;
use crate::experiment::Experiment;
use crate::problem::{Problem, Score, Workspace};
use measure::{FIRST_TEST, FIXED_SAMPLE_COST, Pace, TEST_COST};

/// What a race keeps beside its costs. It never changes the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recording {
    /// The cost and r alone, for timing the training. A score that needs the test curve stays unknown.
    Timing,
    /// Also the test curve, if the score needs it. Going back starts again from step 0.
    Costs,
    /// The test curve, whatever the score.
    Tests,
    /// Also each layer's step sizes, a landscape's trail, and checkpoints for going back.
    Everything,
}

/// An experiment's racers, each at some step of it.
pub struct Race {
    experiment: Experiment,
    problem: Arc<Problem>,
    recording: Recording,
    choice: ScoreChoice,
    judge: Judge,
    racers: Vec<Racer>,
    /// The measures asked for, beyond those of the recording.
    watched: Vec<Measure>,
    /// See [`Self::spare_tests`].
    spares_tests: bool,
    /// Nothing while a racer's job has it.
    workspace: Option<Box<Workspace>>,
    /// The step last asked for.
    target: u64,
    threads: usize,
}

impl Race {
    /// Validates the experiment, and stands every racer at step 0.
    pub fn new(experiment: Experiment, recording: Recording) -> Result<Self> {
        Self::judged(experiment, recording, ScoreChoice::default())
    }

    /// The same, with a chosen score. It refuses one that the problem does not have.
    pub fn judged(experiment: Experiment, recording: Recording, choice: ScoreChoice) -> Result<Self> {
        let problem = Arc::new(experiment.checked_problem()?);
        let judge = Judge::new(&problem, &experiment.racers, choice)?;
        let racers = experiment
            .racers
            .iter()
            .map(|entry| Racer::new(entry, &experiment, &problem, recording))
            .collect();
        let mut race = Self {
            experiment,
            problem,
            recording,
            choice,
            judge,
            racers,
            watched: Vec::new(),
            spares_tests: false,
            workspace: None,
            target: 0,
            threads: 1,
        };
        race.record_measures();
        Ok(race)
    }

    /// What is being run.
    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// The problem with the race's settings. To run a racer's weights, use [`Racer::problem`].
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// In the experiment's order.
    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// The step that every racer has reached, unless it diverged or came to its own end first.
    pub fn step(&self) -> u64 {
        let running =
            self.racers.iter().filter(|racer| racer.diverged_at().is_none() && !racer.is_finished());
        running.map(Racer::step).fold(self.target, u64::min)
    }

    /// Where to stop soonest: after the steps under way if a racer has begun them, since going back can take long.
    pub fn nearest_stop(&self) -> u64 {
        let step = self.step();
        let is_near = |racer: &&Racer| racer.state_step() <= step + racer.steps_in_a_job();
        self.racers.iter().filter(is_near).map(Racer::state_step).fold(step, u64::max).min(self.target)
    }

    /// Moves every racer towards `step`, which may lie behind, and stops once it has done about `budget`
    /// multiply-adds (20 million take a millisecond or so). True when all have arrived.
    ///
    /// It always does some work. How the work is cut up never changes a result.
    pub fn advance(&mut self, step: u64, budget: u64) -> bool {
        self.target = step.min(self.experiment.steps);
        for racer in &mut self.racers {
            racer.jump_towards(self.target);
        }
        if cfg!(not(target_family = "wasm"))
            && self.threads > 1
            && turns::are_worth_threads(&self.racers, self.target)
        {
            turns::take_on_threads(self.threads, &mut self.racers, self.target, budget)
        } else {
            turns::take(&mut self.racers, self.target, budget, &mut self.workspace)
        }
    }

    /// Lets [`Self::advance`] run racers side by side, each with the whole budget. It changes no result.
    pub fn use_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Goes to `step` in one call.
    pub fn advance_to(&mut self, step: u64) {
        self.advance(step, u64::MAX);
    }

    /// Goes to the last step in one call.
    pub fn finish(&mut self) {
        self.advance_to(self.experiment.steps);
    }

    /// Roughly the multiply-adds in one step of one racer, in the units of [`Self::advance`].
    pub(crate) fn step_work(&self, racer: usize) -> u64 {
        self.racers[racer].step_work()
    }

    /// Switches to an edited experiment, keeping all the work that still holds. Advance to make up the rest.
    ///
    /// On an error the race is as it was.
    pub fn revise(&mut self, experiment: Experiment) -> Result<()> {
        let problem = Arc::new(experiment.checked_problem()?);
        // A chosen score gives way to the usual one while the problem does not have it.
        self.judge = Judge::new(&problem, &experiment.racers, self.choice)
            .or_else(|_| Judge::new(&problem, &experiment.racers, ScoreChoice::default()))?;
        let before = &self.experiment;
        if (before.seed, before.steps, &before.problem)
            != (experiment.seed, experiment.steps, &experiment.problem)
        {
            self.racers.clear();
            (self.problem, self.workspace) = (problem, None);
        }
        // Unchanged racers are matched first, so that an edited twin does not take their place.
        let mut kept: Vec<Option<Racer>> = experiment.racers.iter().map(|_| None).collect();
        for least_in_common in [u64::MAX, 1] {
            for (entry, slot) in experiment.racers.iter().zip(&mut kept).filter(|(_, slot)| slot.is_none()) {
                let like = self
                    .racers
                    .iter()
                    .position(|racer| racer.entry().steps_in_common(entry) >= least_in_common);
                *slot = like.map(|place| self.racers.remove(place));
            }
        }
        self.racers.clear();
        for (entry, racer) in experiment.racers.iter().zip(kept) {
            let mut racer =
                racer.unwrap_or_else(|| Racer::new(entry, &experiment, &self.problem, self.recording));
            racer.revise(entry);
            self.racers.push(racer);
        }
        self.target = self.target.min(experiment.steps);
        self.experiment = experiment;
        self.record_measures();
        Ok(())
    }

    /// Switches to another score, as [`Self::revise`] does to another experiment.
    pub fn choose_score(&mut self, choice: ScoreChoice) -> Result<()> {
        choice.metric.map_or(Ok(()), |metric| metric.check(&self.problem))?;
        self.choice = choice;
        self.revise(self.experiment.clone())
    }

    /// Records a measure for every racer, to be read with [`History::readings`].
    ///
    /// If it is new, the racers go back to step 0, and fill it in as they advance again.
    pub fn watch(&mut self, measure: &Measure) {
        if !self.watched.contains(measure) {
            self.watched.push(measure.clone());
            self.record_measures();
        }
    }

    /// Stops taking a measure, even in the middle of a reading. The readings so far are kept.
    pub fn unwatch(&mut self, measure: &Measure) {
        self.watched.retain(|watched| watched != measure);
        self.record_measures();
    }

    /// The measures that [`Self::watch`] was given, in order.
    pub fn watched(&self) -> &[Measure] {
        &self.watched
    }

    /// Whether some racer has yet to be measured at the step where it stands.
    pub fn is_measuring(&self) -> bool {
        self.racers.iter().any(|racer| racer.history().is_unmeasured())
    }

    /// Whether [`Recording::Everything`] leaves out the test curve, but for its first point, unless the score needs it.
    /// A test takes as long as dozens of steps. A curve that is wanted after all is filled in, as by [`Self::watch`].
    pub(crate) fn spare_tests(&mut self, spares_tests: bool) {
        self.spares_tests = spares_tests;
        self.record_measures();
    }

    /// Tells the racers which measures the recording, the score and [`Self::watch`] call for.
    fn record_measures(&mut self) {
        let keeps_all = self.recording == Recording::Everything;
        let keeps_tests = match self.recording {
            Recording::Timing => false,
            Recording::Costs => self.judge.needs_tests(),
            Recording::Tests => true,
            Recording::Everything => !self.spares_tests || self.judge.metric != Metric::Train,
        };
        let usual = MEASURES
            .iter()
            .filter(|it| keeps_all && it.is_usual && (keeps_tests || it.pace != Pace::WithTests));
        let bounds = self.watched.iter().filter_map(Measure::bound);
        let mut measures: Vec<Measure> = bounds.chain(usual).cloned().chain(self.watched.clone()).collect();
        measures.extend(keeps_tests.then_some(TEST_COST).into_iter().chain(keeps_all.then_some(FIRST_TEST)));
        if self.recording != Recording::Timing && self.problem.learning().is_some_and(|it| it.test_len() == 0)
        {
            measures.push(FIXED_SAMPLE_COST);
        }
        self.racers.iter_mut().for_each(|racer| racer.watch(&measures));
    }

    /// Makes the next [`Self::advance`] score every racer where it stands, within its budget.
    pub fn request_scores(&mut self) {
        self.racers.iter_mut().for_each(Racer::request_score);
    }

    /// A racer's cost and accuracy on the test points, now. Nothing when a tiny table leaves no test rows.
    pub fn score(&mut self, racer: usize) -> Option<Score> {
        self.racers[racer].in_workspace(&mut self.workspace, |racer, workspace| {
            racer.score_now(workspace.get_or_insert_default())
        })
    }

    /// The cost and gradient that a racer's next step will see.
    pub fn next_gradient(&mut self, racer: usize) -> (f64, Vec<f32>) {
        self.racers[racer].in_workspace(&mut self.workspace, |racer, workspace| {
            racer.problem().gradient(
                racer.step() + 1,
                racer.training_weights(),
                workspace.get_or_insert_default(),
            )
        })
    }

    /// What a racer's next step will do to one weight, line by line.
    pub fn explain(&self, racer: usize, weight: usize) -> Explanation {
        self.racers[racer].explain(weight, &self.experiment)
    }
}
