//! The experiment under study: its racers' names, its seeds, and what can be varied.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::entrant::Entrant;
use super::grid::Grid;
use super::metric::Metric;
use super::options::{Kind, MEANINGS, MOST_SEEDS, Options, READINGS, StudyOption};
use crate::experiment::{self, Experiment, MAX_MEMORY, SETTINGS, Setting};
use crate::number::{self, excerpt};
use crate::optimizer::{Allowed, OptimizerSpec};
use crate::problem::{Problem, ProblemSpec};
use crate::{Result, refuse, suggestion};

/// Seeds wrap round here, where JavaScript's numbers stop being exact.
const SEED_COUNT: u64 = 1 << 53;

pub(super) struct Field {
    pub experiment: Experiment,
    /// One for each racer, all different.
    pub names: Vec<String>,
    pub metric: Metric,
    sizes: RefCell<BTreeMap<Entrant, Size>>,
}

#[derive(Clone, Copy, Default)]
struct Size {
    work: f64,
    bytes: u64,
}

impl Field {
    pub fn new(experiment: Experiment, options: &Options) -> Result<Self> {
        let metric = Metric::of(&experiment.checked_problem()?);
        let names =
            experiment.racer_labels_without((options.kind == Kind::Sweep).then(|| options.text("param")));
        Ok(Self { experiment, names, metric, sizes: RefCell::default() })
    }

    pub fn entrants(&self) -> Vec<Entrant> {
        (0..self.names.len()).map(Entrant::new).collect()
    }

    /// Seeds from the experiment's own upwards, so that the race on screen is the first.
    pub fn seeds(&self, count: u64) -> Vec<u64> {
        (0..count).map(|offset| (self.experiment.seed + offset) % SEED_COUNT).collect()
    }

    /// Seeds that no result is ever reported on.
    pub fn tuning_seeds(&self, count: u64) -> Vec<u64> {
        self.seeds(count).into_iter().map(|seed| (seed + MOST_SEEDS) % SEED_COUNT).collect()
    }

    pub fn optimizer(&self, entrant: &Entrant) -> OptimizerSpec {
        let changed = entrant.experiment(&self.experiment, 0).ok().and_then(|mut alone| alone.racers.pop());
        changed.unwrap_or_else(|| self.experiment.racers[entrant.racer].clone()).optimizer
    }

    pub fn param(&self, entrant: &Entrant, name: &str) -> Option<f64> {
        self.optimizer(entrant).get(name)
    }

    /// A parameter of the racer, or else a numeric setting.
    pub fn value(&self, entrant: &Entrant, name: &str) -> Result<f64> {
        if let Some(value) = self.param(entrant, name) {
            return Ok(value);
        }
        let Some(setting) = numeric_settings(&self.experiment).find(|setting| setting.key == name) else {
            let known = variables(&self.experiment.solo(self.optimizer(entrant)), true);
            let hint = suggestion(name, known.iter().map(String::as_str));
            refuse!(
                "`{}` is not a number that can be varied here.{hint} These are: {}",
                excerpt(name),
                known.join(", ")
            );
        };
        // Several hidden layers, or none, are replaced by one.
        Ok(number::parse(&setting.get(&self.experiment)).unwrap_or(32.0))
    }

    /// `value`, rounded if `name` takes whole numbers only.
    pub fn snap(&self, entrant: &Entrant, name: &str, value: f64) -> f64 {
        let optimizer = self.optimizer(entrant);
        let is_whole = match optimizer.get(name) {
            Some(_) => optimizer
                .schedule()
                .params()
                .any(|param| param.name == name && param.allowed == Allowed::Steps),
            None => Setting::named(name)
                .is_ok_and(|setting| !matches!(setting.kind, experiment::Kind::Real { .. })),
        };
        if is_whole { value.round() } else { value }
    }

    /// `grid` with its values rounded as `name` needs, and perhaps without those that it cannot take.
    pub fn fitted(&self, entrant: &Entrant, name: &str, grid: &Grid, drop_unfit: bool) -> Result<Grid> {
        let mut values: Vec<f64> = grid.values.iter().map(|&value| self.snap(entrant, name, value)).collect();
        values.dedup();
        values.retain(|&value| !drop_unfit || self.allows(&entrant.with(name, value)));
        Grid::of(values).map_err(|error| error.within(name))
    }

