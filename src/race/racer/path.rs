//! The weights that a racer has passed through, from its checkpoints where it has them and else by a replay.

use std::sync::Arc;

use super::Racer;
use crate::experiment::Experiment;
use crate::pause::spend;
use crate::problem::{Problem, Workspace};
use crate::race::Recording;
use crate::race::trainer::Weights;

/// A path has at most this many points after the start.
const POINTS: u64 = 64;

/// A racer's way to where it stood when this was made. The racer can go on meanwhile.
pub(in crate::race) struct Path {
    pub problem: Arc<Problem>,
    /// The last point.
    pub end: Weights,
    /// The step of each point, with its weights unless they take a replay. The next to be given is last.
    points: Vec<(u64, Option<Weights>)>,
    twin: Racer,
    workspace: Option<Box<Workspace>>,
}

impl Path {
    pub fn of(racer: &Racer, experiment: &Experiment) -> Self {
        let (last, end) = (racer.step(), Arc::new(racer.weights().to_vec()));
        let mut points = vec![(0, None)];
        // The points are closer together early on, when a racer moves fastest.
        for wanted in (1..POINTS).map(|point| last * point.pow(2) / POINTS.pow(2)) {
            let near = racer.checkpoints.last_until(wanted).filter(|it| 8 * it.tally.steps() >= 7 * wanted);
            let step = near.map_or(wanted, |checkpoint| checkpoint.tally.steps());
            if points.last().is_some_and(|&(before, _)| before < step) {
                points.push((step, near.map(|checkpoint| checkpoint.shown_weights())));
            }
        }
        points.push((last, Some(end.clone())));
        points.reverse();
        let twin = Racer::new(&racer.entry, experiment, &racer.problem, Recording::Timing);
        Self { problem: racer.problem.clone(), end, points, twin, workspace: None }
    }

    /// How many points are left.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Roughly the multiply-adds that its replay takes.
    pub fn replay_work(&self) -> u64 {
        let last_replayed = self.points.iter().find(|(_, weights)| weights.is_none());
        last_replayed.map_or(0, |(step, _)| step.saturating_mul(self.twin.step_work))
    }

    /// The next point's weights, from the start onwards.
    pub async fn next(&mut self) -> Option<Weights> {
        match self.points.pop()? {
            (_, Some(weights)) => Some(weights),
            (0, None) => Some(self.problem.make_initial_weights().await.into()),
            (step, None) => {
                while self.twin.has_work(step) {
                    spend(1).await;
                    self.twin.work(step, &mut self.workspace);
                }
                Some(self.twin.weights().to_vec().into())
            }
        }
    }
}
