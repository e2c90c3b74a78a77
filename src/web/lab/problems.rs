//! Edits to the problem, which bring along any steps, network and step sizes that the reader has left alone.

use std::collections::BTreeMap;

use super::draft::Draft;
use crate::Result;
use crate::experiment::{Entry, Experiment};
use crate::optimizer::OptimizerSpec;
use crate::problem::{PATTERNS, PaintedPoint, Problem, ProblemKind, ProblemSpec, Table};
use crate::race::{PRESET_KEYS, apply_problem_defaults, listed};

const EXAMPLE_LANDSCAPE: &str = "x^2 + 10*y^2 + sin(3*x)";
/// In grokking the test cost climbs high, and falls long after the training cost. This chart shows all of that.
const GROKKING_CHART: [(&str, &str); 2] = [("view.cost", "both"), ("view.scale", "log")];

impl Draft {
    /// Sets settings by their keys in a link.
    pub fn set(&mut self, settings: &BTreeMap<String, String>) -> Result<()> {
        let set = |experiment: &mut Experiment| {
            settings.iter().try_for_each(|(key, text)| experiment.set(key, text))
        };
        if settings.contains_key("formula") {
            self.change_problem(set)
        } else {
            set(&mut self.link.experiment)
        }
    }

    /// A typed problem comes back as it was left, or begins as an example.
    pub fn pick_problem(&mut self, name: &str) -> Result<()> {
        let mut picked = self.link.experiment.clone();
        picked.set("problem", name)?;
        let kind = picked.problem.kind;
        if kind == self.link.experiment.problem.kind {
            return Ok(());
        }
        let example = match kind {
            ProblemKind::TypedLandscape => EXAMPLE_LANDSCAPE,
            ProblemKind::TypedPattern => PATTERNS[0].formula,
            _ => "",
        };
        let earlier = self.earlier_formulas.iter().find(|spec| spec.kind == kind);
        (picked.problem.formula, picked.problem.start) =
            earlier.map_or((example.into(), None), |spec| (spec.formula.clone(), spec.start));
        if !self.locked().contains(&"condition") {
            picked.problem.condition = ProblemSpec::default().condition;
        }
        self.replace_problem(picked.problem)
    }

    /// Makes a named landscape a typed one. The ground is the same, so the race stays as it is.
    pub fn edit_formula(&mut self) -> Result<()> {
        let experiment = &mut self.link.experiment;
        if !matches!(experiment.problem.kind, ProblemKind::Landscape(_)) {
            return Ok(());
        }
        let usual_start =
            experiment.checked_problem()?.landscape().map(|it| it.start().map(|at| at.to_string()));
        self.copied_landscape = Some(experiment.clone());
        (experiment.problem.kind, experiment.problem.formula) =
            (ProblemKind::TypedLandscape, experiment.problem.height_formula());
        match (experiment.problem.start, usual_start) {
            (None, Some(start)) => experiment.set("start", &start.join(",")),
            _ => Ok(()),
        }
    }

    pub fn use_table(&mut self, table: Table) -> Result<()> {
        self.link.set_extra("view.pair", None);
        self.link.set_extra("view.cards", None);
        let spec = ProblemSpec { table: Some(table), features: Vec::new(), ..self.for_own_data() };
        self.replace_problem(ProblemSpec { kind: ProblemKind::Table, ..spec })
    }

    pub fn use_points(&mut self, points: Vec<PaintedPoint>) -> Result<()> {
        let current = &self.link.experiment.problem;
        let spec = if current.kind == ProblemKind::Painted { current.clone() } else { self.for_own_data() };
        self.replace_problem(ProblemSpec { kind: ProblemKind::Painted, points, ..spec })
    }

    /// The settings without those that were chosen for other data, and would quietly drop rows or spoil labels.
    fn for_own_data(&self) -> ProblemSpec {
        let (spec, locked) = (self.link.experiment.problem.clone(), self.locked());
        let samples = if locked.contains(&"samples") { spec.samples } else { 0 };
        ProblemSpec { samples, noise: if locked.contains(&"noise") { spec.noise } else { 0.0 }, ..spec }
    }

    /// Goes to another problem, leaving behind any extra input that it cannot compute.
    pub fn replace_problem(&mut self, mut spec: ProblemSpec) -> Result<()> {
        let Experiment { seed, problem: left, .. } = &self.link.experiment;
        if matches!(left.kind, ProblemKind::TypedPattern | ProblemKind::TypedLandscape) {
            self.earlier_formulas.retain(|earlier| earlier.kind != left.kind);
            self.earlier_formulas.push(left.clone());
        }
        let holds = |feature: &String| {
            Problem::new(&ProblemSpec { features: vec![feature.clone()], ..spec.clone() }, *seed).is_ok()
        };
        let (kept, dropped): (Vec<_>, Vec<_>) = spec.features.iter().cloned().partition(holds);
        if !dropped.is_empty() {
            self.note =
                Some(format!("Extra inputs that this problem lacks were removed: {}.", dropped.join("; ")));
        }
        spec.features = kept;
        self.change_problem(|experiment| {
            experiment.problem = spec;
            Ok(())
        })
    }

    fn change_problem(&mut self, change: impl FnOnce(&mut Experiment) -> Result<()>) -> Result<()> {
        let locked = self.locked();
        let experiment = &mut self.link.experiment;
        let before = self.copied_landscape.as_ref().unwrap_or(experiment).clone();
        let unchanged = experiment.problem.clone();
        change(experiment)?;
        if experiment.problem == unchanged {
            return Ok(());
        }
        if experiment.problem.kind.is_landscape() && !experiment.own_keys().is_empty() {
            let keys = listed(&experiment.own_keys());
            self.note =
                Some(format!("A landscape has no network, so the racers' own {keys} settings were removed."));
            experiment.racers.iter_mut().for_each(|racer| racer.optimizer = racer.optimizer.without_own());
        }
        let mut suited = experiment.clone();
        apply_problem_defaults(&before, &mut suited)?;
        for key in PRESET_KEYS.into_iter().filter(|key| !locked.contains(key)) {
            experiment.set(key, &suited.get(key)?)?;
        }
        if !locked.contains(&"lr") {
            experiment.racers = suited.racers;
        }
        let kinds = [unchanged.kind, experiment.problem.kind];
        for (key, value) in GROKKING_CHART {
            let [old, new] = kinds.map(|kind| (kind == ProblemKind::Modular).then_some(value));
            if self.link.extra(key) == old {
                self.link.set_extra(key, new);
            }
        }
        // Their step sizes were for the problem that has gone.
        self.earlier_optimizers.clear();
        self.copied_landscape = None;
        Ok(())
    }

    /// An optimizer at its defaults, with a step size that suits the problem.
    pub fn suited_racer(&self, optimizer: OptimizerSpec) -> Result<Entry> {
        if self.locked().iter().any(|&name| name == "lr" || name == "params") {
            return Ok(optimizer.into());
        }
        let mut alone = self.copied_landscape.as_ref().unwrap_or(&self.link.experiment).solo(optimizer);
        apply_problem_defaults(&Experiment::default(), &mut alone)?;
        Ok(alone.racers.remove(0))
    }
}
