//! Every Rust integration test, as one binary.
mod formula;
mod optimizers;
mod plot;
mod psgd;
mod rules;
mod tables;
mod workbooks;
