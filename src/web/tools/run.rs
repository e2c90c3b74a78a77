//! The jobs that workers do for races and studies.

use magrad::Result;
use magrad::race::{Race, Recording, ScoreChoice};
use magrad::study::{Job, WORK_PER_CALL};
use magrad::web::{json, now};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};

/// What `magrad run --json` prints.
#[wasm_bindgen]
pub fn run_link(link: &str, dataset: TableBytes, weights: bool) -> Result<String> {
    let link = read_link(link, dataset)?;
    let choice = ScoreChoice::from_link(&link)?;
    let mut race = Race::judged(link.experiment, Recording::Costs, choice)?;
    while !race.advance(u64::MAX, WORK_PER_CALL) {}
    Ok(json(&race.report(weights)))
}

/// One job of the study whose `base_link` this is; gives the outcome to record.
#[wasm_bindgen]
pub fn run_job(link: &str, dataset: TableBytes, job: &str) -> Result<String> {
    let outcome = from_json::<Job>(job)?.run(&read_link(link, dataset)?.experiment, || now() / 1000.0)?;
    Ok(json(&outcome))
}
