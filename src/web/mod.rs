//! What the WebAssembly modules share.

pub mod canvas;

use std::io::{self, Write};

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
    let mut text = Vec::new();
    let written = value.serialize(&mut serde_json::Serializer::with_formatter(&mut text, StdFloats));
    written.ok().and(String::from_utf8(text).ok()).expect("the page's data has only string keys")
}

/// A value that the page sent as JSON text.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> crate::Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))
}

/// Writes the same digits as serde_json's own float printer, whose tables would add 13 KB to the first screen.
struct StdFloats;

impl serde_json::ser::Formatter for StdFloats {
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        out.write_all(format!("{value:e}").as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        out.write_all(format!("{value:e}").as_bytes())
    }
}
