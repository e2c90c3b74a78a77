//! A class's hand-ins as a table. The caller replays each job; nothing that a link claims is believed.

use std::collections::HashMap;

use serde::Serialize;

use super::Assignment;
use super::hand_in::{HandIn, read_hand_ins};
use crate::experiment::{Experiment, Link};
use crate::export::csv::csv_text;
use crate::race::{Race, Recording, Report};
use crate::{Error, ErrorKind, Result, refuse};

/// A hand-in may always take this many multiply-adds, which is about a minute,
const WORK_ALWAYS_ALLOWED: f64 = 1e12;
/// or this many times the assignment's own race.
const WORK_FACTOR: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Met,
    Missed,
    /// Within the rules of an assignment that has no goal.
    Replayed,
    OutsideRules,
    /// The link is missing, damaged, invalid or too much work.
    NotRun,
    Waiting,
}

impl Status {
    const ALL: [Self; 6] =
        [Self::Met, Self::Missed, Self::Replayed, Self::OutsideRules, Self::NotRun, Self::Waiting];

    pub fn title(self) -> &'static str {
        match self {
            Self::Met => "Goal met",
            Self::Missed => "Goal missed",
            Self::Replayed => "Within the rules",
            Self::OutsideRules => "Outside the rules",
            Self::NotRun => "Not run",
            Self::Waiting => "Waiting",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Where the hand-in starts in the text, counted from 1.
    pub line: usize,
    pub name: String,
    pub status: Status,
    /// The best racer's value of [`Assignment::measure`] at the last step.
    pub score: Option<f64>,
    /// The best racer.
    pub opt: Option<String>,
    pub notes: Vec<String>,
    /// The experiment that was replayed.
    pub link: Option<String>,
}

pub struct Marking {
    assignment: Assignment,
    rows: Vec<Row>,
    jobs: Vec<String>,
    /// For each job, the rows that handed in that very experiment.
    rows_of_job: Vec<Vec<usize>>,
}

impl Marking {
    /// Reads the hand-ins and holds each to the assignment's rules. A bad one becomes a row that says why.
    pub fn new(assignment: Assignment, hand_ins: &str) -> Result<Self> {
        let hand_ins = read_hand_ins(hand_ins, &assignment)?;
        let own_work = work_of(&assignment.experiment)?;
        Ok(Self::of(assignment, own_work, hand_ins))
    }

    /// The row that `handed` would get, given the `report` of its last step if it has been run.
    pub fn preview(assignment: Assignment, handed: Experiment, report: Option<Report>) -> Row {
        // A student's copy no longer has the lecturer's table once they are free to leave it, and do.
        let own_work = work_of(&assignment.experiment).unwrap_or(0.0);
        let hand_in = HandIn { line: 1, name: String::new(), link: Ok(handed.into()), remark: None };
        let mut marking = Self::of(assignment, own_work, vec![hand_in]);
        if let Some(report) = report.filter(|_| !marking.jobs.is_empty()) {
            marking.record(0, Ok(report));
        }
        marking.rows.remove(0)
    }

    fn of(assignment: Assignment, own_work: f64, hand_ins: Vec<HandIn>) -> Self {
        let most_work = WORK_ALWAYS_ALLOWED.max(WORK_FACTOR * own_work);
        let mut marking = Self { assignment, rows: Vec::new(), jobs: Vec::new(), rows_of_job: Vec::new() };
        let mut job_of_link = HashMap::new();
        for HandIn { line, name, link, remark } in hand_ins {
            let mut row = Row {
                line,
                name,
                status: Status::Waiting,
                score: None,
                opt: None,
                notes: Vec::new(),
                link: None,
            };
            if let Err(error) =
                link.and_then(|link| marking.enter(&mut row, link.experiment, most_work, &mut job_of_link))
            {
                row.refuse(error);
            }
            row.notes.extend(remark);
            marking.rows.push(row);
        }
        marking
    }

