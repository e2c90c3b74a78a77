//! What the optimizers descend.

mod dataset;

pub use dataset::{Dataset, MAX_CLASSES, MAX_INPUTS, Table};
