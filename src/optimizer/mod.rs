//! Optimizers: how a gradient becomes new weights.
//!
//! An [`OptimizerSpec`] says which [`Method`], with what parameters, and builds its [`Optimizer`]. Most methods are a
//! [`Rule`] in the formula language, the built-in ones included. The rest are written in Rust, as your own can be.

mod building;
mod builtins;
mod compiled;
mod contract;
mod hyperparameters;
mod method;
mod objective;
mod param;
mod psgd;
mod rule;
mod rule_optimizer;
mod rule_reader;
mod rule_shapes;
mod schedule;
mod schedule_lines;
mod search;
mod spec;
mod stability;
mod trials;
mod triangular;

pub use builtins::BUILTINS;
pub use compiled::Values;
pub use contract::{AnyOptimizer, Assigned, ExplainedLine, Optimizer, Picture, Step, Stop};
pub use hyperparameters::Hyperparameters;
pub use method::{Group, Method, Needs, Setup};
pub use objective::{Counts, Objective};
pub use param::{Allowed, Param};
pub use psgd::MAX_PSGD_WIDTH;
pub use rule::{Line, Rule, Statement};
pub use rule_reader::{MAX_ASSIGNMENTS, MAX_DECLARATIONS, MAX_EVALUATIONS};
pub use schedule::{SHAPES, Schedule};
pub use spec::OptimizerSpec;
pub use trials::{Finding, Search, Trial};
