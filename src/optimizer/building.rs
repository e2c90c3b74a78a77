//! Builds the optimizer that a spec describes, and says beforehand what memory and work it will take.

use super::compiled::Values;
use super::contract::AnyOptimizer;
use super::method::{Needs, Setup};
use super::rule_optimizer::RuleOptimizer;
use super::spec::OptimizerSpec;
use crate::network::Layer;
use crate::{Result, formula, number, refuse};

/// Explaining an update cannot pause, so one is held to about a quarter of a second.
const MAX_UPDATE_WORK: u64 = 5_000_000_000;

impl OptimizerSpec {
    /// The memory that [`Self::build`] and its updates will take. Refuses layers that are too much for it.
    pub fn state_bytes(&self, layers: &[Layer], values: Values) -> Result<u64> {
        let needs = self.rule_needs(layers, values);
        let current =
            if values == Values::Current { needs } else { self.rule_needs(layers, Values::Current) };
        if current.most_work > MAX_UPDATE_WORK {
            refuse!(
                "One step of {} on {} weights would take too long. Shorten the rule or narrow the network.",
                self.title(),
                number::grouped(Layer::weight_count(layers) as u64)
            );
        }
        Ok(self.code_needs(layers)?.bytes + needs.state_bytes + needs.scratch_bytes)
    }

    /// Roughly the multiply-adds in one update.
    pub fn work(&self, layers: &[Layer]) -> u64 {
        self.rule_needs(layers, Values::Current).mean_work
            + self.code_needs(layers).map_or(0, |needs| needs.work)
    }

    /// The optimizer, with its state as it is before the first step.
    pub fn build(&self, layers: &[Layer], seed: u64, total_steps: u64) -> Box<dyn AnyOptimizer> {
        let setup = Setup { params: self.hyperparameters(), layers, seed, total_steps };
        match self.code() {
            Some(code) => (code.build)(&setup),
            None => Box::new(RuleOptimizer::new(&setup)),
        }
    }

    fn rule_needs(&self, layers: &[Layer], values: Values) -> formula::Needs {
        self.hyperparameters().source(1, values).needs(layers)
    }

    fn code_needs(&self, layers: &[Layer]) -> Result<Needs> {
        self.code().map_or(Ok(Needs::default()), |code| (code.needs)(self.hyperparameters(), layers))
    }
}

impl dyn AnyOptimizer {
    /// Takes the values of another spec of the same method, and keeps the state.
    pub fn set_params(&mut self, spec: &OptimizerSpec) {
        self.retune(spec.hyperparameters());
    }
}
