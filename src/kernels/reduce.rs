//! Reductions in a fixed order: eight interleaved lanes, then a fixed tree, then the leftover values.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::{LANES, vectorized};

/// Lanes restart after this many values and join a float64 total, so that long sums stay accurate.
const BLOCK: usize = 1024;

#[inline(always)]
fn add_lanes([a, b, c, d, e, f, g, h]: [f32; LANES]) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn sum_of_products<S: Simd, const MULTIPLY: bool>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let mut total = 0.0_f64;
    for (left, right) in left.chunks(BLOCK).zip(right.chunks(BLOCK)) {
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
        let mut lanes = f32x8::splat(simd, 0.0);
        for (a, b) in left.iter().zip(right) {
            let a = f32x8::load_array_ref(simd, a);
            lanes += if MULTIPLY { a * f32x8::load_array_ref(simd, b) } else { a };
        }
        let mut block = add_lanes(lanes.into());
        for (a, b) in left_rest.iter().zip(right_rest) {
            block += if MULTIPLY { a * b } else { *a };
        }
        total += f64::from(block);
    }
    total as f32
}

#[inline(never)]
pub fn sum(values: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => sum_of_products::<_, false>(simd, values, values))
}

#[inline(never)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    dispatch!(Level::new(), simd => sum_of_products::<_, true>(simd, left, right))
}

/// A running maximum of absolute values, which is NaN if any of them is.
///
/// It compares their bits, which are in the same order, because an integer maximum vectorises and a float's does not.
#[derive(Clone, Copy, Default)]
pub struct Largest(u32);

impl Largest {
    #[inline(always)]
    pub fn with(self, value: f32) -> Self {
        Self(self.0.max(value.abs().to_bits()))
    }

    #[inline(always)]
    pub fn size(self) -> f32 {
        f32::from_bits(self.0)
    }
}

#[inline(never)]
pub fn largest_size(values: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || values.iter().copied().fold(Largest::default(), Largest::with).size(),
    )
}

/// Raises each size that is above zero and below `least` to `least`. Gives whether all the values are finite.
#[inline(never)]
pub fn raise_tiny(values: &mut [f32], least: f32) -> bool {
    vectorized(
        #[inline(always)]
        move || {
            let floor = least.to_bits().saturating_sub(1);
            let (mut largest, sign) = (Largest::default(), std::hint::black_box((-0.0_f32).to_bits()));
            for value in values {
                let size = value.to_bits() & !sign;
                largest = largest.with(*value);
                // Zero wraps round to the largest number, and back.
                let raised = size.wrapping_sub(1).max(floor).wrapping_add(1);
                *value = f32::from_bits(value.to_bits() & sign | raised);
            }
            largest.size().is_finite()
        },
    )
}

pub fn all_finite(values: &[f32]) -> bool {
    largest_size(values).is_finite()
}
