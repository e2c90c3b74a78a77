//! The suite's results, as plain data.

use serde::Serialize;

use crate::race::{Judge, Verdict};
use crate::study::entrant::Opening;
use crate::study::search::Search;
use crate::study::terms::Count;

/// What the suite shows.
#[derive(Clone, Debug, Serialize)]
pub struct Suite {
    /// Who won, if anyone.
    pub verdict: Verdict,
    /// What effort is counted in.
    pub count: Count,
    /// How many trials each racer gets on each workload.
    pub trials: usize,
    /// The seeds that every trial runs on.
    pub tuning_seeds: Vec<u64>,
    /// The seeds that choose among the best few trials.
    pub playoff_seeds: Vec<u64>,
    /// The seeds that the results rest on.
    pub seeds: Vec<u64>,
    /// In the order of the race.
    pub racers: Vec<Overall>,
    /// Those that have finished.
    pub workloads: Vec<Contest>,
}

/// One racer over all the finished workloads.
#[derive(Clone, Debug, Serialize)]
pub struct Overall {
    /// What tables call it.
    pub name: String,
    /// 1 is the best.
    pub mean_rank: f64,
    /// On how many workloads it reaches the target on most seeds.
    pub targets_reached: usize,
    /// Its performance profile: for each target that it reaches, its effort over the least of any racer; rising.
    pub ratios: Vec<f64>,
}

/// All the racers on one workload.
#[derive(Clone, Debug, Serialize)]
pub struct Contest {
    /// What flags and links call the workload.
    pub name: &'static str,
    /// What tables call it.
    pub title: &'static str,
    /// Its settings, as a link spells them.
    pub settings: &'static str,
    /// How many steps, or gradients, a run gets.
    pub budget: u64,
    /// The target, and the median cost of guessing.
    #[serde(flatten)]
    pub judge: Judge,
    /// In the order of the race.
    pub racers: Vec<Effort>,
    /// The trials of each racer that could take part.
    pub searches: Vec<Search>,
}

/// One tuned racer on one workload.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Effort {
    /// What tables call it.
    pub name: String,
    /// Its best trial, as a link spells it.
    pub opt: String,
    /// 1 is the best. Racers that the seeds cannot tell apart share their places.
    pub rank: f64,
    /// The median of `efforts`.
    pub effort: f64,
    /// On each seed, the gradients, steps or seconds that it takes to reach the target; infinite if it does not.
    pub efforts: Vec<f64>,
    /// The median of `lowest_test_costs`.
    pub lowest_test_cost: f64,
    /// On each seed, the lowest test cost of its run.
    pub lowest_test_costs: Vec<f64>,
    /// Why it ranks last whatever its scores are: it diverged, or cannot run here.
    pub reason: Option<String>,
    /// Its race on the seed with the median effort.
    #[serde(skip)]
    pub opening: Option<Opening>,
}
