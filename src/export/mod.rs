//! CSV, experiment files, GIF, NumPy arrays and PyTorch code, as bytes and text.

pub mod chart;
pub(crate) mod csv;
pub mod experiment_file;
pub mod gif;
mod npz;
pub mod pytorch;
pub mod steps;
pub mod terminal;
pub mod trained;
