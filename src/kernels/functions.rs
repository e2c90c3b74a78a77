//! Elementary functions from `+ - * /` and selects alone, so that loops over them vectorise.
//!
//! The polynomials are minimax fits; `tests.rs` holds each to its stated error. The longer functions come in two halves,
//! `start` and `finish`, for [`in_two_passes`](super::in_two_passes).

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, LOG2_E};
use std::hint::select_unpredictable;

/// Adding this rounds a small float to a whole number, which then sits in the low mantissa bits.
const ROUNDER: f32 = 12_582_912.0;
/// ln 2 and π in parts whose products with small whole numbers are exact.
const LN_2_PARTS: [f32; 2] = [0.693_359_4, -2.121_944_4e-4];
const PI_PARTS: [f32; 3] = [3.140_625, 9.675_026e-4, 1.509_958e-7];

/// `min` as one instruction; a NaN in `x` passes through.
#[inline(always)]
pub fn at_most(x: f32, high: f32) -> f32 {
    if high < x { high } else { x }
}

/// `max` as one instruction; a NaN in `x` passes through.
#[inline(always)]
pub fn at_least(x: f32, low: f32) -> f32 {
    if x < low { low } else { x }
}

/// An `if` that the compiler cannot turn into a jump over the work for `value`, which would keep a loop scalar.
#[inline(always)]
pub fn zero_if(condition: bool, value: f32) -> f32 {
    select_unpredictable(condition, 0.0, value)
}

/// Highest power first.
#[inline(always)]
fn polynomial(x: f32, coefficients: &[f32]) -> f32 {
    continue_polynomial(coefficients[0], x, &coefficients[1..])
}

/// Horner's rule, from the `value` that the higher powers gave.
#[inline(always)]
fn continue_polynomial(mut value: f32, x: f32, coefficients: &[f32]) -> f32 {
    for coefficient in coefficients {
        value = value * x + coefficient;
    }
    value
}

/// [`tanh`] in its three parts, with its constants as a value.
///
/// V8 rebuilds a visible constant on every pass of a loop, so hot loops take theirs through `black_box`.
///
/// With y the scaled argument and u = y²: `tanh = y·(linear + (u + z₁)(u + z₂) / ((u + p₁)(u + p₂)(u + p₃)))`.
#[derive(Clone, Copy)]
pub struct Tanh {
    /// Of the argument, so it can be applied to a layer's weights in place of each of its sums.
    pub(super) scale: f32,
    range: [f32; 2],
    linear: f32,
    zeros: [f32; 2],
    poles: [f32; 3],
}

impl Tanh {
    pub const FIT: Self = Self {
        scale: 0.084_378_44,
        range: [-0.590_649_1, 0.590_649_1],
        linear: 0.328_832_6,
        zeros: [0.386_691_7, 0.074_714_385],
        poles: [0.863_288_7, 0.165_310_7, 0.017_569_685],
    };

    #[inline(always)]
    pub fn of(&self, x: f32) -> f32 {
        self.finish(self.bound(self.scale * x))
    }

    /// The fit holds for |x| up to 7, where tanh is 1 to within 2e-6.
    #[inline(always)]
    pub(super) fn bound(&self, y: f32) -> f32 {
        at_most(at_least(y, self.range[0]), self.range[1])
    }

    #[inline(always)]
    pub(super) fn finish(&self, y: f32) -> f32 {
        let (u, [z1, z2], [p1, p2, p3]) = (y * y, self.zeros, self.poles);
        y * (self.linear + (u + z1) * (u + z2) / ((u + p1) * (u + p2) * (u + p3)))
    }
}

/// [`Tanh`] with one zero and one pole fewer and no bound: within 2e-6 for |x| up to [`Self::REACH`].
#[derive(Clone, Copy)]
pub struct NearTanh {
    pub scale: f32,
    linear: f32,
    zero: f32,
    poles: [f32; 2],
}

impl NearTanh {
    pub const REACH: f32 = 3.0;
    pub const FIT: Self = Self {
        scale: 0.178_381_32,
        linear: 0.332_973_4,
        zero: 0.368_094_86,
        poles: [0.888_453_7, 0.078_572_6],
    };

    #[inline(always)]
    pub fn finish(&self, y: f32) -> f32 {
        let (u, [p1, p2]) = (y * y, self.poles);
        y * (self.linear + (u + self.zero) / ((u + p1) * (u + p2)))
    }
}

