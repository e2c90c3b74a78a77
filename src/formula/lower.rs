//! Chooses the kernels for element-wise operations and reductions, folding scalars into the passes beside them.

use super::compiler::{Compiler, Shaped, Value};
use super::program::{
    Base, COLUMNS, Ending, Factor, Instruction, Kernel, LAYER_SIZE, NETWORK_SIZE, NOTHING, ONE, ROWS, Root,
    Scaled, Slot, Sum,
};
use super::shape::{Shape, Side};
use super::syntax::{Op, Reduction, Statistic};

/// The scalar that holds the length of a side.
pub(super) fn side_length(side: Side) -> Slot {
    [ONE, ROWS, COLUMNS][side as usize]
}

/// Whole powers up to this are exact products rather than `exp(n * log(x))`.
const LARGEST_MULTIPLIED_POWER: f64 = 16.0;

impl Value {
    fn as_base(self) -> Option<Base> {
        match (self, self.as_term()) {
            (Self::Scalar(slot), _) => Some(Base::Scalar(slot)),
            (_, Some((term, Factor::One))) => Some(Base::Vector(term)),
            _ => None,
        }
    }
}

impl Compiler {
    fn number(&mut self, value: f64) -> Value {
        Value::Scalar(self.slot(Some(value)))
    }

