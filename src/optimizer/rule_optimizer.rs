//! Runs a rule, and keeps its state between steps.

use std::sync::Arc;

use super::compiled::{Compiled, Source, Values, size_of};
use super::contract::{Assigned, ExplainedLine, Optimizer, Picture, Step, Stop};
use super::hyperparameters::Hyperparameters;
use super::method::Setup;
use super::objective::Objective;
use super::rule::Statement;
use crate::formula::{Evaluate, Frame, Kept, LayerSize, Scratch, State, StepInfo, Watched};
use crate::kernels::linear::View;
use crate::network::Layer;
use crate::number::{rounded, shortest};
use crate::pause::{Task, finish, in_parts, zeros};
use crate::random::{Draws, Stream};

const SHOWN_DIGITS: usize = 7;
const LONGEST_EXACT: usize = 9;
/// The most rows, and the most columns, in a [`Picture`].
const PICTURE_SIDE: usize = 64;

/// The [`Optimizer`] of every method that is a rule: its compiled program, and that program's state.
pub struct RuleOptimizer {
    /// Shared with checkpoints, which then cost only their state.
    code: Arc<Code>,
    state: State,
    scratch: Scratch,
}

struct Code {
    source: Source,
    compiled: Compiled,
    layers: Vec<LayerSize>,
    total_steps: u64,
    noise: Draws,
}

impl RuleOptimizer {
    pub fn new(&Setup { params, layers, seed, total_steps }: &Setup) -> Self {
        let source = params.source(total_steps, Values::Current);
        let (compiled, layers) = (source.compile(None), source.sizes(layers));
        let state = compiled.program.first_state(&layers);
        let code = Code { source, compiled, layers, total_steps, noise: Draws::new(seed, Stream::Optimizer) };
        Self { code: code.into(), state, scratch: Scratch::default() }
    }
}

impl Code {
    fn step_info(&self, step: &Step) -> StepInfo {
        StepInfo {
            t: step.t,
            total_steps: self.total_steps,
            cost: step.cost,
            noise: Some(self.noise.branch(step.t)),
        }
    }
}

impl Clone for RuleOptimizer {
    fn clone(&self) -> Self {
        Self { code: self.code.clone(), state: self.state.clone(), scratch: Scratch::default() }
    }
}

impl Evaluate for Objective<'_> {
    async fn evaluate(&mut self, at: &[f32], gradient: Option<&mut [f32]>) -> f64 {
        match gradient {
            Some(gradient) => self.gradient(at, gradient).await,
            None => self.cost(at).await,
        }
    }
}

impl Optimizer for RuleOptimizer {
    async fn step(
        &mut self,
        step: &Step<'_>,
        objective: &mut Objective<'_>,
        next: &mut [f32],
    ) -> Result<(), Stop> {
        let mut frame = Frame {
            inputs: &[step.weights, step.gradient],
            output: next,
            layers: &self.code.layers,
            step_info: self.code.step_info(step),
            state: &mut self.state,
            scratch: &mut self.scratch,
        };
        Stop::unless_finite(
            self.code.compiled.program.run(&mut frame, objective).await.map_err(Stop::Because)?,
        )
    }

    fn retune(&mut self, params: Hyperparameters) {
        let source = params.source(self.code.total_steps, Values::Current);
        let (compiled, layers) = (source.compile(None), self.code.layers.clone());
        self.code = Code { source, compiled, layers, ..*self.code }.into();
        // The new program numbers its temporaries afresh, and each would otherwise keep the larger of two sizes.
        self.scratch = Scratch::default();
    }

    /// Nothing before the first step, when the state has no vectors yet.
    fn output(&self) -> Option<&[f32]> {
        Some(self.state.vectors.get(self.code.compiled.output?)?)
    }

