//! A rule's names, statements and expressions as Python.

use crate::formula::{Binding, Expr, Function, Given, Op, Shape, Side, Statistic};
use crate::number::shortest;
use crate::optimizer::{Line, Rule, Statement};

/// Python's keywords, then the names that the template uses.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    FlatGroup Matrices MatrixGroup MatrixLayer NotImplemented RuleTensor RuntimeError ValueError at_least at_most \
    betas group nearest_whole net number params self super torch";

/// The keys that the template, PyTorch and its schedulers put in a parameter group or a parameter's state.
const TAKEN_KEYS: &str = "base_momentum capturable differentiable fused initial_lr max_lr max_momentum min_lr \
    param_names run_step step swa_lr";

fn is_in(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| word == name)
}

pub(super) fn class_name(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_in(RESERVED, &name);
    if is_usable { name } else { format!("Custom{name}") }
}

/// Translates a rule's lines, which must be given in order.
pub(super) struct Python<'a> {
    rule: &'a Rule,
    total_steps: u64,
    /// The states, `w` and `g`, which have one shape throughout.
    fixed_shapes: Vec<(&'a str, Shape)>,
    /// The shape that each other name was given, latest last.
    local_shapes: Vec<(String, Shape)>,
    /// How many calls of `every` there have been. Each holds its value under a key of its own.
    held_values: usize,
}

impl<'a> Python<'a> {
    pub(super) fn new(rule: &'a Rule, total_steps: u64) -> Self {
        let states = rule.states().map(|(name, _)| name).zip(rule.state_shapes());
        let fixed_shapes = states.chain([("w", Shape::WEIGHTS), ("g", Shape::WEIGHTS)]).collect();
        Self { rule, total_steps, fixed_shapes, local_shapes: Vec::new(), held_values: 0 }
    }

    /// The rule's name, unless Python or the template has a use for it.
    pub(super) fn name(&self, name: &str) -> String {
        if is_in(RESERVED, name) || name.starts_with("__") { self.renamed(name) } else { name.into() }
    }

    /// Where a parameter or a state is kept between steps: under its name, unless PyTorch would overwrite that.
    pub(super) fn key(&self, name: &str) -> String {
        if is_in(TAKEN_KEYS, name) { self.renamed(name) } else { self.name(name) }
    }

    fn renamed(&self, name: &str) -> String {
        let mut renamed = format!("my_{name}");
        while self.rule.names().any(|taken| taken == renamed) {
            renamed.insert_str(0, "my_");
        }
        renamed
    }

    fn fixed_shape(&self, name: &str) -> Option<Shape> {
        self.fixed_shapes.iter().find(|known| known.0 == name).map(|known| known.1)
    }

    fn shape(&self, expr: &Expr) -> Shape {
        let Expr::Name(name) = expr else {
            return Shape::of(expr, &expr.operands().iter().map(|it| self.shape(it)).collect::<Vec<_>>());
        };
        let local = || self.local_shapes.iter().rfind(|known| known.0 == *name).map(|known| known.1);
        self.fixed_shape(name).or_else(local).unwrap_or(Shape::NUMBER)
    }

