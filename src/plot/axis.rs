//! Axes: their ranges, their ticks, and the map between data and pixels.

use serde::{Deserialize, Serialize};

use super::{Point, Rect};
use crate::number::grouped;

/// What a chart asks of one of its axes. Whatever is left out is found from the data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Axis {
    /// Written along it.
    pub label: String,
    /// Values at or below zero have no place on a logarithmic axis: lines break there.
    pub log: bool,
    /// By default, whatever holds all the data.
    pub range: Option<[f64; 2]>,
    /// By default, round numbers.
    pub ticks: Vec<(f64, String)>,
    /// Counts, such as steps, have no ticks between whole numbers.
    pub whole: bool,
    /// Shares, such as an accuracy, are written as percentages.
    pub percent: bool,
}

impl Axis {
    /// Equal differences take equal lengths.
    pub fn linear(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    /// Equal ratios take equal lengths.
    pub fn log(label: &str) -> Self {
        Self { log: true, ..Self::linear(label) }
    }

    /// A linear axis with ticks at whole numbers only.
    pub fn counting(label: &str) -> Self {
        Self { whole: true, ..Self::linear(label) }
    }

    /// Fixes its range, whatever the data.
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }

    /// An axis that holds all the values of some `lines`. Unless `log` says, it is logarithmic if the highest would
    /// otherwise flatten most of a line.
    pub(super) fn fitted(name: &str, lines: &[Vec<f64>], log: Option<bool>) -> Self {
        const WIDE: f64 = 40.0;
        let values = || lines.iter().flatten().copied();
        let Some([low, high]) = extent(values()) else { return Self::linear(name) };
        let is_flattened = |line: &Vec<f64>| {
            2 * line.iter().filter(|&&value| value > 0.0 && WIDE * value < high).count() > line.len()
        };
        let is_log = log.unwrap_or(low >= 0.0 && lines.iter().any(is_flattened));
        if let Some([least, _]) = extent(values().filter(|&value| value > 0.0)).filter(|_| is_log) {
            let margin = libm::pow(high / least, 0.05);
            return Self::log(&format!("{name} (log scale)")).between(least / margin, high * margin);
        }
        // Rounding errors in a constant are not worth magnifying.
        let is_constant = high - low < 1e-4 * high.abs();
        let margin = 0.07 * if is_constant { high.abs() } else { high - low };
        Self::linear(name)
            .between(if low >= 0.0 { (low - margin).max(0.0) } else { low - margin }, high + margin)
    }

    /// A finite, increasing scale, whatever the range and data are. `margin` widens a range found from data.
    pub(super) fn scale(&self, data: &mut dyn Iterator<Item = f64>, margin: f64) -> Scale {
        const LARGEST: f64 = 1e300;
        let warp = |value| warp(value, self.log).clamp(-LARGEST, LARGEST);
        let usable = |value: &f64| value.is_finite() && (!self.log || *value > 0.0);
        let [low, high] = match self.range.filter(|range| range.iter().all(usable) && range[0] <= range[1]) {
            Some(range) => range.map(warp),
            None => {
                let [low, high] = extent(data.filter(usable)).map_or([0.0, 1.0], |range| range.map(warp));
                [low - margin * (high - low), high + margin * (high - low)]
            }
        };
        let flat = high - low <= 1e-9 * low.abs().max(high.abs()) + 1e-200;
        let pad = if !flat {
            0.0
        } else if self.log || low.abs() < 1e-200 {
            0.5
        } else {
            0.1 * low.abs()
        };
        Scale { low: low - pad, high: high + pad, log: self.log }
    }

    /// At most about `count` ticks, each with its text.
    pub(super) fn ticks(&self, scale: Scale, count: usize) -> Vec<(f64, String)> {
        let inside = |value: f64| (-1e-9..=1.0 + 1e-9).contains(&scale.share(value));
        if !self.ticks.is_empty() {
            return self.ticks.iter().filter(|(value, _)| inside(*value)).cloned().collect();
        }
        // With room for fewer, an axis could be left with a single number.
        let count = count.max(if scale.log { 3 } else { 5 });
        let mut values = if scale.log && scale.high - scale.low > 0.8 {
            log_ticks(scale, count)
        } else {
            even_ticks(scale.value(0.0).max(-1e300), scale.value(1.0).min(1e300), count)
        };
        values.retain(|&value| inside(value) && (!self.whole || value.fract() == 0.0));
        let spacing = |value: f64| match values[..] {
            [first, second, ..] if !scale.log || scale.high - scale.low <= 0.8 => second - first,
            _ => value,
        };
        let (factor, sign) = self.unit();
        let text = |value: f64| tick_text(factor * value, factor * spacing(value)) + sign;
        values.iter().map(|&value| (value, text(value))).collect()
    }

