//! Tables in; CSV, reports, experiment files and code out. Bytes and text only, no I/O.

pub mod csv;
pub mod experiment_file;
mod npz;
pub mod pytorch;
pub mod report;
pub mod steps;
#[cfg(feature = "tables")]
pub mod table;
pub mod terminal;
pub mod trained;
