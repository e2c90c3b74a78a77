//! A rule's names, statements and expressions as Python.

use crate::formula::{Binding, Expr, Op, Statistic};
use crate::number::shortest;
use crate::optimizer::{Line, Rule, Statement};

/// Python's keywords, then the names that the template uses.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    FlatGroup RuleTensor RuntimeError ValueError at_least at_most betas group nearest_whole net number params self \
    super torch";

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

/// The first part of a rule that has no translation.
pub(super) fn unsupported_word(rule: &Rule) -> Option<String> {
    let word = rule.nodes().find_map(|node| match node {
        Expr::Given(given) => Some(given.spelling()),
        Expr::Call(function, _) => Some(function.spelling()),
        _ => None,
    });
    let start = rule.states().find(|(_, start)| start.fixed_value().is_none());
    let word = word.or(rule.has_output().then_some("output")).map(|word| format!("`{word}`"));
    word.or(start.map(|(name, start)| format!("the starting value `state {name} = {start}`")))
}

pub(super) struct Python<'a> {
    pub(super) rule: &'a Rule,
}

impl Python<'_> {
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

    /// The lexer has already taken line breaks and control characters out of comments.
    pub(super) fn line(&self, Line { statement, comment }: &Line) -> Option<String> {
        match statement {
            None => Some(format!("# {comment}")),
            Some(Statement::Assign(name, expr)) => {
                let code = format!("{} = {}", self.name(name), self.tensor(expr));
                Some(if comment.is_empty() { code } else { format!("{code}  # {comment}") })
            }
            Some(Statement::Param(..) | Statement::State(..) | Statement::Output(_)) => None,
        }
    }

    /// Code whose value is a tensor. Python's own numbers would raise an error at 1 / 0.
    fn tensor(&self, expr: &Expr) -> String {
        let only_numbers = is_only_numbers(expr);
        let code = expr.print(&mut |node| match node {
            Expr::Number(value) => only_numbers.then(|| format!("number({})", shortest(*value))),
            Expr::Name(name) if name == "pi" => Some("number(torch.pi)".into()),
            Expr::Name(name) => Some(self.name(name)),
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
            Expr::Given(_) | Expr::Call(..) => unreachable!("these are refused"),
            Expr::Apply(..) => {
                (!only_numbers && is_only_numbers(node)).then(|| format!("({})", self.tensor(node)))
            }
        });
        code.replace('^', "**")
    }
}

fn is_only_numbers(expr: &Expr) -> bool {
    !expr.any(&|node| matches!(node, Expr::Name(_) | Expr::Reduce(..)))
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
