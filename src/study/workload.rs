//! The suite's fixed workloads.
//!
//! Budgets and targets follow a procedure, which docs/suite.md states and `tools/suite-targets.js` repeats.

use crate::Result;
use crate::experiment::Experiment;
use crate::race::{Metric, ScoreChoice};

/// A problem and a network, with a budget and a test cost to reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Workload {
    /// What flags and links call it.
    pub name: &'static str,
    /// What tables call it.
    pub title: &'static str,
    /// Its settings, as a link spells them.
    pub settings: &'static str,
    /// How many steps, or gradients, a run gets.
    pub budget: u64,
    /// The test cost to reach.
    pub target: f64,
}

/// The quickest comes first, so that there are results early.
#[rustfmt::skip]
pub const WORKLOADS: [Workload; 8] = [
    Workload { name: "noisy", title: "Small noisy batches", budget: 4000, target: 0.023,
        settings: "problem=hills&hidden=32&batch=4&noise=0.3" },
    Workload { name: "ill-conditioned", title: "Ill-conditioned regression", budget: 4000, target: 1.8e-6,
        settings: "problem=formula&formula=x1^6-x1*x2^3-x2^2&hidden=none&batch=32\
            &features=x1^2;x1^3;x1^4;x1^5;x1^6;x2^2;x2^3;x1*x2;x1*x2^2;x1*x2^3" },
    Workload { name: "zebra", title: "The zebra", budget: 4000, target: 0.3,
        settings: "problem=zebra" },
    Workload { name: "deep", title: "Deep and narrow", budget: 4000, target: 0.44,
        settings: "problem=checkerboard&hidden=8,8,8,8,8,8&batch=32" },
    Workload { name: "full-batch", title: "Full batch", budget: 1000, target: 0.14,
        settings: "problem=ripple&hidden=24,24&batch=256&samples=256" },
    Workload { name: "digits", title: "Handwritten digits", budget: 1000, target: 0.082,
        settings: "problem=digits&hidden=32&activation=relu&batch=64" },
    Workload { name: "modular", title: "Modular addition", budget: 800, target: 1.7,
        settings: "problem=modular&modulus=19&hidden=64&activation=relu&batch=64&l2=0.003" },
    Workload { name: "mnist1d", title: "MNIST-1D", budget: 900, target: 0.94,
        settings: "problem=mnist1d&hidden=64&activation=relu&batch=64" },
];

impl Workload {
    pub(super) fn score_choice(&self) -> ScoreChoice {
        ScoreChoice { metric: Some(Metric::ToTarget), target: Some(self.target) }
    }

    /// The racers of `base` on this workload.
    pub(super) fn experiment(&self, base: &Experiment) -> Result<Experiment> {
        let racers = base.racers.clone();
        let mut experiment =
            Experiment { seed: base.seed, steps: self.budget, problem: Default::default(), racers };
        experiment.set_all(self.settings.split('&').filter_map(|setting| setting.split_once('=')))?;
        Ok(experiment)
    }
}
