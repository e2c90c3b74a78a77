//! Scores as text, with enough digits for what a sentence says about them.

use crate::number::rounded;

/// `value` to `digits` significant digits, with its trailing zeros, so that a column lines up. It may be infinite, as
/// the difference from a diverged run is.
pub fn padded(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return "–".into();
    }
    let sign = if value < 0.0 { "−" } else { "" };
    let text = if value.is_infinite() { "∞".into() } else { rounded(value.abs(), digits) };
    if value == 0.0 || value.is_infinite() || text.contains('e') {
        return format!("{sign}{text}");
    }
    let shown = text.trim_start_matches(['0', '.']).chars().filter(char::is_ascii_digit).count();
    let point = if shown < digits && !text.contains('.') { "." } else { "" };
    format!("{sign}{text}{point}{}", "0".repeat(digits.saturating_sub(shown)))
}

/// Both values as `text(value, extra_digits)`, with the fewest extra digits that make unequal values read differently.
pub(super) fn apart(values: [f64; 2], text: impl Fn(f64, usize) -> String) -> [String; 2] {
    let with = |extra| values.map(|value| text(value, extra));
    (0..=f64::DIGITS as usize).map(with).find(|[first, second]| first != second).unwrap_or_else(|| with(0))
}
