//! What to run. An [`Experiment`] is the only state worth saving, and a [`Link`] is its text.

mod entry;
mod finding;
mod fragment;
mod labels;
mod limits;
mod link;
mod packing;
mod settings;
mod typed;
mod unwrapping;
mod value;
mod words;

pub use entry::{Edit, Entry, MAX_STEPS};
pub(crate) use finding::FoundLink;
pub use fragment::EXTRA_PREFIXES;
pub use labels::Description;
pub(crate) use limits::CHECKPOINT_BYTES;
pub use limits::{MAX_MEMORY, MAX_RACERS};
pub use link::{Link, NUMERICS_REVISION, Reading, Replay};
pub(crate) use packing::fits_in_link;
pub use settings::{SETTINGS, Setting};
pub use value::Kind;
pub(crate) use value::whole_in;

use crate::optimizer::OptimizerSpec;
use crate::problem::{OwnSettings, ProblemSpec};

/// The default is the paper's job, with its three optimizers and plain SGD.
#[derive(Clone, Debug, PartialEq)]
pub struct Experiment {
    /// Decides the first weights, the batches and all other chance.
    pub seed: u64,
    /// How many updates each racer makes.
    pub steps: u64,
    /// The data and network, or the landscape, that the racers share.
    pub problem: ProblemSpec,
    /// In the order of their cards and of a report's runs.
    pub racers: Vec<Entry>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self { racers: Self::default_racers(), ..Self::without_racers() }
    }
}

impl Experiment {
    fn without_racers() -> Self {
        Self { seed: 1, steps: 10_000, problem: ProblemSpec::default(), racers: Vec::new() }
    }

    /// MAGrad, Adam, RMSProp and SGD, each at its defaults.
    pub fn default_racers() -> Vec<Entry> {
        let entry = |name| OptimizerSpec::parse(name).expect("a built-in optimizer").into();
        ["magrad", "adam", "rmsprop", "sgd"].map(entry).into()
    }

    /// The same experiment with one racer.
    pub fn solo(&self, racer: impl Into<Entry>) -> Self {
        Self { seed: self.seed, steps: self.steps, problem: self.problem.clone(), racers: vec![racer.into()] }
    }

    /// The settings that some racer has for itself, by key.
    pub(crate) fn own_keys(&self) -> Vec<&'static str> {
        let is_owned = |key: &&str| self.racers.iter().any(|entry| entry.optimizer.own().get(key).is_some());
        OwnSettings::KEYS.into_iter().filter(is_owned).collect()
    }
}
