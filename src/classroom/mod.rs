//! The classroom layer.
