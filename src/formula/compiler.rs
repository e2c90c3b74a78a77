//! A [`Program`] as it is being written: its names, state, stages and temporaries.
//!
//! A vector value is a kernel that has not been written yet, so that `lower` can still fold the
//! next operation into it.

use super::program::{
    Base, CLOCK, COLUMNS, Carried, Ending, Factor, Instruction, Kernel, MatrixOp, NOTHING, ONE, Operand,
    Place, Program, Scaled, Slot, Stage, Sum, Temporary,
};
use super::shape::{LayerSize, Shape};
use super::syntax::{Given, Op, constant};

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Scalar(Slot),
    Vector(Kernel),
}

impl Value {
    pub(super) fn at(vector: Place) -> Self {
        Self::term(Scaled { scale: ONE, vector }, Factor::One)
    }

    pub(super) fn term(term: Scaled, factor: Factor) -> Self {
        Self::Vector(Kernel::Sum(Sum::of(term, factor)))
    }

    /// The value as a product with nothing added.
    pub(super) fn as_term(self) -> Option<(Scaled, Factor)> {
        match self {
            Self::Vector(Kernel::Sum(Sum { base: Base::Scalar(NOTHING), term, factor })) => {
                Some((term, factor))
            }
            _ => None,
        }
    }

    fn kernel(self) -> Kernel {
        match self {
            Self::Scalar(slot) => Kernel::Fill(slot),
            Self::Vector(kernel) => kernel,
        }
    }
}

/// A value and the shape that the text gives it. A matrix whose entries are all the same, as in `0 * g`, may be
/// held as a scalar.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaped {
    pub value: Value,
    pub shape: Shape,
}

impl Shaped {
    pub fn number(slot: Slot) -> Self {
        Self { value: Value::Scalar(slot), shape: Shape::NUMBER }
    }
}

struct Name {
    name: String,
    value: Shaped,
    home: Home,
}

/// Where a name's value goes when it is assigned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    /// Nowhere until it is read, and it takes the shape of whatever it is given.
    Local,
    /// The same, but it keeps its shape.
    Input,
    /// By its place in [`Program::carried`].
    ScalarState(usize),
    /// By its place in [`Program::states`].
    VectorState(usize),
}

/// The weight that a program is to be explained for.
pub struct Watched {
    pub layers: Vec<LayerSize>,
    pub layer: usize,
    /// Counted from the start of its layer.
    pub weight: usize,
}

pub struct Compiler {
    pub(super) program: Program,
    stage: Stage,
    /// The scalars whose values are known before running.
    known: Vec<Option<f64>>,
    names: Vec<Name>,
    /// The stage that writes each temporary.
    written_in: Vec<usize>,
    /// The shape that a scalar fills when the operation in hand needs it as a vector.
    pub(super) filling: Shape,
    pub(super) noise_streams: u64,
    pub(super) watched: Option<Watched>,
    /// The scalars that hold the watched weight's values, in the order asked for.
    pub(super) watches: Vec<Slot>,
}

impl Compiler {
    /// `inputs` name the vectors that the program will be given, in order.
    pub fn new(inputs: &[&str], watched: Option<Watched>) -> Self {
        let input = |(index, &name): (usize, &&str)| Name {
            name: name.into(),
            value: Shaped { value: Value::at(Place::Input(index)), shape: Shape::WEIGHTS },
            home: Home::Input,
        };
        let mut known = vec![None; COLUMNS + 1];
        (known[NOTHING], known[ONE]) = (Some(-0.0), Some(1.0));
        Self {
            program: Program::default(),
            stage: Stage::default(),
            known,
            names: inputs.iter().enumerate().map(input).collect(),
            written_in: Vec::new(),
            filling: Shape::WEIGHTS,
            noise_streams: 0,
            watched,
            watches: Vec::new(),
        }
    }

    pub fn declare_clock(&mut self, name: &str) {
        self.bind(name, Shaped::number(CLOCK));
    }

    /// Without a value, nothing is simplified for it, so the program is the largest that any value gives.
    pub fn declare_constant(&mut self, name: &str, value: Option<f64>) {
        let slot = self.slot(value);
        self.bind(name, Shaped::number(slot));
    }

    pub fn declare_state(&mut self, name: &str, shape: Shape, start: f64) {
        let (home, value) = self.new_state(shape, start);
        self.names.push(Name { name: name.into(), value, home });
    }

