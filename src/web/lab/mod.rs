//! The page's live race, with no DOM and no clock: commands change it, and views describe it.

pub mod command;
pub mod draft;
pub mod inside;
pub mod landscape;
mod measuring;
pub mod methods;
pub mod networks;
pub mod painter;
pub mod playback;
mod problems;
pub mod progress;
mod racers;
pub mod session;
pub mod state;
pub mod weight_plane;
mod worked_line;

#[cfg(test)]
mod tests;
