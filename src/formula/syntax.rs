//! The syntax tree, and the table of everything that can be applied in it.

/// An expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Finite and never negative: a minus sign is [`Op::Negate`].
    Number(f64),
    /// A variable, a constant, or a name that the rule declares or assigns.
    Name(String),
    /// A word that the rule reads and has not taken as a name of its own.
    Given(Given),
    /// An operation on each element.
    Apply(Op, Vec<Expr>),
    /// A sum, mean or norm.
    Reduce(Reduction, Box<Expr>),
    /// Any other function, or the matrix product.
    Call(Function, Vec<Expr>),
}

impl Expr {
    /// The nodes directly below this one, in the order written.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Number(_) | Self::Name(_) | Self::Given(_) => &[],
            Self::Apply(_, operands) | Self::Call(_, operands) => operands,
            Self::Reduce(_, operand) => std::slice::from_ref(operand),
        }
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Number(_) | Self::Name(_) | Self::Given(_) => &mut [],
            Self::Apply(_, operands) | Self::Call(_, operands) => operands,
            Self::Reduce(_, operand) => std::slice::from_mut(operand),
        }
    }

    /// This node and all below it, each after its operands.
    pub(crate) fn nodes(&self) -> Vec<&Expr> {
        let (mut waiting, mut nodes) = (vec![self], Vec::new());
        while let Some(node) = waiting.pop() {
            nodes.push(node);
            waiting.extend(node.operands());
        }
        nodes.reverse();
        nodes
    }

    /// Whether `test` holds for this node or for any below it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    /// Whether this node is a call of `function`.
    pub(crate) fn calls(&self, function: Function) -> bool {
        matches!(self, Self::Call(called, _) if *called == function)
    }
}

/// What a rule may read besides `w`, `g` and `t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// This batch's cost at the weights that the step began with.
    Cost,
    /// The length of the run.
    Steps,
    /// The number of the weight's layer, from 1.
    Layer,
    /// How many layers there are.
    Layers,
    /// The layer's inputs, without the bias.
    FanIn,
    /// The layer's outputs.
    FanOut,
    /// 1 for a bias, and 0 for any other weight.
    IsBias,
}

/// In the order of the variants.
pub(super) const GIVENS: [(&str, Given); 7] = [
    ("cost", Given::Cost),
    ("steps", Given::Steps),
    ("layer", Given::Layer),
    ("layers", Given::Layers),
    ("fan_in", Given::FanIn),
    ("fan_out", Given::FanOut),
    ("is_bias", Given::IsBias),
];

impl Given {
    pub(crate) fn named(name: &str) -> Option<Self> {
        GIVENS.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub(crate) fn spellings() -> [&'static str; GIVENS.len()] {
        GIVENS.map(|row| row.0)
    }

    /// As written in a rule.
    pub(crate) fn spelling(self) -> &'static str {
        GIVENS[self as usize].0
    }
}

/// What only a rule can call. None of them works element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// `a @ b`
    MatrixProduct,
    /// Rows become columns.
    Transpose,
    /// The mean of each row, as one column.
    MeanRow,
    /// The mean of each column, as one row.
    MeanCol,
    /// The identity matrix with the shape of a square matrix.
    Identity,
    /// Five Newton-Schulz steps, after dividing by the Frobenius norm.
    Orthogonalize,
    /// A power of a symmetric matrix.
    MatrixPower,
    /// The eigenvectors of a symmetric matrix as columns, from the largest eigenvalue down.
    Eigenvectors,
    /// The gradient on this step's batch, at other weights.
    GradientAt,
    /// The cost on this step's batch, at other weights.
    CostAt,
    /// A standard normal number for each weight.
    Randn,
    /// `every(n, x)`: x at steps 1, n + 1, 2n + 1 and so on, and the held value between them.
    Every,
}

/// Spelling and number of operands, in the order of the variants.
pub(super) const FUNCTIONS: [(&str, Function, usize); 12] = [
    ("@", Function::MatrixProduct, 2),
    ("transpose", Function::Transpose, 1),
    ("mean_row", Function::MeanRow, 1),
    ("mean_col", Function::MeanCol, 1),
    ("identity", Function::Identity, 1),
    ("orthogonalize", Function::Orthogonalize, 1),
    ("matrix_power", Function::MatrixPower, 2),
    ("eigenvectors", Function::Eigenvectors, 1),
    ("gradient_at", Function::GradientAt, 1),
    ("cost_at", Function::CostAt, 1),
    ("randn", Function::Randn, 0),
    ("every", Function::Every, 2),
];

impl Function {
    /// As written in a rule.
    pub(crate) fn spelling(self) -> &'static str {
        FUNCTIONS[self as usize].0
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        FUNCTIONS[self as usize].2
    }

    /// Whether it runs the network again.
    pub(crate) fn evaluates(self) -> bool {
        matches!(self, Self::GradientAt | Self::CostAt)
    }

    /// Whether it sees a layer as rows and columns.
    pub(crate) fn takes_matrices(self) -> bool {
        !self.evaluates() && !matches!(self, Self::Randn | Self::Every)
    }
}

/// An operator or function, applied element by element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the table below spells each one")]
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
#[allow(missing_docs, reason = "the table below gives the operators of each")]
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
    /// Every operation, once.
    pub fn all() -> impl Iterator<Item = Self> {
        OPS.iter().filter(|row| row.0 == row.1.spelling()).map(|row| row.1)
    }

    pub(super) fn function(name: &str) -> Option<Self> {
        OPS.iter().find(|row| row.0 == name && row.3 == Binding::Atom).map(|row| row.1)
    }

    /// How it is printed.
    pub(crate) fn spelling(self) -> &'static str {
        OPS[self as usize].0
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        OPS[self as usize].2
    }

    /// How tightly it holds its operands.
    pub fn binding(self) -> Binding {
        OPS[self as usize].3
    }
}

/// What a [`Reduction`] works out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// The total.
    Sum,
    /// The total over the count.
    Mean,
    /// The root of the total of the squares.
    Norm,
}

/// One number for each layer, or one for the whole network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduction {
    /// As written in a rule.
    pub name: &'static str,
    /// What it works out.
    pub statistic: Statistic,
    /// Whether it takes all the layers together.
    pub whole_network: bool,
}

/// Every reduction.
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
