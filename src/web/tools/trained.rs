//! The race's weights and predictions, for NumPy.

use magrad::Result;
use magrad::export::trained::Trained;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, read_link};

/// The `.npz` file for racers that the page has already trained.
#[wasm_bindgen]
pub fn trained_npz(link: &str, dataset: TableBytes, steps: Vec<i64>, weights: Vec<f32>) -> Result<Vec<u8>> {
    let link = read_link(link, dataset)?;
    Ok(Trained { steps, weights }.to_npz(&link, &link.experiment.checked_problem()?))
}
