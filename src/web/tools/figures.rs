//! How a figure is set, and the race's charts as SVG.

use magrad::Result;
use magrad::plot::{Chart, Figure, Theme, svg};
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::from_json;

/// How a figure is to be set. www/figures/dialog.js sends it as JSON.
#[derive(Deserialize)]
pub struct Look {
    pub title: String,
    pub width: u32,
    pub height: u32,
    dark: bool,
    large: bool,
}

impl Look {
    pub fn theme(&self) -> Theme {
        Theme { dark: self.dark, large: self.large }
    }

    pub fn svg(&self, figure: &dyn Figure) -> String {
        svg(figure, [self.width, self.height], self.theme())
    }
}

/// A chart that the lab module has packed.
#[wasm_bindgen]
pub fn chart_svg(chart: &[u8], look: &str) -> Result<String> {
    let look: Look = from_json(look)?;
    Ok(look.svg(&Chart { title: look.title.clone(), ..Chart::from_bytes(chart)? }))
}
