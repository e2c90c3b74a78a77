//! A study for other programs: every run as a row of CSV, and the findings too as JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::export::csv::{Field, csv_text};
use crate::race::RunReport;
use crate::study::{Findings, Kind, Study};

#[derive(Serialize)]
struct Whole<'a> {
    study: Kind,
    link: String,
    complete: bool,
    #[serde(flatten)]
    findings: Findings,
    runs: Vec<Run<'a>>,
}

#[derive(Serialize)]
struct Run<'a> {
    /// In the suite.
    #[serde(skip_serializing_if = "Option::is_none")]
    workload: Option<&'static str>,
    name: &'a str,
    /// `tuning` for a run that helps to choose a value, and otherwise `result`.
    role: &'static str,
    seed: u64,
    /// What the study varied.
    changes: BTreeMap<String, f64>,
    #[serde(flatten)]
    report: RunReport,
    seconds: f64,
}

fn runs(study: &Study) -> impl Iterator<Item = Run<'_>> {
    study.runs().map(|(job, run)| {
        let (name, role) =
            (study.name(&job.entrant), if study.is_tuning(&job) { "tuning" } else { "result" });
        let workload = job.entrant.workload().map(|workload| workload.name);
        let changes =
            job.entrant.changes.into_iter().filter_map(|(name, text)| Some((name, text.parse().ok()?)));
        // A run has one racer, so its own label lacks what tells two Adams apart. The study's name has that.
        let report = RunReport { label: name.to_owned(), ..run.report.clone() };
        Run { workload, name, role, seed: job.seed, changes: changes.collect(), report, seconds: run.seconds }
    })
}

/// A number that is not finite, such as the score of a diverged run, is `null`.
pub fn json(study: &Study) -> String {
    let (link, complete) = (study.link().to_fragment(), study.is_complete());
    let whole = Whole {
        study: study.options().kind,
        link,
        complete,
        findings: study.findings(),
        runs: runs(study).collect(),
    };
    serde_json::to_string_pretty(&whole).expect("a study's keys are all text")
}

/// A run without a score has an infinite one, so that a reader's median ranks it last too.
pub fn csv(study: &Study) -> String {
    const BEFORE: [&str; 4] = ["name", "opt", "role", "seed"];
    #[rustfmt::skip]
    const AFTER: [&str; 18] = [
        "score", "steps_done", "first_cost", "last_cost", "cost_last100", "peak_cost", "test_cost", "test_accuracy",
        "mean_r", "geometric_r", "diverged_at", "fingerprint", "seconds", "outcome", "edits",
        "gradients", "costs", "examples",
    ];
    let runs: Vec<Run> = runs(study).collect();
    let mut varied: Vec<&str> = runs.iter().flat_map(|run| run.changes.keys().map(String::as_str)).collect();
    varied.sort_unstable();
    varied.dedup();
    let rows = runs.iter().map(|run| {
        let it = &run.report;
        let mut row: Vec<Field> = run.workload.into_iter().map(Field::from).collect();
        row.extend([run.name.into(), (&it.opt).into(), run.role.into(), run.seed.into()]);
        row.extend(varied.iter().map(|&name| Field::from(run.changes.get(name).copied())));
        row.extend([it.score.unwrap_or(study.metric().worst()).into(), it.steps.into()]);
        let costs = [it.first_cost, it.last_cost, it.cost_last100, it.peak_cost, it.test_cost];
        row.extend(costs.into_iter().chain([it.test_accuracy, it.mean_r, it.geometric_r]).map(Field::from));
        row.extend([it.diverged_at.into(), (&it.fingerprint).into(), run.seconds.into()]);
        let edits: Vec<String> = it.edits.iter().map(ToString::to_string).collect();
        row.extend([it.outcome.name().into(), Cow::from(edits.join(", ")).into()]);
        row.extend([it.counts.gradients, it.counts.costs, it.counts.examples].map(Field::from));
        row
    });
    let workload: &[&str] = if study.options().kind.is_suite() { &["workload"] } else { &[] };
    // A rule may call a parameter `seed` or `score`.
    let is_taken = |name| [workload, &BEFORE, &AFTER].concat().contains(name);
    let varied_columns: Vec<String> = varied
        .iter()
        .map(|name| if is_taken(name) { format!("param.{name}") } else { name.to_string() })
        .collect();
    let varied_columns: Vec<&str> = varied_columns.iter().map(String::as_str).collect();
    csv_text(&[workload, &BEFORE[..], &varied_columns, &AFTER].concat(), rows)
}
