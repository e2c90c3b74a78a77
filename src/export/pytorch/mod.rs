//! A rule as a `torch.optim.Optimizer` class, line for line from its syntax tree.
//!
//! `class.py.in` is the class, with a `$SLOT` for each part that this file fills. A new word of the rule language
//! needs an arm in `python.rs` and, where PyTorch has nothing like it, a helper in the template.

mod python;

use crate::number::shortest;
use crate::optimizer::{OptimizerSpec, Rule};
use crate::{Result, refuse};
use python::{Python, class_name};

const TEMPLATE: &str = include_str!("class.py.in");

/// PyTorch keeps these in one tuple, `betas`, where its schedulers look for them.
const BETAS: [&str; 3] = ["beta1", "beta2", "beta3"];

/// The Python source for `spec`, with its present values as the defaults. A schedule is laid over
/// `total_steps`.
pub fn optimizer_class(spec: &OptimizerSpec, total_steps: u64) -> Result<String> {
    let Some(text) = spec.rule_text() else {
        refuse!("{} is written in Rust, so it has no rule to turn into PyTorch.", spec.title());
    };
    let own = Rule::parse(text)?;
    if let Some(word) = python::unsupported_word(&own) {
        refuse!("{} uses {word}, which cannot be turned into PyTorch yet.", spec.title());
    }
    let rule = spec.whole_rule(total_steps);
    let python = Python { rule: &rule };
    let Parameters { arguments, defaults, mut load } = Parameters::of(spec, &python);
    let mut save = Vec::new();
    for (name, start) in rule.states() {
        let (variable, key) = (python.name(name), python.key(name));
        let start = shortest(start.fixed_value().expect("any other start is refused"));
        load.push(format!(r#"{variable} = net.load("{key}", {start})"#));
        save.push(format!(r#"net.save("{key}", {variable})"#));
    }
    let body = body(&python, own.lines().len());
    let class = class_name(&spec.title());

    let mut source = String::new();
    for line in TEMPLATE.lines() {
        source += &match line {
            "$HEADING" => format!("    # {spec}\n\n"),
            "$LOAD" => indented(&load),
            "$RULE" => indented(&body),
            "$SAVE" => indented(&save),
            _ => format!("{line}\n")
                .replace("$CLASS", &class)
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
fn body(python: &Python, own_lines: usize) -> Vec<String> {
    let (schedule, own) = python.rule.lines().split_at(python.rule.lines().len() - own_lines);
    let mut body = Vec::new();
    for (clock, lines) in [(r#"number(group["run_step"])"#, schedule), (r#"net.load("step")"#, own)] {
        body.extend((!lines.is_empty()).then(|| format!("t = {clock}")));
        body.extend(lines.iter().filter_map(|line| python.line(line)));
    }
    body
}

fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("        {line}\n")).collect()
}
