//! Activation functions, each beside its slope.

use std::hint::black_box;

use crate::math::matrix::Slope;
use crate::math::{Exp, Tanh, at_least, cos, sin, vectorized};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Tanh,
    Relu,
    Sigmoid,
    Gelu,
    Sine,
    Linear,
}

impl Activation {
    /// Whether the slope needs the pre-activation, not just the output.
    pub(super) fn keeps_input(self) -> bool {
        matches!(self, Self::Gelu | Self::Sine)
    }

    /// Applies the function in place; `kept` receives what [`Self::prepare_slope`] will need.
    pub(super) fn apply(self, units: &mut [f32], kept: &mut [f32]) {
        if self.keeps_input() {
            kept.copy_from_slice(units);
        }
        let (tanh, exp, lowest) = black_box((Tanh::FIT, Exp::FIT, -30.0));
        match self {
            Self::Tanh => map(units, move |z| tanh.of(z)),
            Self::Relu => map(units, |z| at_least(z, 0.0)),
            // The bound keeps the products of a saturated unit clear of denormal numbers.
            Self::Sigmoid => map(units, move |z| exp.sigmoid(at_least(z, lowest))),
            Self::Gelu => map(
                units,
                #[inline(always)]
                move |z| z * exp.normal_cdf(z),
            ),
            Self::Sine => map(units, sin),
            Self::Linear => {}
        }
    }

    /// Readies the outputs in `units` for the backward product.
    pub(super) fn prepare_slope(self, units: &mut [f32], kept: &[f32]) -> Slope {
        const DENSITY_AT_ZERO: f32 = 0.398_942_3;
        if self.keeps_input() {
            units.copy_from_slice(kept);
        }
        let exp = black_box(Exp::FIT);
        match self {
            Self::Tanh => return Slope::OfTanh,
            Self::Relu => map(units, |h| if h > 0.0 { 1.0 } else { 0.0 }),
            Self::Sigmoid => map(units, |h| h * (1.0 - h)),
            Self::Gelu => map(
                units,
                #[inline(always)]
                move |z| {
                    let density = if z.abs() > 6.0 { 0.0 } else { DENSITY_AT_ZERO * exp.of(-0.5 * z * z) };
                    exp.normal_cdf(z) + z * density
                },
            ),
            Self::Sine => map(units, cos),
            Self::Linear => units.fill(1.0),
        }
        Slope::Given
    }
}

/// A large `function` needs `#[inline(always)]`, or the loop stays scalar.
#[inline(never)]
fn map(values: &mut [f32], function: impl Fn(f32) -> f32 + Copy) {
    vectorized(
        #[inline(always)]
        move || {
            for value in values {
                *value = function(*value);
            }
        },
    );
}
