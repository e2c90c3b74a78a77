//! The plot layer.
