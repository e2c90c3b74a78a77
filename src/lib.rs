//! Optimizers race on the same network, from the same weights, on the same batches.

mod error;

// Each module uses only those above it.
pub mod math;

pub mod formula;

pub mod network;

pub mod problem;

pub mod optimizer;

pub mod experiment;

pub mod race;

pub mod study;

pub mod plot;

pub mod files;

pub mod classroom;

#[cfg(target_arch = "wasm32")]
pub mod web;

pub use error::{Error, ErrorKind, Result, suggestion};
