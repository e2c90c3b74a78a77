//! A study's results as a readable document, and as CSV, JSON, SVG and Markdown files.

mod comparison;
mod data;
mod document;
mod heat_map;
mod paper;
mod screen;
mod search;
mod suite;
mod text;
mod trend;
mod tuning;
mod wording;

pub use data::{csv, json};
pub use document::{Block, Content, Document, Entry, Picture, Table};
pub(crate) use screen::ScreenBlock;

use crate::experiment::SETTINGS;
use crate::number::{excerpt, grouped};
use crate::problem::ProblemKind;
use crate::study::{Detail, Findings, Job, Run, Study};

impl Document {
    /// The report on whatever has finished so far.
    pub fn of(study: &Study) -> Self {
        let findings = study.findings();
        let mut document = Self::new(match findings {
            Findings::Compare(_) => "Optimizers compared over many seeds",
            Findings::Sweep(_) | Findings::Joint(_) => "Optimizers compared after equal tuning",
            Findings::Map(_) => "A heat map over two settings",
            Findings::Paper(_) => "The MAGrad paper, checked",
            Findings::Over(_) => "The score against one setting",
            Findings::Suite(_) => "Optimizers compared on a suite of small workloads",
        });
        document.method.extend((!study.options().kind.is_suite()).then(|| setting(study)));
        match &findings {
            Findings::Compare(found) => {
                comparison::verdict(&mut document, found);
                comparison::describe(&mut document, found);
            }
            Findings::Sweep(found) => tuning::describe_sweep(&mut document, found, study),
            Findings::Map(found) => heat_map::describe(&mut document, found, study),
            Findings::Paper(found) => paper::describe(&mut document, found, study.options()),
            Findings::Joint(found) => search::describe(&mut document, found, study),
            Findings::Over(found) => trend::describe(&mut document, found, study),
            Findings::Suite(found) => suite::describe(&mut document, found),
        }
        if document.blocks.is_empty() {
            document.table(first_runs(study));
        }
        if !study.is_complete() {
            document.mark_provisional();
        }
        document
    }

    /// A test that is looked at again and again as results arrive errs more often than its level says.
    fn mark_provisional(&mut self) {
        if let Some(Block::Verdict { text }) = self.blocks.first_mut() {
            text.insert_str(0, "Provisional. ");
        }
        self.method.push("The study did not finish, so its verdicts are provisional.".into());
    }

    /// The verdict, or failing that the title.
    pub fn headline(&self) -> &str {
        match self.blocks.first() {
            Some(Block::Verdict { text }) => text,
            _ => &self.title,
        }
    }
}

/// What there is to show before enough runs have finished to set any side by side.
fn first_runs(study: &Study) -> Table {
    const MOST_ROWS: usize = 200;
    let row = |(job, run): (Job, &Run)| {
        let (name, score) = (study.name(&job.entrant), study.metric().text(run.score(study.metric())));
        [name.to_owned(), job.seed.to_string(), score, study.recipe(&job.entrant)]
    };
    let runs = study.runs().filter(|(job, _)| job.detail != Detail::Pilot);
    Table::new("Finished so far", &["Racer", "Seed", "Score", "Settings"], runs.take(MOST_ROWS).map(row))
}

/// The problem and those of its settings that every run shares, as one sentence.
fn setting(study: &Study) -> String {
    const ALWAYS: [&str; 2] = ["hidden", "batch"];
    const NEVER: [&str; 4] = ["seed", "steps", "problem", "points"];
    let (experiment, varied) = (study.experiment(), study.varied_settings());
    let is_fixed = |key: &str| !varied.contains(&key);
    let shown =
        SETTINGS.iter().filter(|it| it.applies(experiment) && !NEVER.contains(&it.key) && is_fixed(it.key));
    let shown = shown.filter(|setting| ALWAYS.contains(&setting.key) || !setting.is_default(experiment));
    let settings: String =
        shown.map(|setting| format!(", {} {}", setting.key, setting.get(experiment))).collect();
    let steps =
        if is_fixed("steps") { format!(", for {} steps", grouped(experiment.steps)) } else { String::new() };
    let network = if is_fixed("hidden") { "" } else { ", with one hidden layer of each width" };
    let problem = match (experiment.problem.kind, &experiment.problem.table) {
        (ProblemKind::Table, Some(table)) => format!("the table {}", excerpt(&table.name)),
        (kind, _) => kind.names().0.to_owned(),
    };
    let credit = experiment.problem.kind.credit().map_or_else(String::new, |credit| format!(" {credit}"));
    format!("The problem is {problem}{steps}{settings}{network}.{credit}")
}
