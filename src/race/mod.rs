//! Stepping an experiment's racers, forwards and backwards, a budget of work at a time.

mod checkpoints;
mod history;
mod layer_steps;
mod racer;
mod report;
mod suiting;
mod tally;
mod under_way;

pub use history::{EXACT_STEPS, History, TestPoint, TrailPoint};
pub use layer_steps::{LayerSample, LayerStep};
pub use racer::Racer;
pub use report::{Confirmation, Report, RunReport};
pub use suiting::suit;
pub use tally::{Span, Spread, Summary, ratio};

use crate::Result;
use crate::experiment::Experiment;
use crate::optimizer::ExplainedLine;
use crate::problem::{Problem, Score, Workspace};

/// What a race keeps beside its costs. It never changes the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// The cost and r alone: the fastest. Going back starts again from step 0.
    Costs,
    /// Also the test curve, each layer's step sizes, a landscape's trail, and checkpoints for going back.
    Everything,
}

pub struct Race {
    experiment: Experiment,
    problem: Problem,
    recording: Recording,
    racers: Vec<Racer>,
    workspace: Workspace,
    /// The step last asked for.
    target: u64,
}

impl Race {
    /// Validates the experiment, and stands every racer at step 0.
    pub fn new(experiment: Experiment, recording: Recording) -> Result<Self> {
        let problem = experiment.checked_problem()?;
        let racers = experiment
            .racers
            .iter()
            .map(|entry| Racer::new(entry, &experiment, &problem, recording))
            .collect();
        Ok(Self { experiment, problem, recording, racers, workspace: Workspace::default(), target: 0 })
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// The step that every racer has reached, unless it diverged first.
    pub fn step(&self) -> u64 {
        let running = self.racers.iter().filter(|racer| racer.diverged_at().is_none());
        running.map(Racer::step).fold(self.target, u64::min)
    }

    /// The first step at which the slowest racer can stop without going back.
    pub fn nearest_stop(&self) -> u64 {
        let running = self.racers.iter().filter(|racer| racer.diverged_at().is_none());
        running.map(Racer::state_step).fold(self.target, u64::min)
    }

    /// Moves every racer towards `step`, which may lie behind, and stops once it has done about `budget`
    /// multiply-adds (20 million take a millisecond or so). True when all have arrived.
    ///
    /// It always does some work. How the work is cut up never changes a result.
    pub fn advance(&mut self, step: u64, budget: u64) -> bool {
        self.target = step.min(self.experiment.steps);
        for racer in &mut self.racers {
            racer.jump_towards(self.target, &self.problem);
        }
        let mut spent = 0_u64;
        // The racer furthest behind goes next, so that racers in step share each batch.
        while let Some(racer) = self
            .racers
            .iter_mut()
            .filter(|racer| racer.has_work(self.target))
            .min_by_key(|racer| racer.step())
        {
            if spent > budget {
                return false;
            }
            spent = spent.saturating_add(racer.work(&self.problem, &mut self.workspace));
        }
        true
    }

    /// Goes to `step` in one call.
    pub fn advance_to(&mut self, step: u64) {
        self.advance(step, u64::MAX);
    }

    pub fn finish(&mut self) {
        self.advance_to(self.experiment.steps);
    }

    /// Roughly the multiply-adds in one step of one racer, in the units of [`Self::advance`].
    pub fn step_work(&self, racer: usize) -> u64 {
        self.racers[racer].step_work(&self.problem)
    }

    /// Switches to an edited experiment, keeping all the work that still holds. Advance to make up the rest.
    ///
    /// On an error the race is as it was.
    pub fn revise(&mut self, experiment: Experiment) -> Result<()> {
        let problem = experiment.checked_problem()?;
        let before = &self.experiment;
        if (before.seed, before.steps, &before.problem)
            != (experiment.seed, experiment.steps, &experiment.problem)
        {
            self.racers.clear();
            (self.problem, self.workspace) = (problem, Workspace::default());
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
            racer.revise(entry, &self.problem);
            self.racers.push(racer);
        }
        self.target = self.target.min(experiment.steps);
        self.experiment = experiment;
        Ok(())
    }

    /// Makes the next [`Self::advance`] score every racer where it stands, within its budget.
    pub fn request_scores(&mut self) {
        self.racers.iter_mut().for_each(Racer::request_score);
    }

    /// A racer's cost and accuracy on the test points, now. Nothing when a tiny table leaves no test rows.
    pub fn score(&mut self, racer: usize) -> Option<Score> {
        self.racers[racer].score_now(&self.problem, &mut self.workspace)
    }

    /// The cost and gradient that a racer's next step will see.
    pub fn next_gradient(&mut self, racer: usize) -> (f64, Vec<f32>) {
        let racer = &self.racers[racer];
        self.problem.gradient(racer.step() + 1, racer.weights(), &mut self.workspace)
    }

    /// What a racer's next step will do to one weight, line by line; nothing if it has begun to do it.
    pub fn explain(&mut self, racer: usize, weight: usize) -> Vec<ExplainedLine> {
        self.racers[racer].explain(weight, &self.problem, &mut self.workspace)
    }
}
