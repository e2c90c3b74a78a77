//! Loops that apply a function to every value of a tile's rows.
//!
//! The functions must be `#[inline(always)]`, or the loops stay scalar. `black_box` hides the constants that they
//! capture from V8, as [`Tanh`](super::Tanh) explains.

use std::array::from_fn;
use std::hint::black_box;

use super::{LANES, vectorized};

/// The values that [`in_two_passes`] takes at a time: few enough for their parts to stay in the first-level cache.
const BLOCK: usize = 448;

#[inline(never)]
pub fn replace_each(values: &mut [f32], function: impl Fn(f32) -> f32) {
    vectorized(
        #[inline(always)]
        move || {
            let function = black_box(function);
            for value in values.as_chunks_mut::<LANES>().0.as_flattened_mut() {
                *value = function(*value);
            }
        },
    );
}

/// Sets each of `values` to `finish(start(x))`, where x is that value or, if there is a `source`, its match there.
///
/// In a long formula each operation waits for the one before, and a CPU looks only about 100 operations ahead for other
/// work. Two loops of half the length keep it busier.
#[inline(never)]
pub fn in_two_passes<const PARTS: usize>(
    source: Option<&[f32]>,
    values: &mut [f32],
    start: impl Fn(f32) -> [f32; PARTS] + Copy,
    finish: impl Fn([f32; PARTS]) -> f32 + Copy,
) {
    #[repr(align(64))]
    struct OnCacheLine<T>(T);
    vectorized(
        #[inline(always)]
        move || {
            let OnCacheLine(rows) = &mut OnCacheLine([[0.0; BLOCK]; PARTS]);
            for (index, values) in values.chunks_mut(BLOCK).enumerate() {
                let source = source.map_or(&*values, |source| &source[index * BLOCK..]);
                // Whole lanes, and places that are plainly within the block, leave no values to a scalar loop.
                let len = values.len() / LANES * LANES;
                let start = black_box(start);
                for (at, &x) in (0..BLOCK).zip(&source[..len]) {
                    let parts = start(x);
                    for part in 0..PARTS {
                        rows[part][at] = parts[part];
                    }
                }
                let finish = black_box(finish);
                for (at, value) in (0..BLOCK).zip(&mut values[..len]) {
                    *value = finish(from_fn(|part| rows[part][at]));
                }
            }
        },
    );
}
