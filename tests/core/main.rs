//! Every Rust integration test, as one binary.
mod plot;
