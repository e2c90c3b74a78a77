//! The shapes of values. They are symbols, not sizes, so a rule that passes fits every network.

use std::fmt;

use super::syntax::{Expr, Function, Given};

/// How many rows or columns a value has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// A single one, which repeats to match any other side.
    One,
    /// One for each output of the layer.
    Outputs,
    /// One for each input of the layer, and one for the bias.
    Inputs,
}

/// The shape that a value has in every layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Its height.
    pub rows: Side,
    /// Its width.
    pub columns: Side,
}

impl Shape {
    /// One number for each layer.
    pub const NUMBER: Self = Self { rows: Side::One, columns: Side::One };
    /// One number for each weight.
    pub const WEIGHTS: Self = Self { rows: Side::Outputs, columns: Side::Inputs };

    pub(crate) fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// This shape, with each single side taken from `other`.
    pub(crate) fn widened(self, other: Self) -> Self {
        let side = |own, other| if own == Side::One { other } else { own };
        Self { rows: side(self.rows, other.rows), columns: side(self.columns, other.columns) }
    }

    /// Whether repeating its single sides can give `other`.
    pub(crate) fn fits(self, other: Self) -> bool {
        self.widened(other) == other
    }

    /// The shape of `node`, given those of its operands. It has one even if they do not suit it.
    pub(crate) fn of(node: &Expr, operands: &[Self]) -> Self {
        let Expr::Call(function, _) = node else {
            return match node {
                Expr::Given(Given::IsBias) => Self::WEIGHTS,
                Expr::Apply(..) => operands.iter().copied().fold(Self::NUMBER, Self::widened),
                _ => Self::NUMBER,
            };
        };
        match function {
            Function::MatrixProduct => Self { rows: operands[0].rows, columns: operands[1].columns },
            Function::Transpose => operands[0].transposed(),
            Function::MeanRow => Self { columns: Side::One, ..operands[0] },
            Function::MeanCol => Self { rows: Side::One, ..operands[0] },
            Function::Identity | Function::Orthogonalize | Function::MatrixPower | Function::Eigenvectors => {
                operands[0]
            }
            Function::GradientAt | Function::Randn => Self::WEIGHTS,
            Function::CostAt => Self::NUMBER,
            Function::Every => operands[1],
        }
    }

    /// Why operands of these shapes do not suit `node`, if they do not.
    pub(crate) fn mismatch(node: &Expr, operands: &[Self]) -> Option<String> {
        let function = match node {
            Expr::Call(function, _) => *function,
            Expr::Apply(op, _) => {
                let whole = Self::of(node, operands);
                let odd = operands.iter().find(|operand| !operand.fits(whole))?;
                let other = operands.iter().find(|other| other.widened(*odd) != odd.widened(**other))?;
                let hint = if op.spelling() == "*" { " For a matrix product, write `@`." } else { "" };
                return Some(format!(
                    "`{}` works element by element, so it cannot join {other} and {odd}.{hint}",
                    op.spelling()
                ));
            }
            _ => return None,
        };
        let (name, first) = (function.spelling(), *operands.first()?);
        let needs_square =
            matches!(function, Function::Identity | Function::MatrixPower | Function::Eigenvectors);
        Some(match function {
            Function::MatrixProduct if operands.contains(&Self::NUMBER) => {
                "`@` needs a matrix on each side. To multiply by a number, write `*`.".into()
            }
            Function::MatrixProduct if first.columns != operands[1].rows => format!(
                "`@` needs as many columns on its left as rows on its right, but has {first} and {}.",
                operands[1]
            ),
            _ if function.evaluates() && !first.fits(Self::WEIGHTS) => {
                format!("`{name}` needs weights, which are {}, but has {first}.", Self::WEIGHTS)
            }
            _ if function.takes_matrices() && first == Self::NUMBER => {
                format!("`{name}` needs a matrix, but has a number.")
            }
            _ if needs_square && first.rows != first.columns => {
                format!("`{name}` needs a square matrix, such as `g @ transpose(g)`, but has {first}.")
            }
            Function::MatrixPower if operands[1] != Self::NUMBER => {
                format!("The power in `{name}` must be a number, but is {}.", operands[1])
            }
            _ => return None,
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [rows, columns] = [self.rows, self.columns].map(|side| match side {
            Side::One => "1",
            Side::Outputs => "fan_out",
            Side::Inputs => "(fan_in + 1)",
        });
        if *self == Self::NUMBER { out.write_str("a number") } else { write!(out, "{rows} × {columns}") }
    }
}

/// The sizes that one layer gives to the sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerSize {
    pub outputs: usize,
    /// The inputs, and the bias if there is one.
    pub columns: usize,
    pub has_bias: bool,
}

impl LayerSize {
    /// All of `len` values as one layer.
    pub fn flat(len: usize) -> Self {
        Self { outputs: 1, columns: len, has_bias: false }
    }

    /// The rows and columns of a value.
    #[inline(always)]
    pub fn sides(self, shape: Shape) -> [usize; 2] {
        [shape.rows, shape.columns].map(|side| [1, self.outputs, self.columns][side as usize])
    }

    #[inline(always)]
    pub fn len(self, shape: Shape) -> usize {
        let [rows, columns] = self.sides(shape);
        rows * columns
    }

    /// How many numbers a value has in all of `layers`, where they lie end to end.
    pub fn total(layers: &[Self], shape: Shape) -> u64 {
        layers.iter().map(|layer| layer.sides(shape).map(|side| side as u64).iter().product::<u64>()).sum()
    }

    /// The layer that a weight is in, and its place there.
    pub fn locate(layers: &[Self], mut weight: usize) -> Option<(usize, usize)> {
        for (index, layer) in layers.iter().enumerate() {
            match weight.checked_sub(layer.len(Shape::WEIGHTS)) {
                Some(beyond) => weight = beyond,
                None => return Some((index, weight)),
            }
        }
        None
    }

    /// The row and column of a value that belong to one of the layer's weights.
    pub fn entry(self, shape: Shape, weight: usize) -> [usize; 2] {
        [shape.rows, shape.columns]
            .map(|side| [0, weight / self.columns, weight % self.columns][side as usize])
    }
}
