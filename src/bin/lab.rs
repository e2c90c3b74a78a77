//! The page's WebAssembly module: the live race, and all that reads it.

use magrad::web::page;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

fn main() {
    magrad::web::report_panics();
}

#[wasm_bindgen(unchecked_return_type = "View")]
pub fn send(#[wasm_bindgen(unchecked_param_type = "Command")] command: JsValue) -> magrad::Result<JsValue> {
    page::send(command)
}

#[wasm_bindgen(unchecked_return_type = "Answer")]
pub fn ask(#[wasm_bindgen(unchecked_param_type = "Question")] question: JsValue) -> magrad::Result<JsValue> {
    page::ask(question)
}

#[wasm_bindgen]
pub fn draw(
    canvas: HtmlCanvasElement,
    #[wasm_bindgen(unchecked_param_type = "Picture")] picture: JsValue,
) -> magrad::Result<()> {
    page::draw(canvas, picture)
}

#[wasm_bindgen(unchecked_return_type = "FrameEnd")]
pub fn frame(milliseconds: f64) -> JsValue {
    page::frame(milliseconds)
}

#[wasm_bindgen]
pub fn supply_digits(packed: &[u8]) {
    magrad::problem::supply_digits(packed);
}
