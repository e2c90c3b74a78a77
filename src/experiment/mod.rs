//! What to run. An [`Experiment`] is the only state worth saving, and a [`Link`] is its text.

mod entry;
mod finding;
mod fragment;
mod labels;
mod link;
mod packing;
mod settings;
mod typed;
mod unwrapping;
mod value;
mod words;

pub use entry::{Edit, Entry};
pub(crate) use finding::FoundLink;
pub use fragment::EXTRA_PREFIXES;
pub use labels::Description;
pub use link::{Link, NUMERICS_REVISION, Reading, Replay};
pub(crate) use packing::fits_in_link;
pub use settings::{SETTINGS, Setting};
pub use value::Kind;

use crate::network::{Layer, MAX_TILE};
use crate::number::grouped;
use crate::optimizer::OptimizerSpec;
use crate::problem::{Learning, OwnSettings, Problem, ProblemKind, ProblemSpec};
use crate::{Result, refuse};

/// An experiment with more is refused.
pub const MAX_RACERS: usize = 12;
/// A longer run is refused.
pub const MAX_STEPS: u64 = 10_000_000;
/// The most bytes that a race may need, by [`Experiment::memory_bytes`].
pub const MAX_MEMORY: u64 = 1 << 30;
/// What one racer may spend on checkpoints for rewinding.
pub(crate) const CHECKPOINT_BYTES: u64 = 8 << 20;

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

    /// A setting as a link spells it.
    pub fn get(&self, key: &str) -> Result<String> {
        Ok(Setting::named(key)?.get(self))
    }

    /// Checks the value alone; [`Self::validate`] checks the settings against each other.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        Setting::named(key)?.set(self, text)
    }

    /// Sets typed `(key, value)` pairs, and refuses one that the problem would silently ignore.
    pub fn set_all<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<()> {
        let mut given: Vec<&Setting> = Vec::new();
        for (key, text) in pairs {
            let setting = Setting::named(key)?;
            setting.set(self, text)?;
            given.push(setting);
        }
        if let Some(idle) = given.iter().find(|setting| !setting.applies(self) && !setting.is_default(self)) {
            let users: Vec<_> =
                ProblemKind::all().filter(|&kind| idle.applies_to(kind)).map(|kind| kind.names().0).collect();
            let problem = self.problem.kind.names().0;
            refuse!("`{}` has no effect on problem={problem}; it is for {}", idle.key, users.join(", "));
        }
        Ok(())
    }

    /// Checks every limit, before anything large is allocated.
    pub fn validate(&self) -> Result<()> {
        self.checked_problem().map(drop)
    }

    /// The problem, once the whole experiment has passed [`Self::validate`].
    pub fn checked_problem(&self) -> Result<Problem> {
        // Fields are public, so hold them to the same ranges as typed text.
        let mut scratch = Self::without_racers();
        for setting in &SETTINGS {
            setting.set(&mut scratch, &setting.get(self))?;
        }
        if !(1..=MAX_RACERS).contains(&self.racers.len()) {
            refuse!("a race takes 1 to {MAX_RACERS} racers, not {}", self.racers.len());
        }
        self.racers.iter().try_for_each(Entry::validate)?;
        let own = self.racers.iter().find_map(|entry| entry.optimizer.own().texts().next());
        if let Some(own) = own.filter(|_| self.problem.kind.is_landscape()) {
            refuse!("a racer's own `{own}` has no effect on a landscape, which has no network or batches");
        }
        let problem = Problem::new(&self.problem, self.seed)?;
        let bytes = self.memory_bytes(&problem)?;
        if bytes > MAX_MEMORY {
            refuse!(
                "this needs about {} MiB of memory for {} weights in each of {} racers, and the limit is {} MiB (1 GiB); \
                 make `hidden` smaller or race fewer optimizers",
                grouped(bytes >> 20),
                grouped(Layer::weight_count(problem.layers()) as u64),
                self.racers.len(),
                grouped(MAX_MEMORY >> 20),
            );
        }
        Ok(problem)
    }

    /// What a race of this experiment holds, however many steps it runs. Explaining a step briefly takes more.
    pub fn memory_bytes(&self, problem: &Problem) -> Result<u64> {
        const HISTORY_BYTES: u64 = 1 << 20;
        let layers = problem.layers();
        let weight_bytes = 4 * Layer::weight_count(layers) as u64;
        let units: usize = layers.iter().map(|layer| layer.inputs + layer.outputs).sum();
        // Racers share one tile of samples, except those with settings of their own.
        let tiles = 1 + self.racers.iter().filter(|entry| !entry.optimizer.own().is_empty()).count();
        let mut bytes =
            4 * (tiles * units * MAX_TILE) as u64 + problem.learning().map_or(0, Learning::data_bytes);
        for entry in &self.racers {
            // Its weights, their gradient and the next weights.
            bytes += 3 * weight_bytes + entry.state_bytes(layers)? + HISTORY_BYTES + CHECKPOINT_BYTES;
        }
        Ok(bytes)
    }
}
