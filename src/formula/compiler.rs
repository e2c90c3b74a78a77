//! Turns statements into a [`Program`]: names, state, stages and temporaries.
//!
//! A vector value is a kernel that has not been written yet, so that `lower` can still fold the
//! next operation into it.

use super::program::{
    CLOCK, Factor, Instruction, Kernel, NOTHING, ONE, Place, Program, Scaled, Slot, Stage, Sum,
};
use super::syntax::{Expr, Op, constant};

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

    fn kernel(self) -> Kernel {
        match self {
            Self::Scalar(slot) => Kernel::Fill(slot),
            Self::Vector(kernel) => kernel,
        }
    }
}

pub struct Compiler {
    program: Program,
    stage: Stage,
    /// The scalars whose values are known before running.
    known: Vec<Option<f64>>,
    names: Vec<(String, Value)>,
    scalar_state: Vec<(String, Slot)>,
    vector_state: Vec<String>,
    /// The stage that writes each temporary.
    written_in: Vec<usize>,
}

impl Compiler {
    /// `inputs` name the vectors that the program will be given, in order.
    pub fn new(inputs: &[&str]) -> Self {
        let names = inputs.iter().enumerate();
        Self {
            program: Program::default(),
            stage: Stage::default(),
            known: vec![Some(-0.0), Some(1.0), None, None, None],
            names: names.map(|(index, &name)| (name.into(), Value::at(Place::Input(index)))).collect(),
            scalar_state: Vec::new(),
            vector_state: Vec::new(),
            written_in: Vec::new(),
        }
    }

    pub fn declare_clock(&mut self, name: &str) {
        self.bind(name, Value::Scalar(CLOCK));
    }

    pub fn declare_constant(&mut self, name: &str, value: f64) {
        let slot = self.slot(Some(value));
        self.bind(name, Value::Scalar(slot));
    }

    pub fn declare_scalar_state(&mut self, name: &str) {
        let slot = self.slot(None);
        self.scalar_state.push((name.into(), slot));
        self.bind(name, Value::Scalar(slot));
    }

    pub fn declare_vector_state(&mut self, name: &str) {
        self.bind(name, Value::at(Place::State(self.vector_state.len())));
        self.vector_state.push(name.into());
    }

    pub fn assign(&mut self, name: &str, expr: &Expr) {
        let value = self.lower(expr);
        match self.vector_state.iter().position(|state| state == name) {
            Some(index) => self.store(name, Place::State(index), value),
            None => self.bind(name, value),
        }
    }

    /// The scalar that will hold the value of `expr` at one element, in that element's layer.
    pub fn watch(&mut self, expr: &Expr, element: usize) -> Slot {
        match self.lower(expr) {
            Value::Scalar(slot) => slot,
            vector => {
                let (slot, place) = (self.slot(None), self.place(vector));
                self.push(Instruction::Watch(slot, place, element), &[place]);
                slot
            }
        }
    }

    /// Ends the program by writing the value of `name` to its output.
    pub fn finish(mut self, name: &str) -> Program {
        let value = self.names[self.index(name)].1;
        self.write(Place::Output, value.kernel());
        super::adaptive::fuse(&mut self.stage.vectors);
        self.end_stage(None);
        let carried = self.scalar_state.iter().map(|(name, old)| match self.names[self.index(name)].1 {
            Value::Scalar(new) => (*old, new),
            Value::Vector(_) => unreachable!("`{name}` was declared a scalar"),
        });
        let carried = carried.collect();
        let scalars = self.known.iter().map(|value| value.unwrap_or(0.0)).collect();
        Program { scalars, carried, ..self.program }
    }

    fn index(&self, name: &str) -> usize {
        self.names.iter().position(|(known, _)| known == name).expect("the parser checks every name")
    }

    fn bind(&mut self, name: &str, value: Value) {
        self.names.retain(|(known, _)| known != name);
        self.names.push((name.into(), value));
    }

    /// A name's work is done when it is first read, and only then.
    pub(super) fn read(&mut self, name: &str) -> Value {
        if let Some(value) = constant(name).filter(|_| self.names.iter().all(|(known, _)| known != name)) {
            return Value::Scalar(self.slot(Some(value)));
        }
        let index = self.index(name);
        if let vector @ Value::Vector(_) = self.names[index].1 {
            self.names[index].1 = Value::term(self.scaled(vector), Factor::One);
        }
        self.names[index].1
    }

    /// Overwrites a vector of the state. Only a sum can, and only its base may read the old value.
    fn store(&mut self, name: &str, state: Place, value: Value) {
        let sum = match value {
            Value::Vector(Kernel::Sum(sum)) if sum.term.vector != state && sum.factor_vector() != state => {
                sum
            }
            _ => Sum::of(Scaled { scale: ONE, vector: self.temporary(value) }, Factor::One),
        };
        for index in 0..self.names.len() {
            let (other, waiting) = &self.names[index];
            if other != name && waiting.kernel().reads().is_some_and(|places| places.contains(&state)) {
                self.names[index].1 = Value::at(self.temporary(*waiting));
            }
        }
        self.write(state, Kernel::Sum(sum));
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

    fn temporary(&mut self, value: Value) -> Place {
        let place = Place::Temporary(self.written_in.len());
        self.written_in.push(self.program.stages.len());
        self.program.kept.push(false);
        self.write(place, value.kernel());
        place
    }

    fn write(&mut self, place: Place, kernel: Kernel) {
        self.push(Instruction::Write(place, kernel), kernel.reads().as_slice().as_flattened());
    }

    pub(super) fn push(&mut self, instruction: Instruction, reads: &[Place]) {
        for place in reads {
            if let &Place::Temporary(index) = place {
                self.program.kept[index] |= self.written_in[index] != self.program.stages.len();
            }
        }
        self.stage.vectors.push(instruction);
    }

    pub(super) fn end_stage(&mut self, network_total: Option<Slot>) {
        let work = self.stage.vectors.iter().map(Instruction::work).sum();
        self.program.stages.push(Stage { work, network_total, ..std::mem::take(&mut self.stage) });
    }
}
