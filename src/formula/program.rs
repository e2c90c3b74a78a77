//! Compiled code: what the compiler writes and the machine runs.
//!
//! Anything that is the same for a whole layer is a float64 scalar, worked out once. The rest is
//! float32 vector instructions, shaped so that a usual line of an optimizer is one pass over memory.

use super::syntax::Op;

/// The index of a scalar.
pub type Slot = usize;

/// Adding -0 changes no number, so it is the base of a sum that has none.
pub const NOTHING: Slot = 0;
pub const ONE: Slot = 1;
pub const CLOCK: Slot = 2;
pub const LAYER_SIZE: Slot = 3;
pub const NETWORK_SIZE: Slot = 4;

/// Instructions run over this many elements at a time, so that temporaries stay in the cache.
/// It also sets the order of summation, and with it the bits of every result.
pub const BLOCK: usize = 1024;

/// Where a vector is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Input(usize),
    State(usize),
    Temporary(usize),
    Output,
}

#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub scale: Slot,
    pub vector: Place,
}

/// `sqrt(radicand) + offset`
#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub radicand: Scaled,
    pub offset: Slot,
}

#[derive(Clone, Copy, Debug)]
pub enum Base {
    Scalar(Slot),
    Vector(Scaled),
}

#[derive(Clone, Copy, Debug)]
pub enum Factor {
    One,
    Times(Place),
    Over(Root),
}

/// `base + term * factor`: a moving average, a sum of squares or an adaptive step.
#[derive(Clone, Copy, Debug)]
pub struct Sum {
    pub base: Base,
    pub term: Scaled,
    pub factor: Factor,
}

impl Sum {
    pub fn of(term: Scaled, factor: Factor) -> Self {
        Self { base: Base::Scalar(NOTHING), term, factor }
    }

    pub fn factor_vector(&self) -> Place {
        match self.factor {
            Factor::One => self.term.vector,
            Factor::Times(vector) => vector,
            Factor::Over(root) => root.radicand.vector,
        }
    }
}

/// One pass that makes a vector.
#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Fill(Slot),
    Sum(Sum),
    Root(Root),
    /// The operation on `scale * a`, `b` and `c`. Operands past its arity repeat `a`.
    Apply(Op, Slot, [Place; 3]),
}

impl Kernel {
    pub fn reads(&self) -> Option<[Place; 3]> {
        match *self {
            Self::Fill(_) => None,
            Self::Sum(sum) => {
                let base = if let Base::Vector(base) = sum.base { base } else { sum.term };
                Some([base.vector, sum.term.vector, sum.factor_vector()])
            }
            Self::Root(root) => Some([root.radicand.vector; 3]),
            Self::Apply(_, _, operands) => Some(operands),
        }
    }
}

/// Up to three sums as one pass; see `adaptive`. Each state is its index and its sum's scalars.
#[derive(Clone, Debug)]
pub struct AdaptiveStep {
    /// The weights and the gradient.
    pub inputs: [Place; 2],
    pub mean: Option<(usize, [Slot; 2])>,
    pub square: (usize, [Slot; 3]),
    pub step: [Slot; 4],
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Write(Place, Kernel),
    AdaptiveStep(AdaptiveStep),
    /// Adds up a vector, or its products with another.
    Total(Slot, Place, Option<Place>),
    /// Copies the element at one index to a scalar.
    Watch(Slot, Place, usize),
}

/// Scalar work, then vector work, for each layer. A reduction ends a stage.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub scalars: Vec<(Slot, Op, [Slot; 3])>,
    pub vectors: Vec<Instruction>,
    /// The sum of [`Instruction::work`] over `vectors`.
    pub work: usize,
    /// A total to be added up over the layers afterwards.
    pub network_total: Option<Slot>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Every scalar's starting value.
    pub scalars: Vec<f64>,
    pub stages: Vec<Stage>,
    /// For each temporary, whether a later stage reads it, so that one block is not enough.
    pub kept: Vec<bool>,
    /// For each scalar of the state, where its old value goes and where its new one is found.
    pub carried: Vec<(Slot, Slot)>,
}

impl Program {
    pub fn temporary_length(kept: bool, elements: usize) -> usize {
        if kept { elements } else { elements.min(BLOCK) }
    }

    pub fn scratch_bytes(&self, elements: usize) -> u64 {
        self.kept.iter().map(|&kept| 4 * Self::temporary_length(kept, elements) as u64).sum()
    }

    pub fn work_per_element(&self) -> usize {
        self.stages.iter().map(|stage| stage.work).sum()
    }
}

impl Instruction {
    /// Roughly the time that one element takes, counted in a network's multiply-adds.
    pub fn work(&self) -> usize {
        match self {
            Self::Write(_, Kernel::Apply(Op::Atan2, ..)) => 500,
            Self::Write(_, Kernel::Apply(Op::Power | Op::Tan, ..)) => 60,
            Self::Write(_, Kernel::Apply(Op::Exp | Op::Log | Op::Sin | Op::Cos | Op::Tanh, ..)) => 25,
            Self::AdaptiveStep(_) => 14,
            _ => 6,
        }
    }
}
