//! Places among the racers of the paper's study. The first four match the first screen, so that each keeps its colour.

pub const MAGRAD: usize = 0;
pub const ADAM: usize = 1;
pub const RMSPROP: usize = 2;
pub const SGD: usize = 3;
pub const ADAGRAD: usize = 4;
pub const NESTEROV: usize = 5;
/// The other readings follow from here; the one with momentum comes last, unless it is the chosen one.
pub const OTHER_READINGS: usize = 6;
