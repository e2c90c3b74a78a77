//! The page's four entry points. Commands change the live race, questions read it, and frames train and draw it.

mod canvas;
mod charts;
mod frame;
mod ground;
mod maps;
mod pace;
mod pictures;
mod questions;
mod screen;
mod stopwatch;
mod weight_plane;

use std::cell::RefCell;

use wasm_bindgen::JsValue;
use web_sys::HtmlCanvasElement;

use super::js::{from_js, to_js};
use crate::Result;
use questions::Question;
use screen::Screen;

thread_local! {
    static SCREEN: RefCell<Screen> = RefCell::default();
}

/// Runs a `Command`, and gives the `View` after it.
pub fn send(command: JsValue) -> Result<JsValue> {
    SCREEN.with_borrow_mut(|screen| Ok(to_js(&screen.run(from_js(command)?)?)))
}

/// Gives the `Answer` to a `Question`.
pub fn ask(question: JsValue) -> Result<JsValue> {
    SCREEN.with_borrow_mut(|screen| Ok(to_js(&from_js::<Question>(question)?.answer(screen)?)))
}

/// Puts a `Picture` on a canvas. Frames keep a picture of the moving race up to date.
pub fn draw(canvas: HtmlCanvasElement, picture: JsValue) -> Result<()> {
    SCREEN.with_borrow_mut(|screen| screen.draw(canvas, from_js(picture)?))
}

/// Does one animation frame's training and drawing, `milliseconds` after the last, and gives its `FrameEnd`.
pub fn frame(milliseconds: f64) -> JsValue {
    SCREEN.with_borrow_mut(|screen| to_js(&screen.frame(milliseconds)))
}
