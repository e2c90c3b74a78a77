//! Where a subcommand's experiment comes from: a link or an experiment file, a table, and flags on top of them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::classroom::Saved;
use crate::experiment::{Experiment, Link, Reading};
use crate::export::experiment_file::{ExperimentFile, MAX_FILE_BYTES};
use crate::import::decode;
use crate::problem::{ProblemKind, Table};
use crate::race::apply_problem_defaults;
use crate::{Error, ErrorKind, Result, refuse};

use crate::cli::flags::Flags;
use crate::cli::io::{STDIN, input_name, read_bytes};
use crate::cli::output::note;
use crate::cli::table::TableFlags;

/// Room for the longest link, even in UTF-16. A large table given by mistake is not searched to its end.
const LINK_FILE_BYTES: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Source {
    /// A link from the page or its part after `#` (quote it, since it holds `&`), or a saved link or experiment file;
    /// `-` reads either from standard input
    link: Option<String>,

    /// Run a link that fails its check
    #[arg(long)]
    anyway: bool,

    #[command(flatten)]
    flags: Flags,

    /// Learn from a CSV, TSV or xlsx file; `magrad table FILE` shows how it is read. An experiment file
    /// gives its table alone
    #[arg(long, value_name = "FILE", help_heading = "Table")]
    data: Option<PathBuf>,

    #[command(flatten)]
    table: TableFlags,
}

impl Source {
    /// The table and the rule files.
    pub fn added_files(&self) -> Vec<&Path> {
        self.data.as_deref().into_iter().chain(self.flags.rule_files()).collect()
    }

    /// Every argument that may name a file to read.
    pub fn inputs(&self) -> Vec<&Path> {
        self.link.as_deref().map(Path::new).into_iter().chain(self.added_files()).collect()
    }

    pub fn link(&self) -> Result<Link> {
        let ExperimentFile { link, table: saved } = open(self.link.as_deref().unwrap_or_default())?;
        let given = self.data.as_ref().map(|path| self.load_table(path)).transpose()?;
        let tables: Vec<_> = saved.into_iter().chain(given.clone()).collect();
        let reading = Reading { tables: &tables, despite_damage: self.anyway };
        let mut is_new_table = false;
        let overridden = Link::parse_and_change(&link, reading, |experiment| {
            is_new_table = given.is_some() && experiment.problem.table != given;
            if given.is_some() {
                (experiment.problem.kind, experiment.problem.table) = (ProblemKind::Table, given.clone());
            }
            self.flags.apply(experiment)?;
            if given.is_some() && experiment.problem.kind != ProblemKind::Table {
                refuse!("--data and --problem each name a problem; give one of them");
            }
            Ok(())
        });
        let mut link = overridden.map_err(|error| match error.kind {
            ErrorKind::NeedsFile if given.is_some() => Error::new(
                "the link names another table than --data gives; the file's name, its rows and the table flags \
                 must all be as they were, or give --data the experiment file saved with the link",
            ),
            ErrorKind::NeedsFile => Error::new(
                "this link's table is too large to travel in a link; add --data FILE.magrad, the experiment file \
                 saved with it",
            ),
            _ => error,
        })?;
        if is_new_table {
            self.suit_step_sizes(&mut link.experiment)?;
        }
        Ok(link)
    }

    /// Starts as the page does when it is given a table. A step size typed in `--opt` stays, even a default one.
    fn suit_step_sizes(&self, experiment: &mut Experiment) -> Result<()> {
        let mut suited = experiment.clone();
        apply_problem_defaults(&Experiment::default(), &mut suited)?;
        for (racer, suited) in experiment.racers.iter_mut().zip(suited.racers) {
            if *racer != suited && !self.flags.sets_step_size_of(&racer.optimizer) {
                note(&format!(
                    "`{}` is unstable on this table, so it runs as `{}`.",
                    racer.optimizer, suited.optimizer
                ));
                *racer = suited;
            }
        }
        Ok(())
    }

    fn load_table(&self, path: &Path) -> Result<Table> {
        if !is_experiment_file(path) {
            return self.table.load(path);
        }
        let file =
            ExperimentFile::read(&read_bytes(path, MAX_FILE_BYTES as u64)?).and_then(|file| file.open());
        let table = file.map_err(|error| error.within(&input_name(path)))?.experiment.problem.table;
        table.ok_or_else(|| Error::new(format!("the experiment in {} has no table", path.display())))
    }
}

/// Says so if the link that is about to be printed cannot be replayed alone.
pub fn warn_if_table_stays_behind(experiment: &Experiment) {
    if experiment.table_outside_link().is_some() {
        note(
            "The table is too large to travel in the link; `magrad run --save FILE.magrad` keeps the two together.",
        );
    }
}

/// Looks only at a regular file, since a pipe can be read only once.
fn is_experiment_file(path: &Path) -> bool {
    let mut start = [0; 32];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && ExperimentFile::is_signed(&start)
}

/// The argument as a link, or the saved link or experiment file that it names.
fn open(argument: &str) -> Result<ExperimentFile> {
    let path = Path::new(argument);
    let is_file_name =
        !argument.contains(['=', '#', '%', ':']) && path.extension().is_some_and(|end| end != "html");
    if !path.is_file() && !is_file_name && argument != STDIN {
        return Ok(ExperimentFile { link: argument.to_owned(), table: None });
    }
    let bytes = read_bytes(path, MAX_FILE_BYTES as u64)?;
    if ExperimentFile::is_signed(&bytes) {
        return ExperimentFile::read(&bytes).map_err(|error| error.within(&input_name(path)));
    }
    // A link may be longer than the system allows an argument to be.
    let link = match argument {
        STDIN => decode(&bytes).into_owned(),
        _ if let Saved::Link(link) =
            Saved::of(argument, &decode(&bytes[..bytes.len().min(LINK_FILE_BYTES)])) =>
        {
            link
        }
        _ => {
            refuse!("{argument} holds no experiment or link; if it is a table, give it as --data {argument}")
        }
    };
    if link.trim().is_empty() {
        refuse!("standard input is empty; `-` takes a link or an experiment file from it");
    }
    Ok(ExperimentFile { link, table: None })
}
