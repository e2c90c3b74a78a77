//! A rule as a `torch.optim.Optimizer` class, line for line from its syntax tree.
//!
//! The `.py.in` files are the class, with a `$SLOT` for each part that this file fills. A new word of the rule
//! language needs an arm in `python.rs` and, where PyTorch has nothing like it, a helper in the template.

mod python;
mod template;

use crate::number::shortest;
use crate::optimizer::{Line, OptimizerSpec, Statement};
use crate::{Result, refuse};
use python::{Python, class_name};

/// The methods written in Rust that `torch.optim` also has.
const IN_TORCH: [(&str, &str); 1] =
    [("lbfgs", r#"torch.optim.LBFGS(params, line_search_fn="strong_wolfe")"#)];

/// PyTorch keeps these in one tuple, `betas`, where its schedulers look for them.
const BETAS: [&str; 3] = ["beta1", "beta2", "beta3"];

/// The Python source for `spec`, with its present values as the defaults. `total_steps` is the length of the run,
/// for a schedule and for the word `steps`. A method written in Rust is refused.
pub fn optimizer_class(spec: &OptimizerSpec, total_steps: u64) -> Result<String> {
    if spec.rule_text().is_none() {
        let instead = IN_TORCH.iter().find(|(name, _)| *name == spec.name());
        let instead = instead.map_or(String::new(), |(_, class)| format!(" PyTorch has its own: `{class}`."));
        refuse!("{} is written in Rust, not as a rule, so it has no PyTorch export.{instead}", spec.title());
    }
    let rule = spec.whole_rule(total_steps);
    let mut python = Python::new(&rule, total_steps);
    let Parameters { arguments, defaults, mut load } = Parameters::of(spec, &python);
    let mut save = Vec::new();
    for (name, start) in rule.states() {
        let (variable, key, sides) = (python.name(name), python.key(name), python.sides(name));
        if let Some(start) = start.fixed_value() {
            load.push(format!(r#"{variable} = net.load("{key}", {}{sides})"#, shortest(start)));
        }
        save.push(format!(r#"net.save("{key}", {variable}{sides})"#));
    }
    let body = body(&mut python, rule.lines());
    let class = class_name(&spec.title());

    let mut source = String::new();
    for line in template::lines_for(&rule) {
        source += &match line {
            "$HEADING" => format!("    # {spec}\n\n"),
            "$LOAD" => indented(&load),
            "$RULE" => indented(&body),
            "$SAVE" => indented(&save),
            _ => format!("{line}\n")
                .replace("$CLASS", &class)
                .replace("$GROUP", if rule.uses_matrices() { "MatrixGroup" } else { "FlatGroup" })
                .replace("$ARGUMENTS", &arguments.join(", "))
                .replace("$DEFAULTS", &defaults.join(", ")),
        };
    }
    Ok(source)
}

/// The rule's parameters in the three places where the class names them.
#[derive(Default)]
struct Parameters {
    arguments: Vec<String>,
    defaults: Vec<String>,
    load: Vec<String>,
}

impl Parameters {
    fn of(spec: &OptimizerSpec, python: &Python) -> Self {
        let betas: Vec<_> = BETAS.into_iter().take_while(|beta| spec.get(beta).is_some()).collect();
        let mut code = Self::default();
        for param in spec.params() {
            let (variable, key) = (python.name(param.name), python.key(param.name));
            code.arguments.push(format!("{variable}={}", shortest(param.value)));
            if let Some(place) = betas.iter().position(|&beta| beta == param.name) {
                code.load.push(format!(r#"{variable} = number(group["betas"][{place}])"#));
            } else {
                code.defaults.push(format!(r#""{key}": {variable}"#));
                code.load.push(format!(r#"{variable} = number(group["{key}"])"#));
            }
        }
        if !betas.is_empty() {
            code.arguments.push("betas=None".into());
            code.defaults.push(format!(r#""betas": betas or [{}]"#, betas.join(", ")));
        }
        code
    }
}

/// The schedule's lines, where `t` counts the run's steps, then the rule's own, where it counts each tensor's.
fn body(python: &mut Python, lines: &[Line]) -> Vec<String> {
    // Only a schedule can assign `lr`.
    let sets_lr = |line: &&Line| matches!(&line.statement, Some(Statement::Assign(name, _)) if name == "lr");
    let (schedule, own) = lines.split_at(lines.iter().take_while(sets_lr).count());
    let mut body = Vec::new();
    for (clock, lines) in [(r#"number(group["run_step"])"#, schedule), ("net.t", own)] {
        body.extend((!lines.is_empty()).then(|| format!("t = {clock}")));
        body.extend(lines.iter().filter_map(|line| python.line(line)));
    }
    body
}

fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("        {line}\n")).collect()
}
