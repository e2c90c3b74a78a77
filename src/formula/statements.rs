//! Walks the syntax tree of each statement, and hands its nodes to the compiler.

use super::compiler::{Compiler, Home, Shaped, Value};
use super::lower::side_length;
use super::program::{Ending, Factor, Instruction, MatrixOp, ONE, Operand, Place, Scaled, Slot};
use super::shape::{LayerSize, Shape, Side};
use super::syntax::{Expr, Function, Given, Op};

/// Where a value is after a run.
#[derive(Clone, Copy)]
pub enum Kept {
    Number(Slot),
    Matrix(Place),
}

impl Expr {
    /// Whether an explanation shows this node as one number, in place of its text.
    pub(crate) fn is_shown_as_number(&self) -> bool {
        !matches!(self, Self::Number(_) | Self::Apply(..))
    }
}

impl Compiler {
    /// If a weight is watched, this watches each node that is shown as a number, from the left, and then the result.
    pub fn assign(&mut self, name: &str, expr: &Expr) {
        let value = self.lower(expr, true);
        self.bind(name, value);
        if self.watched.is_some() {
            let result = self.read(name);
            self.watch(result);
        }
    }

    /// Gives a state the value of `expr` at step 1.
    pub fn start(&mut self, name: &str, expr: &Expr) {
        let never_again = self.slot(Some(f64::INFINITY));
        self.periodically(never_again, expr, |compiler, _| compiler.home(name));
    }

    /// Copies a name's present value to a temporary that outlasts the run, unless it is a number.
    pub fn copy_of(&mut self, name: &str) -> Option<Place> {
        let Shaped { value, shape } = Some(self.read(name)).filter(|value| value.shape != Shape::NUMBER)?;
        self.filling = shape;
        let copy = self.temporary(value);
        self.keep(copy);
        Some(copy)
    }

    /// Keeps a name's present value until after the run.
    pub fn keep_value(&mut self, name: &str) -> Kept {
        match (self.copy_of(name), self.read(name).value) {
            (Some(copy), _) => Kept::Matrix(copy),
            (None, Value::Scalar(slot)) => Kept::Number(slot),
            (None, Value::Vector(_)) => unreachable!("numbers live in scalars"),
        }
    }

    /// The place of a state in [`super::State::vectors`].
    pub fn vector_state(&self, name: &str) -> Option<usize> {
        if let Home::VectorState(index) = self.home(name) { Some(index) } else { None }
    }

    fn lower(&mut self, expr: &Expr, is_visible: bool) -> Shaped {
        let value = match expr {
            Expr::Number(value) => Shaped::number(self.slot(Some(*value))),
            Expr::Name(name) => self.read(name),
            Expr::Given(Given::IsBias) => self.generated(Instruction::MarkBiases),
            Expr::Given(given) => Shaped::number(self.given(*given)),
            Expr::Apply(op, operands) => {
                let operands: Vec<Shaped> = operands.iter().map(|it| self.lower(it, is_visible)).collect();
                let shape = Shape::of(expr, &operands.iter().map(|it| it.shape).collect::<Vec<_>>());
                let operands: Vec<Value> = operands.into_iter().map(|it| self.spread(it, shape)).collect();
                Shaped { value: self.apply(*op, &operands), shape }
            }
            Expr::Reduce(reduction, operand) => {
                let operand = self.lower(operand, false);
                Shaped::number(self.reduce(*reduction, operand))
            }
            Expr::Call(function, operands) => self.call(expr, *function, operands),
        };
        if is_visible && expr.is_shown_as_number() {
            self.watch(value);
        }
        value
    }

    fn call(&mut self, call: &Expr, function: Function, operands: &[Expr]) -> Shaped {
        match function {
            Function::Randn => {
                self.noise_streams += 1;
                let stream = self.noise_streams;
                self.generated(|place| Instruction::Noise(place, stream))
            }
            Function::Every => {
                let (period, mut held) = (self.lower_number(&operands[0]), None);
                self.periodically(period, &operands[1], |compiler, shape| {
                    held.insert(compiler.new_state(shape, 0.0)).0
                });
                held.expect("a home was asked for").1
            }
            Function::GradientAt => {
                let at = self.lower_weights(&operands[0]);
                let gradient = self.end_with(Shape::WEIGHTS, |to| Ending::Gradient { at, to });
                Shaped { value: Value::at(gradient), shape: Shape::WEIGHTS }
            }
            Function::CostAt => {
                let (at, slot) = (self.lower_weights(&operands[0]), self.slot(None));
                self.end_stage(Some(Ending::Cost { at, slot }));
                Shaped::number(slot)
            }
            Function::MatrixProduct => {
                let factors = [&operands[0], &operands[1]].map(|operand| self.lower_factor(operand));
                self.product(factors)
            }
            Function::Transpose => {
                let (scale, operand, shape) = self.lower_factor(call);
                let vector = self.matrix(MatrixOp::Copy(operand), shape, String::new());
                Shaped { value: Value::term(Scaled { scale, vector }, Factor::One), shape }
            }
            Function::MeanRow => {
                let matrix = self.lower_factor(&operands[0]);
                let shares = self.equal_shares(matrix.2.columns, false);
                self.product([matrix, shares])
            }
            Function::MeanCol => {
                let matrix = self.lower_factor(&operands[0]);
                let shares = self.equal_shares(matrix.2.rows, true);
                self.product([shares, matrix])
            }
            Function::Identity | Function::Orthogonalize | Function::MatrixPower | Function::Eigenvectors => {
                let Shaped { value, shape } = self.lower(&operands[0], false);
                self.filling = shape;
                let op = match function {
                    Function::Identity => MatrixOp::Identity,
                    Function::Orthogonalize => MatrixOp::Orthogonalize(self.place(value)),
                    Function::Eigenvectors => MatrixOp::Eigenvectors(self.place(value)),
                    _ => MatrixOp::Power(self.place(value), self.lower_number(&operands[1])),
                };
                Shaped { value: Value::at(self.matrix(op, shape, call.to_string())), shape }
            }
        }
    }

