//! The values that a sweep tries, and how it adds more near the best.

use serde::Serialize;

use crate::number::{self, excerpt, shortest};
use crate::{Result, refuse};

/// How distance between values is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// By their ratio.
    Log,
    /// The logarithm of 1 - x, for rates such as momentum, where 0.9, 0.99 and 0.999 are evenly apart.
    NearOne,
    /// By their difference.
    Linear,
}

impl Scale {
    /// Where `value` lies along an axis with this scale.
    pub fn position(self, value: f64) -> f64 {
        match self {
            Self::Log => libm::log(value),
            Self::NearOne => -libm::log(1.0 - value),
            Self::Linear => value,
        }
    }

    /// The value at `position`, rounded to one that a person would type.
    pub(super) fn value(self, position: f64, digits: usize) -> f64 {
        match self {
            Self::Log => round(libm::exp(position), digits),
            Self::NearOne => round(1.0 - round(libm::exp(-position), digits), 12),
            Self::Linear => round(position, digits + 1),
        }
    }
}

pub(super) fn round(value: f64, digits: usize) -> f64 {
    number::parse(&number::rounded(value, digits)).unwrap_or(value)
}

/// At least two values, in increasing order.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Rising.
    pub values: Vec<f64>,
    /// How they are spaced.
    pub scale: Scale,
}

impl Grid {
    /// The most values that a sweep starts from.
    pub(super) const MOST_VALUES: usize = 64;
    /// The most along one side of a heat map.
    pub(super) const LONGEST_SIDE: usize = 256;

    /// Reads a list (`0.1,0.3,1`), a range (`0.001..10`) or a range with a count (`0.001..10:5`).
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, 2.0, Self::MOST_VALUES)
    }

    /// The same, with up to `most` values. A range without a count gets `per_decade` of them in each factor of 10.
    pub(super) fn parse_with(text: &str, per_decade: f64, most: usize) -> Result<Self> {
        if text.trim_matches([' ', ',']).is_empty() {
            refuse!("the grid is empty; give values such as 0.1,0.3,1 or a range such as 0.001..10");
        }
        if text.contains("...") {
            refuse!("a range has two dots between its ends, as in 0.01..1");
        }
        let Some((from, rest)) = text.split_once("..") else {
            if text.split(',').nth(most).is_some() {
                refuse!("a grid holds at most {most} values");
            }
            return Self::of(text.split(',').map(number::parse).collect::<Result<_>>()?);
        };
        let (to, count) = rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count.trim())));
        let ends = Self::of(vec![number::parse(from)?, number::parse(to)?])?;
        let width = ends.scale.position(ends.values[1]) - ends.scale.position(ends.values[0]);
        let count = match count.map(|count| (count, count.parse())) {
            Some((_, Ok(count @ 2..))) if count <= most => count,
            Some((count, _)) => {
                refuse!("a range holds 2 to {most} values, not `{}`", excerpt(count))
            }
            None if ends.scale == Scale::Linear => 9,
            None => ((per_decade * width / std::f64::consts::LN_10).round() as usize + 1).clamp(3, most),
        };
        Ok(ends.filled(count))
    }

    pub(super) fn of(values: Vec<f64>) -> Result<Self> {
        if let Some(pair) = values.windows(2).find(|pair| pair[0] >= pair[1]) {
            let (first, second) = (shortest(pair[0]), shortest(pair[1]));
            if first == second {
                refuse!("the grid has {first} twice; its values must rise");
            }
            refuse!("the grid is reversed: {first} comes before {second}; put the smaller value first");
        }
        if values.len() < 2 {
            refuse!("a grid needs at least two values to choose between");
        }
        Ok(Self { scale: if values[0] > 0.0 { Scale::Log } else { Scale::Linear }, values })
    }

    /// `centre`, with `reach` values on each side that lie `factor` apart.
    pub(super) fn around(centre: f64, factor: f64, reach: i32) -> Result<Self> {
        let spread = (-reach..=reach).map(|power| round(centre * libm::pow(factor, power.into()), 3));
        let mut values: Vec<f64> = spread.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        Self::of(values)
    }

    /// `count` evenly spaced values between the two ends.
    fn filled(mut self, count: usize) -> Self {
        let (from, to) = (self.values[0], self.values[1]);
        let (start, end) = (self.scale.position(from), self.scale.position(to));
        // Three digits are easy to read, but would make a fine grid uneven, or repeat its values.
        let stride = (end - start)
            / (count - 1) as f64
            / if self.scale == Scale::Log { 1.0 } else { to.abs().max(-from) };
        let is_fine = count > Self::MOST_VALUES || stride < 0.01;
        let digits = if is_fine { (3.0 - libm::log10(stride)).clamp(3.0, 15.0) as usize } else { 3 };
        for index in 1..count - 1 {
            let share = index as f64 / (count - 1) as f64;
            let value = self.scale.value(start * (1.0 - share) + end * share, digits);
            if from < value && value < to {
                self.insert(value);
            }
        }
        self
    }

    pub(super) fn insert(&mut self, value: f64) {
        if let Err(index) = self.values.binary_search_by(|known| known.total_cmp(&value)) {
            self.values.insert(index, value);
        }
    }

    /// The smallest and the largest value.
    pub(super) fn ends(&self) -> [f64; 2] {
        [self.values[0], self.values[self.values.len() - 1]]
    }

    pub(super) fn is_edge(&self, index: usize) -> bool {
        index == 0 || index + 1 == self.values.len()
    }

    /// Whether neither neighbour of this value is more than a factor of 2 away.
    pub(super) fn is_fine_around(&self, index: usize) -> bool {
        let nearby = &self.values[index.saturating_sub(1)..self.values.len().min(index + 2)];
        let gap = |pair: &[f64]| self.scale.position(pair[1]) - self.scale.position(pair[0]);
        self.scale == Scale::Linear
            || nearby.windows(2).all(|pair| gap(pair) <= std::f64::consts::LN_2 + 1e-9)
    }

    /// The next two values past the edge at `index`, `stride` apart; none when `index` is no edge.
    pub(super) fn beyond(&self, index: usize, stride: f64) -> Vec<f64> {
        let direction = if index == 0 { -1.0 } else { 1.0 };
        let edge = self.scale.position(self.values[index]);
        let outside = [1.0, 2.0].map(|steps| self.scale.value(edge + direction * steps * stride, 2));
        outside.into_iter().filter(|value| self.is_edge(index) && self.is_new(*value)).collect()
    }

    /// The middle of each gap, those beside `index` first.
    pub(super) fn between(&self, index: usize) -> Vec<f64> {
        let mut gaps: Vec<usize> = (0..self.values.len() - 1).collect();
        gaps.sort_by_key(|&gap| (2 * gap + 1).abs_diff(2 * index));
        let middle = |gap: usize| {
            let (low, high) =
                (self.scale.position(self.values[gap]), self.scale.position(self.values[gap + 1]));
            self.scale.value(low / 2.0 + high / 2.0, 2)
        };
        gaps.into_iter().map(middle).filter(|&value| self.is_new(value)).collect()
    }

    /// The mean distance between neighbours.
    pub(super) fn stride(&self) -> f64 {
        let last = self.values.len() - 1;
        (self.scale.position(self.values[last]) - self.scale.position(self.values[0])) / last as f64
    }

    pub(super) fn is_new(&self, value: f64) -> bool {
        self.scale.position(value).is_finite() && !self.values.contains(&value)
    }
}