    /// Runs the same passes on a copy of the state, with a watch on each value that a line shows.
    fn explain(&self, step: &Step, objective: &mut Objective, weight: usize) -> Vec<ExplainedLine> {
        let Code { source, layers, .. } = &*self.code;
        let Some((layer, weight)) = LayerSize::locate(layers, weight) else { return Vec::new() };
        let Compiled { program, watches, copies, .. } =
            source.compile(Some(Watched { layers: layers.clone(), layer, weight }));
        let mut frame = Frame {
            inputs: &[step.weights, step.gradient],
            output: &mut vec![0.0; step.weights.len()],
            layers,
            step_info: self.code.step_info(step),
            state: &mut self.state.clone(),
            scratch: &mut Scratch::default(),
        };
        if finish(program.run(&mut frame, objective)).is_err() {
            return Vec::new();
        }

        let mut values = watches.into_iter().map(|slot| program.scalar(frame.scratch, layer, slot));
        let mut next_value = || values.next().expect("one watch for each value shown");
        let lines = source.rule.lines().iter().filter_map(|line| match &line.statement {
            Some(Statement::Assign(name, expr)) => Some((name.as_str(), expr, &line.comment)),
            Some(Statement::Output(expr)) => Some(("output", expr, &line.comment)),
            _ => None,
        });
        let explained = lines.zip(copies).map(|((name, expr, note), copy)| ExplainedLine {
            name: name.into(),
            formula: expr.to_string(),
            numbers: expr.print(&mut |node| node.is_shown_as_number().then(|| operand(next_value()))),
            value: next_value(),
            note: note.clone(),
            search: None,
            picture: copy.map(|copy| {
                picture(program.matrix(&frame, copy, layer), layers[layer].entry(program.shape(copy), weight))
            }),
        });
        explained.collect()
    }

    fn assigned<'a>(
        &'a self,
        name: &'a str,
        step: &'a Step,
        objective: &'a mut Objective,
        layers: &'a [Layer],
    ) -> Task<'a, Option<Assigned>> {
        Box::pin(self.rehearse(name, step, objective, layers))
    }
}

impl RuleOptimizer {
    /// Takes the step on a copy of the state. Keeping a value in the real step could change its rounding.
    async fn rehearse(
        &self,
        name: &str,
        step: &Step<'_>,
        objective: &mut Objective<'_>,
        layers: &[Layer],
    ) -> Option<Assigned> {
        const SQUARING_WORK: usize = 30;
        let Code { source, layers: sizes, .. } = &*self.code;
        source.rule.names().find(|&known| known == name)?;
        let (program, kept) = source.compile_keeping(name);
        let (mut output, mut state) = (zeros(step.weights.len()).await, self.state.copy().await);
        let mut frame = Frame {
            inputs: &[step.weights, step.gradient],
            output: &mut output,
            layers: sizes,
            step_info: self.code.step_info(step),
            state: &mut state,
            scratch: &mut Scratch::default(),
        };
        program.run(&mut frame, objective).await.ok()?;
        match kept {
            Kept::Number(slot) => {
                // A rule that never looks at a layer runs on the network as one.
                let number = |layer: usize| program.scalar(frame.scratch, layer.min(sizes.len() - 1), slot);
                let layers: Vec<f64> = (0..layers.len()).map(number).collect();
                let mean_excess = layers.iter().map(|it| it - layers[0]).sum::<f64>() / layers.len() as f64;
                Some(Assigned { whole: layers[0] + mean_excess, layers })
            }
            Kept::Matrix(place) => {
                let (values, mut count, mut total, mut each) = (frame.vector(place), 0, 0.0, Vec::new());
                for len in layers.iter().map(|layer| size_of(layer).len(program.shape(place))) {
                    let (own, mut squares) = (&values[count..count + len], 0.0);
                    in_parts(len, SQUARING_WORK, |part| {
                        own[part].iter().for_each(|&value| squares += f64::from(value) * f64::from(value));
                    })
                    .await;
                    each.push((squares / len as f64).sqrt());
                    (count, total) = (count + len, total + squares);
                }
                Some(Assigned { whole: (total / count as f64).sqrt(), layers: each })
            }
        }
    }
}

fn picture(matrix: View, entry: [usize; 2]) -> Picture {
    let sample =
        |len: usize| (0..len.min(PICTURE_SIDE)).map(move |index| index * len / len.min(PICTURE_SIDE));
    let row = |row| sample(matrix.columns).map(|column| matrix.at(row, column)).collect();
    Picture { size: [matrix.rows, matrix.columns], entry, values: sample(matrix.rows).map(row).collect() }
}

/// A number as it stands in a formula. A short one is exact, so that 0.99999 is not shown as 1.
pub(super) fn operand(value: f64) -> String {
    let exact = shortest(value);
    let text = if exact.len() <= LONGEST_EXACT { exact } else { rounded(value, SHOWN_DIGITS) };
    if value < 0.0 { format!("({text})") } else { text }
}
