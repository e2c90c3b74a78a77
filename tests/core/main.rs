//! Every Rust integration test, as one binary.
mod assignments;
mod formula;
mod lessons;
mod optimizers;
mod plot;
mod psgd;
mod pytorch;
mod rules;
mod saving;
mod statistics;
mod studies;
mod tables;
mod workbooks;
