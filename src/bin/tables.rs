//! The table reader's WebAssembly module.

use wasm_bindgen::prelude::*;

fn main() {
    magrad::web::report_panics();
}

#[wasm_bindgen(unchecked_return_type = "TableReply")]
pub fn call(#[wasm_bindgen(unchecked_param_type = "TableCall")] call: JsValue) -> magrad::Result<JsValue> {
    magrad::web::tables::call(call)
}
