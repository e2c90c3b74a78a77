//! Runs a [`Program`], stage by stage and block by block.

use std::mem::take;
use std::ops::Range;

use super::loops;
use super::program::{
    BLOCK, CLOCK, COLUMNS, Ending, Instruction, LAYER_SIZE, MatrixOp, NETWORK_SIZE, Operand, Place, Program,
    ROWS, Slot,
};
use super::shape::{LayerSize, Shape};
use super::syntax::Given;
use crate::kernels::{self, linear};
use crate::number::shortest;
use crate::pause::{PASS_WORK, filled, in_parts, spend};
use crate::random::Draws;

/// Working memory. Reusing one means that evaluating allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    temporaries: Vec<Vec<f32>>,
    /// Every scalar of the first layer, then of the second, and so on.
    scalars: Vec<f64>,
    /// Boxed, since most programs have no matrices.
    linear: Option<Box<linear::Workspace>>,
}

/// What a program keeps from one run to the next.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub vectors: Vec<Vec<f32>>,
    /// Layer by layer, in the order declared.
    scalars: Vec<f64>,
}

impl State {
    /// A clone that can pause, since a large network's state takes longer than a frame to copy.
    pub async fn copy(&self) -> Self {
        let mut vectors = Vec::new();
        for vector in &self.vectors {
            let mut copy = Vec::with_capacity(vector.len());
            in_parts(vector.len(), 4 * PASS_WORK, |part| copy.extend_from_slice(&vector[part])).await;
            vectors.push(copy);
        }
        Self { vectors, scalars: self.scalars.clone() }
    }
}

/// What a rule is told about the step. A formula needs none of it.
#[derive(Clone, Copy, Default)]
pub struct StepInfo {
    /// Counts from 1.
    pub t: u64,
    pub total_steps: u64,
    pub cost: f64,
    /// This step's random numbers.
    pub noise: Option<Draws>,
}

/// What one run reads and writes.
pub struct Frame<'a> {
    pub inputs: &'a [&'a [f32]],
    pub output: &'a mut [f32],
    pub layers: &'a [LayerSize],
    pub step_info: StepInfo,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
}

/// What `gradient_at` and `cost_at` call.
pub trait Evaluate: Send {
    /// Gives the cost, and fills `gradient` if there is one.
    fn evaluate(&mut self, at: &[f32], gradient: Option<&mut [f32]>) -> impl Future<Output = f64> + Send;
}

/// For a formula, which has no such calls.
impl Evaluate for () {
    async fn evaluate(&mut self, _: &[f32], _: Option<&mut [f32]>) -> f64 {
        unreachable!("only a rule can evaluate the objective")
    }
}

/// Some elements of one layer.
struct Block {
    elements: Range<usize>,
    layer: LayerSize,
    layer_start: usize,
}

impl Program {
    /// Its vectors are filled by the first run, which can pause: tens of millions of values take longer than a frame.
    pub fn first_state(&self, layers: &[LayerSize]) -> State {
        let scalars: Vec<f64> = self.carried.iter().map(|carried| carried.start).collect();
        State { vectors: Vec::new(), scalars: scalars.repeat(layers.len()) }
    }

