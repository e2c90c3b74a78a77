//! Least-squares lines, and power laws as lines on logarithmic axes.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

use super::stats::{Interval, LEVEL, mean};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
    /// The standard deviation of the points about the line.
    pub scatter: f64,
    pub slope_interval: Interval,
}

impl Line {
    /// `None` with fewer than three points, which leave nothing to estimate the scatter from, or with only one x.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let freedom = points.len().checked_sub(2).filter(|&freedom| freedom > 0)?;
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        let (mean_x, mean_y) = (mean(&xs), mean(&ys));
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|(x, y)| term(x - mean_x, y - mean_y)).sum::<f64>()
        };
        let width = Some(sum(&|x, _| x * x)).filter(|&width| width > 0.0)?;
        let slope = sum(&|x, y| x * y) / width;
        let scatter = (sum(&|x, y| (y - slope * x) * (y - slope * x)) / freedom as f64).sqrt();
        let margin = student_critical_value(freedom) * scatter / width.sqrt();
        let slope_interval = Interval { low: slope - margin, high: slope + margin };
        Some(Self { slope, intercept: mean_y - slope * mean_x, scatter, slope_interval })
    }
}

/// y = `coefficient` * x ^ `exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PowerLaw {
    /// The value of y where x is 1.
    pub coefficient: f64,
    /// The slope on logarithmic axes.
    pub exponent: f64,
    /// Student's 95% interval for it.
    pub exponent_interval: Interval,
    /// How many points the fit rests on.
    pub points: usize,
}

impl PowerLaw {
    /// Fits the points whose coordinates are both positive.
    pub fn fit(points: impl IntoIterator<Item = (f64, f64)>) -> Option<Self> {
        let positive = points.into_iter().filter(|&(x, y)| x > 0.0 && y > 0.0);
        let positive: Vec<(f64, f64)> = positive.collect();
        // In units of the first y, equal ones are exactly zero, so rounding cannot give them a slope.
        let unit = positive.first()?.1;
        let logs: Vec<(f64, f64)> =
            positive.iter().map(|&(x, y)| (libm::log(x), libm::log(y / unit))).collect();
        let line = Line::fit(&logs)?;
        Some(Self {
            coefficient: unit * libm::exp(line.intercept),
            exponent: line.slope,
            exponent_interval: line.slope_interval,
            points: logs.len(),
        })
    }

    /// The fitted y.
    pub fn at(&self, x: f64) -> f64 {
        self.coefficient * libm::pow(x, self.exponent)
    }
}

/// The t that Student's distribution exceeds in size with a chance of [`LEVEL`], by bisection.
fn student_critical_value(freedom: usize) -> f64 {
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..f64::MANTISSA_DIGITS {
        let angle = (low + high) / 2.0;
        if student_central_mass(angle, freedom) < 1.0 - LEVEL { low = angle } else { high = angle }
    }
    libm::tan(low) * (freedom as f64).sqrt()
}

/// P(|T| < sqrt(freedom) tan(angle)), which is a finite series for whole degrees of freedom.
fn student_central_mass(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut term, mut series) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        series += term;
        term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if is_odd { (angle + sin * series) / FRAC_PI_2 } else { sin * series }
}