    /// The operands are scalars, or vectors of the shape that was last spread to.
    pub(super) fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        let scalar = |value: &Value| if let Value::Scalar(slot) = value { Some(*slot) } else { None };
        if let Some(slots) = operands.iter().map(scalar).collect::<Option<Vec<Slot>>>() {
            return Value::Scalar(self.scalar(op, &slots));
        }
        match (op, operands) {
            (Op::Add, &[a, b]) => self.add(a, b),
            (Op::Subtract, &[a, b]) => {
                let negated = self.apply(Op::Negate, &[b]);
                self.add(a, negated)
            }
            (Op::Negate, &[a]) => {
                let minus_one = self.number(-1.0);
                self.multiply(minus_one, a)
            }
            (Op::Multiply, &[a, b]) => self.multiply(a, b),
            (Op::Divide, &[a, Value::Scalar(b)]) => self.rescale(a, Op::Divide, b),
            (Op::Divide, &[a @ Value::Vector(_), Value::Vector(Kernel::Root(root))]) => {
                Value::term(self.scaled(a), Factor::Over(root))
            }
            (Op::Power, &[base, exponent]) => self.power(base, exponent),
            (Op::Sqrt, &[a]) => {
                Value::Vector(Kernel::Root(Root { radicand: self.scaled(a), offset: NOTHING }))
            }
            (Op::Clamp, &[a, low, high]) => {
                let raised = self.apply(Op::Max, &[a, low]);
                self.apply(Op::Min, &[raised, high])
            }
            _ => self.own_pass(op, operands),
        }
    }

    fn own_pass(&mut self, op: Op, operands: &[Value]) -> Value {
        let first = self.scaled(operands[0]);
        let mut places = [first.vector; 3];
        for (place, &operand) in places.iter_mut().zip(operands).skip(1) {
            *place = self.place(operand);
        }
        Value::Vector(Kernel::Apply(op, first.scale, places))
    }

    fn term(&mut self, value: Value) -> (Scaled, Factor) {
        value.as_term().unwrap_or_else(|| (self.scaled(value), Factor::One))
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        let (base, rest) = match (a, b) {
            (zero, other) | (other, zero) if self.known(zero) == Some(0.0) => return other,
            (Value::Vector(Kernel::Root(root)), Value::Scalar(offset))
            | (Value::Scalar(offset), Value::Vector(Kernel::Root(root)))
                if root.offset == NOTHING =>
            {
                return Value::Vector(Kernel::Root(Root { offset, ..root }));
            }
            (rest, Value::Scalar(slot)) => (Base::Scalar(slot), rest),
            _ => match (a.as_base(), b.as_base()) {
                (Some(base), _) => (base, b),
                (_, Some(base)) => (base, a),
                _ => (Base::Vector(self.scaled(a)), b),
            },
        };
        let (term, factor) = self.term(rest);
        Value::Vector(Kernel::Sum(Sum { base, term, factor }))
    }

    fn multiply(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            // So a parameter left at zero, such as the weight decay, costs nothing.
            (zero, _) | (_, zero) if self.known(zero) == Some(0.0) => zero,
            (Value::Scalar(slot), vector) | (vector, Value::Scalar(slot)) => {
                self.rescale(vector, Op::Multiply, slot)
            }
            _ => {
                let (a, b) = (self.scaled(a), self.scaled(b));
                let scale = self.scalar(Op::Multiply, &[a.scale, b.scale]);
                Value::term(Scaled { scale, ..a }, Factor::Times(b.vector))
            }
        }
    }

    fn rescale(&mut self, vector: Value, op: Op, by: Slot) -> Value {
        let (term, factor) = self.term(vector);
        Value::term(Scaled { scale: self.scalar(op, &[term.scale, by]), ..term }, factor)
    }

    fn power(&mut self, base: Value, exponent: Value) -> Value {
        match (self.known(base), self.known(exponent)) {
            (_, Some(0.5)) => self.apply(Op::Sqrt, &[base]),
            (_, Some(n)) if n.fract() == 0.0 && n.abs() <= LARGEST_MULTIPLIED_POWER => {
                let product = self.whole_power(base, n.abs() as u32);
                if n < 0.0 { self.apply(Op::Divide, &[Value::Scalar(ONE), product]) } else { product }
            }
            (Some(constant), _) if constant > 0.0 && constant != 1.0 => {
                let log = self.apply(Op::Log, &[base]);
                let product = self.multiply(log, exponent);
                self.apply(Op::Exp, &[product])
            }
            _ => self.own_pass(Op::Power, &[base, exponent]),
        }
    }

    fn whole_power(&mut self, base: Value, exponent: u32) -> Value {
        let base = Value::term(self.scaled(base), Factor::One);
        match exponent {
            0 => Value::Scalar(ONE),
            1 => base,
            _ if exponent % 2 == 1 => {
                let rest = self.whole_power(base, exponent - 1);
                self.multiply(rest, base)
            }
            _ => {
                let half = self.whole_power(base, exponent / 2);
                let half = Value::term(self.scaled(half), Factor::One);
                self.multiply(half, half)
            }
        }
    }

    pub(super) fn reduce(&mut self, reduction: Reduction, of: Shaped) -> Slot {
        // A number counts once for each weight, so that `sum(1)` is how many there are.
        let shape = if of.shape == Shape::NUMBER { Shape::WEIGHTS } else { of.shape };
        let mut operand = self.spread(of, shape);
        if reduction.statistic == Statistic::Norm {
            let two = self.number(2.0);
            operand = self.apply(Op::Power, &[operand, two]);
        }
        // A scale may differ between layers, so only a known one can wait for the total.
        let (Scaled { scale, vector }, other) = match operand.as_term() {
            Some((term, factor))
                if !reduction.whole_network || self.known(Value::Scalar(term.scale)).is_some() =>
            {
                match factor {
                    Factor::Times(other) => (term, Some(other)),
                    _ => (self.scaled(operand), None),
                }
            }
            _ => (Scaled { scale: ONE, vector: self.place(operand) }, None),
        };
        let total = self.slot(None);
        self.push(Instruction::Total(total, vector, other), &[vector, other.unwrap_or(vector)]);
        self.end_stage(reduction.whole_network.then_some(Ending::NetworkTotal(total)));
        let sum = self.scalar(Op::Multiply, &[scale, total]);
        match reduction.statistic {
            Statistic::Sum => sum,
            Statistic::Mean => {
                let count = self.count(reduction, shape);
                self.scalar(Op::Divide, &[sum, count])
            }
            Statistic::Norm => self.scalar(Op::Sqrt, &[sum]),
        }
    }

    /// How many numbers a reduction takes in.
    fn count(&mut self, reduction: Reduction, shape: Shape) -> Slot {
        match (shape, reduction.whole_network) {
            (Shape::WEIGHTS, true) => NETWORK_SIZE,
            (Shape::WEIGHTS, false) => LAYER_SIZE,
            (_, true) => {
                let ones = Shaped { value: Value::Scalar(ONE), shape };
                self.reduce(Reduction { statistic: Statistic::Sum, ..reduction }, ones)
            }
            (_, false) => self.scalar(Op::Multiply, &[shape.rows, shape.columns].map(side_length)),
        }
    }
}
