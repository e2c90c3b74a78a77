//! Arithmetic that gives the same bits on every platform.

mod each;
mod functions;
pub mod linear;
pub mod matrix;
pub mod narrow;
mod product;
mod reduce;
pub mod weight_gradient;

pub use each::{in_two_passes, replace_each};
pub use functions::{
    COSINE, Exp, NearTanh, Rise, SINE, Tanh, at_least, at_most, cos, exp, flush_tiny, ln, round, sin, tanh,
    zero_if,
};
pub use reduce::{Largest, all_finite, dot, largest_size, raise_tiny, sum};

/// Sums run in this many interleaved lanes, whatever the CPU's vector width.
pub const LANES: usize = 8;
/// The most samples in a row: an odd number of vectors, so that a wide layer's rows spread over the cache's sets.
pub const MAX_TILE: usize = 15 * LANES;

/// The lanes of the narrowest vector, which is a browser's, and of the widest, which is AVX-512's.
pub const QUAD: usize = 4;
const WIDEST: usize = 16;

pub type Lanes = [f32; LANES];

/// Sets the padding of a row that holds `len` values. A call to fill so few would take longer.
#[inline(always)]
pub fn pad(row: &mut [f32], len: usize, value: f32) {
    let kept = (len + LANES - row.len()) as i32;
    if let Some(last) = row.last_chunk_mut::<LANES>() {
        for (lane, place) in (0..).zip(last) {
            *place = if lane < kept { *place } else { value };
        }
    }
}

/// Runs `work` compiled for the CPU's best vector instructions.
///
/// Mark the closure `#[inline(always)]`. Element-wise loops give the same bits at any vector width.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => work())
}

#[cfg(test)]
mod tests;
