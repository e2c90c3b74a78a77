//! `magrad optimizers` and `magrad pytorch`: the built-in rules, and any rule as Python.

use std::path::PathBuf;

use crate::experiment::{Experiment, Setting};
use crate::export::pytorch::optimizer_class;
use crate::export::terminal::table;
use crate::number::shortest;
use crate::optimizer::{BUILTINS, OptimizerSpec};
use crate::{Result, refuse};
use serde_json::json;

use crate::cli::flags::read_rule;
use crate::cli::output::{print, print_json};

#[derive(clap::Args)]
pub struct Optimizers {
    /// Print this optimizer's rule, as a file that `run --rule` reads
    name: Option<String>,

    /// Print JSON, with each optimizer's explanation, source, parameters and rule
    #[arg(long)]
    json: bool,
}

impl Optimizers {
    pub fn run(self) -> Result<()> {
        if self.name.as_ref().is_some_and(|name| name.contains(':')) {
            refuse!("give the name alone; a rule is printed with its defaults");
        }
        let names = self
            .name
            .as_deref()
            .map_or_else(|| BUILTINS.iter().map(|each| each.name).collect(), |name| vec![name]);
        let specs = names.into_iter().map(OptimizerSpec::parse).collect::<Result<Vec<_>>>()?;
        if self.json {
            print_json(&specs.iter().map(as_json).collect::<Vec<_>>())
        } else if self.name.is_some() {
            print(&as_rule_file(&specs[0]))
        } else {
            let header = ["name", "parameters"].map(String::from).to_vec();
            print(&table(&[header].into_iter().chain(specs.iter().map(as_row)).collect::<Vec<_>>()))
        }
    }
}

fn as_row(spec: &OptimizerSpec) -> Vec<String> {
    let params: Vec<_> =
        spec.params().map(|param| format!("{}={}", param.name, shortest(param.default))).collect();
    vec![spec.name().into(), params.join(",")]
}

fn as_rule_file(spec: &OptimizerSpec) -> String {
    let about = spec
        .builtin()
        .map(|builtin| format!("{}\n# {}", builtin.explanation.replace(". ", ".\n# "), builtin.source));
    let rule = spec.rule_text().unwrap_or("# Written in Rust, so it has no rule.\n");
    format!("{rule}\n# {}", about.unwrap_or_default())
}

fn as_json(spec: &OptimizerSpec) -> serde_json::Value {
    json!({
        "name": spec.name(),
        "title": spec.title(),
        "group": spec.builtin().map(|builtin| builtin.group.title()),
        "summary": spec.builtin().map(|builtin| builtin.summary()),
        "explanation": spec.builtin().map(|builtin| builtin.explanation),
        "source": spec.builtin().map(|builtin| builtin.source),
        "params": spec.params().collect::<Vec<_>>(),
        "rule": spec.rule_text(),
    })
}

#[derive(clap::Args)]
pub struct Pytorch {
    /// A built-in optimizer, such as `magrad` or `adam:lr=0.1,clip=1`; with --rule, `custom:lr=0.5` sets its parameters
    #[arg(value_name = "NAME[:param=value,...]", required_unless_present = "rule")]
    opt: Option<String>,

    /// A file that holds a rule, or `-` for standard input
    #[arg(long, value_name = "FILE")]
    rule: Option<PathBuf>,

    /// The length of the run that a schedule is laid over
    #[arg(long, default_value_t = Experiment::default().steps, value_parser = steps)]
    steps: u64,
}

fn steps(text: &str) -> Result<u64> {
    Setting::named("steps")?.kind.whole(text)
}

impl Pytorch {
    pub fn run(self) -> Result<()> {
        let opt = self.opt.as_deref().unwrap_or("custom");
        let spec = match (&self.rule, OptimizerSpec::custom_settings(opt)) {
            (Some(path), Some(settings)) => {
                let mut spec = read_rule(path)?;
                spec.apply(settings)?;
                spec
            }
            (Some(_), None) => {
                refuse!("give a built-in's name or --rule; a rule's parameters follow `custom:`")
            }
            (None, _) => OptimizerSpec::parse(opt)?,
        };
        print(optimizer_class(&spec, self.steps)?.trim_end())
    }
}
