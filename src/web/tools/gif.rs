//! A race as an animated GIF, a part at a time.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::JsCast;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::Result;
use crate::classroom::Goal;
use crate::experiment::Link;
use crate::export::gif::{Gif, GifOptions};
use crate::plot::raster::Stencil;
use crate::plot::{Lettering, Parts, Theme};
use crate::race::{Race, Recording};
use crate::study::WORK_PER_CALL;
use crate::web::bytes::Bytes;

/// The reader's choices, as in [`GifOptions`].
#[derive(Deserialize, Tsify)]
pub struct GifWish {
    parts: String,
    size: [u32; 2],
    title: Option<String>,
    theme: Theme,
    until: u64,
}

pub struct GifExport {
    race: Race,
    gif: Gif,
}

#[derive(Serialize, Tsify)]
pub struct GifPart {
    bytes: Bytes,
    /// From 0 to 1.
    progress: f64,
    warning: Option<String>,
}

impl GifExport {
    pub fn new(link: Link, wish: GifWish, letters: &[u8]) -> Result<Self> {
        let GifWish { parts, size, title, theme, until } = wish;
        let (parts, theme, until) = (Some(Parts::parse(&parts)?), Some(theme), Some(until));
        let options = GifOptions { parts, size, title, theme, until, ..GifOptions::default() };
        let gif = Gif::new(&link, options, Lettering::unpack(letters, set_by_browser))?;
        let score = Goal::score_choice(&link).unwrap_or_default();
        let race = Race::judged(link.experiment.clone(), Recording::Everything, score)
            .or_else(|_| Race::new(link.experiment, Recording::Everything))?;
        Ok(Self { race, gif })
    }

    pub fn next_part(&mut self) -> Option<GifPart> {
        let bytes = Bytes(self.gif.next_part(&mut self.race, WORK_PER_CALL)?);
        Some(GifPart { bytes, progress: self.gif.progress(&self.race), warning: self.gif.warning() })
    }
}

/// A line in a script that Inter lacks, which the browser shapes and orders as it does on the page.
fn set_by_browser(text: &str, size: f32, bold: bool) -> Option<Stencil> {
    let (size, weight) = (f64::from(size), if bold { "bold" } else { "normal" });
    // No letter is as wide as 3 ems, and none as high as 2.
    let canvas = OffscreenCanvas::new(3 * size as u32 * text.chars().count() as u32, 2 * size as u32).ok()?;
    let context: OffscreenCanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_font(&format!("{weight} {size}px system-ui, sans-serif"));
    context.set_text_baseline("middle");
    context.fill_text(text, 0.0, size).ok()?;
    let width = context.measure_text(text).ok()?.width().ceil();
    let pixels = context.get_image_data(0.0, 0.0, width, 2.0 * size).ok()?.data();
    Some(Stencil { width: width as usize, coverage: pixels.iter().skip(3).step_by(4).copied().collect() })
}
