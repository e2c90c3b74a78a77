//! Activation functions, each beside its slope.

use std::hint::black_box;

use crate::kernels::matrix::Slope;
use crate::kernels::{Exp, Rise, Tanh, at_least, cos, sin, vectorized};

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
        match self {
            Self::Tanh => map(
                units,
                Tanh::FIT,
                #[inline(always)]
                |tanh, z| tanh.of(z),
            ),
            Self::Relu => map(units, (), |(), z| at_least(z, 0.0)),
            // The bound keeps the products of a saturated unit clear of denormal numbers.
            Self::Sigmoid => map(
                units,
                (Exp::FIT, -30.0),
                #[inline(always)]
                |(exp, lowest), z| exp.sigmoid(at_least(z, *lowest)),
            ),
            Self::Gelu => map(
                units,
                Rise::NORMAL_CDF,
                #[inline(always)]
                |cdf, z| z * cdf.of(z),
            ),
            Self::Sine => map(
                units,
                (),
                #[inline(always)]
                |(), z| sin(z),
            ),
            Self::Linear => {}
        }
    }

    /// Readies the outputs in `units` for the backward product.
    pub(super) fn prepare_slope(self, units: &mut [f32], kept: &[f32]) -> Slope {
        if self.keeps_input() {
            units.copy_from_slice(kept);
        }
        match self {
            Self::Tanh => return Slope::OfTanh,
            Self::Relu => map(units, (), |(), h| if h > 0.0 { 1.0 } else { 0.0 }),
            Self::Sigmoid => map(units, (), |(), h| h * (1.0 - h)),
            Self::Gelu => map(
                units,
                Rise::GELU_SLOPE,
                #[inline(always)]
                |slope, z| slope.of(z),
            ),
            Self::Sine => map(
                units,
                (),
                #[inline(always)]
                |(), z| cos(z),
            ),
            Self::Linear => units.fill(1.0),
        }
        Slope::Given
    }
}

/// The `constants` are hidden from V8, as [`Tanh`] explains. A large `function` needs `#[inline(always)]`, or the
/// loop stays scalar.
#[inline(never)]
fn map<C>(values: &mut [f32], constants: C, function: impl Fn(&C, f32) -> f32) {
    vectorized(
        #[inline(always)]
        move || {
            let constants = black_box(constants);
            for value in values {
                *value = function(&constants, *value);
            }
        },
    );
}
