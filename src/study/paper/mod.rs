//! The paper's experiment recomputed, its claims tested, and the comparisons it did not make.

mod claims;
mod printed;
mod racers;

use serde::Serialize;

pub use claims::{Claim, ClaimPart, Ruling, Threshold};
pub use printed::{Beside, CITATION, Method};

use super::compare::{ComparePlan, Comparison, Pairing};
use super::job::Detail;
use super::options::{Options, READINGS};
use super::run_log::RunLog;
use super::subject::Subject;
use super::sweep::{Sweep, SweepPlan};
use super::terms::Terms;
use crate::experiment::{Entry, Experiment};
use crate::number;
use crate::optimizer::OptimizerSpec;
use crate::{Result, refuse};
use claims::SeedRuns;
use racers::{ADAGRAD, ADAM, MAGRAD, NESTEROV, OTHER_READINGS, RMSPROP, SGD};

/// The options of the paper's study that are settings of its experiment.
pub const PAPER_SETTINGS: [&str; 5] = ["seed", "steps", "batch", "samples", "init"];

/// The options that stand for what the paper leaves open.
pub const OPEN_CHOICES: [&str; 7] = ["reading", "eps", "adam-lr", "decay", "init", "batch", "samples"];

/// The paper's results recomputed, and the comparisons that it did not make. Each sets MAGrad against the rest.
#[derive(Clone, Debug, Serialize)]
pub struct Paper {
    /// Tables 1 and 2, and what Figures 2 to 4 are drawn from, in the paper's order.
    pub methods: Vec<Method>,
    /// In the order in which the paper makes them.
    pub claims: Vec<Claim>,
    /// The paper's three racers.
    pub race: Comparison,
    /// MAGrad against plain AdaGrad at the same step size.
    pub adagrad: Comparison,
    /// The chosen reading of the formula against the others.
    pub readings: Comparison,
    /// MAGrad and its rivals, each at its best step size.
    pub tuning: Sweep,
}

#[derive(Clone, Debug)]
pub(super) struct PaperPlan {
    compare: ComparePlan,
    tuned: Vec<usize>,
    tuning: SweepPlan,
}

/// The paper's job with the reader's choices, and every racer that the study needs.
pub(super) fn experiment(options: &Options) -> Result<Experiment> {
    let mut experiment = Experiment::default();
    for key in PAPER_SETTINGS {
        experiment.set(key, options.text(key))?;
    }
    let racer = |text: &str, choice: Option<(&str, &str)>| {
        let mut optimizer = OptimizerSpec::parse(text)?;
        if let Some((param, key)) = choice {
            let value = number::parse(options.text(key));
            value.and_then(|value| optimizer.set(param, value)).map_err(|error| error.within(key))?;
        }
        Ok(Entry::from(optimizer))
    };
    let reading = |name: &str| racer(&format!("{name}:lr=1"), Some(("eps", "eps")));
    let chosen = options.text("reading");
    let fixed = [
        reading(chosen),
        racer("adam", Some(("lr", "adam-lr"))),
        racer("rmsprop:lr=0.01", Some(("decay", "decay"))),
        racer("sgd:lr=0.1", None),
        racer("adagrad:lr=1", None),
        racer("nesterov", None),
    ];
    let others = READINGS.into_iter().filter(|&name| name != chosen).map(reading);
    experiment.racers = fixed.into_iter().chain(others).collect::<Result<_>>()?;
    Ok(experiment)
}

impl PaperPlan {
    pub fn new(subject: &Subject, options: &Options) -> Result<Self> {
        let mut tuned = vec![MAGRAD, ADAM, RMSPROP, SGD, ADAGRAD, NESTEROV];
        if options.text("reading") != "magrad-momentum" {
            tuned.push(subject.names.len() - 1);
        }
        if !subject.judge.metric.is_cost() {
            refuse!("score: the paper's claims are about costs; use train, test or early-stopped");
        }
        let (pairing, tuning_seeds) = (Pairing::FirstAgainstRest, options.seed_count("tuning-seeds", 3, 11)?);
        let tuning = SweepPlan::new(subject, options, &tuned, pairing, tuning_seeds)?;
        Ok(Self { compare: ComparePlan::new(subject, options, pairing)?, tuned, tuning })
    }

    pub fn results(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> Paper {
        let among = |racers: &[usize]| Terms {
            entrants: racers.iter().map(|&racer| terms.entrants[racer].clone()).collect(),
            ..*terms
        };
        let mut race = |racers: &[usize]| {
            let terms = among(racers);
            let runs = log.ask(&terms.entrants, &self.compare.seeds, Detail::Paper);
            (self.compare.compare(subject, &terms, &[], &runs), runs)
        };
        let (three, runs) = race(&[MAGRAD, ADAM, RMSPROP]);
        let (adagrad, _) = race(&[MAGRAD, ADAGRAD]);
        let (readings, _) =
            race(&[MAGRAD].into_iter().chain(OTHER_READINGS..subject.names.len()).collect::<Vec<_>>());
        let seed_runs = |seed| SeedRuns {
            runs: std::array::from_fn(|method| runs.by_entrant[method][seed]),
            judge: three.judge,
        };
        let method = |racer: usize| Method::new(racer, &three.racers[racer], &runs.by_entrant[racer]);
        Paper {
            methods: [RMSPROP, ADAM, MAGRAD].map(method).into(),
            claims: claims::judge(&(0..runs.seeds.len()).map(seed_runs).collect::<Vec<_>>()),
            race: three,
            adagrad,
            readings,
            tuning: self.tuning.results(subject, &among(&self.tuned), log),
        }
    }
}
