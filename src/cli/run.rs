//! `magrad run`: one race.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::classroom::Goal;
use crate::experiment::{Description, Link, Replay};
use crate::export::experiment_file::{ExperimentFile, check_reopens};
use crate::export::steps::StepsCsv;
use crate::export::terminal::{printable, table};
use crate::export::trained::write_npz;
use crate::number::{self, rounded};
use crate::plot::{Poster, Theme, svg};
use crate::race::{Confirmation, MEASURES, Measure, Metric, Race, Recording, Report, RunReport, ScoreChoice};
use crate::{Result, refuse};

use crate::cli::cores::Threads;
use crate::cli::gif::GifFlags;
use crate::cli::io::{CHUNK, progress_bar, svg_path};
use crate::cli::output::{
    Output, all_written, check_outputs, note, print, print_json, write_file, write_text,
};
use crate::cli::source::{Source, warn_if_table_stays_behind};

#[derive(clap::Args)]
pub struct Run {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Print JSON that includes each racer's weights, as one flat array
    #[arg(long)]
    weights: bool,

    #[arg(long, value_name = "NAMES", value_delimiter = ',', help = measure_help())]
    measure: Vec<String>,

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

    /// What the racers are ranked by: train, test, early-stopped, accuracy or to-target [default: train on fresh
    /// batches, early-stopped on a fixed set or a table]
    #[arg(long, value_name = "SCORE", value_parser = |text: &str| Metric::parse(text).map_err(|error| error.message))]
    score: Option<Metric>,

    /// The test cost that `--score to-target` times the racers to [default: one that the good racers reach]
    #[arg(long, value_name = "COST", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| number::parse(text).map_err(|error| error.message))]
    target: Option<f64>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    gif: GifFlags,
}

fn measure_help() -> String {
    let names: Vec<&str> = MEASURES.iter().map(|measure| &*measure.name).collect();
    format!(
        "Also record these, for every output: {}, or a name that a racer's rule assigns",
        names.join(", ")
    )
}

impl Run {
    pub fn run(self) -> Result<()> {
        let mut link = self.source.link()?;
        let choice = self.score_choice(&link)?;
        choice.write_to(&mut link);
        check_outputs(&[&self.csv, &self.plot, &self.npz, &self.gif.path], &self.source.inputs())?;
        // An experiment file may be saved over itself.
        check_outputs(
            &[&self.csv, &self.plot, &self.npz, &self.gif.path, &self.save],
            &self.source.added_files(),
        )?;
        let gif = self.gif.plan(&link)?;
        let recording = match (self.plot.as_ref().or(self.gif.path.as_ref()), &self.csv) {
            (Some(_), _) => Recording::Everything,
            (None, Some(_)) => Recording::Tests,
            (None, None) => Recording::Costs,
        };
        // As in the page, an assignment's goal ranks the racers for a reader, if the problem has its score.
        let shown = if self.prints_json() { choice } else { Goal::score_choice(&link)? };
        let mut race = Race::judged(link.experiment.clone(), recording, shown)
            .or_else(|_| Race::judged(link.experiment, recording, choice))?;
        race.use_threads(self.threads.count());
        self.watch_measures(&mut race)?;
        check_reopens(&final_link(&race, &link.extras))?;
        if self.save.is_none() {
            warn_if_table_stays_behind(race.experiment());
        }

        let mut csv = self.csv.as_deref().map(Output::create);
        train(&mut race, link.replay.as_ref(), csv.as_mut())
            .expect("an output keeps its failure for `finish`");

        let link = final_link(&race, &link.extras);
        all_written([
            csv.map_or(Ok(()), Output::finish),
            write_file(&self.save, |out| out.write_all(&ExperimentFile::write(&link))),
            write_file(&self.npz, |out| write_npz(out, &link, &race)),
            write_text(&self.plot, || svg(&Poster(&race), Poster(&race).size(), Theme::default())),
            self.print(&mut race, &link.extras, choice),
            // Last, since it moves the race and may have it record another measure.
            gif.map_or(Ok(()), |gif| self.gif.write(gif, &mut race)),
        ])
    }

    fn watch_measures(&self, race: &mut Race) -> Result<()> {
        for name in &self.measure {
            race.watch(&Measure::find(name, &race.experiment().racers)?);
        }
        race.watched()
            .iter()
            .filter_map(|measure| race.left_out(measure))
            .for_each(|it| note(&printable(&it)));
        Ok(())
    }

