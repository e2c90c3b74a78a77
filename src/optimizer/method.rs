//! One row of the table of methods: a name, parameters, and how to build the optimizer.

use super::{AnyOptimizer, Hyperparameters};
use crate::Result;
use crate::network::Layer;

/// A method of optimization: one of [`super::BUILTINS`], or your own.
#[derive(Debug, serde::Serialize)]
pub struct Method {
    /// As written in links and after `--opt`.
    pub name: &'static str,
    /// Where a list of methods puts it.
    pub group: Group,
    /// The name of the method that a list folds it under.
    pub variant_of: Option<&'static str>,
    /// Its idea, in a sentence or two.
    pub explanation: &'static str,
    /// Where it was published.
    pub source: &'static str,
    /// Its title and parameters and, unless it has `code`, its whole update.
    pub(super) rule: &'static str,
    #[serde(skip)]
    pub(super) code: Option<Code>,
}

/// The idea that a method is built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Steps along the gradient, or along a running mean of it.
    Gradient,
    /// Scales each weight's step by its own past gradients.
    Adaptive,
    /// Does that with momentum too, as Adam does.
    Adam,
    /// Keeps only a sign.
    Sign,
    /// Treats a layer as a matrix.
    Matrix,
    /// Works out its own step size.
    OwnStepSize,
    /// Measures the curvature of the cost.
    Curvature,
    /// Averages its weights, or seeks flat minima.
    Averaging,
    /// A library user's own.
    Other,
}

impl Group {
    /// In the order of a list. A group may have no built-in method.
    pub const ALL: [Self; 9] = [
        Self::Gradient,
        Self::Adaptive,
        Self::Sign,
        Self::Adam,
        Self::Matrix,
        Self::OwnStepSize,
        Self::Curvature,
        Self::Averaging,
        Self::Other,
    ];

    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Gradient => "Gradient and momentum",
            Self::Adaptive => "Scaled by past gradients",
            Self::Adam => "Adam and its relatives",
            Self::Sign => "Signs only",
            Self::Matrix => "A layer as a matrix",
            Self::OwnStepSize => "Finding the step size",
            Self::Curvature => "Using curvature",
            Self::Averaging => "Averages, flat minima and noise",
            Self::Other => "Other",
        }
    }
}

/// The part of a method that is written in Rust.
#[derive(Clone, Copy, Debug)]
pub(super) struct Code {
    pub build: fn(&Setup) -> Box<dyn AnyOptimizer>,
    /// Refuses layers that are too much for it.
    pub needs: fn(Hyperparameters, &[Layer]) -> Result<Needs>,
    /// The usual number, for estimating how long a run will take.
    pub gradients_per_step: u32,
    /// Whether it hands a direction to its rule, which takes the step. Only then can it have a schedule or clipping.
    pub ends_in_rule: bool,
    /// Whether it searches for its step size.
    pub searches: bool,
}

/// What an optimizer is built for.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// The parameters' values.
    pub params: Hyperparameters<'a>,
    /// Where each layer's weights are.
    pub layers: &'a [Layer],
    /// The race's seed, for [`crate::random::stream`].
    pub seed: u64,
    /// The length of the run.
    pub total_steps: u64,
}

/// What a method's own code takes on a network.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// Its state and working memory, which count towards the memory limit and set how many checkpoints are kept.
    pub bytes: u64,
    /// Roughly the multiply-adds in one step, without those of the objective.
    pub work: u64,
}

impl Method {
    /// A method written in Rust, to race through [`super::OptimizerSpec::of`].
    ///
    /// `declarations` are the opening lines of a rule: a title as a comment, then a `param` line for each parameter.
    pub const fn new(
        name: &'static str,
        declarations: &'static str,
        build: fn(&Setup) -> Box<dyn AnyOptimizer>,
        needs: fn(Hyperparameters, &[Layer]) -> Result<Needs>,
    ) -> Self {
        let code = Code { build, needs, gradients_per_step: 1, ends_in_rule: false, searches: false };
        Self {
            name,
            group: Group::Other,
            variant_of: None,
            explanation: "",
            source: "",
            rule: declarations,
            code: Some(code),
        }
    }

    /// As the page shows it.
    pub fn title(&self) -> &'static str {
        self.rule.trim_start_matches("# ").split([':', '\n']).next().unwrap_or(self.name)
    }

    /// Its idea in one short line: the rest of the comment that its title begins.
    pub fn summary(&self) -> &'static str {
        self.rule.lines().next().and_then(|heading| heading.split_once(": ")).map_or("", |parts| parts.1)
    }

    pub(super) fn has_update_rule(&self) -> bool {
        self.code.is_none_or(|code| code.ends_in_rule)
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
