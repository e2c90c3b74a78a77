//! The experiment under study: its racers' names, its seeds, and what can be varied.

use std::sync::Arc;

use super::entrant::Entrant;
use super::grid::Grid;
use super::job::Detail;
use super::options::{Kind, MEANINGS, MOST_SEEDS, Options, READINGS, StudyOption};
use super::space::ALL;
use super::workload::WORKLOADS;
use crate::experiment::{self, Description, Experiment, MAX_MEMORY, SETTINGS, Setting};
use crate::network::Layer;
use crate::number::{self, excerpt};
use crate::optimizer::{OptimizerSpec, Schedule};
use crate::problem::{Problem, ProblemKind, ProblemSpec};
use crate::race::{Judge, Metric, ScoreChoice};
use crate::{Error, Result, refuse, suggestion};

/// Seeds wrap round here, where JavaScript's numbers stop being exact.
const SEED_COUNT: u64 = 1 << 53;

/// Roughly the time, in multiply-adds, to set a run up: for each weight, for each value of a table, and besides.
const SET_UP_WORK: [f64; 3] = [1000.0, 100.0, 1e7];

/// The experiment under study, with the names and the score that all its runs share.
pub(super) struct Subject {
    pub experiment: Experiment,
    /// One for each racer, all different. They leave out what the study varies.
    pub names: Vec<String>,
    /// Every run is scored as this judge scores the first seed.
    pub judge: Judge,
    /// Its place in the suite, if it is one of the workloads.
    workload: Option<usize>,
}

/// What one run takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// Roughly its multiply-adds: set-up, training and tests.
    pub work: f64,
    bytes: u64,
}

impl Size {
    /// How many such runs fit in twice the memory that one race may take.
    pub fn runs_at_once(self) -> usize {
        (2 * MAX_MEMORY / self.bytes.max(1)) as usize
    }
}

impl Subject {
    pub fn new(experiment: Experiment, options: &Options) -> Result<Self> {
        let (problem, mut choice, mut varied) =
            (experiment.checked_problem()?, options.score_choice()?, options.varied());
        // Training cost on a small set says nothing beside training cost on a large one.
        if options.kind == Kind::Map && varied.contains(&"samples") && choice.metric.is_none() {
            let fixed_set =
                Problem::new(&ProblemSpec { samples: 1, ..experiment.problem.clone() }, experiment.seed)?;
            choice.metric = Some(Metric::usual(&fixed_set, &experiment.racers));
            if choice.metric == Some(Metric::Train) {
                refuse!(
                    "a heat map over `samples` needs test points, and there are too few points to hold any out"
                );
            }
        }
        // Early stopping would hide the rise of the test cost that double descent is about.
        if options.kind == Kind::Over && choice.metric.is_none() {
            choice.metric = Some(Metric::Test);
        }
        if options.kind.is_suite() {
            choice.metric = Some(Metric::ToTarget);
        }
        let is_by_training =
            choice.metric.is_none() && Metric::usual(&problem, &experiment.racers) == Metric::Train;
        if is_by_training
            && has_short_runs(&experiment, &problem, options)
            && Metric::Test.check(&problem).is_ok()
        {
            choice.metric = Some(Metric::Test);
        }
        let every_parameter = variables(&experiment, false);
        if varied.contains(&ALL) {
            let is_tuned = |name: &&str| !["clip", "drop_by", "drop_every"].contains(name);
            varied.extend(every_parameter.iter().map(String::as_str).filter(is_tuned).chain([Schedule::KEY]));
        }
        let (names, judge) =
            (experiment.racer_labels_without(varied), Judge::new(&problem, &experiment.racers, choice)?);
        Ok(Self { experiment, names, judge, workload: None })
    }

    /// The same racers on one of the suite's workloads, timed to its target.
    pub fn on_workload(&self, place: usize) -> Result<Self> {
        let (workload, names) = (&WORKLOADS[place], self.names.clone());
        let experiment = workload.experiment(&self.experiment)?;
        let judge =
            Judge::new(&Problem::new(&experiment.problem, experiment.seed)?, &[], workload.score_choice())?;
        Ok(Self { experiment, names, judge, workload: Some(place) })
    }

    /// One of its racers, unchanged.
    pub fn entrant(&self, racer: usize) -> Entrant {
        Entrant { workload: self.workload, ..Entrant::new(racer) }
    }

    /// How each job is to be scored.
    pub fn score_choice(&self) -> ScoreChoice {
        ScoreChoice { metric: Some(self.judge.metric), target: self.judge.target }
    }

