//! Runs a [`Program`], stage by stage and block by block.

use std::mem::take;
use std::ops::Range;

use super::loops;
use super::program::{BLOCK, CLOCK, Instruction, LAYER_SIZE, NETWORK_SIZE, Place, Program, Slot};
use crate::kernels;
use crate::pause::in_parts;

/// Working memory. Reusing one means that evaluating allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    temporaries: Vec<Vec<f32>>,
    /// Every scalar of the first layer, then of the second, and so on.
    scalars: Vec<f64>,
}

/// What a program keeps from one run to the next.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub vectors: Vec<Vec<f32>>,
    /// Layer by layer, in the order declared.
    pub scalars: Vec<f64>,
}

/// What one run reads and writes.
pub struct Frame<'a> {
    pub inputs: &'a [&'a [f32]],
    pub output: &'a mut [f32],
    pub layers: &'a [Range<usize>],
    pub clock: f64,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
}

impl Program {
    /// Returns whether the state that it wrote is finite.
    pub async fn run(&self, mut frame: Frame<'_>) -> bool {
        let mut all_scalars = take(&mut frame.scratch.scalars);
        self.prepare(&mut frame, &mut all_scalars);
        let width = self.scalars.len();
        let mut finite = true;
        for stage in &self.stages {
            for (index, layer) in frame.layers.iter().enumerate() {
                let block_work = stage.work * layer.len().min(BLOCK);
                let scalars = &mut all_scalars[index * width..][..width];
                for &(slot, op, [a, b, c]) in &stage.scalars {
                    scalars[slot] = op.value([scalars[a], scalars[b], scalars[c]]);
                }
                in_parts(layer.len().div_ceil(BLOCK), block_work, |blocks| {
                    for block in blocks {
                        let start = layer.start + block * BLOCK;
                        let block = start..layer.end.min(start + BLOCK);
                        for instruction in &stage.vectors {
                            finite &= self.execute(instruction, &block, scalars, &mut frame);
                        }
                    }
                })
                .await;
            }
            if let Some(slot) = stage.network_total {
                let total: f64 = all_scalars.iter().skip(slot).step_by(width).sum();
                all_scalars.iter_mut().skip(slot).step_by(width).for_each(|part| *part = total);
            }
        }
        for (index, kept) in frame.state.scalars.iter_mut().enumerate() {
            let (layer, which) = (index / self.carried.len(), index % self.carried.len());
            *kept = all_scalars[layer * width + self.carried[which].1];
            finite &= kept.is_finite();
        }
        frame.scratch.scalars = all_scalars;
        finite
    }

    /// A scalar of one layer, after a run.
    pub fn scalar(&self, scratch: &Scratch, layer: usize, slot: Slot) -> f64 {
        scratch.scalars[layer * self.scalars.len() + slot]
    }

    /// Sizes the temporaries, and gives the scalars their starting values.
    fn prepare(&self, frame: &mut Frame, all_scalars: &mut Vec<f64>) {
        let elements = frame.output.len();
        let temporaries = &mut frame.scratch.temporaries;
        temporaries.resize_with(temporaries.len().max(self.kept.len()), Vec::new);
        for (temporary, &kept) in temporaries.iter_mut().zip(&self.kept) {
            temporary.resize(temporary.len().max(Self::temporary_length(kept, elements)), 0.0);
        }
        all_scalars.clear();
        let mut carried_in = frame.state.scalars.iter();
        for layer in frame.layers {
            let start = all_scalars.len();
            all_scalars.extend_from_slice(&self.scalars);
            let scalars = &mut all_scalars[start..];
            scalars[CLOCK] = frame.clock;
            scalars[LAYER_SIZE] = layer.len() as f64;
            scalars[NETWORK_SIZE] = elements as f64;
            for (&(slot, _), &value) in self.carried.iter().zip(&mut carried_in) {
                scalars[slot] = value;
            }
        }
    }

    #[inline(always)]
    fn execute(
        &self,
        instruction: &Instruction,
        block: &Range<usize>,
        scalars: &mut [f64],
        frame: &mut Frame,
    ) -> bool {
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
        }
        true
    }

    #[inline(always)]
    fn range(&self, place: Place, block: &Range<usize>) -> Range<usize> {
        match place {
            Place::Temporary(index) if !self.kept[index] => 0..block.len(),
            _ => block.clone(),
        }
    }

    #[inline(always)]
    fn read<'a>(&self, place: Place, block: &Range<usize>, frame: &'a Frame) -> &'a [f32] {
        let vector = match place {
            Place::Input(index) => frame.inputs[index],
            Place::State(index) => &frame.state.vectors[index],
            Place::Temporary(index) => &frame.scratch.temporaries[index],
            Place::Output => unreachable!("the output is written last"),
        };
        &vector[self.range(place, block)]
    }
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
    fn buffer(&mut self, place: Place) -> Option<&mut Vec<f32>> {
        match place {
            Place::State(index) => Some(&mut self.state.vectors[index]),
            Place::Temporary(index) => Some(&mut self.scratch.temporaries[index]),
            Place::Input(_) | Place::Output => None,
        }
    }
}
