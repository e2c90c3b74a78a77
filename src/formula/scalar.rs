//! What each operation means on single float64 numbers, with its derivative beside it.

use super::syntax::{Expr, Op, constant};

impl Expr {
    /// The value of an expression of numbers and `pi` alone.
    pub fn fixed_value(&self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(*value),
            Self::Name(name) if name == "pi" => constant(name),
            Self::Apply(op, operands) => {
                let mut values = [0.0; 3];
                for (value, operand) in values.iter_mut().zip(operands) {
                    *value = operand.fixed_value()?;
                }
                Some(op.value(values))
            }
            _ => None,
        }
    }
}

impl Op {
    /// Operands past the operation's arity are ignored.
    #[inline(always)]
    pub fn value(self, [a, b, c]: [f64; 3]) -> f64 {
        self.value_of(a, b, c)
    }

    /// Separate arguments travel in registers, where an array would go through memory.
    fn value_of(self, a: f64, b: f64, c: f64) -> f64 {
        match self {
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Negate => -a,
            Self::Power => libm::pow(a, b),
            Self::Sqrt => a.sqrt(),
            Self::Abs => a.abs(),
            Self::Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Self::Exp => libm::exp(a),
            Self::Log => libm::log(a),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::sin(a) / libm::cos(a),
            Self::Tanh => libm::tanh(a),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
            Self::Min => choose(b < a, b, a),
            Self::Max => choose(b > a, b, a),
            Self::Mod => a - b.abs() * (a / b.abs()).floor(),
            Self::Atan2 => angle(a, b),
            Self::Clamp => Self::Min.value([Self::Max.value([a, b, 0.0]), c, 0.0]),
            Self::If => choose(a != 0.0, b, c),
        }
    }

    /// The derivative of `value` by each operand. A step counts as flat.
    pub(super) fn slopes(self, [a, b, c]: [f64; 3], value: f64) -> [f64; 3] {
        let first = |slope| [slope, 0.0, 0.0];
        let only = |index: usize| std::array::from_fn(|operand| f64::from(operand == index));
        match self {
            Self::Add => [1.0, 1.0, 0.0],
            Self::Subtract => [1.0, -1.0, 0.0],
            Self::Multiply => [b, a, 0.0],
            Self::Divide => [1.0 / b, -value / b, 0.0],
            Self::Negate => first(-1.0),
            Self::Power => [
                choose(b == 0.0, 0.0, b * libm::pow(a, b - 1.0)),
                choose(value == 0.0, 0.0, value * libm::log(a)),
                0.0,
            ],
            Self::Sqrt => first(0.5 / value),
            Self::Abs => first(Self::Sign.value([a, b, c])),
            Self::Exp => first(value),
            Self::Log => first(1.0 / a),
            Self::Sin => first(libm::cos(a)),
            Self::Cos => first(-libm::sin(a)),
            Self::Tan => first(1.0 + value * value),
            Self::Tanh => first(1.0 - value * value),
            Self::Min | Self::Max | Self::Clamp => only([a, b].iter().position(|&x| x == value).unwrap_or(2)),
            Self::Mod => [1.0, (value - a) / b, 0.0],
            Self::Atan2 => [b / (a * a + b * b), -a / (a * a + b * b), 0.0],
            Self::If => only(if a != 0.0 { 1 } else { 2 }),
            Self::Or | Self::And | Self::Equal | Self::NotEqual => [0.0; 3],
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => [0.0; 3],
            Self::Sign | Self::Floor | Self::Ceil | Self::Round => [0.0; 3],
        }
    }
}

#[inline(always)]
pub(super) fn choose<T>(condition: bool, yes: T, no: T) -> T {
    if condition { yes } else { no }
}

/// Adding zero turns -0 into 0, whose sign would otherwise choose between -pi and pi.
pub(super) fn angle(y: f64, x: f64) -> f64 {
    libm::atan2(y + 0.0, x + 0.0)
}
