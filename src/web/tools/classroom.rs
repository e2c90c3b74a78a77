//! Lessons, assignments and QR codes.

use std::collections::BTreeMap;

use magrad::Result;
use magrad::classroom::{
    self, Assignment, MEASURES, Marking, PAGE_PARTS, Part, RACER_CONTROLS, START_KEY, Status,
};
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

#[wasm_bindgen]
pub fn lacks_lesson_race(part: &str, link: &str, dataset: TableBytes) -> Result<bool> {
    from_json::<Part>(part)?.is_missing_from(&read_link(link, dataset)?)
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

/// The value for `class.start`, if the link is an assignment that has none yet.
#[wasm_bindgen]
pub fn assignment_start(link: &str, dataset: TableBytes) -> Option<String> {
    let link = read_link(link, dataset).ok().filter(|link| link.extra(START_KEY).is_none())?;
    Some(Assignment::from_link(&link).ok()?.start())
}

/// As JSON: the place of each racer whose locked values should be put back, and its `opt` with them.
#[wasm_bindgen]
pub fn restored_racers(link: &str, dataset: TableBytes) -> Result<String> {
    let link = read_link(link, dataset)?;
    let assignment = Assignment::from_link(&link).ok();
    let restored = assignment.iter().flat_map(|assignment| assignment.restorations(&link.experiment));
    Ok(json(&restored.map(|(place, optimizer)| (place, optimizer.to_string())).collect::<Vec<_>>()))
}

/// What the checker would say of a student's link. `report` is that of the last step, if the race is there.
#[wasm_bindgen]
pub fn judge_race(link: &str, dataset: TableBytes, report: Option<String>) -> Result<String> {
    let link = read_link(link, dataset)?;
    let assignment = Assignment::from_link(&link)?;
    let (measure, report) = (assignment.measure(), report.as_deref().map(from_json).transpose()?);
    let row = Marking::preview(assignment, link.experiment, report);
    let best = row.score.map(|score| format!("your best is {}", measure.show(score)));
    let best = best.as_deref().unwrap_or("no racer has a result");
    let sentence = match row.status {
        Status::Met => format!("Goal met: {best}."),
        Status::Missed => format!("Not yet: {best}."),
        Status::OutsideRules => format!("Outside the rules: {}.", row.notes.join("; ")),
        Status::NotRun => format!("This would not be marked: {}.", row.notes.join("; ")),
        Status::Replayed | Status::Waiting => String::new(),
    };
    Ok(json(&json!({ "status": row.status, "sentence": sentence })))
}

#[wasm_bindgen]
pub fn qr_svg(text: &str) -> Option<String> {
    classroom::qr_svg(text)
}