    /// Returns whether the state that it wrote is finite, or a sentence on why it could not go on.
    pub async fn run(&self, frame: &mut Frame<'_>, objective: &mut impl Evaluate) -> Result<bool, String> {
        while let Some(&(shape, start)) = self.states.get(frame.state.vectors.len()) {
            frame.state.vectors.push(filled(LayerSize::total(frame.layers, shape) as usize, start).await);
        }
        let mut scalars = take(&mut frame.scratch.scalars);
        self.prepare(frame, &mut scalars);
        let (width, weights) = (self.scalars.len(), frame.output.len());
        let (mut finite, mut next) = (true, 0);
        while let Some(stage) = self.stages.get(next) {
            next += 1;
            let mut layer_start = 0;
            for (index, &layer) in frame.layers.iter().enumerate() {
                let scalars = &mut scalars[index * width..][..width];
                for &(slot, op, [a, b, c]) in &stage.scalars {
                    scalars[slot] = op.value([scalars[a], scalars[b], scalars[c]]);
                }
                let len = if stage.vectors.is_empty() { 0 } else { layer.len(stage.shape) };
                in_parts(len.div_ceil(BLOCK), stage.work * len.min(BLOCK), |blocks| {
                    for start in blocks.map(|block| block * BLOCK) {
                        let elements = layer_start + start..layer_start + len.min(start + BLOCK);
                        let block = Block { elements, layer, layer_start };
                        for instruction in &stage.vectors {
                            finite &= self.execute(instruction, &block, scalars, frame);
                        }
                    }
                })
                .await;
                layer_start += len;
            }
            match stage.ending {
                None => {}
                Some(Ending::NetworkTotal(slot)) => {
                    let total: f64 = scalars.iter().skip(slot).step_by(width).sum();
                    scalars.iter_mut().skip(slot).step_by(width).for_each(|part| *part = total);
                }
                Some(Ending::Matrix { op, to, ref text }) => {
                    // Boxed, so that the many rules without matrices have a small future to make at each step.
                    Box::pin(self.run_matrix_op(op, to, &scalars, frame)).await.map_err(
                        |(layer, fault)| format!("In layer {}, the matrix in `{text}` {fault}.", layer + 1),
                    )?;
                }
                Some(Ending::Gradient { at, to }) => {
                    let mut gradient = take(&mut frame.scratch.temporaries[to]);
                    objective.evaluate(&frame.vector(at)[..weights], Some(&mut gradient[..weights])).await;
                    frame.scratch.temporaries[to] = gradient;
                }
                Some(Ending::Cost { at, slot }) => {
                    let cost = objective.evaluate(&frame.vector(at)[..weights], None).await;
                    scalars.iter_mut().skip(slot).step_by(width).for_each(|part| *part = cost);
                }
                Some(Ending::Skip { stages, period }) if !is_due(frame.step_info.t, scalars[period])? => {
                    next += stages
                }
                Some(Ending::Skip { .. }) => {}
            }
        }
        for (index, kept) in frame.state.scalars.iter_mut().enumerate() {
            let (layer, which) = (index / self.carried.len(), index % self.carried.len());
            *kept = scalars[layer * width + self.carried[which].new];
            finite &= kept.is_finite();
        }
        frame.scratch.scalars = scalars;
        Ok(finite)
    }

    /// A scalar of one layer, after a run.
    pub fn scalar(&self, scratch: &Scratch, layer: usize, slot: Slot) -> f64 {
        scratch.scalars[layer * self.scalars.len() + slot]
    }

