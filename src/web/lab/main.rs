//! The first screen's WebAssembly module: the live race, its charts and maps, and its link.

mod charts;
mod editing;
mod figures;
mod frame;
mod inside;
mod links;
mod maps;
mod playback;
mod progress;
mod rules;
mod session;
mod state;
mod stopwatch;
mod table;

fn main() {}
