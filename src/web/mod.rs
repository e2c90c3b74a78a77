//! What the WebAssembly modules share.

pub mod canvas;
