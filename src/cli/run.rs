//! `magrad run`: one race.

use std::fs::File;
use std::path::PathBuf;

use crate::Result;
use crate::experiment::{Description, Link, Replay};
use crate::export::experiment_file::ExperimentFile;
use crate::export::steps::StepsCsv;
use crate::export::terminal::table;
use crate::export::trained::Trained;
use crate::number::{grouped, rounded};
use crate::plot::{Poster, Theme, svg};
use crate::race::{Confirmation, Race, Recording, Report, RunReport};

use crate::cli::io::{check_outputs, failed, print, print_json, progress_bar, svg_path, write_file};
use crate::cli::source::{Source, warn_if_table_stays_behind};

/// About 30 ms of work between updates of the progress bar.
const CHUNK: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub struct Run {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Print JSON that includes each racer's weights, as one flat array
    #[arg(long)]
    weights: bool,

    /// Write every racer's cost and r at every step
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Draw the cost, r and the maps
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,

    /// Write the trained weights and their predictions, for numpy.load
    #[arg(long, value_name = "FILE.npz")]
    npz: Option<PathBuf>,

    /// Write an experiment file, which holds the link and its table, however large
    #[arg(long, value_name = "FILE.magrad")]
    save: Option<PathBuf>,

    #[command(flatten)]
    source: Source,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let link = self.source.link()?;
        check_outputs(&[&self.csv, &self.plot, &self.npz], &self.source.inputs())?;
        // An experiment file may be saved over itself.
        check_outputs(&[&self.csv, &self.plot, &self.npz, &self.save], &self.source.added_files())?;
        let recording = if self.plot.is_some() { Recording::Everything } else { Recording::Costs };
        let mut race = Race::new(link.experiment, recording)?;
        self.train(&mut race, link.replay.as_ref())?;
        if let Some(path) = &self.plot {
            let poster = Poster(&race);
            write_file(path, svg(&poster, poster.size(), Theme::default()))?;
        }
        self.export(&race, Link { extras: link.extras, ..race.link() })?;
        let report = race.report(self.weights);
        if self.json || self.weights {
            print_json(&report)
        } else {
            print(&describe(&report, &race.experiment().describe_racers()))
        }
    }

    fn export(&self, race: &Race, link: Link) -> Result<()> {
        if let Some(path) = &self.save {
            write_file(path, ExperimentFile::write(&link))?;
        } else {
            warn_if_table_stays_behind(&link.experiment);
        }
        self.npz.iter().try_for_each(|path| write_file(path, Trained::of(race).to_npz(&link, race.problem())))
    }

    /// Runs to the last step, stopping on the way to compare with the link's fingerprints.
    fn train(&self, race: &mut Race, replay: Option<&Replay>) -> Result<()> {
        let steps = race.experiment().steps;
        let bar = progress_bar(steps, "steps");
        let csv_path = self.csv.clone().unwrap_or_default();
        let csv_failed = failed("write", &csv_path);
        let csv = self.csv.as_ref().map(|path| StepsCsv::new(File::create(path)?, race));
        let mut csv = csv.transpose().map_err(&csv_failed)?;
        let mut go_to = |race: &mut Race, step| -> Result<()> {
            while !match &mut csv {
                Some(csv) => csv.advance(race, step, CHUNK).map_err(&csv_failed)?,
                None => race.advance(step, CHUNK),
            } {
                bar.set_position(race.step());
            }
            Ok(())
        };
        if let Some(replay) = replay {
            go_to(race, replay.step)?;
            let confirmation = race.confirm(replay);
            if confirmation != Confirmation::Unchecked {
                bar.suspend(|| eprintln!("{}", confirmation.sentence(replay.step)));
            }
        }
        go_to(race, steps)?;
        bar.finish_and_clear();
        csv.map(StepsCsv::finish).transpose().map(drop).map_err(&csv_failed)
    }
}

fn describe(report: &Report, racers: &[Description]) -> String {
    let header = [
        "Racer",
        "Optimizer",
        "First cost",
        "Peak",
        "Last 100",
        "Test cost",
        "Accuracy",
        "Mean r",
        "Geometric r",
        "Fingerprint",
    ];
    let rows: Vec<Vec<String>> =
        [header.map(Into::into).into()].into_iter().chain(report.runs.iter().zip(racers).map(row)).collect();
    let mut lines = vec![table(&rows), String::new()];
    for run @ RunReport { label, .. } in &report.runs {
        if let Some(step) = run.diverged_at {
            lines.push(format!(
                "{label} diverged at step {}: its numbers stopped being finite, so its row shows the step before. Try a smaller lr.",
                grouped(step)
            ));
        }
    }
    lines.push(format!("Link: #{}", report.link));
    lines.join("\n")
}

fn row((run, racer): (&RunReport, &Description)) -> Vec<String> {
    let label = &racer.label;
    let shown = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let number = |value: Option<f64>, digits| shown(value.map(|value| rounded(value, digits)));
    let costs = [run.first_cost, run.peak_cost, run.cost_last100, run.test_cost].map(|cost| number(cost, 4));
    let accuracy = shown(run.test_accuracy.map(|share| format!("{:.1}%", 100.0 * share)));
    let ratios = [run.mean_r, run.geometric_r].map(|r| number(r, 6));
    let name = if run.diverged_at.is_some() { format!("{label} (diverged)") } else { label.clone() };
    [name, racer.recipe()]
        .into_iter()
        .chain(costs)
        .chain([accuracy])
        .chain(ratios)
        .chain([run.fingerprint.clone()])
        .collect()
}