    /// One layer of a vector. A temporary must be one that is kept.
    pub fn matrix<'a>(&self, frame: &'a Frame, place: Place, layer: usize) -> linear::View<'a> {
        let shape = self.shape(place);
        linear::View::new(&frame.vector(place)[frame.range(shape, layer)], frame.layers[layer].sides(shape))
    }

    /// Sizes the temporaries, and gives the scalars their starting values.
    fn prepare(&self, frame: &mut Frame, all_scalars: &mut Vec<f64>) {
        let (layers, weights) = (frame.layers, frame.output.len());
        let temporaries = &mut frame.scratch.temporaries;
        temporaries.resize_with(temporaries.len().max(self.temporaries.len()), Vec::new);
        for (memory, temporary) in temporaries.iter_mut().zip(&self.temporaries) {
            let is_usual = temporary.shape == Shape::WEIGHTS;
            let len = temporary.len(if is_usual {
                weights as u64
            } else {
                LayerSize::total(layers, temporary.shape)
            });
            if (memory.len() as u64) < len {
                *memory = vec![0.0; len as usize];
            }
        }
        all_scalars.clear();
        let mut carried_in = frame.state.scalars.iter();
        for (index, layer) in layers.iter().enumerate() {
            let start = all_scalars.len();
            all_scalars.extend_from_slice(&self.scalars);
            let scalars = &mut all_scalars[start..];
            scalars[CLOCK] = frame.step_info.t as f64;
            scalars[LAYER_SIZE] = layer.len(Shape::WEIGHTS) as f64;
            scalars[NETWORK_SIZE] = weights as f64;
            (scalars[ROWS], scalars[COLUMNS]) = (layer.outputs as f64, layer.columns as f64);
            for &(slot, given) in &self.givens {
                scalars[slot] = match given {
                    Given::Cost => frame.step_info.cost,
                    Given::Steps => frame.step_info.total_steps as f64,
                    Given::Layer => (index + 1) as f64,
                    Given::Layers => layers.len() as f64,
                    Given::FanIn => (layer.columns - usize::from(layer.has_bias)) as f64,
                    Given::FanOut => layer.outputs as f64,
                    Given::IsBias => unreachable!("it is a vector"),
                };
            }
            for (carried, &value) in self.carried.iter().zip(&mut carried_in) {
                scalars[carried.old] = value;
            }
        }
    }

    /// An error has the layer at fault.
    async fn run_matrix_op(
        &self,
        op: MatrixOp,
        to: usize,
        scalars: &[f64],
        frame: &mut Frame<'_>,
    ) -> Result<(), (usize, linear::Unsuitable)> {
        let (shape, mut result) = (self.temporaries[to].shape, take(&mut frame.scratch.temporaries[to]));
        let mut workspace = frame.scratch.linear.take().unwrap_or_default();
        for (layer, size) in frame.layers.iter().enumerate() {
            let (out, sides) = (&mut result[frame.range(shape, layer)], size.sides(shape));
            let matrix = |place| self.matrix(frame, place, layer);
            let operand = |Operand { place, transposed }| match transposed {
                true => matrix(place).transposed(),
                false => matrix(place),
            };
            let mut outcome = Ok(());
            match op {
                MatrixOp::Copy(from) => operand(from).repeated(sides).copy(out, sides[1]).await,
                MatrixOp::Product([left, right]) => {
                    workspace.product(operand(left), operand(right), out).await
                }
                MatrixOp::Identity => {
                    spend(PASS_WORK * out.len()).await;
                    out.fill(0.0);
                    out.iter_mut().step_by(sides[1] + 1).for_each(|entry| *entry = 1.0);
                }
                MatrixOp::Orthogonalize(of) => {
                    let values = &frame.vector(of)[frame.range(shape, layer)];
                    outcome = workspace.orthogonalize(values, sides, out).await;
                }
                MatrixOp::Power(of, power) => {
                    let power = scalars[layer * self.scalars.len() + power];
                    outcome = workspace.power(matrix(of), power, out).await;
                }
                MatrixOp::Eigenvectors(of) => outcome = workspace.eigenvectors(matrix(of), out).await,
            }
            outcome.map_err(|fault| (layer, fault))?;
        }
        (frame.scratch.temporaries[to], frame.scratch.linear) = (result, Some(workspace));
        Ok(())
    }

    #[inline(always)]
    fn execute(
        &self,
        instruction: &Instruction,
        part: &Block,
        scalars: &mut [f64],
        frame: &mut Frame,
    ) -> bool {
        let block = &part.elements;
        match *instruction {
            Instruction::Write(place, ref kernel) => {
                // The target is lifted out of the frame, so that the rest can be read beside it.
                let output = take(&mut frame.output);
                let mut lifted = frame.buffer(place).map(take);
                let target = &mut lifted.as_deref_mut().unwrap_or(output)[self.range(place, block)];
                let finite = loops::run(kernel, place, target, scalars, |from| self.read(from, block, frame));
                frame.output = output;
                if let (Some(home), Some(lifted)) = (frame.buffer(place), lifted) {
                    *home = lifted;
                }
                return finite;
            }
            Instruction::AdaptiveStep(ref step) => {
                let (output, mut states) = (take(&mut frame.output), take(&mut frame.state.vectors));
                let moments = match step.mean {
                    Some((m, _)) => {
                        let [m, v] =
                            states.get_disjoint_mut([m, step.square.0]).expect("two different states");
                        [&mut m[block.clone()], &mut v[block.clone()]]
                    }
                    None => [&mut [], &mut states[step.square.0][block.clone()]],
                };
                let inputs =
                    [self.read(step.inputs[0], block, frame), self.read(step.inputs[1], block, frame)];
                let finite = step.run(scalars, inputs, moments, &mut output[block.clone()]);
                (frame.output, frame.state.vectors) = (output, states);
                return finite;
            }
            Instruction::Total(slot, a, b) => {
                scalars[slot] += total(self.read(a, block, frame), b.map(|b| self.read(b, block, frame)));
            }
            Instruction::Watch(slot, place, element) if block.contains(&element) => {
                scalars[slot] = self.read(place, block, frame)[element - block.start].into();
            }
            Instruction::Watch(..) => {}
            Instruction::MarkBiases(place) => {
                let (out, columns) = (self.temporary(place, block, frame), part.layer.columns);
                out.fill(0.0);
                if part.layer.has_bias {
                    let first = columns - 1 - (block.start - part.layer_start) % columns;
                    out.iter_mut().skip(first).step_by(columns).for_each(|mark| *mark = 1.0);
                }
            }
            Instruction::Noise(place, stream) => {
                let draws = frame.step_info.noise.expect("only a rule has noise").branch(stream);
                loops::noise(draws, block.start, self.temporary(place, block, frame));
            }
        }
        true
    }

    #[inline(always)]
    fn range(&self, place: Place, block: &Range<usize>) -> Range<usize> {
        match place {
            Place::Temporary(index) if !self.temporaries[index].is_kept => 0..block.len(),
            _ => block.clone(),
        }
    }

    #[inline(always)]
    fn read<'a>(&self, place: Place, block: &Range<usize>, frame: &'a Frame) -> &'a [f32] {
        &frame.vector(place)[self.range(place, block)]
    }

    fn temporary<'a>(&self, place: Place, block: &Range<usize>, frame: &'a mut Frame) -> &'a mut [f32] {
        &mut frame.buffer(place).expect("it is a temporary")[self.range(place, block)]
    }
}

