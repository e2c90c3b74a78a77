//! Numbers to and from the text that people type and read.

use crate::{Result, refuse};

/// Reads a finite number; a typographic minus is a minus.
pub fn parse(text: &str) -> Result<f64> {
    let text = text.trim();
    match decimal(&text.replace('−', "-")) {
        // Adding zero turns -0 into 0, so that equal settings have equal text.
        Some(value) if value.is_finite() => Ok(value + 0.0),
        _ if text.is_empty() => refuse!("a number is missing"),
        _ if text.contains(',') => {
            refuse!("`{}` is not a number; use a decimal point and no separators", excerpt(text))
        }
        _ => refuse!("`{}` is not a finite number", excerpt(text)),
    }
}

/// Reads a field that holds one number. Many phones' keypads have only a comma, so that is a decimal point, unless
/// it could be separating thousands.
pub fn parse_alone(text: &str) -> Result<f64> {
    let groups_thousands = |(whole, rest): (&str, &str)| {
        rest.bytes().take_while(u8::is_ascii_digit).count() == 3
            && whole.bytes().any(|it| matches!(it, b'1'..=b'9'))
    };
    if text.split_once(',').is_none_or(groups_thousands) {
        return parse(text);
    }
    parse(&text.replace(',', ".")).or_else(|_| parse(text))
}

/// The float nearest to a decimal such as `-1.5e3`, which is infinite if that is too large.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    text.parse().ok()
}

/// The start of `text`, short enough to quote in a message and free of control characters.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let start: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

/// The shortest text that reads back as `value`: `0.01`, `250`, `1e-8`.
pub fn shortest(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { format!("{value}") } else { format!("{value:e}") }
}

/// `value` to at most `digits` significant digits: `0.311`, `27.3`, `1.2e-7`.
pub fn rounded(value: f64, digits: usize) -> String {
    shortest(decimal(&format!("{value:.*e}", digits.saturating_sub(1))).unwrap_or(value))
}

/// `value` to `digits` significant digits, with its trailing zeros, so that a column lines up. It may be infinite, as
/// the difference from a diverged run is.
pub(crate) fn padded(value: f64, digits: usize) -> String {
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
pub(crate) fn apart(values: [f64; 2], text: impl Fn(f64, usize) -> String) -> [String; 2] {
    let with = |extra| values.map(|value| text(value, extra));
    (0..=f64::DIGITS as usize).map(with).find(|[first, second]| first != second).unwrap_or_else(|| with(0))
}

/// A count with thousands separators: `10,000`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count with its noun: `1 row`, `2,000 rows`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// Reads `10000`, `1e4` or `10,000`, if it is a whole number in `range`.
pub(crate) fn whole(text: &str, range: std::ops::RangeInclusive<u64>) -> Option<u64> {
    // In much of the world 10.000 is ten thousand, so it is not taken for 10.
    if text.ends_with(".000") {
        return None;
    }
    let as_grouped = text.replace(',', "").parse().ok().filter(|&count| grouped(count) == text);
    let value = as_grouped.map_or_else(|| parse(text).ok(), |count: u64| Some(count as f64))?;
    let is_allowed = value.fract() == 0.0 && (*range.start() as f64..=*range.end() as f64).contains(&value);
    is_allowed.then_some(value as u64)
}
