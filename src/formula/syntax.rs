//! The syntax tree, and the table of everything that can be applied in it.

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Finite and never negative: a minus sign is [`Op::Negate`].
    Number(f64),
    Name(String),
    Apply(Op, Vec<Expr>),
    Reduce(Reduction, Box<Expr>),
}

impl Expr {
    /// Whether `test` holds for this node or for any below it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self)
            || match self {
                Self::Number(_) | Self::Name(_) => false,
                Self::Apply(_, operands) => operands.iter().any(|operand| operand.any(test)),
                Self::Reduce(_, operand) => operand.any(test),
            }
    }
}

/// An operator or function, applied element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Power,
    Sqrt,
    Abs,
    Sign,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
    Mod,
    Atan2,
    Clamp,
    If,
}

/// How tightly a node holds its operands, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    /// A number, a name or a call.
    Atom,
}

/// Spelling, number of operands and binding. An operation's first row is how it is printed.
const OPS: &[(&str, Op, usize, Binding)] = &[
    ("or", Op::Or, 2, Binding::Or),
    ("and", Op::And, 2, Binding::And),
    ("<", Op::Less, 2, Binding::Comparison),
    ("<=", Op::LessOrEqual, 2, Binding::Comparison),
    (">", Op::Greater, 2, Binding::Comparison),
    (">=", Op::GreaterOrEqual, 2, Binding::Comparison),
    ("==", Op::Equal, 2, Binding::Comparison),
    ("!=", Op::NotEqual, 2, Binding::Comparison),
    ("+", Op::Add, 2, Binding::Sum),
    ("-", Op::Subtract, 2, Binding::Sum),
    ("*", Op::Multiply, 2, Binding::Product),
    ("/", Op::Divide, 2, Binding::Product),
    ("-", Op::Negate, 1, Binding::Sign),
    ("^", Op::Power, 2, Binding::Power),
    ("sqrt", Op::Sqrt, 1, Binding::Atom),
    ("abs", Op::Abs, 1, Binding::Atom),
    ("sign", Op::Sign, 1, Binding::Atom),
    ("exp", Op::Exp, 1, Binding::Atom),
    ("log", Op::Log, 1, Binding::Atom),
    ("sin", Op::Sin, 1, Binding::Atom),
    ("cos", Op::Cos, 1, Binding::Atom),
    ("tan", Op::Tan, 1, Binding::Atom),
    ("tanh", Op::Tanh, 1, Binding::Atom),
    ("floor", Op::Floor, 1, Binding::Atom),
    ("ceil", Op::Ceil, 1, Binding::Atom),
    ("round", Op::Round, 1, Binding::Atom),
    ("min", Op::Min, 2, Binding::Atom),
    ("max", Op::Max, 2, Binding::Atom),
    ("mod", Op::Mod, 2, Binding::Atom),
    ("atan2", Op::Atan2, 2, Binding::Atom),
    ("clamp", Op::Clamp, 3, Binding::Atom),
    ("if", Op::If, 3, Binding::Atom),
    // As NumPy, PyTorch and textbooks spell them.
    ("ln", Op::Log, 1, Binding::Atom),
    ("sgn", Op::Sign, 1, Binding::Atom),
    ("pow", Op::Power, 2, Binding::Atom),
    ("minimum", Op::Min, 2, Binding::Atom),
    ("maximum", Op::Max, 2, Binding::Atom),
    ("where", Op::If, 3, Binding::Atom),
];

impl Op {
    pub fn all() -> impl Iterator<Item = Self> {
        OPS.iter().filter(|row| row.0 == row.1.spelling()).map(|row| row.1)
    }

    pub(super) fn function(name: &str) -> Option<Self> {
        OPS.iter().find(|row| row.0 == name && row.3 == Binding::Atom).map(|row| row.1)
    }

    pub fn spelling(self) -> &'static str {
        OPS[self as usize].0
    }

    pub fn arity(self) -> usize {
        OPS[self as usize].2
    }

    pub fn binding(self) -> Binding {
        OPS[self as usize].3
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Sum,
    Mean,
    Norm,
}

/// One number for each layer, or one for the whole network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduction {
    pub name: &'static str,
    pub statistic: Statistic,
    pub whole_network: bool,
}

pub const REDUCTIONS: [Reduction; 6] = [
    Reduction { name: "sum", statistic: Statistic::Sum, whole_network: false },
    Reduction { name: "mean", statistic: Statistic::Mean, whole_network: false },
    Reduction { name: "norm", statistic: Statistic::Norm, whole_network: false },
    Reduction { name: "sum_all", statistic: Statistic::Sum, whole_network: true },
    Reduction { name: "mean_all", statistic: Statistic::Mean, whole_network: true },
    Reduction { name: "norm_all", statistic: Statistic::Norm, whole_network: true },
];

/// The value of a name that needs no declaration.
pub(super) fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" => Some(std::f64::consts::PI),
        "e" => Some(std::f64::consts::E),
        _ => None,
    }
}
