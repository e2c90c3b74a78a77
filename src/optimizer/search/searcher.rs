//! What the line-search methods share: an [`Optimizer`] that runs a method's search, and takes the step that it finds.

use super::line::Line;
use super::noise::NoiseWatch;
use super::vector::{distance, norm, scale};
use crate::Result;
use crate::network::Layer;
use crate::optimizer::method::Code;
use crate::optimizer::rule_optimizer::{RuleOptimizer, operand};
use crate::optimizer::{
    AnyOptimizer, ExplainedLine, Hyperparameters, Needs, Objective, Optimizer, Search, Setup, Step, Stop,
};
use crate::pause::{PASS_WORK, finish};

/// What one such method does for itself.
pub trait Searcher: Clone + Default + Send + Sync + 'static {
    /// The direction `d` as a formula of `g`, and what it means.
    const DIRECTION: [&str; 2];

    /// How many lists as long as the weights it holds, and how many passes over such a list a step makes.
    fn vectors_and_passes(params: Hyperparameters) -> (u64, u64);

    /// Reads its parameters, and keeps its state.
    fn tune(&mut self, params: Hyperparameters);

    /// Chooses a direction, and searches along it from a step size of about `lr`.
    fn search(
        &mut self,
        lr: f64,
        step: &Step,
        objective: &mut Objective,
    ) -> impl Future<Output = Line> + Send;
}

#[derive(Clone)]
struct Searching<S> {
    searcher: S,
    lr: f64,
    rule: RuleOptimizer,
    noise: NoiseWatch,
}

/// The method's part of its row in the table of methods.
pub const fn code<S: Searcher>(gradients_per_step: u32) -> Code {
    Code { build: build::<S>, needs: needs::<S>, gradients_per_step, ends_in_rule: true, searches: true }
}

fn build<S: Searcher>(setup: &Setup) -> Box<dyn AnyOptimizer> {
    let mut searcher = S::default();
    searcher.tune(setup.params);
    let (lr, rule) = (setup.params.get("lr"), RuleOptimizer::new(setup));
    Box::new(Searching { searcher, lr, rule, noise: NoiseWatch::default() })
}

impl<S> Searching<S> {
    /// What `d` is multiplied by to make the rule's `g`. The rule multiplies that by `lr` again.
    fn share_of_lr(&self, search: &Search) -> f64 {
        if search.size > 0.0 { search.size / self.lr } else { 0.0 }
    }
}

impl<S: Searcher> Optimizer for Searching<S> {
    async fn step(
        &mut self,
        step: &Step<'_>,
        objective: &mut Objective<'_>,
        next: &mut [f32],
    ) -> Result<(), Stop> {
        Stop::unless_finite(norm(step.gradient).await.is_finite())?;
        let Line { mut direction, search, .. } = self.searcher.search(self.lr, step, objective).await;
        scale(&mut direction, self.share_of_lr(&search)).await;
        self.rule.step(&Step { gradient: &direction, ..*step }, objective, next).await?;

        if let Some(noise) = objective.noise() {
            let share_taken = distance(step.weights, next).await / (self.lr * norm(&direction).await);
            self.noise.record(noise, &search, share_taken);
        }
        Ok(())
    }

    fn retune(&mut self, params: Hyperparameters) {
        self.lr = params.get("lr");
        self.searcher.tune(params);
        self.rule.retune(params);
    }

    fn warning(&self) -> Option<&'static str> {
        self.noise.warning()
    }

    fn explain(&self, step: &Step, objective: &mut Objective, weight: usize) -> Vec<ExplainedLine> {
        let Some(&gradient) = step.gradient.get(weight) else { return Vec::new() };
        let Line { mut direction, search, .. } =
            finish(self.searcher.clone().search(self.lr, step, objective));
        let (d, size, [formula, meaning]) = (f64::from(direction[weight]), search.size, S::DIRECTION);
        finish(scale(&mut direction, self.share_of_lr(&search)));

        let line = |name: &str, formula: &str, numbers: String, value: f64, note: &str| ExplainedLine {
            name: name.into(),
            formula: formula.into(),
            numbers,
            value,
            note: note.into(),
            ..ExplainedLine::default()
        };
        let tried: Vec<String> = search.trials.iter().map(|trial| operand(trial.size)).collect();
        let outcome =
            if size > 0.0 { "the step size that the search found" } else { "no trial lowered the cost" };
        let size_line = line("size", "search(d)", format!("search({})", tried.join(", ")), size, outcome);
        let [d_numbers, g_numbers] = [
            formula.replace("(g)", &format!("({})", operand(gradient.into()))),
            format!("{} * {} / {}", operand(d), operand(size), operand(self.lr)),
        ];
        let mut lines = vec![
            line("d", formula, d_numbers, d, meaning),
            ExplainedLine { search: Some(search), ..size_line },
            line("g", "d * size / lr", g_numbers, direction[weight].into(), "so that lr * g is that step"),
        ];
        lines.extend(self.rule.explain(&Step { gradient: &direction, ..*step }, objective, weight));
        lines
    }
}

fn needs<S: Searcher>(params: Hyperparameters, layers: &[Layer]) -> Result<Needs> {
    let (weights, (vectors, passes)) = (Layer::weight_count(layers) as u64, S::vectors_and_passes(params));
    Ok(Needs { bytes: 4 * vectors * weights, work: passes * PASS_WORK as u64 * weights })
}
