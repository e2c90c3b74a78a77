//! The user's table in the live race, and what is saved from the race.

use magrad::Result;
use magrad::experiment::{Link, fits_in_link};
use magrad::export::experiment_file::ExperimentFile;
use magrad::export::trained::Trained;
use magrad::problem::{Dataset, ProblemKind, Table};
use magrad::web::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::links::set_extra;
use crate::session::{change, with};

/// Races the same optimizers and network on a table. On an error nothing changes.
#[wasm_bindgen]
pub fn use_table(dataset: &[u8], packed: Option<Vec<u8>>) -> Result<()> {
    let table = Table::with_packed(Dataset::from_bytes(dataset)?, packed)?;
    change(|lab| {
        lab.edit(|experiment| {
            let problem = &mut experiment.problem;
            (problem.kind, problem.table) = (ProblemKind::Table, Some(table));
            // These were chosen for other data, and would quietly drop rows or spoil labels.
            (problem.samples, problem.noise, problem.features) = (0, 0.0, Vec::new());
            Ok(())
        })
    })?;
    set_extra("view.pair", None)
}

#[wasm_bindgen]
pub fn table_hash() -> Option<u64> {
    with(|lab| lab.table().map(Table::hash))
}

#[wasm_bindgen]
pub fn table_bytes() -> Option<Vec<u8>> {
    with(|lab| lab.table().map(|table| table.to_bytes()))
}

/// The link to the experiment with any table cut down to [`trial_table_bytes`].
#[wasm_bindgen]
pub fn trial_fragment() -> String {
    let mut experiment = with(|lab| lab.race.experiment().clone());
    experiment.problem.table = trial_table();
    Link::from(experiment).to_fragment()
}

#[wasm_bindgen]
pub fn trial_table_bytes() -> Option<Vec<u8>> {
    trial_table().map(|table| table.to_bytes())
}

/// Enough of the table for trying step sizes on.
fn trial_table() -> Option<Table> {
    const TRIAL_ROWS: usize = 2000;
    with(|lab| lab.table()?.thinned(TRIAL_ROWS).ok())
}

/// As JSON: the table's inputs, and the two that the maps show. Null without a table.
#[wasm_bindgen]
pub fn table_inputs() -> String {
    with(|lab| {
        let both = lab.table().zip(lab.race.problem().learning());
        json(&both.map(|(table, learning)| (&table.features, learning.pair(lab.view.plane))))
    })
}

#[wasm_bindgen]
pub fn link_needs_file() -> bool {
    with(|lab| lab.table().is_some_and(|table| !fits_in_link(table)))
}

#[wasm_bindgen]
pub fn has_classes() -> bool {
    with(|lab| lab.race.problem().learning().is_some_and(|learning| !learning.class_names().is_empty()))
}

/// Whether a file of `size` bytes that begins with `start` is an experiment file; one too large is refused.
#[wasm_bindgen]
pub fn is_experiment_file(start: &[u8], size: f64) -> Result<bool> {
    if !ExperimentFile::is_signed(start) {
        return Ok(false);
    }
    ExperimentFile::check_size(size as u64).map(|()| true)
}

#[wasm_bindgen]
pub fn trained_steps() -> Vec<i64> {
    with(|lab| Trained::steps_of(&lab.race))
}

#[wasm_bindgen]
pub fn trained_weights() -> Vec<f32> {
    with(|lab| Trained::of(&lab.race).weights)
}