    /// The link's score and target, overridden by the flags.
    fn score_choice(&self, link: &Link) -> Result<ScoreChoice> {
        let linked = ScoreChoice::from_link(link)?;
        let choice =
            ScoreChoice { metric: self.score.or(linked.metric), target: self.target.or(linked.target) };
        if self.target.is_some() && !choice.metric.is_some_and(Metric::needs_target) {
            refuse!("--target has no effect without --score to-target");
        }
        Ok(choice)
    }

    fn prints_json(&self) -> bool {
        self.json || self.weights
    }

    fn print(&self, race: &mut Race, extras: &[(String, String)], choice: ScoreChoice) -> Result<()> {
        // The printed link can be handed in, so it keeps the assignment.
        let class_keys: Vec<_> =
            extras.iter().filter(|(key, _)| key.starts_with("class.")).cloned().collect();
        let mut link = final_link(race, &class_keys);
        choice.write_to(&mut link);
        let report = Report { link: link.to_fragment(), ..race.report(self.weights) };
        if self.prints_json() { print_json(&report) } else { print(&describe(&report, race)) }
    }
}

/// The link at the race's last step. Before the race has run, its fingerprints are only of the right length.
fn final_link(race: &Race, extras: &[(String, String)]) -> Link {
    let link = race.link();
    let replay = link.replay.map(|replay| Replay { step: race.experiment().steps, ..replay });
    Link { replay, extras: extras.to_vec(), ..link }
}

/// Runs to the last step, stopping on the way to compare with the link's fingerprints.
fn train(race: &mut Race, replay: Option<&Replay>, csv: Option<&mut Output>) -> io::Result<()> {
    let steps = race.experiment().steps;
    let bar = progress_bar(steps, "steps");
    let mut csv = csv.map(|out| StepsCsv::new(out, race)).transpose()?;
    let mut go_to = |race: &mut Race, step| -> io::Result<()> {
        while !match &mut csv {
            Some(csv) => csv.advance(race, step, CHUNK)?,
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
            bar.suspend(|| note(&confirmation.sentence(replay.step)));
        }
    }
    go_to(race, steps)?;
    bar.finish_and_clear();
    csv.map(StepsCsv::finish).transpose().map(drop)
}

fn describe(report: &Report, race: &Race) -> String {
    let header = [
        "Racer",
        "Optimizer",
        &format!("Score ({})", report.score.name()),
        "First cost",
        "Peak",
        "Last 100",
        "Test cost",
        "Accuracy",
        "Mean r",
        "Geometric r",
        "Fingerprint",
    ];
    let racers = race.experiment().describe_racers();
    let mut rows: Vec<Vec<String>> = [header.map(Into::into).into()]
        .into_iter()
        .chain(report.runs.iter().zip(&racers).map(|(run, racer)| row(run, racer, report.score)))
        .collect();
    for measure in race.watched() {
        rows[0].push(format!("Last {}", measure.name));
        for (row, racer) in rows[1..].iter_mut().zip(race.racers()) {
            row.push(racer.history().readings(measure).last().map_or("-".into(), |it| rounded(it.value, 4)));
        }
    }
    let mut lines = vec![table(&rows), String::new()];
    lines.extend(
        [&report.verdict.sentence].into_iter().chain(&report.overfitting).map(|line| printable(line)),
    );
    for (run, racer) in report.runs.iter().zip(race.racers()) {
        let row = if run.diverged_at.is_some() { " Its row shows the step before." } else { "" };
        lines.extend(
            run.outcome
                .advice(racer)
                .map(|advice| printable(&format!("{}. {}.{row}", run.label, advice.trim_end_matches('.')))),
        );
    }
    lines.push(format!("Link: #{}", report.link));
    lines.join("\n")
}

fn row(run: &RunReport, racer: &Description, metric: Metric) -> Vec<String> {
    let label = &racer.label;
    let shown = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let number = |value: Option<f64>, digits| shown(value.map(|value| rounded(value, digits)));
    let costs = [run.first_cost, run.peak_cost, run.cost_last100, run.test_cost].map(|cost| number(cost, 4));
    let accuracy = shown(run.test_accuracy.map(|share| format!("{:.1}%", 100.0 * share)));
    let ratios = [run.mean_r, run.geometric_r].map(|r| number(r, 6));
    let name = run.outcome.words().map_or(label.clone(), |words| format!("{label} ({words})"));
    [name, racer.recipe(), metric.text(run.score.unwrap_or(metric.worst()))]
        .into_iter()
        .chain(costs)
        .chain([accuracy])
        .chain(ratios)
        .chain([run.fingerprint.clone()])
        .collect()
}
