//! A study's numbers as text, the same in its verdicts, tables and charts.

pub use crate::race::padded;

/// A cost to three digits; an infinite one stands for divergence.
pub fn cost_text(cost: f64) -> String {
    match cost {
        f64::INFINITY => "diverged".into(),
        _ if cost.is_finite() => padded(cost, 3),
        _ => "–".into(),
    }
}
