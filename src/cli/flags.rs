//! A flag for each link key, made from the table of settings.

use std::path::{Path, PathBuf};

use crate::experiment::{Experiment, Kind, SETTINGS};
use crate::optimizer::{OptimizerSpec, Schedule};
use crate::{Result, refuse};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::cli::io::{input_name, read_text};

/// Far more than any rule that the language allows.
const MAX_RULE_FILE: u64 = 1 << 20;

#[derive(Default)]
pub struct Flags {
    settings: Vec<(&'static str, String)>,
    /// In the order given.
    racers: Vec<RacerFlag>,
    edits: Vec<String>,
}

enum RacerFlag {
    Named(String),
    RuleFile(PathBuf),
}

impl Flags {
    pub fn rule_files(&self) -> impl Iterator<Item = &Path> {
        self.racers.iter().filter_map(|racer| match racer {
            RacerFlag::RuleFile(path) => Some(path.as_path()),
            RacerFlag::Named(_) => None,
        })
    }

    /// Whether an `--opt` gives this optimizer with its `lr` spelled out.
    pub fn sets_step_size_of(&self, optimizer: &OptimizerSpec) -> bool {
        self.racers.iter().any(|racer| {
            matches!(racer, RacerFlag::Named(text)
                if text.to_lowercase().contains("lr") && OptimizerSpec::parse(text).as_ref() == Ok(optimizer))
        })
    }

    /// Overrides the experiment's settings and adds to its racers.
    pub fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        experiment.set_all(self.settings.iter().map(|(key, text)| (*key, text.as_str())))?;
        let mut racers = self.racers.iter().peekable();
        while let Some(racer) = racers.next() {
            let optimizer = match (racer, racers.peek()) {
                (RacerFlag::Named(text), Some(RacerFlag::RuleFile(path)))
                    if let Some(settings) = OptimizerSpec::custom_settings(text) =>
                {
                    racers.next();
                    let mut optimizer = read_rule(path)?;
                    optimizer.apply(settings)?;
                    optimizer
                }
                (RacerFlag::Named(text), _) => OptimizerSpec::parse(text)?,
                (RacerFlag::RuleFile(path), _) => read_rule(path)?,
            };
            check_schedule(optimizer.schedule())?;
            experiment.racers.push(optimizer.into());
        }
        for text in &self.edits {
            let step = experiment.add_edit(text)?;
            if step >= experiment.steps {
                refuse!(
                    "--edit at step {step} would never apply, since the race ends at step {}",
                    experiment.steps
                );
            }
        }
        Ok(())
    }
}

/// A link may hold these idle, since the page keeps them while another schedule is tried. Typed, they are a slip.
fn check_schedule(schedule: &Schedule) -> Result<()> {
    match schedule.params().find(|param| param.value != param.default && schedule.ignores(param.name)) {
        Some(idle) => refuse!("`{}` has no effect without `schedule=step`", idle.name),
        None => Ok(()),
    }
}

pub fn read_rule(path: &Path) -> Result<OptimizerSpec> {
    OptimizerSpec::from_rule(&read_text(path, MAX_RULE_FILE)?)
        .map_err(|error| error.within(&input_name(path)))
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let flag =
            |key: &'static str| Arg::new(key).long(key).help_heading("Experiment (each overrides the link)");
        let settings = SETTINGS.iter().map(|setting| {
            let default = Some(setting.default_text()).filter(|text| !text.is_empty());
            let default = default.map_or_else(String::new, |text| format!(" [default: {text}]"));
            flag(setting.key)
                .value_name("VALUE")
                .allow_hyphen_values(true)
                .hide(matches!(setting.kind, Kind::Packed))
                .help(format!("{}{default}", setting.help))
                .long_help(format!("{}. Takes {}{default}", setting.help, setting.kind.allowed()))
        });
        let repeated = |key, value| flag(key).value_name(value).action(ArgAction::Append);
        command.args(settings).args([
            repeated("opt", "NAME[:param=value,...]")
                .help("Add a racer; `magrad optimizers` lists the names"),
            repeated("rule", "FILE").value_parser(value_parser!(PathBuf)).help(
                "Add a racer from a rule file, or `-` for standard input; `--opt custom:lr=0.5` just before it sets its parameters",
            ),
            repeated("edit", "RACER@STEP:param=value")
                .help("Change a racer (numbered from 1) once STEP steps are done"),
            flag("v").value_parser(["1"]).hide(true),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let texts = |key| matches.get_many::<String>(key).into_iter().flatten().cloned();
        let places = |key| matches.indices_of(key).into_iter().flatten();
        let files = matches.get_many::<PathBuf>("rule").into_iter().flatten().cloned();
        let named = places("opt").zip(texts("opt").map(RacerFlag::Named));
        let mut racers: Vec<_> = named.chain(places("rule").zip(files.map(RacerFlag::RuleFile))).collect();
        racers.sort_by_key(|&(place, _)| place);
        Ok(Self {
            settings: SETTINGS
                .iter()
                .flat_map(|setting| texts(setting.key).map(|text| (setting.key, text)))
                .collect(),
            racers: racers.into_iter().map(|(_, racer)| racer).collect(),
            edits: texts("edit").collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
