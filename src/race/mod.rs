//! The race layer.
