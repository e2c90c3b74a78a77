//! A flag for each study option, made from their table.

use crate::study::{Kind, OPTIONS, Options, StudyOption};
use crate::{Result, refuse};
use clap::{Arg, ArgMatches, Command};

/// The flags of the command for `Kind::ALL[KIND]`.
pub struct StudyFlags<const KIND: usize>(Vec<(&'static StudyOption, String)>);

impl<const KIND: usize> StudyFlags<KIND> {
    fn options() -> impl Iterator<Item = &'static StudyOption> {
        let kind = Kind::ALL[KIND];
        // `sweep` also draws the score against one setting or two.
        let belongs =
            |other: &Kind| *other == kind || (kind == Kind::Sweep && [Kind::Map, Kind::Over].contains(other));
        let mut options: Vec<_> = OPTIONS.iter().filter(|option| option.kinds.iter().any(belongs)).collect();
        options.dedup_by_key(|option| option.key);
        options.into_iter()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(option, _)| option.key == key)
    }

    /// A link's options, overridden by the flags.
    pub fn over(&self, mut options: Options) -> Result<Options> {
        for (option, text) in &self.0 {
            let applies =
                OPTIONS.iter().any(|row| row.key == option.key && row.kinds.contains(&options.kind));
            match (applies, options.kind) {
                (true, _) => options.set(option.key, text)?,
                (false, Kind::Map) => refuse!("--{} has no effect on a heat map", option.key),
                (false, Kind::Over) => refuse!("--{} has no effect with --over", option.key),
                (false, _) if option.key == "rows" => {
                    refuse!("--rows is for a setting; add --against or --over SETTING")
                }
                (false, _) => refuse!("--{} is for a heat map; add --against SETTING", option.key),
            }
        }
        if options.kind == Kind::Map && self.has("target") && options.text("score") != "to-target" {
            refuse!("--target has no effect on a heat map without --score to-target");
        }
        if options.is_joint() && self.has("refine") {
            refuse!("--refine has no effect on a joint search");
        }
        Ok(options)
    }
}

impl<const KIND: usize> clap::Args for StudyFlags<KIND> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::options().map(|option| {
            let note = match (option.choices, option.default) {
                ([], "") => String::new(),
                ([], _) if ["against", "over"].contains(&option.key) => String::new(),
                ([], default) => format!(" [default: {default}]"),
                (choices, "") => format!(" [{}]", choices.join(", ")),
                (choices, default) => format!(" [{}; default: {default}]", choices.join(", ")),
            };
            // The help of the paper's choices leans on their labels.
            let label =
                if option.kinds == [Kind::Paper] { format!("{}. ", option.label) } else { String::new() };
            Arg::new(option.key)
                .long(option.key)
                .value_name("VALUE")
                .allow_hyphen_values(true)
                .help_heading("Study (each overrides the link)")
                .help(format!("{label}{}{note}", option.help))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const KIND: usize> clap::FromArgMatches for StudyFlags<KIND> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given =
            |option: &'static StudyOption| Some((option, matches.get_one::<String>(option.key)?.clone()));
        Ok(Self(Self::options().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
