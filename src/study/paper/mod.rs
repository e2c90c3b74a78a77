//! The paper's experiment recomputed, its claims tested, and the comparisons it did not make.

mod claims;
mod course;
mod printed;

use serde::Serialize;

pub use claims::{Claim, Part, Ruling, Threshold};
pub(super) use course::CourseWatcher;
pub use course::{Course, Stretch};
pub use printed::{Beside, CITATION, Method};

use super::compare::{ComparePlan, Comparison};
use super::entrant::Entrant;
use super::field::Field;
use super::job::Detail;
use super::options::{Options, READINGS};
use super::survey::Survey;
use super::sweep::{Sweep, SweepPlan};
use crate::Result;
use crate::experiment::{Entry, Experiment};
use crate::number;
use crate::optimizer::OptimizerSpec;
use claims::Trio;

// Places among the racers. The first four match the first screen, so that each keeps its colour.
const MAGRAD: usize = 0;
const ADAM: usize = 1;
const RMSPROP: usize = 2;
const SGD: usize = 3;
const ADAGRAD: usize = 4;
const NESTEROV: usize = 5;
/// The other readings follow from here; the one with momentum comes last, unless it is the chosen one.
const OTHER_READINGS: usize = 6;

/// The options of the paper's study that are settings of its experiment.
pub const PAPER_SETTINGS: [&str; 5] = ["seed", "steps", "batch", "samples", "init"];

/// The options that stand for what the paper leaves open.
pub const OPEN_CHOICES: [&str; 7] = ["reading", "eps", "adam-lr", "decay", "init", "batch", "samples"];

#[derive(Clone, Debug, Serialize)]
pub struct Paper {
    /// Tables 1 and 2, and what Figures 2 to 4 are drawn from, in the paper's order.
    pub methods: Vec<Method>,
    pub claims: Vec<Claim>,
    /// The paper's three racers.
    pub race: Comparison,
    /// MAGrad against plain AdaGrad at the same step size.
    pub adagrad: Comparison,
    pub readings: Comparison,
    pub tuning: Sweep,
}

#[derive(Clone, Debug)]
pub(super) struct PaperPlan {
    compare: ComparePlan,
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
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let mut tuned = vec![MAGRAD, ADAM, RMSPROP, SGD, ADAGRAD, NESTEROV];
        if options.text("reading") != "magrad-momentum" {
            tuned.push(field.names.len() - 1);
        }
        let tuning =
            SweepPlan::new(field, options, entrants(tuned), options.seed_count("tuning-seeds", 3, 11)?)?;
        Ok(Self { compare: ComparePlan::new(field, options)?, tuning })
    }

    pub fn survey(&self, field: &Field, survey: &mut Survey) -> Paper {
        let mut race = |racers: Vec<usize>| {
            let entrants = entrants(racers);
            let runs = survey.ask(&entrants, &self.compare.seeds, Detail::Course);
            (self.compare.judge(field, &entrants, &runs), runs)
        };
        let (three, runs) = race(vec![MAGRAD, ADAM, RMSPROP]);
        let (adagrad, _) = race(vec![MAGRAD, ADAGRAD]);
        let (readings, _) = race([MAGRAD].into_iter().chain(OTHER_READINGS..field.names.len()).collect());
        let trio = |seed| Trio {
            runs: std::array::from_fn(|method| runs.by_entrant[method][seed]),
            metric: field.metric,
        };
        let method = |racer: usize| Method::new(racer, &three.racers[racer], &runs.by_entrant[racer]);
        Paper {
            methods: [RMSPROP, ADAM, MAGRAD].map(method).into(),
            claims: claims::judge(&(0..runs.seeds.len()).map(trio).collect::<Vec<_>>()),
            race: three,
            adagrad,
            readings,
            tuning: self.tuning.survey(field, survey),
        }
    }
}

fn entrants(racers: Vec<usize>) -> Vec<Entrant> {
    racers.into_iter().map(Entrant::new).collect()
}
