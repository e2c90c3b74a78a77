//! `magrad compare`, `magrad sweep`, `magrad suite` and `magrad paper`.

mod flags;
pub mod threads;

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use crate::experiment::{Experiment, Link};
use crate::export::experiment_file::check_reopens;
use crate::plot::Theme;
use crate::report::{self, Document};
use crate::study::{Estimate, Kind, Options, PAPER_SETTINGS, Study};
use crate::{Result, refuse};

use crate::cli::cores::{Threads, cores};
use crate::cli::io::svg_path;
use crate::cli::output::{all_written, check_outputs, note, print, write_text};
use crate::cli::source::{Source, warn_if_table_stays_behind};
use flags::StudyFlags;

/// What shells report for a program stopped by Ctrl-C.
pub const INTERRUPTED: i32 = 130;

// The arguments of a study of some racers, for `Kind::ALL[KIND]`.
#[derive(clap::Args)]
pub struct OfRace<const KIND: usize> {
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    options: StudyFlags<KIND>,
    #[command(flatten)]
    source: Source,
}

pub type Compare = OfRace<{ Kind::Compare as usize }>;
pub type Sweep = OfRace<{ Kind::Sweep as usize }>;

#[derive(clap::Args)]
pub struct Suite {
    /// Race MAGrad against AdaGrad, AdamW, Muon, SOAP and Schedule-Free, as the Paper tab's "Beyond the zebra" does
    #[arg(long)]
    paper: bool,
    #[command(flatten)]
    rest: OfRace<{ Kind::Suite as usize }>,
}

#[derive(clap::Args)]
pub struct Paper {
    /// A link from the page's Paper tab; quote it, since it holds `&`
    link: Option<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    options: StudyFlags<{ Kind::Paper as usize }>,
}

impl<const KIND: usize> OfRace<KIND> {
    fn plan(&self, link: &Link, kind: Kind) -> Result<Study> {
        Study::new(link.experiment.clone(), self.options.over(Options::from_link(link, Some(kind))?)?)
    }

    fn run_planned(self, study: Study) -> Result<()> {
        self.running.run(study, &self.source.inputs())
    }
}

impl Compare {
    pub fn run(self) -> Result<()> {
        self.plan(&self.source.link()?, Kind::Compare).and_then(|study| self.run_planned(study))
    }
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let link = self.source.link()?;
        let kind = match Options::from_link(&link, None)?.kind {
            _ if self.options.has("against") => Kind::Map,
            _ if self.options.has("over") => Kind::Over,
            kind @ (Kind::Map | Kind::Over) => kind,
            _ => Kind::Sweep,
        };
        self.plan(&link, kind).and_then(|study| self.run_planned(study))
    }
}

impl Suite {
    pub fn run(self) -> Result<()> {
        let link = self.rest.source.link()?;
        let is_papers = self.paper || Options::from_link(&link, None)?.kind == Kind::Beyond;
        if is_papers && link.experiment != Experiment::default() {
            refuse!("--paper brings its own racers, seed and workloads; leave it out to race yours");
        }
        let study = self.rest.plan(&link, if is_papers { Kind::Beyond } else { Kind::Suite })?;
        if !is_papers && *study.experiment() != link.experiment {
            note(
                "The suite takes only the seed and the racers. Its workloads set the rest, and mid-run changes are left out.",
            );
        }
        self.rest.run_planned(study)
    }
}

impl Paper {
    pub fn run(self) -> Result<()> {
        let link = Link::parse(self.link.as_deref().unwrap_or_default())?;
        let mut options = Options::from_link(&link, Some(Kind::Paper))?;
        if self.link.is_some() && Options::from_link(&link, None)?.kind != Kind::Paper {
            note(&format!(
                "This is a link to a race. The paper's study takes only its {}.",
                PAPER_SETTINGS.join(", ")
            ));
            for key in PAPER_SETTINGS.into_iter().filter(|key| link.extra(&format!("study.{key}")).is_none())
            {
                options.set(key, &link.experiment.get(key)?)?;
            }
        }
        self.running.run(Study::new(link.experiment, self.options.over(options)?)?, &[])
    }
}

/// How a study runs, and where its results go.
#[derive(clap::Args)]
struct Running {
    /// Print the findings and every run as JSON
    #[arg(long)]
    json: bool,

    /// Write every run as a row
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Draw the charts
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,

    /// Write a Markdown report, with the link and the method
    #[arg(long, value_name = "FILE.md")]
    report: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,

    /// Start a long study without asking
    #[arg(long, short)]
    yes: bool,
}

impl Running {
    fn run(self, mut study: Study, inputs: &[&Path]) -> Result<()> {
        check_outputs(&[&self.csv, &self.plot, &self.report], inputs)?;
        check_reopens(&study.link())?;
        study.caveat().inspect(|caveat| note(caveat));
        let threads = self.threads.count();
        let estimate = study.estimate(threads.min(cores()));
        if estimate.is_long() && !self.yes {
            ask_first(estimate)?;
        }
        // Whatever stops the study, the runs that finished are reported.
        let ending = threads::run(&mut study, threads);
        warn_if_table_stays_behind(study.experiment());
        self.deliver(&study)?;
        ending?;
        if !study.is_complete() {
            note(&format!(
                "Stopped after {}; these results are from the finished ones.",
                study.progress(0.0).counted()
            ));
            std::process::exit(INTERRUPTED);
        }
        Ok(())
    }

    fn deliver(&self, study: &Study) -> Result<()> {
        let (document, link) = (Document::of(study), format!("#{}", study.link().to_fragment()));
        all_written([
            write_text(&self.csv, || report::csv(study)),
            write_text(&self.plot, || document.svg(Theme::default())),
            write_text(&self.report, || document.markdown(&link)),
            if self.json {
                print(&report::json(study))
            } else {
                print(format!("{}\n\nLink: {link}", document.plain_text()).trim_start())
            },
        ])
    }
}

pub fn ask_first(estimate: Estimate) -> Result<()> {
    if !stdin().is_terminal() {
        refuse!("this study takes {estimate}; add --yes to run it");
    }
    note(&format!("This study takes {estimate}. Ctrl-C stops it and keeps what has finished. Run it? [y/N]"));
    let answer = stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    if !["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        refuse!("the study was not started");
    }
    Ok(())
}