    fn lower_number(&mut self, expr: &Expr) -> Slot {
        match self.lower(expr, false).value {
            Value::Scalar(slot) => slot,
            Value::Vector(_) => unreachable!("shapes are checked when a rule is read"),
        }
    }

    /// One value for each weight, all in memory at once.
    fn lower_weights(&mut self, expr: &Expr) -> Place {
        let value = self.lower(expr, false);
        let value = self.spread(value, Shape::WEIGHTS);
        let place = self.place(value);
        self.keep(place);
        place
    }

    /// A matrix as a multiple of one in memory. Neither the multiple nor a transpose then takes a pass of its own.
    fn lower_factor(&mut self, expr: &Expr) -> (Slot, Operand, Shape) {
        if expr.calls(Function::Transpose) {
            let (scale, operand, shape) = self.lower_factor(&expr.operands()[0]);
            return (scale, Operand { transposed: !operand.transposed, ..operand }, shape.transposed());
        }
        let Shaped { value, shape } = self.lower(expr, false);
        self.filling = shape;
        let Scaled { scale, vector: place } = self.scaled(value);
        (scale, Operand { place, transposed: false }, shape)
    }

    /// A column, or else a row, whose product with a matrix gives its means along `side`.
    fn equal_shares(&mut self, side: Side, transposed: bool) -> (Slot, Operand, Shape) {
        let column = Shape { rows: side, columns: Side::One };
        self.filling = column;
        let (place, share) =
            (self.place(Value::Scalar(ONE)), self.scalar(Op::Divide, &[ONE, side_length(side)]));
        (share, Operand { place, transposed }, if transposed { column.transposed() } else { column })
    }

    fn product(&mut self, [left, right]: [(Slot, Operand, Shape); 2]) -> Shaped {
        let shape = Shape { rows: left.2.rows, columns: right.2.columns };
        let scale = self.scalar(Op::Multiply, &[left.0, right.0]);
        let vector = self.matrix(MatrixOp::Product([left.1, right.1]), shape, String::new());
        if shape != Shape::NUMBER {
            return Shaped { value: Value::term(Scaled { scale, vector }, Factor::One), shape };
        }
        // A row times a column is one number, and numbers live in scalars.
        let entry = self.slot(None);
        self.push(Instruction::Total(entry, vector, None), &[vector]);
        self.end_stage(None);
        Shaped::number(self.scalar(Op::Multiply, &[scale, entry]))
    }

    fn generated(&mut self, instruction: impl FnOnce(Place) -> Instruction) -> Shaped {
        let place = self.new_temporary(Shape::WEIGHTS);
        self.push(instruction(place), &[]);
        Shaped { value: Value::at(place), shape: Shape::WEIGHTS }
    }

    /// Writes `expr` to a state at step 1 and every `period` steps after it, and skips its work between them.
    fn periodically(&mut self, period: Slot, expr: &Expr, home: impl FnOnce(&mut Self, Shape) -> Home) {
        // A name is worked out when it is first read. Later lines may need it, so that must not be skipped.
        for node in expr.nodes() {
            if let Expr::Name(name) = node {
                self.read(name);
            }
        }
        self.end_stage(None);
        let before = self.program.stages.len();
        let value = self.lower(expr, false);
        let home = home(self, value.shape);
        self.overwrite(home, value);
        self.end_stage(None);
        let stages = self.program.stages.len() - before;
        self.program.stages[before - 1].ending = Some(Ending::Skip { stages, period });
    }

    fn watch(&mut self, Shaped { value, shape }: Shaped) {
        let Some(watched) = &self.watched else { return };
        let size = watched.layers[watched.layer];
        let [row, column] = size.entry(shape, watched.weight);
        let layer_start = LayerSize::total(&watched.layers[..watched.layer], shape) as usize;
        let slot = match value {
            Value::Scalar(slot) => slot,
            vector => {
                let (slot, place) = (self.slot(None), self.place(vector));
                let element = layer_start + row * size.sides(shape)[1] + column;
                self.push(Instruction::Watch(slot, place, element), &[place]);
                slot
            }
        };
        self.watches.push(slot);
    }
}
