//! What the WebAssembly modules share.

pub mod canvas;

use wasm_bindgen::JsValue;

use crate::{Error, ErrorKind};

/// An export that returns a [`crate::Result`] throws a JavaScript `Error` that also has a `kind`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let kind = match error.kind {
            ErrorKind::Invalid => "invalid",
            ErrorKind::Damaged => "damaged",
            ErrorKind::NeedsFile => "needs_file",
        };
        let thrown = js_sys::Error::new(&error.message);
        // Setting a property of a fresh object cannot fail.
        let _ = js_sys::Reflect::set(&thrown, &"kind".into(), &kind.into());
        thrown.into()
    }
}

/// A value as the JSON text in which the modules answer the page.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the page's data has only string keys")
}
