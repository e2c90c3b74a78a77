//! What the WebAssembly modules are made of. It is public only for their `main`s in `src/bin`.
//!
//! A type that derives `Tsify` crosses to JavaScript, and the build writes its TypeScript type.

// The live race has no DOM, so its tests run natively, without the page that uses the rest of it.
mod lab;

mod bytes;
#[cfg(feature = "web")]
mod js;
#[cfg(feature = "web")]
mod look;
#[cfg(feature = "web")]
pub mod page;
#[cfg(feature = "web")]
mod snapshot;
#[cfg(feature = "web")]
pub mod tables;
#[cfg(feature = "web")]
pub mod tools;

#[cfg(feature = "web")]
pub use js::report_panics;
