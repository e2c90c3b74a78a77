//! A rule as a `torch.optim.Optimizer` class, line for line from its syntax tree.

use crate::formula::{Binding, Expr, Op, Statistic};
use crate::number::shortest;
use crate::optimizer::{Line, OptimizerSpec, Rule, Statement};
use crate::{Result, refuse};

const TEMPLATE: &str = include_str!("class.py.in");

/// Python's keywords, then the names that the template uses.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    FlatGroup group net number params self state super torch";

/// The Python source for `spec`, with its present values as the defaults. A schedule is laid over
/// `total_steps`.
pub fn optimizer_class(spec: &OptimizerSpec, total_steps: u64) -> Result<String> {
    if spec.rule_text().is_none() {
        refuse!("{} is a matrix method, so it has no rule to turn into PyTorch.", spec.title());
    }
    let rule = spec.whole_rule(total_steps);
    let python = Python { rule: &rule };
    let params: Vec<_> =
        spec.params().map(|param| (python.name(param.name), shortest(param.value))).collect();
    let states: Vec<_> = rule.states().map(|(name, start)| (python.name(name), shortest(start))).collect();
    let each = |items: &[(String, String)], pattern: &str| -> Vec<String> {
        items.iter().map(|(name, value)| pattern.replace('@', name).replace('%', value)).collect()
    };
    let load =
        [each(&params, r#"@ = number(group["@"])"#), each(&states, r#"@ = state.get("@", number(%))"#)];
    let class = class_name(&spec.title());

    let mut source = String::new();
    for line in TEMPLATE.lines() {
        let lines = match line {
            "$HEADING" => vec![format!("    # {spec}\n")],
            "$LOAD" => indented(load.concat()),
            "$RULE" => indented(rule.lines().iter().filter_map(|line| python.line(line)).collect()),
            "$SAVE" => indented(each(&states, r#"state["@"] = @"#)),
            _ => vec![
                line.replace("$CLASS", &class)
                    .replace("$ARGUMENTS", &each(&params, "@=%").join(", "))
                    .replace("$DEFAULTS", &each(&params, r#""@": @"#).join(", ")),
            ],
        };
        source.extend(lines.into_iter().map(|line| line + "\n"));
    }
    Ok(source)
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("        {line}")).collect()
}

fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

fn class_name(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved(&name);
    if is_usable { name } else { format!("Custom{name}") }
}

struct Python<'a> {
    rule: &'a Rule,
}

impl Python<'_> {
    /// The rule's name, unless Python or the template has a use for it.
    fn name(&self, name: &str) -> String {
        if !is_reserved(name) && !name.starts_with("__") {
            return name.into();
        }
        let mut renamed = format!("my_{name}");
        while self.rule.names().any(|taken| taken == renamed) {
            renamed.insert_str(0, "my_");
        }
        renamed
    }

    /// The lexer has already taken line breaks and control characters out of comments.
    fn line(&self, Line { statement, comment }: &Line) -> Option<String> {
        match statement {
            None => Some(format!("# {comment}")),
            Some(Statement::Assign(name, expr)) => {
                let code = format!("{} = {}", self.name(name), self.tensor(expr));
                Some(if comment.is_empty() { code } else { format!("{code}  # {comment}") })
            }
            Some(Statement::Param(..) | Statement::State(..)) => None,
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
    let truth = |function: &str| format!("net.spread(torch.{function}({all}))");
    match op {
        Op::Or => truth("logical_or"),
        Op::And => truth("logical_and"),
        Op::Less => truth("lt"),
        Op::LessOrEqual => truth("le"),
        Op::Greater => truth("gt"),
        Op::GreaterOrEqual => truth("ge"),
        Op::Equal => truth("eq"),
        Op::NotEqual => truth("ne"),
        Op::Min => format!("torch.minimum({all})"),
        Op::Max => format!("torch.maximum({all})"),
        Op::Mod => format!("torch.remainder({first}, torch.abs({}))", operands[1]),
        // torch.round sends halves to the even neighbour, and rules send them away from zero.
        Op::Round => format!("(lambda x: torch.trunc(x + 0.5 * torch.sign(x)))({first})"),
        Op::If => format!("torch.where({first} != 0, {}, {})", operands[1], operands[2]),
        _ => format!("torch.{}({all})", op.spelling()),
    }
}
