//! Values, errors and panics on their way to and from JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::{Error, Result};

#[wasm_bindgen]
extern "C" {
    /// The clock, in milliseconds. A worker has no `window` to reach it through.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

/// Gives the shapes that tsify declares: `null` for nothing, and an object for a map.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);
    value.serialize(&serializer).expect("maps have text keys, and whole numbers are below 2^53")
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error::new(error.to_string()))
}

/// An export that fails throws a JavaScript `Error` that also has the `kind` and the `span`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        js_sys::Object::assign(&js_sys::Error::new(&error.message), &to_js(&error).into()).into()
    }
}

/// Makes a panic throw the error that any trap does, but with its message and its place.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(js_sys::WebAssembly::RuntimeError::new(&panic.to_string()).into())
    }));
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("maps have text keys")
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))
}

/// Declares a module's calls once, as `Name { argument: Type } -> Answer = expression;`. That makes an enum of the
/// calls, an enum of their answers under the same names, and the method `answer` from one to the other.
macro_rules! calls {
    (
        $Call:ident -> $Answer:ident, given $host:ident: $Host:ty;
        $($(#[$doc:meta])* $Name:ident { $($argument:ident: $Argument:ty),* } -> $Value:ty = $value:expr;)*
    ) => {
        #[derive(serde::Deserialize, tsify::Tsify)]
        #[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
        pub enum $Call {
            $($(#[$doc])* $Name { $($argument: $Argument),* },)*
        }

        #[derive(serde::Serialize, tsify::Tsify)]
        #[serde(rename_all = "camelCase")]
        pub enum $Answer {
            $($Name($Value),)*
        }

        impl $Call {
            pub fn answer(self, $host: &mut $Host) -> $crate::Result<$Answer> {
                Ok(match self {
                    $(Self::$Name { $($argument),* } => $Answer::$Name($value),)*
                })
            }
        }
    };
}
pub(super) use calls;
