//! A study's results as a readable document, and as CSV, JSON, SVG and Markdown files.

mod comparison;
mod data;
mod document;
mod paper;
mod screen;
mod text;
mod tuning;
mod wording;

pub use data::{csv, json};
pub use document::{Block, Content, Document, Entry, Picture, Table};

use crate::experiment::{Experiment, SETTINGS};
use crate::number::{excerpt, grouped};
use crate::problem::ProblemKind;
use crate::study::{Findings, Job, Outcome, Study, cost_text};

impl Document {
    /// The report on whatever has finished so far.
    pub fn of(study: &Study) -> Self {
        let findings = study.findings();
        let mut document = Self::new(match findings {
            Findings::Compare(_) => "Optimizers compared over many seeds",
            Findings::Sweep(_) => "Optimizers compared after equal tuning",
            Findings::Map(_) => "A heat map over two settings",
            Findings::Paper(_) => "The MAGrad paper, checked",
        });
        document.method.push(setting(study.experiment()));
        match &findings {
            Findings::Compare(found) => {
                comparison::verdict(&mut document, found);
                comparison::describe(&mut document, found);
            }
            Findings::Sweep(found) => tuning::describe_sweep(&mut document, found),
            Findings::Map(found) => tuning::describe_map(&mut document, found, study.is_complete()),
            Findings::Paper(found) => paper::describe(&mut document, found, study.options()),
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
    let row = |(job, outcome): (&Job, &Outcome)| {
        let score = cost_text(outcome.score(study.metric()));
        [study.name(&job.entrant).to_owned(), job.seed.to_string(), score, outcome.report.opt.clone()]
            .map(Entry::from)
            .into()
    };
    Table::new("Finished so far", &["Racer", "Seed", "Score", "Settings"], study.runs().map(row))
}

/// The problem and its settings, as one sentence.
fn setting(experiment: &Experiment) -> String {
    const ALWAYS: [&str; 2] = ["hidden", "batch"];
    const NEVER: [&str; 4] = ["seed", "steps", "problem", "points"];
    let shown =
        SETTINGS.iter().filter(|setting| setting.applies(experiment) && !NEVER.contains(&setting.key));
    let shown = shown.filter(|setting| ALWAYS.contains(&setting.key) || !setting.is_default(experiment));
    let settings: String =
        shown.map(|setting| format!(", {} {}", setting.key, setting.get(experiment))).collect();
    let problem = match (experiment.problem.kind, &experiment.problem.table) {
        (ProblemKind::Table, Some(table)) => format!("the table {}", excerpt(&table.name)),
        (kind, _) => kind.names().0.to_owned(),
    };
    let credit = experiment.problem.kind.credit().map_or_else(String::new, |credit| format!(" {credit}"));
    format!("The problem is {problem}, for {} steps{settings}.{credit}", grouped(experiment.steps))
}
