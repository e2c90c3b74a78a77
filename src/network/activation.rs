//! Activation functions, each beside its slope.

use std::hint::black_box;

use crate::kernels::{Exp, Rise, Tanh, at_least, cos, exp, sin, vectorized};

/// The function that turns a hidden unit's weighted sum z into its output h.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// tanh(z)
    Tanh,
    /// max(z, 0)
    Relu,
    /// 1 / (1 + exp(-z))
    Sigmoid,
    /// z·Φ(z), where Φ is the normal distribution function.
    Gelu,
    /// sin(z)
    Sine,
    /// z
    Linear,
}

enum Wanted {
    Output,
    Slope,
}

impl Activation {
    /// Each one's name in a link, and its title on the page.
    pub(crate) const CHOICES: [(&str, &str, Self); 6] = [
        ("tanh", "tanh", Self::Tanh),
        ("relu", "ReLU", Self::Relu),
        ("sigmoid", "Sigmoid", Self::Sigmoid),
        ("gelu", "GELU", Self::Gelu),
        ("sine", "Sine", Self::Sine),
        ("linear", "Linear", Self::Linear),
    ];

    /// Replaces each value by the function's output or slope there.
    fn map(self, wanted: Wanted, values: &mut [f32]) {
        macro_rules! each {
            (|$x:pat_param| $result:expr) => {
                replace_each(
                    values,
                    #[inline(always)]
                    move |$x| $result,
                )
            };
        }
        // Bounding a sigmoid's sum keeps the products of a saturated unit clear of denormal numbers.
        let (tanh, exp, lowest) = (Tanh::FIT, Exp::FIT, -30.0);
        let (normal_cdf, gelu_slope) = (Rise::NORMAL_CDF, Rise::GELU_SLOPE);
        match (self, wanted) {
            (Self::Tanh, Wanted::Output) => each!(|z| tanh.of(z)),
            (Self::Tanh, Wanted::Slope) => each!(|h| 1.0 - h * h),

            (Self::Relu, Wanted::Output) => each!(|z| at_least(z, 0.0)),
            (Self::Relu, Wanted::Slope) => each!(|h| if h > 0.0 { 1.0 } else { 0.0 }),

            (Self::Sigmoid, Wanted::Output) => each!(|z| exp.sigmoid(at_least(z, lowest))),
            (Self::Sigmoid, Wanted::Slope) => each!(|h| h * (1.0 - h)),

            (Self::Gelu, Wanted::Output) => each!(|z| z * normal_cdf.of(z)),
            (Self::Gelu, Wanted::Slope) => each!(|z| gelu_slope.of(z)),

            (Self::Sine, Wanted::Output) => each!(|z| sin(z)),
            (Self::Sine, Wanted::Slope) => each!(|z| cos(z)),

            (Self::Linear, Wanted::Output) => {}
            (Self::Linear, Wanted::Slope) => values.fill(1.0),
        }
    }

    /// Whether the slope is a function of the sum z. The others' follows from the output h, so z need not be kept.
    pub(super) fn keeps_sums(self) -> bool {
        matches!(self, Self::Gelu | Self::Sine)
    }

    /// Turns the sums in `units` into outputs.
    pub(super) fn apply(self, units: &mut [f32], kept_sums: &mut [f32]) {
        if self.keeps_sums() {
            kept_sums.copy_from_slice(units);
        }
        self.map(Wanted::Output, units);
    }

    /// Turns the outputs in `units` into slopes.
    pub(super) fn slopes(self, units: &mut [f32], kept_sums: &[f32]) {
        if self.keeps_sums() {
            units.copy_from_slice(kept_sums);
        }
        self.map(Wanted::Slope, units);
    }

    /// Multiplies `values` by the slope's own slope, at units with these `outputs`.
    pub(super) fn times_second_derivative(self, values: &mut [f32], outputs: &[f32], kept_sums: &[f32]) {
        fn times(values: &mut [f32], at: &[f32], factor: impl Fn(f32) -> f32) {
            values.iter_mut().zip(at).for_each(|(value, &at)| *value *= factor(at));
        }
        let normal_density = |z: f32| exp(-0.5 * z * z) / std::f32::consts::TAU.sqrt();
        match self {
            Self::Tanh => times(values, outputs, |h| -2.0 * h * (1.0 - h * h)),
            Self::Sigmoid => times(values, outputs, |h| h * (1.0 - h) * (1.0 - 2.0 * h)),
            Self::Gelu => times(values, kept_sums, |z| normal_density(z) * (2.0 - z * z)),
            Self::Sine => times(values, outputs, |h| -h),
            Self::Relu | Self::Linear => values.fill(0.0),
        }
    }
}

/// `function` must be `#[inline(always)]`, or the loop stays scalar.
#[inline(never)]
fn replace_each(values: &mut [f32], function: impl Fn(f32) -> f32) {
    vectorized(
        #[inline(always)]
        move || {
            // This hides the constants that it captures from V8, as `Tanh` explains.
            let function = black_box(function);
            for value in values {
                *value = function(*value);
            }
        },
    );
}
