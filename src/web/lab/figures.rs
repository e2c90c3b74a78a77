//! What the `tools` module needs from the live race in order to draw it.

use magrad::export::chart;
use magrad::plot::Trail;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::session::with;

/// The "cost" or the "ratio" chart as it is on screen.
#[wasm_bindgen]
pub fn chart_bytes(name: &str) -> Vec<u8> {
    with(|lab| lab.chart(name).to_bytes())
}

/// The numbers of that chart, as CSV.
#[wasm_bindgen]
pub fn chart_csv(name: &str) -> String {
    with(|lab| chart::chart_csv(&lab.chart(name)))
}

/// Where a racer has been on a landscape: x and y by turns.
#[wasm_bindgen]
pub fn trail(racer: usize) -> Vec<f32> {
    with(|lab| Trail::places(&lab.race.racers()[racer]).flatten().collect())
}

/// The two input columns that the maps show, from 0.
#[wasm_bindgen]
pub fn map_columns() -> Vec<usize> {
    with(|lab| lab.scene().map_or_else(Vec::new, |scene| scene.plane.columns.into()))
}