/// An odd rational of degree 7/6, within 2e-6 of tanh and never past ±1.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    Tanh::FIT.of(x)
}

/// The constants of [`exp`] and [`Self::ln_1p_unit`], as a value for the same reason as [`Tanh`].
#[derive(Clone, Copy)]
pub struct Exp {
    range: [f32; 2],
    log2_e: f32,
    /// [`ROUNDER`], plus the bias that turns the whole number into a float's exponent.
    rounder: f32,
    ln_2: [f32; 2],
    series: [f32; 5],
    log_series: [f32; 4],
    one: f32,
    two: f32,
}

impl Exp {
    pub const FIT: Self = Self {
        range: [-86.9, 89.0],
        log2_e: LOG2_E,
        // 2^128 is no float, so the scale is half of 2^twos and the series is doubled.
        rounder: ROUNDER + 126.0,
        ln_2: LN_2_PARTS,
        series: [0.001_395_052_8, 0.008_368_912, 0.041_666_206, 0.166_665_18, 0.5],
        log_series: [0.280_247_72, 0.279_990_82, 0.400_217_03, 0.666_664_1],
        one: 1.0,
        two: 2.0,
    };

    #[inline(always)]
    pub fn of(&self, x: f32) -> f32 {
        zero_if(x < self.range[0], self.finish(self.start(at_most(x, self.range[1]))))
    }

    /// Splits an x that is within range into a whole number of ln 2, still added to the rounder, and the rest.
    /// The third part is the start of the rest's series.
    #[inline(always)]
    pub fn start(&self, x: f32) -> [f32; 3] {
        let shifted = x * self.log2_e + self.rounder;
        let twos = shifted - self.rounder;
        let rest = x - twos * self.ln_2[0] - twos * self.ln_2[1];
        [shifted, rest, polynomial(rest, &self.series[..3])]
    }

    #[inline(always)]
    pub fn finish(&self, [shifted, rest, series]: [f32; 3]) -> f32 {
        let exp_rest = self.one + (rest + rest * rest * continue_polynomial(series, rest, &self.series[3..]));
        (exp_rest + exp_rest) * f32::from_bits(shifted.to_bits() << 23)
    }

    #[inline(always)]
    pub fn sigmoid(&self, x: f32) -> f32 {
        self.one / (self.one + self.of(-x))
    }

    /// ln(1 + x) for x from -0.5 to 1, keeping its relative precision near 0.
    #[inline(always)]
    pub fn ln_1p_unit(&self, x: f32) -> f32 {
        let s = x / (self.two + x);
        s * (polynomial(s * s, &self.log_series) * (s * s) + self.two)
    }
}

/// Relative error under 2e-7. Results too small to be normal floats are 0.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    Exp::FIT.of(x)
}

/// The natural logarithm, with relative error under 4e-7.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let (normal, borrowed) = if x < f32::MIN_POSITIVE { (x * 8_388_608.0, 23.0) } else { (x, 0.0) };
    // x = 2^twos * mantissa, with the mantissa between 1/√2 and √2.
    let twos = normal.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let mantissa = f32::from_bits(normal.to_bits().wrapping_sub((twos << 23).cast_unsigned()));
    let twos = twos as f32 - borrowed;
    let value = twos * LN_2_PARTS[0] + (twos * LN_2_PARTS[1] + Exp::FIT.ln_1p_unit(mantissa - 1.0));
    let value = if x < f32::INFINITY { value } else { x };
    let not_positive = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if x > 0.0 { value } else { not_positive }
}

/// The sine or, if `IS_COSINE`, the cosine, with its constants as a value for the same reason as [`Tanh`].
#[derive(Clone, Copy)]
pub struct Wave<const IS_COSINE: bool> {
    half: f32,
    over_pi: f32,
    rounder: f32,
    pi: [f32; 3],
    range: [f32; 2],
    series: [f32; 4],
}

pub const SINE: Wave<false> = Wave::FIT;
pub const COSINE: Wave<true> = Wave::FIT;

impl<const IS_COSINE: bool> Wave<IS_COSINE> {
    const FIT: Self = Self {
        half: 0.5,
        over_pi: FRAC_1_PI,
        rounder: ROUNDER,
        pi: PI_PARTS,
        range: [-FRAC_PI_2 - 0.01, FRAC_PI_2 + 0.01],
        series: [2.608_16e-6, -1.981_079_1e-4, 0.008_333_084, -0.166_666_6],
    };

