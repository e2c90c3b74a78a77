//! Lessons, assignments and QR codes.

use std::collections::BTreeMap;

use magrad::Result;
use magrad::classroom::{self, Assignment, MEASURES, PAGE_PARTS, Part, RACER_CONTROLS};
use magrad::experiment::{Link, SETTINGS};
use magrad::web::json;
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