    pub(super) fn new_state(&mut self, shape: Shape, start: f64) -> (Home, Shaped) {
        if shape == Shape::NUMBER {
            let slot = self.slot(None);
            self.program.carried.push(Carried { start, old: slot, new: slot });
            return (Home::ScalarState(self.program.carried.len() - 1), Shaped::number(slot));
        }
        let index = self.program.states.len();
        self.program.states.push((shape, start as f32));
        (Home::VectorState(index), Shaped { value: Value::at(Place::State(index)), shape })
    }

    pub(super) fn home(&self, name: &str) -> Home {
        self.names[self.index(name)].home
    }

    /// Gives a name a new value.
    pub(super) fn bind(&mut self, name: &str, value: Shaped) {
        let Some(index) = self.names.iter().position(|known| known.name == name) else {
            return self.names.push(Name { name: name.into(), value, home: Home::Local });
        };
        self.names[index].value = match (self.names[index].home, value.value) {
            (Home::VectorState(_), _) => return self.overwrite(self.names[index].home, value),
            (Home::ScalarState(index), Value::Scalar(slot)) => {
                self.program.carried[index].new = slot;
                value
            }
            (Home::Input, _) => Shaped { value: self.spread(value, Shape::WEIGHTS), shape: Shape::WEIGHTS },
            _ => value,
        };
    }

    /// Ends the program by writing the value of `name` to its output. Also gives the slots of the watches.
    pub fn finish(mut self, name: &str) -> (Program, Vec<Slot>) {
        let value = self.names[self.index(name)].value.value;
        self.write(Place::Output, value.kernel());
        super::adaptive::fuse(&mut self.stage.vectors);
        self.end_stage(None);
        let scalars = self.known.iter().map(|value| value.unwrap_or(0.0)).collect();
        (Program { scalars, ..self.program }, self.watches)
    }

    fn index(&self, name: &str) -> usize {
        self.names.iter().position(|known| known.name == name).expect("the parser checks every name")
    }

    /// A name's work is done when it is first read, and only then.
    pub(super) fn read(&mut self, name: &str) -> Shaped {
        if let Some(value) = constant(name).filter(|_| self.names.iter().all(|known| known.name != name)) {
            return Shaped::number(self.slot(Some(value)));
        }
        let index = self.index(name);
        if let vector @ Value::Vector(_) = self.names[index].value.value {
            self.names[index].value.value = Value::term(self.scaled(vector), Factor::One);
        }
        self.names[index].value
    }

    pub(super) fn given(&mut self, given: Given) -> Slot {
        let slot = self.slot(None);
        self.program.givens.push((slot, given));
        slot
    }

    /// Writes a value into the state's own memory.
    pub(super) fn overwrite(&mut self, home: Home, value: Shaped) {
        match (home, value.value) {
            (Home::ScalarState(index), Value::Scalar(slot)) => {
                self.stage.scalars.push((self.program.carried[index].old, Op::Add, [slot, NOTHING, NOTHING]));
            }
            (Home::VectorState(index), _) => {
                let value = self.spread(value, self.program.states[index].0);
                self.store(index, value);
            }
            _ => unreachable!("a state's shape fits all that it is given"),
        }
    }

    /// Overwrites a vector of the state. Only a sum can, and only its base may read the old value.
    fn store(&mut self, index: usize, value: Value) {
        let (home, state) = (Home::VectorState(index), Place::State(index));
        let sum = match value {
            Value::Vector(Kernel::Sum(sum)) if sum.term.vector != state && sum.factor_vector() != state => {
                sum
            }
            _ => Sum::of(Scaled { scale: ONE, vector: self.temporary(value) }, Factor::One),
        };
        for index in 0..self.names.len() {
            let (other, waiting) = (self.names[index].home, self.names[index].value.value);
            if other != home && waiting.kernel().reads().is_some_and(|places| places.contains(&state)) {
                self.names[index].value.value = Value::at(self.temporary(waiting));
            }
        }
        self.write(state, Kernel::Sum(sum));
    }

    /// Readies a value for element-wise work on `shape`, by repeating its single row or column.
    pub(super) fn spread(&mut self, from: Shaped, shape: Shape) -> Value {
        self.filling = shape;
        if from.shape == shape || matches!(from.value, Value::Scalar(_)) {
            return from.value;
        }
        let Scaled { scale, vector: place } = self.scaled(from.value);
        let vector = self.matrix(MatrixOp::Copy(Operand { place, transposed: false }), shape, String::new());
        Value::term(Scaled { scale, vector }, Factor::One)
    }

