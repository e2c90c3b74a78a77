//! Statistics as text.

use crate::number::rounded;
use crate::study::stats::{Interval, Spread};
use crate::study::{cost_text, padded};

pub(super) fn range(spread: Spread) -> String {
    if spread.p05 == spread.p95 {
        return cost_text(spread.p05);
    }
    format!("{} to {}", cost_text(spread.p05), cost_text(spread.p95))
}

pub(super) fn interval(interval: Interval, end: impl Fn(f64) -> String) -> String {
    if interval.low == f64::NEG_INFINITY && interval.high == f64::INFINITY {
        return "unbounded".into();
    }
    format!("{} to {}", end(interval.low), end(interval.high))
}

pub(super) fn signed(value: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, padded(value, 3))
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