/// Whether step `t` is one of 1, `period` + 1, 2 `period` + 1 and so on.
fn is_due(t: u64, period: f64) -> Result<bool, String> {
    if period >= 1.0 && period.floor() == period {
        return Ok(t.saturating_sub(1).is_multiple_of(period as u64));
    }
    Err(format!("`every` needs a whole number of steps from 1 up, not {}.", shortest(period)))
}

/// The sum of `values`, or of their products with `factors`.
#[inline(always)]
fn total(values: &[f32], factors: Option<&[f32]>) -> f64 {
    let total = factors.map_or_else(|| kernels::sum(values), |factors| kernels::dot(values, factors));
    if total.is_finite() {
        return total.into();
    }
    // An infinite norm would make a clipped step zero, and so freeze a racer without a word.
    let term = |at: usize| f64::from(values[at]) * factors.map_or(1.0, |factors| factors[at].into());
    (0..values.len()).map(term).sum()
}

impl Frame<'_> {
    #[inline(always)]
    pub fn vector(&self, place: Place) -> &[f32] {
        match place {
            Place::Input(index) => self.inputs[index],
            Place::State(index) => &self.state.vectors[index],
            Place::Temporary(index) => &self.scratch.temporaries[index],
            Place::Output => unreachable!("the output is written last"),
        }
    }

    /// Where one layer is in a vector of this shape.
    fn range(&self, shape: Shape, layer: usize) -> Range<usize> {
        let start = LayerSize::total(&self.layers[..layer], shape) as usize;
        start..start + self.layers[layer].len(shape)
    }

    #[inline(always)]
    fn buffer(&mut self, place: Place) -> Option<&mut Vec<f32>> {
        match place {
            Place::State(index) => Some(&mut self.state.vectors[index]),
            Place::Temporary(index) => Some(&mut self.scratch.temporaries[index]),
            Place::Input(_) | Place::Output => None,
        }
    }
}
