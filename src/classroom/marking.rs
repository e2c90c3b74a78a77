//! A class's hand-ins as a table. The caller replays each job; nothing that a link claims is believed.

use std::collections::HashMap;

use serde::Serialize;

use super::hand_in::{HandIn, PassedOver, read_hand_ins};
use super::{Assignment, Goal};
use crate::experiment::{Description, Experiment, Link};
use crate::export::csv::spreadsheet_text;
use crate::number::excerpt;
use crate::race::{Judge, Metric, Outcome, Race, Recording, Report, RunReport, ScoreChoice};
use crate::{Error, ErrorKind, Result, refuse};

/// A hand-in may always take this many multiply-adds, which is about a minute,
const WORK_ALWAYS_ALLOWED: f64 = 1e12;
/// or this many times the assignment's own race.
const WORK_FACTOR: f64 = 20.0;

/// A hand-in's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Within the rules, and a racer beat the goal.
    Met,
    /// Within the rules, and no racer beat the goal.
    Missed,
    /// Within the rules of an assignment that has no goal.
    Replayed,
    /// Something locked or hidden was changed.
    OutsideRules,
    /// The link is damaged, invalid or too much work.
    NotRun,
    /// Not replayed yet.
    Waiting,
}

impl Status {
    const ALL: [Self; 6] =
        [Self::Met, Self::Missed, Self::Replayed, Self::OutsideRules, Self::NotRun, Self::Waiting];

    /// Its name in the table.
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

/// One hand-in.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// Where the hand-in starts in the text, counted from 1.
    pub line: usize,
    /// From the link or, if that has none, from beside it.
    pub name: String,
    /// The result.
    pub status: Status,
    /// The best racer's value of the goal's measure or, with no goal, its usual score.
    pub score: Option<f64>,
    /// The best racer.
    pub opt: Option<String>,
    /// The best racer, with its mid-run changes.
    pub recipe: Option<String>,
    /// Why it has its result, and anything else that the lecturer should know.
    pub notes: Vec<String>,
    /// Whether the link says that it was made for another assignment.
    pub other_assignment: bool,
    /// The experiment that was replayed.
    pub link: Option<String>,
}

/// A check of a class's hand-ins against one assignment.
pub struct Marking {
    passed_over: PassedOver,
    /// Scores the hand-ins of an assignment that has no goal.
    judge: Judge,
    assignment: Assignment,
    rows: Vec<Row>,
    jobs: Vec<String>,
    /// For each job, the rows that handed in that very experiment.
    rows_of_job: Vec<Vec<usize>>,
}

impl Marking {
    /// Reads the hand-ins and holds each to the assignment's rules. A bad one becomes a row that says why.
    pub fn new(assignment: Assignment, hand_ins: &str) -> Result<Self> {
        let (hand_ins, passed_over) = read_hand_ins(hand_ins, &assignment)?;
        let own_work = work_of(&assignment.experiment)?;
        let judge = usual_judge(&assignment.experiment)?;
        Ok(Self { passed_over, ..Self::of(assignment, judge, own_work, hand_ins) })
    }

    /// The row that `handed` would get, given the `report` of its last step if it has been run.
    pub fn preview(assignment: Assignment, handed: Experiment, report: Option<Report>) -> Result<Row> {
        // A student's copy no longer has the lecturer's table once they are free to leave it, and do.
        let own_work = work_of(&assignment.experiment).unwrap_or(0.0);
        let judge = usual_judge(&handed)?;
        let hand_in = HandIn { line: 1, name: "you".into(), link: Ok(handed.into()) };
        let mut marking = Self::of(assignment, judge, own_work, vec![hand_in]);
        if let Some(report) = report.filter(|_| !marking.jobs.is_empty()) {
            marking.record(0, Ok(report));
        }
        Ok(marking.rows.remove(0))
    }