    /// The value past which `samples` or `batch` stops making a difference, when the data sets one.
    pub fn ceiling(&self, name: &str) -> Option<f64> {
        let spec = &self.experiment.problem;
        let samples = match name {
            "samples" => 0,
            "batch" => spec.samples,
            _ => return None,
        };
        let problem = Problem::new(&ProblemSpec { samples, ..spec.clone() }, self.experiment.seed).ok()?;
        Some(problem.learning()?.train_len()? as f64)
    }

    pub fn allows(&self, entrant: &Entrant) -> bool {
        self.measure(entrant).is_ok()
    }

    /// Refuses to vary what makes no difference, since some value would still be called the best.
    pub fn check_effect(&self, entrant: &Entrant, name: &str) -> Result<()> {
        if self.optimizer(entrant).schedule().ignores(name) {
            refuse!("`{name}` has no effect on {} without `schedule=step`", self.names[entrant.racer]);
        }
        Ok(())
    }

    pub fn check_grid(&self, entrant: &Entrant, name: &str, grid: &Grid) -> Result<()> {
        grid.values.iter().try_for_each(|&value| self.measure(&entrant.with(name, value)).map(drop))
    }

    /// Roughly the multiply-adds in one run.
    pub fn work(&self, entrant: &Entrant) -> f64 {
        self.measure(entrant).unwrap_or_default().work
    }

    /// How many such runs fit in twice the memory that one race may take.
    pub fn runs_at_once(&self, entrant: &Entrant) -> usize {
        (2 * MAX_MEMORY / self.measure(entrant).unwrap_or_default().bytes.max(1)) as usize
    }

    fn measure(&self, entrant: &Entrant) -> Result<Size> {
        if let Some(&size) = self.sizes.borrow().get(entrant) {
            return Ok(size);
        }
        let alone = entrant.experiment(&self.experiment, self.experiment.seed)?;
        let (problem, optimizer) = (alone.checked_problem()?, &alone.racers[0].optimizer);
        let gradient = problem.gradient_work();
        let step = u64::from(optimizer.gradients_per_step()) * gradient + optimizer.work(problem.layers());
        let scoring = problem.score_work();
        let size = Size {
            work: step as f64 * alone.steps as f64 + scoring as f64,
            bytes: alone.memory_bytes(&problem)?,
        };
        self.sizes.borrow_mut().insert(entrant.clone(), size);
        Ok(size)
    }
}

fn numeric_settings(experiment: &Experiment) -> impl Iterator<Item = &'static Setting> {
    use experiment::Kind::{Real, Whole, Widths};
    let is_numeric = |setting: &Setting| matches!(setting.kind, Whole { .. } | Real { .. } | Widths { .. });
    SETTINGS
        .iter()
        .filter(move |setting| setting.key != "seed" && is_numeric(setting) && setting.applies(experiment))
}

/// The names of every racer's parameters, and perhaps of the numeric settings, each once.
pub(super) fn variables(experiment: &Experiment, with_settings: bool) -> Vec<String> {
    let optimizers = || experiment.racers.iter().map(|entry| &entry.optimizer);
    let params = optimizers().flat_map(OptimizerSpec::params).map(|param| param.name);
    let schedules = optimizers().flat_map(|optimizer| optimizer.schedule().params()).map(|param| param.name);
    let settings = numeric_settings(experiment).filter(|_| with_settings).map(|setting| setting.key);
    let mut names: Vec<String> = Vec::new();
    for name in params.map(String::from).chain(schedules.chain(settings).map(String::from)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The values that an option can take for this experiment, each with its title; none when it is typed.
pub fn choices(option: &StudyOption, experiment: &Experiment, kind: Kind) -> Vec<(String, String)> {
    let titled = |name: String| (name.clone(), setting_label(&name).to_owned());
    match option.key {
        "racer" => (1..).map(|number: usize| number.to_string()).zip(experiment.racer_labels()).collect(),
        "reading" => READINGS.map(String::from).into_iter().zip(MEANINGS.map(String::from)).collect(),
        "param" | "against" => variables(experiment, kind == Kind::Map).into_iter().map(titled).collect(),
        _ => option.choices.iter().map(|&choice| (choice.to_owned(), choice.to_owned())).collect(),
    }
}

/// What a sentence calls a parameter or a setting.
pub fn setting_label(name: &str) -> &str {
    match name {
        "lr" => "step size",
        "samples" => "training-set size",
        "batch" => "batch size",
        "hidden" => "hidden width",
        _ => name,
    }
}