    /// Ends the stage with `op`, and gives the place of its result.
    pub(super) fn matrix(&mut self, op: MatrixOp, shape: Shape, text: String) -> Place {
        match op {
            MatrixOp::Product(operands) => operands.iter().for_each(|operand| self.keep(operand.place)),
            MatrixOp::Copy(Operand { place, .. })
            | MatrixOp::Orthogonalize(place)
            | MatrixOp::Power(place, _)
            | MatrixOp::Eigenvectors(place) => self.keep(place),
            MatrixOp::Identity => {}
        }
        self.end_with(shape, |to| Ending::Matrix { op, to, text })
    }

    /// Ends the stage with work that fills a new temporary.
    pub(super) fn end_with(&mut self, shape: Shape, ending: impl FnOnce(usize) -> Ending) -> Place {
        self.written_in.push(self.program.stages.len());
        self.program.temporaries.push(Temporary { shape, is_kept: true });
        self.end_stage(Some(ending(self.written_in.len() - 1)));
        Place::Temporary(self.written_in.len() - 1)
    }

    /// Gives a temporary room for all its elements, not just a block.
    pub(super) fn keep(&mut self, place: Place) {
        if let Place::Temporary(index) = place {
            self.program.temporaries[index].is_kept = true;
        }
    }

    pub(super) fn slot(&mut self, known: Option<f64>) -> Slot {
        self.known.push(known);
        self.known.len() - 1
    }

    pub(super) fn known(&self, value: Value) -> Option<f64> {
        if let Value::Scalar(slot) = value { self.known[slot] } else { None }
    }

    pub(super) fn scalar(&mut self, op: Op, operands: &[Slot]) -> Slot {
        let slots: [Slot; 3] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(NOTHING));
        match (op, slots.map(|slot| self.known[slot])) {
            (_, [Some(a), Some(b), Some(c)]) => self.slot(Some(op.value([a, b, c]))),
            // `beta^t` is needed at every step, and `exp` is far quicker than `pow`.
            (Op::Power, [Some(base), ..]) if base > 0.0 && base < 1.0 => {
                let log = self.scalar(Op::Log, &slots[..1]);
                let exponent = self.scalar(Op::Multiply, &[log, slots[1]]);
                self.scalar(Op::Exp, &[exponent])
            }
            (Op::Multiply, [Some(1.0), ..]) => slots[1],
            (Op::Multiply | Op::Divide, [_, Some(1.0), _]) => slots[0],
            _ => {
                let slot = self.slot(None);
                self.stage.scalars.push((slot, op, slots));
                slot
            }
        }
    }

    /// The value as a multiple of a vector in memory.
    pub(super) fn scaled(&mut self, value: Value) -> Scaled {
        match value.as_term() {
            Some((term, Factor::One)) => term,
            _ => Scaled { scale: ONE, vector: self.temporary(value) },
        }
    }

    /// The value as a vector in memory.
    pub(super) fn place(&mut self, value: Value) -> Place {
        match value.as_term() {
            Some((Scaled { scale, vector }, Factor::One)) if self.known[scale] == Some(1.0) => vector,
            _ => self.temporary(value),
        }
    }

    /// Writes the value to memory of its own.
    pub(super) fn temporary(&mut self, value: Value) -> Place {
        let shape = value.kernel().reads().map_or(self.filling, |[first, ..]| self.program.shape(first));
        let place = self.new_temporary(shape);
        self.write(place, value.kernel());
        place
    }

    /// For the next instruction to write.
    pub(super) fn new_temporary(&mut self, shape: Shape) -> Place {
        self.turn_to(shape);
        self.written_in.push(self.program.stages.len());
        self.program.temporaries.push(Temporary { shape, is_kept: false });
        Place::Temporary(self.written_in.len() - 1)
    }

    fn write(&mut self, place: Place, kernel: Kernel) {
        self.turn_to(self.program.shape(place));
        self.push(Instruction::Write(place, kernel), kernel.reads().as_slice().as_flattened());
    }

    /// A stage works on one shape.
    fn turn_to(&mut self, shape: Shape) {
        if shape != self.stage.shape && !self.stage.vectors.is_empty() {
            self.end_stage(None);
        }
        self.stage.shape = shape;
    }

    pub(super) fn push(&mut self, instruction: Instruction, reads: &[Place]) {
        for &place in reads {
            self.turn_to(self.program.shape(place));
            if matches!(place, Place::Temporary(index) if self.written_in[index] != self.program.stages.len())
            {
                self.keep(place);
            }
        }
        self.stage.vectors.push(instruction);
    }

    pub(super) fn end_stage(&mut self, ending: Option<Ending>) {
        let work = self.stage.vectors.iter().map(Instruction::work).sum();
        self.program.stages.push(Stage { work, ending, ..std::mem::take(&mut self.stage) });
    }
}
