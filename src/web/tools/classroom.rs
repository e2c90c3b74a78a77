//! Lessons, assignments, hand-ins and QR codes.

use std::collections::BTreeMap;

use magrad::classroom::{self, Assignment, MEASURES, PAGE_PARTS, Part, RACER_CONTROLS};
use magrad::experiment::{Link, SETTINGS};
use magrad::web::json;
use magrad::{Error, Result};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};

/// The links that a lesson's part runs, one a seed.
#[wasm_bindgen]
pub fn lesson_links(part: &str) -> Result<Vec<String>> {
    Ok(from_json::<Part>(part)?.links()?.iter().map(Link::to_fragment).collect())
}

#[wasm_bindgen]
pub fn explain_lesson(part: &str, results: &str) -> Result<Vec<String>> {
    from_json::<Part>(part)?.explain(&from_json::<Vec<Value>>(results)?)
}

/// A link with some extras set, or with null removed.
#[wasm_bindgen]
pub fn with_extras(link: &str, dataset: TableBytes, extras: &str) -> Result<String> {
    let mut link = read_link(link, dataset)?;
    for (key, value) in from_json::<BTreeMap<String, Option<String>>>(extras)? {
        link.set_extra(&key, value.as_deref());
    }
    Ok(link.to_fragment())
}

/// What the form for a new assignment offers on this experiment.
#[wasm_bindgen]
pub fn assignment_choices(link: &str, dataset: TableBytes) -> Result<String> {
    let experiment = read_link(link, dataset)?.experiment;
    let problem = experiment.checked_problem()?;
    let measures: Vec<_> = MEASURES.iter().filter(|measure| measure.exists_for(&problem)).collect();
    let settings = SETTINGS.iter().filter(|setting| setting.applies(&experiment));
    let settings: Vec<_> = settings.map(|setting| (setting.key, setting.label)).collect();
    Ok(json(
        &json!({ "measures": measures, "racers": RACER_CONTROLS, "settings": settings, "page": PAGE_PARTS }),
    ))
}

/// The assignment that a link carries, as the page shows it.
#[wasm_bindgen]
pub fn read_assignment(link: &str, dataset: TableBytes) -> Result<String> {
    let assignment = Assignment::from_link(&read_link(link, dataset)?)?;
    Ok(json(&json!({
        "link": assignment.to_link().to_fragment(),
        "task": assignment.task,
        "goal": assignment.goal.map(|goal| goal.in_words(assignment.experiment.steps)),
        "locked": assignment.fixed(),
        "hidden": assignment.hidden,
    })))
}

#[wasm_bindgen]
pub fn check_hand_in_size(bytes: f64) -> Result<()> {
    classroom::check_hand_in_size(bytes as u64)
}

/// Hand-ins being checked. The page runs the jobs in its workers.
#[wasm_bindgen]
pub struct Marking(classroom::Marking);

#[wasm_bindgen]
impl Marking {
    #[wasm_bindgen(constructor)]
    pub fn new(assignment: &str, dataset: TableBytes, hand_ins: &str) -> Result<Self> {
        let assignment =
            read_link(assignment, dataset).and_then(|link| Assignment::from_lecturers_link(&link));
        let assignment = assignment.map_err(|error| error.within("the assignment"))?;
        classroom::Marking::new(assignment, hand_ins).map(Self)
    }

    pub fn jobs(&self) -> Vec<String> {
        self.0.jobs().into()
    }

    /// Both of these give the places of the rows that changed.
    pub fn record(&mut self, job: usize, report: &str) -> Vec<usize> {
        self.0.record(job, from_json(report)).into()
    }

    pub fn fail(&mut self, job: usize, reason: &str) -> Vec<usize> {
        self.0.record(job, Err(Error::new(reason))).into()
    }

    pub fn header(&self) -> Vec<String> {
        self.0.header().into()
    }

    pub fn row_count(&self) -> usize {
        self.0.rows().len()
    }

    pub fn row(&self, place: usize) -> String {
        let row = &self.0.rows()[place];
        json(&json!({ "status": row.status, "link": row.link, "cells": self.0.cells(row) }))
    }

    pub fn summary(&self) -> String {
        self.0.summary()
    }

    pub fn csv(&self) -> String {
        self.0.csv()
    }
}

/// How a finished race stands against its link's goal.
#[wasm_bindgen]
pub fn judge_race(link: &str, dataset: TableBytes, report: &str) -> Result<String> {
    let assignment = Assignment::from_link(&read_link(link, dataset)?)?;
    let (measure, report) = (assignment.measure(), from_json::<magrad::race::Report>(report)?);
    let best = measure.best(&report.runs).map(|(_, score)| score);
    let met = best.zip(assignment.goal).is_some_and(|(score, goal)| goal.is_met_by(score));
    let found =
        best.map_or("no racer has a result".into(), |score| format!("your best is {}", measure.show(score)));
    Ok(json(
        &json!({ "met": met, "sentence": format!("{}: {found}.", if met { "Goal met" } else { "Not yet" }) }),
    ))
}

#[wasm_bindgen]
pub fn qr_svg(text: &str) -> Option<String> {
    classroom::qr_svg(text)
}