    /// What a value is multiplied by to be written, and what follows it.
    pub(super) fn unit(&self) -> (f64, &'static str) {
        if self.percent { (100.0, "%") } else { (1.0, "") }
    }
}

/// The least and greatest of the finite `values`.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold(None, |range, value| {
        let [low, high] = range.unwrap_or([value; 2]);
        Some([value.min(low), value.max(high)])
    })
}

fn warp(value: f64, log: bool) -> f64 {
    if log { libm::log10(value) } else { value }
}

/// Multiples of 1, 2 or 5 times a power of ten. plotters' own use `powf`, whose bits differ by platform.
fn even_ticks(low: f64, high: f64, count: usize) -> Vec<f64> {
    let least = (high - low) / count as f64;
    let decade = libm::exp10(libm::log10(least).floor());
    let digit = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= least).unwrap_or(10.0);
    let first = (low / (digit * decade) - 1e-9).ceil();
    (0..=count).map(|index| (first + index as f64) * digit * decade).collect()
}

fn log_ticks(scale: Scale, count: usize) -> Vec<f64> {
    let per_decade = count as f64 / (scale.high - scale.low);
    let digits: &[f64] = match per_decade {
        3.0.. => &[1.0, 2.0, 5.0],
        2.0.. => &[1.0, 3.0],
        _ => &[1.0],
    };
    let stride = (1.0 / per_decade).ceil() as i32;
    let powers = (scale.low.floor() as i32..=scale.high.ceil() as i32).filter(|power| power % stride == 0);
    powers.flat_map(|power| digits.iter().map(move |digit| digit * libm::exp10(power.into()))).collect()
}

/// As many digits as tell `value` from a neighbour `spacing` away.
fn tick_text(value: f64, spacing: f64) -> String {
    if value.abs() <= 1e-6 * spacing.abs() {
        return "0".into();
    }
    let magnitude = |value: f64| libm::log10(value.abs() * (1.0 + 1e-6)).floor();
    let text = if !(1e-4..1e8).contains(&value.abs()) {
        format!("{:.*e}", (magnitude(value) - magnitude(spacing)).max(0.0) as usize, value.abs())
    } else if magnitude(spacing) < 0.0 {
        format!("{:.*}", -magnitude(spacing) as usize, value.abs())
    } else {
        grouped(value.abs().round() as u64)
    };
    if value < 0.0 { format!("−{text}") } else { text }
}

/// An axis once its range is settled, which turns values into places along it and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
    log: bool,
}

impl Scale {
    /// How far along the axis `value` is: 0 at its start and 1 at its end.
    pub fn share(self, value: f64) -> f64 {
        (warp(value, self.log) - self.low) / (self.high - self.low)
    }

    /// The inverse of [`Self::share`].
    pub fn value(self, share: f64) -> f64 {
        let warped = self.low + share * (self.high - self.low);
        if self.log { libm::exp10(warped) } else { warped }
    }
}

/// Where a chart put its data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The area inside the axes, in pixels.
    pub plot: Rect,
    /// From left to right.
    pub x: Scale,
    /// From bottom to top.
    pub y: Scale,
}

impl Frame {
    /// A data point's place in the unit square, if it is inside the ranges.
    pub(crate) fn unit(&self, [x, y]: Point) -> Point {
        [self.x.share(x), self.y.share(y)]
    }

    /// Where a data point is drawn.
    pub fn pixel(&self, data: Point) -> Point {
        self.plot.at(self.unit(data))
    }

    /// The data point under a pixel, for hovering and clicking.
    pub(crate) fn data(&self, [x, y]: Point) -> Point {
        let plot = self.plot;
        [self.x.value((x - plot.left) / plot.width), self.y.value((plot.bottom() - y) / plot.height)]
    }
}