    fn of(assignment: Assignment, judge: Judge, own_work: f64, hand_ins: Vec<HandIn>) -> Self {
        let most_work = WORK_ALWAYS_ALLOWED.max(WORK_FACTOR * own_work);
        let mut marking = Self {
            assignment,
            judge,
            passed_over: PassedOver::default(),
            rows: Vec::new(),
            jobs: Vec::new(),
            rows_of_job: Vec::new(),
        };
        let mut job_of_link = HashMap::new();
        let mut line_of_name = HashMap::new();
        for HandIn { line, name, link } in hand_ins {
            let difference =
                link.as_ref().ok().and_then(|link| marking.assignment.differs_from_carried(link));
            let mut row = Row {
                line,
                name,
                status: Status::Waiting,
                score: None,
                opt: None,
                recipe: None,
                notes: Vec::new(),
                other_assignment: difference.is_some(),
                link: None,
            };
            if let Err(error) =
                link.and_then(|link| marking.enter(&mut row, link.experiment, most_work, &mut job_of_link))
            {
                row.refuse(error);
            }
            row.notes.extend(difference.map(|what| format!("made for another assignment, with {what}")));
            if row.name.is_empty() {
                row.notes.push("it has no name".into());
            } else if let Some(earlier) = line_of_name.insert(row.name.clone(), line) {
                row.notes.push(format!("the same name as line {earlier}"));
            }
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

    /// What the hand-ins are held to.
    pub fn assignment(&self) -> &Assignment {
        &self.assignment
    }

    /// The links to run to their last step, each once however many handed it in.
    pub fn jobs(&self) -> &[String] {
        &self.jobs
    }

    /// The hand-ins, in the order of the text.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Takes the outcome of one of [`Self::jobs`], and gives the places of the rows that it settles.
    pub fn record(&mut self, job: usize, outcome: Result<Report>) -> &[usize] {
        for &place in &self.rows_of_job[job] {
            match &outcome {
                Ok(report) => self.rows[place].score(report, self.assignment.goal, self.judge.metric),
                Err(error) => self.rows[place].refuse(error.clone()),
            }
        }
        &self.rows_of_job[job]
    }

    /// What the hand-ins are marked against: "Goal: test cost under 0.25 after 500 steps."
    pub fn standard(&self) -> String {
        let Assignment { goal, experiment, task, .. } = &self.assignment;
        let goal = goal.map_or("none".into(), |goal| goal.in_words(experiment.steps));
        let task =
            if task.is_empty() { String::new() } else { format!("Assignment: “{}”. ", excerpt(task)) };
        format!("{task}Goal: {goal}.")
    }

    /// Which addresses gave no row, so that a shortened link is not lost unseen. Empty if there are none.
    pub fn passed_over(&self) -> String {
        const MOST_LISTED: usize = 20;
        let part = |(what, lines): (&str, &Vec<usize>)| {
            let listed: Vec<_> = lines.iter().take(MOST_LISTED).map(usize::to_string).collect();
            let (plural, more) =
                (if lines.len() > 1 { "s" } else { "" }, if lines.len() > MOST_LISTED { ", …" } else { "" });
            (!lines.is_empty()).then(|| format!("{what} (line{plural} {}{more})", listed.join(", ")))
        };
        let PassedOver { assignments, other_addresses, repeats } = &self.passed_over;
        let kinds = [
            ("the assignment's link", assignments),
            ("addresses with no race", other_addresses),
            ("repeats of a link with no name in it", repeats),
        ];
        let parts: Vec<_> = kinds.into_iter().filter_map(part).collect();
        if parts.is_empty() { String::new() } else { format!("Passed over: {}.", parts.join("; ")) }
    }

    /// "Goal met: 12. Goal missed: 3."
    pub fn summary(&self) -> String {
        let counts = Status::ALL
            .map(|status| (status.title(), self.rows.iter().filter(|row| row.status == status).count()));
        let others = self.rows.iter().filter(|row| row.other_assignment).count();
        let parts: Vec<_> = counts
            .iter()
            .chain(&[("Of these, made for another assignment", others)])
            .filter(|(_, count)| *count > 0)
            .map(|(title, count)| format!("{title}: {count}."))
            .collect();
        parts.join(" ")
    }

    /// What CSV and JSON call the score.
    pub fn score_key(&self) -> &'static str {
        self.assignment.goal.map_or(self.judge.metric.name(), |goal| goal.measure.key)
    }

    /// The table for reading: its header, then [`Self::cells`] of each row.
    pub fn header(&self) -> [String; 6] {
        let title = self.assignment.goal.map_or_else(|| self.judge.label(), |goal| goal.measure.title.into());
        ["Line", "Name", "Result", &(title[..1].to_uppercase() + &title[1..]), "Best racer", "Notes"]
            .map(Into::into)
    }

    /// One row, in words.
    pub fn cells(&self, row: &Row) -> [String; 6] {
        let figure =
            |score| self.assignment.goal.map_or(self.judge.metric.text(score), |goal| goal.figure(score));
        let (score, opt) =
            (row.score.map(figure).unwrap_or_default(), row.recipe.clone().unwrap_or_default());
        [row.line.to_string(), row.name.clone(), row.status.title().into(), score, opt, row.notes.join("; ")]
    }

    /// The table for a spreadsheet, with exact scores, each hand-in's link and the goal.
    pub fn csv(&self) -> String {
        let goal = self.assignment.goal.map(|goal| goal.in_words(self.assignment.experiment.steps));
        let rows = self.rows.iter().map(|Row { line, name, status, score, recipe, notes, link, .. }| {
            let (result, notes) = (status.title(), notes.join("; "));
            [
                (*line).into(),
                name.into(),
                result.into(),
                (*score).into(),
                recipe.as_ref().into(),
                notes.into(),
                link.as_ref().into(),
                goal.as_ref().into(),
            ]
        });
        spreadsheet_text(&["line", "name", "result", self.score_key(), "opt", "notes", "link", "goal"], rows)
    }
}

impl Row {
    /// A racer that blew up or diverged has no score, whatever its last numbers happen to be.
    fn score(&mut self, report: &Report, goal: Option<Goal>, usual: Metric) {
        let metric = goal.map_or(report.score, |goal| goal.measure.metric);
        let value = |run: &RunReport| goal.map_or(run.score, |goal| (goal.measure.in_report)(run));
        let sound = report.runs.iter().filter(|run| run.outcome == Outcome::Ok);
        let best = sound
            .filter_map(|run| Some((run, value(run)?)))
            .min_by(|one, other| metric.badness(one.1).total_cmp(&metric.badness(other.1)));
        if let Some((RunReport { label, opt, edits, .. }, score)) = best {
            let racer = Description {
                label: label.clone(),
                opt: opt.clone(),
                edits: edits.clone(),
                ..Description::default()
            };
            (self.score, self.recipe, self.opt) = (Some(score), Some(racer.recipe()), Some(racer.opt));
        } else {
            let failed =
                report.runs.iter().filter_map(|run| Some(format!("{} {}", run.label, run.outcome.words()?)));
            self.notes.extend(failed);
        }
        if goal.is_none() && metric != usual {
            self.notes.push(format!("on its problem the score is `{}`", metric.name()));
        }
        self.status = match goal {
            _ if self.status == Status::OutsideRules => return,
            Some(goal) if self.score.is_some_and(|score| goal.is_met_by(score)) => Status::Met,
            Some(_) => Status::Missed,
            None => Status::Replayed,
        };
    }

