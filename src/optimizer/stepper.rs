//! Runs a rule: compiles it for its parameters' values, and keeps its state between steps.

use std::ops::Range;
use std::sync::Arc;

use super::rule::Rule;
use super::spec::OptimizerSpec;
use super::{ExplainedLine, Objective, Optimizer, Step, Stop};
use crate::formula::{Compiler, Expr, Frame, Program, Scratch, State};
use crate::network::Layer;
use crate::number::{rounded, shortest};
use crate::pause::finish;

const SHOWN_DIGITS: usize = 4;
const LONGEST_EXACT: usize = 9;

pub struct Stepper {
    /// Shared with snapshots, which then cost only their state.
    code: Arc<Code>,
    state: State,
    scratch: Scratch,
}

struct Code {
    spec: OptimizerSpec,
    total_steps: u64,
    layers: Vec<Range<usize>>,
    program: Program,
}

impl Stepper {
    pub fn new(spec: &OptimizerSpec, layers: &[Layer], total_steps: u64) -> Self {
        let rule = spec.whole_rule(total_steps);
        let weights = Layer::weight_count(layers);
        // A rule that never looks at a layer runs faster on the network as one.
        let layers: Vec<_> = if rule.uses_layers() {
            layers.iter().map(Layer::range).collect()
        } else {
            std::iter::once(0..weights).collect()
        };
        let vector_names = rule.vector_names();
        let starts = |vector| {
            rule.states()
                .filter(|(name, _)| vector_names.contains(name) == vector)
                .map(|s| s.1)
                .collect::<Vec<_>>()
        };
        let state = State {
            vectors: starts(true).into_iter().map(|start| vec![start as f32; weights]).collect(),
            scalars: starts(false).repeat(layers.len()),
        };
        let code = Code {
            program: compile(spec, total_steps, Values::Current),
            spec: spec.clone(),
            total_steps,
            layers,
        };
        Self { code: code.into(), state, scratch: Scratch::default() }
    }

    async fn run(&mut self, program: Option<&Program>, step: &Step<'_>, next: &mut [f32]) -> bool {
        program
            .unwrap_or(&self.code.program)
            .run(Frame {
                inputs: &[step.weights, step.gradient],
                output: next,
                layers: &self.code.layers,
                clock: step.t as f64,
                state: &mut self.state,
                scratch: &mut self.scratch,
            })
            .await
    }
}

impl Clone for Stepper {
    fn clone(&self) -> Self {
        Self { code: self.code.clone(), state: self.state.clone(), scratch: Scratch::default() }
    }
}

impl Optimizer for Stepper {
    async fn step(&mut self, step: &Step<'_>, _: &mut Objective<'_>, next: &mut [f32]) -> Result<(), Stop> {
        Stop::unless_finite(self.run(None, step, next).await)
    }

    fn retune(&mut self, spec: &OptimizerSpec) {
        let (total_steps, layers) = (self.code.total_steps, self.code.layers.clone());
        self.code = Code {
            program: compile(spec, total_steps, Values::Current),
            spec: spec.clone(),
            total_steps,
            layers,
        }
        .into();
    }

    /// Runs the same passes on a copy, with a watch on each name as the line reads it.
    fn explain(&self, step: &Step, _: &mut Objective, weight: usize) -> Vec<ExplainedLine> {
        let Some(layer) = self.code.layers.iter().position(|layer| layer.contains(&weight)) else {
            return Vec::new();
        };
        let is_shown = |node: &Expr| matches!(node, Expr::Name(_) | Expr::Reduce(..));
        let rule = self.code.spec.whole_rule(self.code.total_steps);
        let mut compiler = declare(&self.code.spec, &rule, Values::Current);
        let mut watches = Vec::new();
        for (name, expr, _) in rule.assignments() {
            let mut watch = |node: &Expr| watches.push(compiler.watch(node, weight));
            expr.print(&mut |node| is_shown(node).then(|| watch(node)).map(|()| String::new()));
            compiler.assign(name, expr);
            watches.push(compiler.watch(&Expr::Name(name.into()), weight));
        }
        let (program, mut copy) = (compiler.finish("w"), self.clone());
        finish(copy.run(Some(&program), step, &mut vec![0.0; step.weights.len()]));

        let mut values = watches.into_iter().map(|slot| program.scalar(&copy.scratch, layer, slot));
        let mut next_value = || values.next().expect("one watch for each value shown");
        let explain = |(name, expr, note): (&str, &Expr, &str)| ExplainedLine {
            name: name.into(),
            formula: expr.to_string(),
            numbers: expr.print(&mut |node| is_shown(node).then(|| operand(next_value()))),
            value: next_value(),
            note: note.into(),
        };
        rule.assignments().map(explain).collect()
    }
}

/// A number as it stands in a formula. A short one is exact, so that 0.99999 is not shown as 1.
pub(super) fn operand(value: f64) -> String {
    let exact = shortest(value);
    let text = if exact.len() <= LONGEST_EXACT { exact } else { rounded(value, SHOWN_DIGITS) };
    if value < 0.0 { format!("({text})") } else { text }
}

/// Whether a program is for the parameters as they are, or a bound on its size whatever they become.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Current,
    Any,
}

fn declare(spec: &OptimizerSpec, rule: &Rule, values: Values) -> Compiler {
    let mut compiler = Compiler::new(&["w", "g"]);
    compiler.declare_clock("t");
    for param in spec.params() {
        compiler.declare_constant(param.name, (values == Values::Current).then_some(param.value));
    }
    let vector_names = rule.vector_names();
    for (name, _) in rule.states() {
        if vector_names.contains(&name) {
            compiler.declare_vector_state(name);
        } else {
            compiler.declare_scalar_state(name);
        }
    }
    compiler
}

fn compile(spec: &OptimizerSpec, total_steps: u64, values: Values) -> Program {
    let rule = spec.whole_rule(total_steps);
    let mut compiler = declare(spec, &rule, values);
    for (name, expr, _) in rule.assignments() {
        compiler.assign(name, expr);
    }
    compiler.finish("w")
}

pub(super) fn bytes(spec: &OptimizerSpec, layers: &[Layer], values: Values) -> u64 {
    let (rule, weights) = (spec.whole_rule(1), Layer::weight_count(layers));
    let vector_names = rule.vector_names();
    let vectors = rule.states().filter(|(name, _)| vector_names.contains(name)).count();
    4 * vectors as u64 * weights as u64 + compile(spec, 1, values).scratch_bytes(weights)
}

pub(super) fn work(spec: &OptimizerSpec, layers: &[Layer]) -> u64 {
    compile(spec, 1, Values::Current).work_per_element() as u64 * Layer::weight_count(layers) as u64
}
