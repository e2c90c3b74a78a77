//! The terms on which racers meet: how many steps each gets, and the target that they are timed to.

use serde::Serialize;

use super::entrant::Entrant;
use super::grid::round;
use super::job::{Detail, Run};
use super::run_log::RunLog;
use super::standing::{pace, target_for};
use super::subject::Subject;
use crate::race::Judge;

/// Where the terms depend on results, the racers first run on this many seeds that are never reported on.
const PILOT_SEEDS: u64 = 3;

/// What every racer gets the same amount of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    /// Updates of the weights.
    Steps,
    /// Evaluations of the gradient. Three of the cost alone count as one.
    Gradients,
    /// Training time on this machine.
    Seconds,
}

impl Count {
    /// What flags and sentences call it.
    pub fn name(self) -> &'static str {
        ["steps", "gradients", "seconds"][self as usize]
    }

    pub(super) fn named(name: &str) -> Self {
        match name {
            "gradients" => Self::Gradients,
            "seconds" => Self::Seconds,
            _ => Self::Steps,
        }
    }

    /// What one step of each entrant usually costs, where the race's own steps cost 1 each.
    fn step_costs(self, subject: &Subject, entrants: &[Entrant], pilot: &[Vec<&Run>]) -> Vec<f64> {
        match self {
            Self::Steps => vec![1.0; entrants.len()],
            Self::Gradients => entrants
                .iter()
                .map(|entrant| subject.optimizer(entrant).gradients_per_step().into())
                .collect(),
            Self::Seconds => {
                // A pace that the clock was too coarse for counts as the fastest.
                let paces = pilot.iter().map(|runs| pace(runs));
                let fastest = paces.clone().filter(|&pace| pace > 0.0).fold(f64::INFINITY, f64::min);
                paces.map(|pace| (pace / fastest).max(1.0)).collect()
            }
        }
    }
}

pub(super) struct Terms {
    pub judge: Judge,
    pub count: Count,
    /// The racers that take part, each with the steps that it gets.
    pub entrants: Vec<Entrant>,
}

impl Terms {
    /// A target or a timing comes from pilot runs. Until those finish, the terms are a guess, and `log` holds back all
    /// other runs.
    pub fn settle(subject: &Subject, count: Count, racers: &[usize], log: &mut RunLog) -> Self {
        let mut entrants: Vec<Entrant> = racers.iter().map(|&racer| subject.entrant(racer)).collect();
        let (mut judge, mut pilot) = (subject.judge, Vec::new());
        let needs_target = judge.metric.needs_target() && judge.target.is_none();
        if needs_target || count == Count::Seconds {
            let runs = log.ask(&entrants, &subject.tuning_seeds(PILOT_SEEDS), Detail::Pilot);
            log.is_waiting = !runs.is_whole;
            pilot = if runs.is_whole { runs.by_entrant } else { Vec::new() };
        }
        if needs_target {
            // Racers that learn nothing as they are may yet do so when tuned.
            let halfway = || round(judge.guessing - judge.guessing.abs() / 2.0, 2);
            judge = judge.with_target(Some(target_for(&judge, &pilot).unwrap_or_else(halfway)));
            log.choice.target = judge.target;
        }
        let costs = count.step_costs(subject, &entrants, &pilot);
        for (entrant, cost) in entrants.iter_mut().zip(costs).filter(|(_, cost)| *cost > 1.0) {
            entrant.steps =
                Some(((subject.experiment.steps as f64 / cost) as u64).clamp(1, subject.steps(entrant)));
        }
        if count == Count::Gradients {
            entrants.iter_mut().for_each(|entrant| entrant.gradients = Some(subject.experiment.steps));
        }
        Self { judge, count, entrants }
    }
}
