//! Arithmetic that gives the same bits on every platform.

mod functions;
pub mod matrix;
pub mod narrow;
pub mod number;
pub mod random;
mod reduce;

pub use functions::{Exp, Tanh, at_least, at_most, cos, exp, flush_tiny, ln, ln_1p_unit, round, sin, tanh};
pub use reduce::{all_finite, dot, sum};

/// Sums run in this many interleaved lanes, whatever the CPU's vector width.
pub const LANES: usize = 8;

/// Runs `work` compiled for the CPU's best vector instructions.
///
/// Mark the closure `#[inline(always)]`. Element-wise loops give the same bits at any vector width.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => work())
}
