//! A racer with some settings changed, in a form small enough to send to a worker.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::workload::{WORKLOADS, Workload};
use crate::experiment::{Entry, Experiment};
use crate::number::{self, shortest};
use crate::optimizer::Schedule;
use crate::{Result, refuse};

/// One of an experiment's racers, as a study enters it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entrant {
    /// In the suite, its place in [`WORKLOADS`], whose problem takes the place of the experiment's.
    pub workload: Option<usize>,
    /// Its place among the experiment's racers.
    pub racer: usize,
    /// By name, parameters of the racer or else settings of the experiment.
    pub changes: BTreeMap<String, String>,
    /// Fewer steps than the experiment's, for a racer whose steps cost more.
    pub steps: Option<u64>,
    /// The gradients that a run may take. Each run then finds how many steps fit, and `steps` is a first guess.
    pub gradients: Option<u64>,
}

impl Entrant {
    pub(super) fn new(racer: usize) -> Self {
        Self { workload: None, racer, changes: BTreeMap::new(), steps: None, gradients: None }
    }

    /// The workload that it runs on, in the suite.
    pub fn workload(&self) -> Option<&'static Workload> {
        WORKLOADS.get(self.workload?)
    }

    pub(super) fn with(&self, name: &str, value: f64) -> Self {
        self.with_text(name, &shortest(value))
    }

    pub(super) fn with_text(&self, name: &str, text: &str) -> Self {
        let mut changed = self.clone();
        changed.changes.insert(name.to_owned(), text.to_owned());
        changed
    }

    /// This entrant as it was in a run that was given `steps`.
    pub(super) fn lasting(&self, steps: u64) -> Self {
        Self { steps: Some(steps), gradients: None, ..self.clone() }
    }

    /// `base` with this entrant alone in it.
    pub(super) fn experiment(&self, base: &Experiment, seed: u64) -> Result<Experiment> {
        Opening { seed, entrants: vec![self.clone()] }.experiment(base)
    }

    /// Its racer with the parameters changed. Changes to settings go into `experiment`.
    fn entry(&self, base: &Experiment, experiment: &mut Experiment) -> Result<Entry> {
        let Some(mut entry) = base.racers.get(self.racer).cloned() else {
            refuse!("the experiment has no racer {}", self.racer + 1);
        };
        entry.stop = self.steps.filter(|&steps| steps < base.steps).or(entry.stop);
        for (name, text) in &self.changes {
            if entry.optimizer.get(name).is_some() {
                entry.optimizer.set(name, number::parse(text)?)?;
                // A mid-run edit would overwrite the value under test.
                entry.edits.retain(|edit| edit.param != *name);
            } else if name == Schedule::KEY {
                entry.optimizer.apply(&format!("{name}={text}"))?;
            } else if entry.optimizer.own().get(name).is_some() {
                // The race's setting would not reach this racer.
                entry.optimizer.set(name, number::parse(text)?)?;
            } else {
                experiment.set(name, text)?;
            }
        }
        Ok(entry)
    }
}

/// A race that a seed or a cell of a study stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The seed to run on.
    pub seed: u64,
    /// Who takes part.
    pub entrants: Vec<Entrant>,
}

impl Opening {
    pub(super) fn workload(&self) -> Option<&'static Workload> {
        self.entrants.first()?.workload()
    }

    pub(super) fn experiment(&self, base: &Experiment) -> Result<Experiment> {
        let on_workload = self.workload().map(|workload| workload.experiment(base)).transpose()?;
        let base = on_workload.as_ref().unwrap_or(base);
        let mut experiment = Experiment {
            seed: self.seed,
            steps: base.steps,
            problem: base.problem.clone(),
            racers: Vec::new(),
        };
        let entries = self.entrants.iter().map(|entrant| entrant.entry(base, &mut experiment));
        experiment.racers = entries.collect::<Result<_>>()?;
        Ok(experiment)
    }
}