    /// A further argument that gives the shape of a state, `w` or `g`, if it is a matrix in a rule with matrices.
    pub(super) fn sides(&self, name: &str) -> String {
        let matrix =
            self.fixed_shape(name).filter(|&shape| self.rule.uses_matrices() && shape != Shape::NUMBER);
        let word = |side| match side {
            Side::One => "one",
            Side::Outputs => "outputs",
            Side::Inputs => "inputs",
        };
        matrix.map_or(String::new(), |shape| {
            format!(r#", ("{}", "{}")"#, word(shape.rows), word(shape.columns))
        })
    }

    /// The lexer has already taken line breaks and control characters out of comments.
    pub(super) fn line(&mut self, Line { statement, comment }: &Line) -> Option<String> {
        let code = match statement {
            None => return Some(format!("# {comment}")),
            Some(Statement::Assign(name, expr)) => {
                format!("{} = {}", self.name(name), self.assigned(name, expr))
            }
            Some(Statement::State(name, start)) if start.fixed_value().is_none() => {
                let (start, key, sides) = (self.tensor(start), self.key(name), self.sides(name));
                format!(r#"{} = net.start("{key}", lambda: {start}{sides})"#, self.name(name))
            }
            Some(Statement::Output(expr)) => format!("net.output({})", self.tensor(expr)),
            Some(Statement::Param(..) | Statement::State(..)) => return None,
        };
        Some(if comment.is_empty() { code } else { format!("{code}  # {comment}") })
    }

    /// A matrix that is given a number, a row or a column repeats it.
    fn assigned(&mut self, name: &str, expr: &Expr) -> String {
        let (code, shape, sides) = (self.tensor(expr), self.shape(expr), self.sides(name));
        self.local_shapes.push((name.into(), shape));
        if sides.is_empty() || self.fixed_shape(name) == Some(shape) {
            code
        } else {
            format!("net.spread({code}{sides})")
        }
    }

    /// Code whose value is a tensor. Python's own numbers would raise an error at 1 / 0.
    fn tensor(&mut self, expr: &Expr) -> String {
        let only_numbers = is_only_numbers(expr);
        let code = expr.print(&mut |node| match node {
            Expr::Number(value) => only_numbers.then(|| format!("number({})", shortest(*value))),
            Expr::Name(name) if name == "pi" => Some("number(torch.pi)".into()),
            Expr::Name(name) => Some(self.name(name)),
            Expr::Given(Given::Cost) => Some("net.cost".into()),
            Expr::Given(Given::Steps) => Some(format!("number({})", self.total_steps)),
            Expr::Given(Given::Layers) => Some("net.layer_count".into()),
            Expr::Given(position) => Some(format!("net.{}()", position.spelling())),
            Expr::Call(function, _) => self.function(*function, node),
            Expr::Reduce(reduction, operand) => {
                let over = if reduction.whole_network { "overall" } else { "per_layer" };
                let statistic = match reduction.statistic {
                    Statistic::Sum => "sum",
                    Statistic::Mean => "mean",
                    Statistic::Norm => "linalg.norm",
                };
                Some(format!("net.{over}(torch.{statistic}, {})", self.tensor(operand)))
            }
            Expr::Apply(op, operands) if !(Binding::Sum..Binding::Atom).contains(&op.binding()) => {
                Some(call(*op, &operands.iter().map(|operand| self.tensor(operand)).collect::<Vec<_>>()))
            }
            Expr::Apply(..) => {
                (!only_numbers && is_only_numbers(node)).then(|| format!("({})", self.tensor(node)))
            }
        });
        code.replace('^', "**")
    }

    /// Nothing for a matrix product, which Python writes as rules do.
    fn function(&mut self, function: Function, node: &Expr) -> Option<String> {
        let is_one_entry = function.takes_matrices() && self.shape(node) == Shape::NUMBER;
        if function == Function::MatrixProduct && !is_one_entry {
            return None;
        }
        let operands: Vec<String> = node.operands().iter().map(|operand| self.tensor(operand)).collect();
        let code = match function {
            Function::MatrixProduct => format!("({}) @ ({})", operands[0], operands[1]),
            Function::Every => {
                self.held_values += 1;
                format!(r#"net.every("held {}", {}, lambda: {})"#, self.held_values, operands[0], operands[1])
            }
            _ => format!("net.{}({})", function.spelling(), operands.join(", ")),
        };
        Some(if is_one_entry { format!("net.scalar({code})") } else { code })
    }
}

fn is_only_numbers(expr: &Expr) -> bool {
    !expr.any(&|node| !matches!(node, Expr::Number(_) | Expr::Apply(..)))
}

/// Everything but arithmetic, which Python writes as rules do.
fn call(op: Op, operands: &[String]) -> String {
    let (first, all) = (&operands[0], operands.join(", "));
    let truth = |function: &str| format!("net.truth(torch.{function}({all}))");
    match op {
        Op::Or => truth("logical_or"),
        Op::And => truth("logical_and"),
        Op::Less => truth("lt"),
        Op::LessOrEqual => truth("le"),
        Op::Greater => truth("gt"),
        Op::GreaterOrEqual => truth("ge"),
        Op::Equal => truth("eq"),
        Op::NotEqual => truth("ne"),
        Op::Min => format!("at_most({all})"),
        Op::Max => format!("at_least({all})"),
        Op::Clamp => format!("at_most(at_least({first}, {}), {})", operands[1], operands[2]),
        // Adding zero turns -0 into 0, whose sign would otherwise choose between -pi and pi.
        Op::Atan2 => format!("torch.atan2({first} + 0, {} + 0)", operands[1]),
        Op::Mod => format!("torch.remainder({first}, torch.abs({}))", operands[1]),
        Op::Round => format!("nearest_whole({all})"),
        Op::If => format!("torch.where({first} != 0, {}, {})", operands[1], operands[2]),
        _ => format!("torch.{}({all})", op.spelling()),
    }
}
