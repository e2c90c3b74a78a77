//! Checking a class's hand-ins, in a worker that does nothing else. The page has other workers replay the jobs.

use std::cell::RefCell;

use magrad::classroom::{self, Assignment, Marking};
use magrad::web::json;
use magrad::{Error, ErrorKind, Result};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};

thread_local! {
    static MARKING: RefCell<Option<Marking>> = const { RefCell::new(None) };
}

fn with_marking(action: impl FnOnce(&mut Marking) -> String) -> String {
    MARKING.with_borrow_mut(|marking| action(marking.as_mut().expect("`marking_begin` comes first")))
}

/// The rows at `places`, and the summary of them all.
fn news(marking: &Marking, places: impl IntoIterator<Item = usize>) -> Value {
    let row = |place: usize| {
        let row = &marking.rows()[place];
        json!({ "place": place, "status": row.status, "link": row.link, "cells": marking.cells(row) })
    };
    json!({ "rows": places.into_iter().map(row).collect::<Vec<_>>(), "summary": marking.summary() })
}

#[wasm_bindgen]
pub fn check_hand_in_size(bytes: f64) -> Result<()> {
    classroom::check_hand_in_size(bytes as u64)
}

/// Whether the link names a table that `dataset` is not.
#[wasm_bindgen]
pub fn lacks_table(link: &str, dataset: TableBytes) -> bool {
    read_link(link, dataset).is_err_and(|error| error.kind == ErrorKind::NeedsFile)
}

/// As JSON: the table's header, what it is marked against, what was passed over, the links to run, and the news of every row.
#[wasm_bindgen]
pub fn marking_begin(assignment: &str, dataset: TableBytes, hand_ins: &str) -> Result<String> {
    let assignment = read_link(assignment, dataset).and_then(|link| Assignment::from_lecturers_link(&link));
    let marking = Marking::new(assignment.map_err(|error| error.within("the assignment"))?, hand_ins)?;
    let begun = json(&(
        marking.header(),
        marking.standard(),
        marking.passed_over(),
        marking.jobs(),
        news(&marking, 0..marking.rows().len()),
    ));
    MARKING.set(Some(marking));
    Ok(begun)
}

/// Takes a job's report or, if it `failed`, the reason. Gives the news of the rows that this settles, as JSON.
#[wasm_bindgen]
pub fn marking_record(job: usize, outcome: &str, failed: bool) -> String {
    let outcome = if failed { Err(Error::new(outcome)) } else { from_json(outcome) };
    with_marking(|marking| {
        let settled = marking.record(job, outcome).to_vec();
        json(&news(marking, settled))
    })
}

#[wasm_bindgen]
pub fn marking_csv() -> String {
    with_marking(|marking| marking.csv())
}
