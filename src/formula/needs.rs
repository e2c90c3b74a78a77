//! The memory and time that a program will take on a network, worked out without allocating any of it.

use super::program::{Ending, MatrixOp, Program};
use super::shape::LayerSize;
use crate::kernels::linear;
use crate::pause::PASS_WORK;

/// Work is in multiply-adds, and leaves out further evaluations of the network.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// What is kept from step to step, and so by each checkpoint.
    pub state_bytes: u64,
    pub scratch_bytes: u64,
    /// Of a step, over a long run.
    pub mean_work: u64,
    /// Of a step in which nothing is skipped, such as the first.
    pub most_work: u64,
}

impl Program {
    pub fn needs(&self, layers: &[LayerSize]) -> Needs {
        let elements = |shape| LayerSize::total(layers, shape);
        let mut needs = Needs {
            state_bytes: self.states.iter().map(|&(shape, _)| 4 * elements(shape)).sum(),
            scratch_bytes: self.temporaries.iter().map(|it| 4 * it.len(elements(it.shape))).sum(),
            ..Needs::default()
        };
        let (mut workspace, mut skipped, mut period) = (linear::Needs::default().bytes, 0..0, 1);
        for (index, stage) in self.stages.iter().enumerate() {
            let mut work = stage.work as u64 * elements(stage.shape);
            if let Some(Ending::Matrix { op, to, .. }) = stage.ending {
                for call in layers.iter().map(|&layer| self.matrix_needs(op, to, layer)) {
                    work += call.work;
                    workspace.iter_mut().zip(call.bytes).for_each(|(most, bytes)| *most = bytes.max(*most));
                }
            }
            needs.most_work += work;
            needs.mean_work += if skipped.contains(&index) { work / period } else { work };
            if let Some(Ending::Skip { stages, period: slot }) = stage.ending {
                (skipped, period) = (index + 1..index + 1 + stages, (self.scalars[slot] as u64).max(1));
            }
        }
        needs.scratch_bytes += workspace.iter().sum::<u64>();
        needs
    }

    fn matrix_needs(&self, op: MatrixOp, to: usize, layer: LayerSize) -> linear::Needs {
        let shape = self.temporaries[to].shape;
        let sides = layer.sides(shape);
        match op {
            MatrixOp::Copy(_) | MatrixOp::Identity => linear::Needs {
                work: PASS_WORK as u64 * LayerSize::total(&[layer], shape),
                ..Default::default()
            },
            MatrixOp::Product([left, _]) => linear::product_needs(
                sides,
                layer.sides(self.shape(left.place))[usize::from(!left.transposed)],
            ),
            MatrixOp::Orthogonalize(_) => linear::orthogonalize_needs(sides),
            MatrixOp::Power(..) | MatrixOp::Eigenvectors(_) => linear::eigen_needs(sides[0]),
        }
    }
}
