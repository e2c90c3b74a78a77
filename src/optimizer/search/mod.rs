//! Methods that choose a direction, and then try steps along it until one lowers the cost enough.
//!
//! Each method's file holds its whole search. This one holds what comes after: the method's rule takes the step that
//! was found, so a schedule or clipping can shorten it.

mod armijo;
mod lbfgs;
mod line;
mod newton;
mod noise;
mod vector;
mod wolfe;

pub(super) use armijo::CODE as LINE_SEARCH;
pub(super) use lbfgs::CODE as LBFGS;
pub(super) use newton::CODE as NEWTON;

use super::rule_optimizer::{RuleOptimizer, operand};
use super::{
    AnyOptimizer, ExplainedLine, Needs, Objective, Optimizer, OptimizerSpec, Search, Setup, Step, Stop,
};
use crate::network::Layer;
use crate::pause::{PASS_WORK, finish};
use line::Line;
use noise::NoiseWatch;
use vector::{distance, norm, scale};

/// What one such method does for itself.
trait Searcher: Clone + Default + Send + Sync + 'static {
    /// The direction `d` as a formula of `g`, and what it means.
    const DIRECTION: [&str; 2];

    /// Reads its parameters, and keeps its state.
    fn tune(&mut self, spec: &OptimizerSpec);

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

fn build<S: Searcher>(setup: &Setup) -> Box<dyn AnyOptimizer> {
    let mut searcher = S::default();
    searcher.tune(setup.spec);
    let (lr, rule) = (param(setup.spec, "lr"), RuleOptimizer::new(setup));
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

    fn retune(&mut self, spec: &OptimizerSpec) {
        self.lr = param(spec, "lr");
        self.searcher.tune(spec);
        self.rule.retune(spec);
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

fn param(spec: &OptimizerSpec, name: &str) -> f64 {
    spec.get(name).expect("the method's rule declares it")
}

/// For a method that holds `vectors` lists as long as the weights, and makes `passes` over such a list in a step.
fn needs(layers: &[Layer], vectors: u64, passes: u64) -> Needs {
    let weights = Layer::weight_count(layers) as u64;
    Needs { bytes: 4 * vectors * weights, work: passes * PASS_WORK as u64 * weights }
}