    /// Splits x into a whole number of half turns, still added to the rounder, and the rest.
    #[inline(always)]
    pub fn start(&self, x: f32) -> [f32; 2] {
        // A cosine is a sine that is ahead by half of a half turn.
        let offset = if IS_COSINE { self.half } else { 0.0 };
        let shifted = if IS_COSINE { x * self.over_pi + offset } else { x * self.over_pi } + self.rounder;
        let half_turns = (shifted - self.rounder) - offset;
        let rest = x - half_turns * self.pi[0] - half_turns * self.pi[1] - half_turns * self.pi[2];
        // The bound keeps the result within ±1 where x is too large to reduce.
        [shifted, at_most(at_least(rest, self.range[0]), self.range[1])]
    }

    #[inline(always)]
    pub fn finish(&self, [shifted, rest]: [f32; 2]) -> f32 {
        let square = rest * rest;
        let value = rest + rest * square * polynomial(square, &self.series);
        // An odd number of half turns changes the sign.
        f32::from_bits(value.to_bits() ^ (shifted.to_bits() << 31))
    }
}

/// Within 3e-7 for |x| up to 10,000.
#[inline(always)]
pub fn sin(x: f32) -> f32 {
    SINE.finish(SINE.start(x))
}

/// Within 3e-7 for |x| up to 10,000.
#[inline(always)]
pub fn cos(x: f32) -> f32 {
    COSINE.finish(COSINE.start(x))
}

/// A curve from 0 to 1 that is ½ plus an odd rational of degree 11/10. Both fits are within 5e-7.
#[derive(Clone, Copy)]
pub struct Rise {
    range: [f32; 2],
    half: f32,
    numerator: [f32; 6],
    denominator: [f32; 6],
}

impl Rise {
    /// Φ, the standard normal distribution function.
    pub const NORMAL_CDF: Self = Self {
        range: [-5.2, 5.2],
        half: 0.5,
        numerator: [
            2.473_089_6e-8,
            6.407_881_3e-6,
            1.568_628_8e-4,
            0.004_608_652_6,
            0.032_544_7,
            0.398_942_26,
        ],
        denominator: [1.258_861_3e-6, 7.049_643e-5, 0.001_817_209_8, 0.027_926_767, 0.248_243_8, 1.0],
    };
    /// The derivative of x·Φ(x).
    pub const GELU_SLOPE: Self = Self {
        range: [-5.6, 5.6],
        half: 0.5,
        numerator: [
            1.921_684_6e-7,
            3.589_937_5e-5,
            1.975_050_9e-5,
            0.014_226_075,
            -0.030_975_39,
            0.797_885_36,
        ],
        denominator: [8.928_208e-6, 1.920_517_8e-4, 0.003_522_638, 0.040_983_737, 0.294_519_54, 1.0],
    };

    /// How many coefficients of each polynomial [`Self::start`] takes.
    const STARTED: usize = 4;

    #[inline(always)]
    pub fn start(&self, x: f32) -> [f32; 4] {
        let bounded = at_most(x, self.range[1]);
        let square = bounded * bounded;
        let (above, below) = (&self.numerator[..Self::STARTED], &self.denominator[..Self::STARTED]);
        [x, square, polynomial(square, above), polynomial(square, below)]
    }

    /// Exactly 0 below its range, so that a product with a large x is too.
    #[inline(always)]
    pub fn finish(&self, [x, square, above, below]: [f32; 4]) -> f32 {
        let above = continue_polynomial(above, square, &self.numerator[Self::STARTED..]);
        let below = continue_polynomial(below, square, &self.denominator[Self::STARTED..]);
        zero_if(x < self.range[0], self.half + at_most(x, self.range[1]) * above / below)
    }
}

/// Halves go away from zero, as in MATLAB.
#[inline(always)]
pub fn round(x: f32) -> f32 {
    (x + 0.5_f32.next_down().copysign(x)).trunc()
}

/// Zero for values about to become denormal, which many CPUs handle a hundred times slower.
#[inline(always)]
pub fn flush_tiny(x: f32) -> f32 {
    if x.abs() < 1e-32 { 0.0 } else { x }
}
