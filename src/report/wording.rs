//! Statistics as text.

use crate::number::{padded, rounded};
use crate::race::Metric;
use crate::study::stats::{Interval, Spread};

pub(super) fn range(spread: Spread, metric: Metric) -> String {
    let [low, high] = [spread.p05, spread.p95].map(|score| metric.text(score));
    if spread.p05 == spread.p95 { low } else { format!("{low} to {high}") }
}

pub(super) fn interval(interval: Interval, end: impl Fn(f64) -> String) -> String {
    if interval.low == f64::NEG_INFINITY && interval.high == f64::INFINITY {
        return "unbounded".into();
    }
    format!("{} to {}", end(interval.low), end(interval.high))
}

pub(super) fn signed(value: f64, metric: Metric) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, metric.difference_text(value))
}

pub(super) fn p_value(p: f64) -> String {
    if p < 1e-4 { "< 0.0001".into() } else { rounded(p, 2) }
}

pub(super) fn seconds(seconds: f64) -> String {
    padded(seconds, 2)
}

pub(super) fn seed_range(seeds: &[u64]) -> String {
    match seeds {
        [only] => format!("seed {only}"),
        [first, .., last] if last.wrapping_sub(*first) == seeds.len() as u64 - 1 => {
            format!("seeds {first} to {last}")
        }
        _ => format!("{} seeds", seeds.len()),
    }
}
