//! Activation functions and their slopes.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};

use crate::kernels::{COSINE, Exp, Rise, SINE, Tanh, at_least, at_most, exp, in_two_passes, replace_each};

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

/// Applies a formula to each of the `$values`, in one pass or in two.
macro_rules! each {
    ($values:expr, |$x:ident| $result:expr) => {
        replace_each(
            $values,
            #[inline(always)]
            move |$x| $result,
        )
    };
    ($source:expr, $values:expr, |$x:ident| $start:expr, |$parts:pat_param| $finish:expr) => {
        in_two_passes(
            $source,
            $values,
            #[inline(always)]
            move |$x| $start,
            #[inline(always)]
            move |$parts| $finish,
        )
    };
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

    /// Whether the slope is a function of the sum z. The others' follows from the output h, so z need not be kept.
    pub(super) fn keeps_sums(self) -> bool {
        matches!(self, Self::Gelu | Self::Sine)
    }

    /// Turns sums into the outputs in `units`. The sums are in `kept_sums` if it keeps them, and else in `units`.
    pub(super) fn apply(self, units: &mut [f32], kept_sums: &[f32]) {
        let (tanh, exp, normal_cdf, sine) = (Tanh::FIT, Exp::FIT, Rise::NORMAL_CDF, SINE);
        match self {
            Self::Tanh => each!(units, |z| tanh.of(z)),
            Self::Relu => each!(units, |z| at_least(z, 0.0)),
            Self::Sigmoid => {
                // Bounding the sum keeps the products of a saturated unit clear of denormal numbers.
                let (low, high, one) = (-30.0, 30.0, 1.0);
                each!(None, units, |z| exp.start(at_most(at_least(-z, low), high)), |parts| {
                    one / (one + exp.finish(parts))
                });
            }
            Self::Gelu => each!(Some(kept_sums), units, |z| normal_cdf.start(z), |parts @ [z, ..]| {
                z * normal_cdf.finish(parts)
            }),
            Self::Sine => each!(Some(kept_sums), units, |z| sine.start(z), |parts| sine.finish(parts)),
            Self::Linear => {}
        }
    }

    /// The slope where the output is `h`, if it does not keep sums. The caller hides `one` from V8, as [`Tanh`] explains.
    #[inline(always)]
    pub(super) fn slope_at_output<S: Simd, V: SimdFloat<S, Element = f32>>(self, h: V, one: f32) -> V {
        let (zero, one) = (V::splat(h.token(), 0.0), V::splat(h.token(), one));
        match self {
            Self::Tanh => one - h * h,
            Self::Relu => h.simd_gt(zero).select(one, zero),
            Self::Sigmoid => h * (one - h),
            _ => one,
        }
    }

    /// Writes the slopes at some `sums`, if it keeps them. Without `sums`, those are what `slopes` holds.
    pub(super) fn slopes_at_sums(self, sums: Option<&[f32]>, slopes: &mut [f32]) {
        let (gelu_slope, cosine) = (Rise::GELU_SLOPE, COSINE);
        match self {
            Self::Gelu => each!(sums, slopes, |z| gelu_slope.start(z), |parts| gelu_slope.finish(parts)),
            Self::Sine => each!(sums, slopes, |z| cosine.start(z), |parts| cosine.finish(parts)),
            _ => {}
        }
    }

    /// Turns the outputs in `units` into slopes.
    pub(super) fn slopes(self, units: &mut [f32], kept_sums: &[f32]) {
        if self.keeps_sums() {
            return self.slopes_at_sums(Some(kept_sums), units);
        }
        let ((whole, rest), one) = (units.as_chunks_mut(), black_box(1.0));
        dispatch!(Level::new(), simd => {
            for h in whole {
                self.slope_at_output(f32x16::load_array_ref(simd, h), one).store_array(h);
            }
            if let Some(h) = rest.first_chunk_mut() {
                self.slope_at_output(f32x8::load_array_ref(simd, h), one).store_array(h);
            }
        });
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
