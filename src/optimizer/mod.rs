//! The optimizer layer.
