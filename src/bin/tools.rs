//! The workers' WebAssembly module: studies, marking and exports.

use wasm_bindgen::prelude::*;

fn main() {
    magrad::web::report_panics();
    magrad::problem::supply_digits(magrad::problem::PACKED_DIGITS);
}

#[wasm_bindgen(unchecked_return_type = "ToolReply")]
pub fn call(#[wasm_bindgen(unchecked_param_type = "ToolCall")] call: JsValue) -> magrad::Result<JsValue> {
    magrad::web::tools::call(call)
}