    fn enter(
        &mut self,
        row: &mut Row,
        experiment: Experiment,
        most_work: f64,
        job_of_link: &mut HashMap<String, usize>,
    ) -> Result<()> {
        row.notes = self.assignment.departures(&experiment);
        if !row.notes.is_empty() {
            row.status = Status::OutsideRules;
        }
        let link = row.link.insert(Link::from(experiment.clone()).to_fragment());
        if let Some(&job) = job_of_link.get(link) {
            row.notes
                .push(format!("the same experiment as line {}", self.rows[self.rows_of_job[job][0]].line));
            self.rows_of_job[job].push(self.rows.len());
        } else if work_of(&experiment)? > most_work {
            refuse!(
                "not replayed: it is over {WORK_FACTOR} times the assignment's work, and would hold up the rest"
            );
        } else {
            job_of_link.insert(link.clone(), self.jobs.len());
            self.jobs.push(link.clone());
            self.rows_of_job.push(vec![self.rows.len()]);
        }
        Ok(())
    }

    pub fn assignment(&self) -> &Assignment {
        &self.assignment
    }

    /// The links to run to their last step, each once however many handed it in.
    pub fn jobs(&self) -> &[String] {
        &self.jobs
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Takes the outcome of one of [`Self::jobs`], and gives the places of the rows that it settles.
    pub fn record(&mut self, job: usize, outcome: Result<Report>) -> &[usize] {
        for &place in &self.rows_of_job[job] {
            match &outcome {
                Ok(report) => self.rows[place].score(report, &self.assignment),
                Err(error) => self.rows[place].refuse(error.clone()),
            }
        }
        &self.rows_of_job[job]
    }

    /// "Goal met: 12. Goal missed: 3."
    pub fn summary(&self) -> String {
        let counts = Status::ALL
            .map(|status| (status.title(), self.rows.iter().filter(|row| row.status == status).count()));
        let parts: Vec<_> = counts
            .iter()
            .filter(|(_, count)| *count > 0)
            .map(|(title, count)| format!("{title}: {count}."))
            .collect();
        parts.join(" ")
    }

    /// The table for reading: its header, then [`Self::cells`] of each row.
    pub fn header(&self) -> [String; 6] {
        let title = self.assignment.measure().title;
        ["Line", "Name", "Result", &(title[..1].to_uppercase() + &title[1..]), "Best racer", "Notes"]
            .map(Into::into)
    }

    pub fn cells(&self, row: &Row) -> [String; 6] {
        let score = row.score.map(|score| self.assignment.measure().show(score)).unwrap_or_default();
        let opt = row.opt.clone().unwrap_or_default();
        [row.line.to_string(), row.name.clone(), row.status.title().into(), score, opt, row.notes.join("; ")]
    }

    pub fn csv(&self) -> String {
        let rows = self.rows.iter().map(|Row { line, name, status, score, opt, notes, link }| {
            let (result, notes) = (status.title(), notes.join("; "));
            [
                (*line).into(),
                name.into(),
                result.into(),
                (*score).into(),
                opt.as_ref().into(),
                notes.into(),
                link.as_ref().into(),
            ]
        });
        csv_text(&["line", "name", "result", self.assignment.measure().key, "opt", "notes", "link"], rows)
    }
}

impl Row {
    fn score(&mut self, report: &Report, assignment: &Assignment) {
        let best = assignment.measure().best(&report.runs);
        (self.opt, self.score) = best.map(|(run, score)| (run.opt.clone(), score)).unzip();
        if report.runs.iter().all(|run| run.diverged_at.is_some()) {
            self.notes.push("every racer diverged".into());
        }
        self.status = match assignment.goal {
            _ if self.status == Status::OutsideRules => return,
            Some(goal) if self.score.is_some_and(|score| goal.is_met_by(score)) => Status::Met,
            Some(_) => Status::Missed,
            None => Status::Replayed,
        };
    }

    fn refuse(&mut self, error: Error) {
        if self.status != Status::OutsideRules {
            self.status = Status::NotRun;
        }
        self.notes.push(match error.kind {
            ErrorKind::Invalid => error.message,
            ErrorKind::Damaged => "the link is cut short or edited; ask for it again".into(),
            ErrorKind::NeedsFile => "it uses a table that is not the assignment's".into(),
        });
    }
}

fn work_of(experiment: &Experiment) -> Result<f64> {
    let race = Race::new(experiment.clone(), Recording::Costs)?;
    let step_work: u64 = (0..experiment.racers.len()).map(|racer| race.step_work(racer)).sum();
    Ok(step_work as f64 * experiment.steps as f64)
}
