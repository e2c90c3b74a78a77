//! The table reader's WebAssembly module. It runs in a worker, which holds one file at a time.

use std::cell::RefCell;

use magrad::import::{Choices, RawTable, check_file_size};
use magrad::web::from_json;
use magrad::{Error, Result};
use wasm_bindgen::prelude::*;

thread_local! {
    static TABLE: RefCell<Option<RawTable>> = const { RefCell::new(None) };
}

fn main() {
    magrad::web::report_panics();
}

fn with_table<T>(action: impl FnOnce(&RawTable) -> Result<T>) -> Result<T> {
    TABLE.with_borrow(|table| action(table.as_ref().ok_or_else(|| Error::new("No table has been read."))?))
}

fn preview_json(table: &RawTable, choices: &Choices) -> Result<String> {
    Ok(magrad::web::json(&table.preview(choices)?))
}

#[wasm_bindgen]
pub fn check_size(bytes: f64) -> Result<()> {
    check_file_size(bytes as u64)
}

/// Reads a file with `ReadOptions` as JSON, and previews the first guess.
#[wasm_bindgen]
pub fn read(name: &str, bytes: &[u8], options: &str) -> Result<String> {
    // The last table goes first, so that two are never in memory.
    TABLE.set(None);
    TABLE.set(Some(RawTable::read(name, bytes, from_json(options)?)?));
    with_table(|table| preview_json(table, &table.choices(table.likely_label())))
}

/// A text file's contents, in whichever encoding it was saved.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    magrad::import::decode(bytes).into_owned()
}

#[wasm_bindgen]
pub fn sheet_names(bytes: &[u8]) -> Vec<String> {
    magrad::import::sheet_names(bytes)
}

#[wasm_bindgen]
pub fn preview(choices: &str) -> Result<String> {
    with_table(|table| preview_json(table, &from_json(choices)?))
}

/// Previews another label, with the task and inputs that suit it and the roles that the user chose `earlier`.
#[wasm_bindgen]
pub fn preview_new_label(earlier: &str, label: usize) -> Result<String> {
    with_table(|table| preview_json(table, &table.choices_after(&from_json(earlier)?, label)))
}

/// The bytes of the `Dataset` that `choices` give and then, if it fits in a link, its packed bytes.
#[wasm_bindgen]
pub fn dataset(choices: &str) -> Result<Vec<js_sys::Uint8Array>> {
    let dataset = with_table(|table| table.dataset(&from_json(choices)?))?;
    Ok([dataset.to_bytes()].into_iter().chain(dataset.packed()).map(|bytes| bytes[..].into()).collect())
}
