//! Lessons, assignments and QR codes.

use std::collections::BTreeMap;

use magrad::Result;
use magrad::classroom::{self, Assignment, MEASURES, Marking, PAGE_PARTS, Part, RACER_CONTROLS};
use magrad::experiment::{Link, SETTINGS};
use magrad::number::shortest;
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

/// The link to give out, for an assignment that is being made.
#[wasm_bindgen]
pub fn make_assignment(draft: &str, dataset: TableBytes) -> Result<String> {
    Ok(Assignment::from_draft(&read_link(draft, dataset)?)?.to_link().to_fragment())
}

/// As JSON: an assignment's race alone, and the value of each field in the form that would make it.
#[wasm_bindgen]
pub fn assignment_form(link: &str, dataset: TableBytes) -> Result<String> {
    let Assignment { experiment, task, goal, locked, hidden } =
        Assignment::from_link(&read_link(link, dataset)?)?;
    let mut fields = BTreeMap::from([
        ("task", task),
        ("measure", goal.map(|goal| goal.measure.key.into()).unwrap_or_default()),
        ("threshold", goal.map(|goal| shortest(goal.threshold)).unwrap_or_default()),
    ]);
    let settings = SETTINGS.iter().map(|setting| (setting.key, setting.key != "seed"));
    let others = RACER_CONTROLS.into_iter().chain(PAGE_PARTS).map(|(name, _)| (name, false));
    for (name, is_in_setup) in settings.chain(others) {
        let is_in = |list: &[&str]| list.contains(&name) || (is_in_setup && list.contains(&"setup"));
        let access = [("hide", &hidden), ("lock", &locked)].into_iter().find(|(_, list)| is_in(list));
        fields.insert(name, access.map_or("free", |(access, _)| access).into());
    }
    Ok(json(&(Link::from(experiment).to_fragment(), fields)))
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
pub fn student_name(typed: &str) -> Result<String> {
    classroom::student_name(typed)
}

/// What the checker would say of a student's link. `report` is that of the last step, if the race is there.
#[wasm_bindgen]
pub fn judge_race(link: &str, dataset: TableBytes, report: Option<String>) -> Result<String> {
    let link = read_link(link, dataset)?;
    let assignment = Assignment::from_link(&link)?;
    let (goal, report) = (assignment.goal, report.as_deref().map(from_json).transpose()?);
    let row = Marking::preview(assignment, link.experiment, report)?;
    Ok(json(&json!({ "status": row.status, "sentence": row.standing(goal) })))
}

#[wasm_bindgen]
pub fn qr_svg(text: &str) -> Option<String> {
    classroom::qr_svg(text)
}
