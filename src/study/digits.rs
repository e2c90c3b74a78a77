//! A study's numbers as text, the same in its verdicts, tables and charts.

use crate::number::rounded;

/// `value` to `digits` significant digits, with its trailing zeros, so that a column lines up. It may be infinite, as
/// the difference from a diverged run is.
pub fn padded(value: f64, digits: usize) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    let text = if value.is_infinite() { "∞".into() } else { rounded(value.abs(), digits) };
    if value == 0.0 || value.is_infinite() || text.contains('e') {
        return format!("{sign}{text}");
    }
    let shown = text.trim_start_matches(['0', '.']).chars().filter(char::is_ascii_digit).count();
    let point = if shown < digits && !text.contains('.') { "." } else { "" };
    format!("{sign}{text}{point}{}", "0".repeat(digits.saturating_sub(shown)))
}

/// A cost to three digits; an infinite one stands for divergence.
pub fn cost_text(cost: f64) -> String {
    match cost {
        f64::INFINITY => "diverged".into(),
        _ if cost.is_finite() => padded(cost, 3),
        _ => "–".into(),
    }
}
