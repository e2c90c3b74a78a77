//! Saving and opening an experiment file.

use js_sys::Uint8Array;
use magrad::Result;
use magrad::export::experiment_file::ExperimentFile;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::{TableBytes, read_link};

#[wasm_bindgen]
pub fn experiment_file(link: &str, dataset: TableBytes) -> Result<Vec<u8>> {
    Ok(ExperimentFile::write(&read_link(link, dataset)?))
}

/// The file's link and then, if the link only names it, the bytes of its table.
#[wasm_bindgen]
pub fn read_experiment_file(bytes: &[u8]) -> Result<Vec<JsValue>> {
    let ExperimentFile { link, table } = ExperimentFile::read(bytes)?;
    let table = table.map(|table| Uint8Array::from(&table.to_bytes()[..]).into());
    Ok([link.into()].into_iter().chain(table).collect())
}