    /// What a verdict must add when seeds do not bring new data.
    pub fn scope(&self) -> &'static str {
        match self.experiment.problem.kind {
            ProblemKind::Table => " This is about this table alone, since every seed splits the same rows.",
            ProblemKind::Digits | ProblemKind::Modular => {
                " This is about this data set alone, since every seed splits the same examples."
            }
            ProblemKind::Painted => {
                " This is about this painting alone, since every seed splits the same points."
            }
            _ => "",
        }
    }

    /// Seeds from the experiment's own upwards, so that the race on screen is the first.
    pub fn seeds(&self, count: u64) -> Arc<[u64]> {
        (0..count).map(|offset| (self.experiment.seed + offset) % SEED_COUNT).collect()
    }

    /// Seeds that no result is ever reported on.
    pub fn tuning_seeds(&self, count: u64) -> Arc<[u64]> {
        self.seeds(count).iter().map(|seed| (seed + MOST_SEEDS) % SEED_COUNT).collect()
    }

    /// The entrant's own experiment. Plans check their entrants, so its changes apply.
    fn alone(&self, entrant: &Entrant) -> Experiment {
        let unchanged = || self.experiment.solo(self.experiment.racers[entrant.racer].clone());
        entrant.experiment(&self.experiment, self.experiment.seed).unwrap_or_else(|_| unchanged())
    }

    pub fn describe(&self, entrant: &Entrant) -> Description {
        self.alone(entrant).describe_racers().swap_remove(0)
    }

    pub fn steps(&self, entrant: &Entrant) -> u64 {
        let alone = self.alone(entrant);
        alone.racers[0].steps(alone.steps)
    }

    pub fn optimizer(&self, entrant: &Entrant) -> OptimizerSpec {
        self.alone(entrant).racers.swap_remove(0).optimizer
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
        let text = self.optimizer(entrant).own().get(name).unwrap_or_else(|| setting.get(&self.experiment));
        // Several hidden layers, or none, are replaced by one.
        Ok(number::parse(&text).unwrap_or(32.0))
    }

    /// `value`, rounded if `name` takes whole numbers only.
    pub fn snap(&self, entrant: &Entrant, name: &str, value: f64) -> f64 {
        let optimizer = self.optimizer(entrant);
        let is_whole = match optimizer.get(name) {
            Some(_) => (optimizer.params().chain(optimizer.schedule().params()))
                .any(|param| param.name == name && param.allowed.is_whole()),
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
        self.check(entrant).is_ok()
    }

    /// The refusal of a name that is neither a parameter nor one of the other `words` that the study takes.
    pub fn no_such_parameter(&self, name: &str, words: &[&str]) -> Error {
        let parameters = variables(&self.experiment, false);
        let known: Vec<&str> = parameters.iter().map(String::as_str).chain(words.iter().copied()).collect();
        let hint = suggestion(name, known.iter().copied());
        Error::new(format!(
            "no racer has a parameter `{}`; they have {}.{hint}",
            excerpt(name),
            known.join(", ")
        ))
    }

    /// Refuses to vary what makes no difference, since some value would still be called the best.
    pub fn check_effect(&self, entrant: &Entrant, name: &str) -> Result<()> {
        if self.optimizer(entrant).schedule().ignores(name) {
            refuse!("`{name}` has no effect on {} without `schedule=step`", self.names[entrant.racer]);
        }
        Ok(())
    }

    pub fn check_grid(&self, entrant: &Entrant, name: &str, grid: &Grid) -> Result<()> {
        grid.values.iter().try_for_each(|&value| self.check(&entrant.with(name, value)))
    }

    pub fn check(&self, entrant: &Entrant) -> Result<()> {
        let problem = entrant.experiment(&self.experiment, self.experiment.seed)?.checked_problem()?;
        self.judge.metric.check(&problem)
    }

    pub fn size(&self, entrant: &Entrant, detail: Detail) -> Size {
        let alone = self.alone(entrant);
        let Ok(problem) = alone.checked_problem() else { return Size::default() };
        let (optimizer, steps) = (&alone.racers[0].optimizer, alone.racers[0].steps(alone.steps));
        let training = step_work(optimizer, &problem) as f64 * steps as f64;
        let testing = problem.score_work() as f64 * detail.tests(self.judge.metric, steps) as f64;
        let table = problem.learning().and_then(|learning| learning.table());
        let amounts = [
            Layer::weight_count(problem.layers()),
            table.map_or(0, |table| table.x.len() + table.y.len()),
            usize::from(problem.learning().is_some()),
        ];
        let set_up: f64 =
            amounts.into_iter().zip(SET_UP_WORK).map(|(amount, each)| amount as f64 * each).sum();
        Size { work: set_up + training + testing, bytes: alone.memory_bytes(&problem).unwrap_or(0) }
    }
}

/// Whether `count` leaves a racer so few steps that the mean of its last 100 costs would lag well behind a rival's.
fn has_short_runs(experiment: &Experiment, problem: &Problem, options: &Options) -> bool {
    const ENOUGH_STEPS: u64 = 1000;
    let prices = experiment.racers.iter().map(|racer| match options.text("count") {
        "gradients" => racer.optimizer.gradients_per_step().into(),
        "seconds" => step_work(&racer.optimizer, problem),
        _ => 1,
    });
    let (least, most) = (prices.clone().min().unwrap_or(1), prices.max().unwrap_or(1));
    most >= 2 * least && experiment.steps < ENOUGH_STEPS * most / least
}

/// Roughly the multiply-adds of one step.
fn step_work(optimizer: &OptimizerSpec, problem: &Problem) -> u64 {
    u64::from(optimizer.gradients_per_step()) * problem.gradient_work() + optimizer.work(problem.layers())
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
        "score" => {
            let problem = experiment.checked_problem().ok();
            let is_offered = |metric: &Metric| match kind {
                Kind::Paper => metric.is_cost(),
                _ => problem.as_ref().is_none_or(|problem| metric.check(problem).is_ok()),
            };
            let named =
                Metric::ALL.into_iter().filter(is_offered).map(|it| (it.name().into(), it.name().into()));
            [(String::new(), "automatic".into())].into_iter().chain(named).collect()
        }
        "param" if kind == Kind::Sweep => {
            let joint = (ALL.to_owned(), "all, jointly".to_owned());
            variables(experiment, false).into_iter().map(titled).chain([joint]).collect()
        }
        "param" | "against" | "over" => variables(experiment, true).into_iter().map(titled).collect(),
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
