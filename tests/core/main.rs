//! Every Rust integration test, as one binary.
mod plot;
mod tables;
mod workbooks;