    /// How a student's race stands, for the student. Empty while there is nothing to say.
    pub fn standing(&self, goal: Option<Goal>) -> String {
        let notes = self.notes.join("; ");
        let best = goal.zip(self.score).map(|(goal, score)| format!("your best is {}", goal.figure(score)));
        let best = best
            .unwrap_or_else(|| if notes.is_empty() { "no racer has a result".into() } else { notes.clone() });
        match self.status {
            Status::Met => format!("Goal met: {best}."),
            Status::Missed => format!("Not yet: {best}."),
            Status::OutsideRules => format!("Outside the rules: {notes}."),
            Status::NotRun => format!("This would not be marked: {notes}."),
            Status::Replayed | Status::Waiting => String::new(),
        }
    }

    fn refuse(&mut self, error: Error) {
        if self.status != Status::OutsideRules {
            self.status = Status::NotRun;
        }
        self.notes.push(match error.kind {
            ErrorKind::Invalid | ErrorKind::Mistake | ErrorKind::NeedsDigits => error.message,
            ErrorKind::Damaged => "the link is cut short or edited; ask for it again".into(),
            ErrorKind::NeedsFile => "it uses a table that is not the assignment's".into(),
        });
    }
}

fn usual_judge(experiment: &Experiment) -> Result<Judge> {
    Judge::new(&experiment.checked_problem()?, &experiment.racers, ScoreChoice::default())
}

fn work_of(experiment: &Experiment) -> Result<f64> {
    let race = Race::new(experiment.clone(), Recording::Costs)?;
    let step_work: u64 = (0..experiment.racers.len()).map(|racer| race.step_work(racer)).sum();
    Ok(step_work as f64 * experiment.steps as f64)
}
