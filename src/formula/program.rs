//! Compiled code: what the compiler writes and the machine runs.
//!
//! Anything that is the same for a whole layer is a float64 scalar, worked out once. The rest is
//! float32 vector instructions, shaped so that a usual line of an optimizer is one pass over memory.
//! A matrix is a vector too: it holds each layer's rows in turn.

use super::shape::Shape;
use super::syntax::{Given, Op};

/// The index of a scalar.
pub type Slot = usize;

/// Adding -0 changes no number, so it is the base of a sum that has none.
pub const NOTHING: Slot = 0;
pub const ONE: Slot = 1;
pub const CLOCK: Slot = 2;
pub const LAYER_SIZE: Slot = 3;
pub const NETWORK_SIZE: Slot = 4;
pub const ROWS: Slot = 5;
pub const COLUMNS: Slot = 6;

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
    /// Writes 1 for each bias, and 0 for each other weight.
    MarkBiases(Place),
    /// Writes standard normal numbers, from the stream with this number.
    Noise(Place, u64),
}

/// A matrix to read as it is, or as its transpose.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    pub transposed: bool,
}

/// Work on a whole layer's matrix at once.
#[derive(Clone, Copy, Debug)]
pub enum MatrixOp {
    /// Repeats a single row or column, if the result has more.
    Copy(Operand),
    Product([Operand; 2]),
    Identity,
    Orthogonalize(Place),
    Power(Place, Slot),
    Eigenvectors(Place),
}

/// What follows a stage, because it needs all of that stage's results. `to` numbers a temporary.
#[derive(Clone, Debug)]
pub enum Ending {
    /// Adds up a total over the layers.
    NetworkTotal(Slot),
    /// `text` is the call as written, for saying why it failed.
    Matrix {
        op: MatrixOp,
        to: usize,
        text: String,
    },
    Gradient {
        at: Place,
        to: usize,
    },
    Cost {
        at: Place,
        slot: Slot,
    },
    /// Skips the next `stages`, except at step 1 and every `period` steps after it.
    Skip {
        stages: usize,
        period: Slot,
    },
}

/// Scalar work, then vector work on one shape, for each layer.
#[derive(Clone, Debug)]
pub struct Stage {
    pub scalars: Vec<(Slot, Op, [Slot; 3])>,
    pub shape: Shape,
    pub vectors: Vec<Instruction>,
    /// The sum of [`Instruction::work`] over `vectors`.
    pub work: usize,
    pub ending: Option<Ending>,
}

impl Default for Stage {
    fn default() -> Self {
        Self { scalars: Vec::new(), shape: Shape::WEIGHTS, vectors: Vec::new(), work: 0, ending: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Temporary {
    pub shape: Shape,
    /// Whether it is read after the stage that writes it, so that one block is not enough.
    pub is_kept: bool,
}

impl Temporary {
    /// How much memory it needs, if its shape has `elements` in all.
    pub fn len(self, elements: u64) -> u64 {
        if self.is_kept { elements } else { elements.min(BLOCK as u64) }
    }
}

/// A scalar of the state.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    pub start: f64,
    /// Where a run finds its value, and where it leaves the next.
    pub old: Slot,
    pub new: Slot,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Every scalar's starting value. One that is not known before running starts at zero.
    pub scalars: Vec<f64>,
    /// The scalars that the machine fills in, besides those with a fixed slot.
    pub givens: Vec<(Slot, Given)>,
    pub stages: Vec<Stage>,
    pub temporaries: Vec<Temporary>,
    /// The shape and starting value of each vector of the state.
    pub states: Vec<(Shape, f32)>,
    pub carried: Vec<Carried>,
}

impl Program {
    pub fn shape(&self, place: Place) -> Shape {
        match place {
            Place::Input(_) | Place::Output => Shape::WEIGHTS,
            Place::State(index) => self.states[index].0,
            Place::Temporary(index) => self.temporaries[index].shape,
        }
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
            Self::Noise(..) => 100,
            Self::AdaptiveStep(_) => 14,
            _ => 6,
        }
    }
}
