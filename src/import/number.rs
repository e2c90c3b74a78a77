//! Numbers as people write them: `1.234,5`, `(12)`, `−3`, `$40`, `12 kg`.

use std::borrow::Cow;

use super::dates::{DateOrder, clock, days};

const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
const LONGEST_NUMBER: usize = 64;
const LONGEST_UNIT: usize = 12;

/// What comes before the decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Decimal {
    /// `1,234.5`
    #[default]
    Point,
    /// `1.234,5`
    Comma,
}

/// How one column writes its values. Every cell must follow it, so `5 g` among kilograms is no number.
#[derive(Clone, Debug, Default)]
pub enum Style {
    #[default]
    Text,
    /// With this unit, if it is not empty.
    Number(Decimal, String),
    Clock,
    Date(DateOrder),
}

impl Style {
    pub fn read(&self, cell: &str) -> Option<f64> {
        let (decimal, unit) = match self {
            Self::Text => (Decimal::Point, ""),
            Self::Number(decimal, unit) => (*decimal, unit.as_str()),
            Self::Clock => return clock(cell),
            Self::Date(order) => return days(cell, *order),
        };
        match read_plain(cell, decimal).filter(|_| unit.is_empty()) {
            Some(number) => number.is_finite().then_some(number),
            None => {
                Written::split(&plain_symbols(cell)).filter(|written| written.unit == unit)?.value(decimal)
            }
        }
    }
}

/// The quick way, for a number with no grouping and an ordinary sign.
fn read_plain(cell: &str, decimal: Decimal) -> Option<f64> {
    match decimal {
        Decimal::Point => cell.parse().ok(),
        Decimal::Comma if cell.contains('.') => None,
        Decimal::Comma => cell.replacen(',', ".", 1).parse().ok(),
    }
}

/// What a cell is worth with a decimal point, and with a decimal comma.
pub fn readings(cell: &str) -> [Option<f64>; 2] {
    let cell = plain_symbols(cell);
    let written = Written::split(&cell);
    [Decimal::Point, Decimal::Comma].map(|decimal| written.as_ref()?.value(decimal))
}

pub fn could_be_number(cell: &str) -> bool {
    readings(cell) != [None, None]
}

/// The currency or unit beside a number; empty for a bare one.
pub fn unit(cell: &str) -> Option<String> {
    Written::split(&plain_symbols(cell)).map(|written| written.unit.to_owned())
}

/// Not Unicode's compatibility form, which would turn `10²` into `102`.
fn plain_symbols(cell: &str) -> Cow<'_, str> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let plain = |c: char| match c {
        '！'..='～' => char::from((c as u32 - FULL_WIDTH_OFFSET) as u8),
        '−' | '–' => '-',
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    if cell.is_ascii() { cell.into() } else { cell.chars().map(plain).collect() }
}

struct Written<'a> {
    negative: bool,
    digits: &'a str,
    exponent: &'a str,
    unit: &'a str,
}

impl<'a> Written<'a> {
    fn split(cell: &'a str) -> Option<Self> {
        if cell.len() >= LONGEST_NUMBER {
            return None;
        }
        // In `103,-` the dash stands for the cents.
        let cell =
            Some(cell.trim_end_matches('-')).filter(|whole| whole.ends_with(['.', ','])).unwrap_or(cell);
        let debit = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(cell.strip_suffix('-'));
        let (minus, rest) = split_sign(debit.unwrap_or(cell));
        let (currency, rest) = rest.strip_prefix(CURRENCIES).map_or(("", rest), |after| cut(rest, after));
        let (minus_after_currency, rest) = if currency.is_empty() { (false, rest) } else { split_sign(rest) };
        let (digits, rest) =
            cut(rest, rest.trim_start_matches(|c| matches!(c, '0'..='9' | '.' | ',' | '\'' | ' ')));
        let power = rest.strip_prefix(['e', 'E']).map(|power| split_sign(power).1);
        let (exponent, suffix) = match power.filter(|power| power.starts_with(|c: char| c.is_ascii_digit())) {
            Some(power) => cut(rest, power.trim_start_matches(|c: char| c.is_ascii_digit())),
            None => ("", rest),
        };

        let suffix = suffix.trim_start();
        let is_unit = |c: char| c.is_alphabetic() || CURRENCIES.contains(&c) || "%‰°℃²³/ ".contains(c);
        let signs = u8::from(debit.is_some()) + u8::from(minus) + u8::from(minus_after_currency);
        let is_number = signs <= 1
            && digits.contains(|c: char| c.is_ascii_digit())
            && (currency.is_empty() || suffix.is_empty())
            && (suffix.len() <= LONGEST_UNIT
                && suffix.chars().all(is_unit)
                && !suffix.starts_with(['²', '³']));
        let unit = if currency.is_empty() { suffix } else { currency };
        is_number.then_some(Self { negative: signs == 1, digits: digits.trim_ascii(), exponent, unit })
    }

    fn value(&self, decimal: Decimal) -> Option<f64> {
        let mark = if decimal == Decimal::Point { b'.' } else { b',' };
        let digits = self.digits.as_bytes();
        let (whole, fraction) =
            digits.split_at(digits.iter().position(|&b| b == mark).unwrap_or(digits.len()));
        if !is_grouped_in_thousands(whole) {
            return None;
        }
        let whole = whole.iter().filter(|byte| byte.is_ascii_digit());
        let plain = whole.chain(b".").chain(fraction.iter().skip(1)).chain(self.exponent.as_bytes());
        let mut buffer = [0; LONGEST_NUMBER];
        let length = buffer.iter_mut().zip(plain).map(|(slot, byte)| *slot = *byte).count();
        let size: f64 = str::from_utf8(&buffer[..length]).ok()?.parse().ok()?;
        size.is_finite().then_some(if self.negative { -size } else { size })
    }
}

/// `text` as the part before its tail `rest`, and that tail.
fn cut<'a>(text: &'a str, rest: &'a str) -> (&'a str, &'a str) {
    (&text[..text.len() - rest.len()], rest)
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// Bare digits, or groups of three parted by one kind of mark.
fn is_grouped_in_thousands(whole: &[u8]) -> bool {
    let Some(first) = whole.iter().position(|byte| !byte.is_ascii_digit()) else { return true };
    let is_group = |group: &[u8]| {
        group.len() == 4 && group[0] == whole[first] && group[1..].iter().all(u8::is_ascii_digit)
    };
    (1..=3).contains(&first) && whole[0] != b'0' && whole[first..].chunks(4).all(is_group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_the_readings_a_person_would_give_it() {
        let both = |number| [Some(number); 2];
        for (cell, expected) in [
            ("12", both(12.0)),
            ("(12)", both(-12.0)),
            ("12-", both(-12.0)),
            ("103,-", [None, Some(103.0)]),
            ("€ 1.200,--", [None, Some(1200.0)]),
            ("55.–", [Some(55.0), None]),
            ("−１２", both(-12.0)),
            ("-$12", both(-12.0)),
            ("1\u{a0}234 kg", both(1234.0)),
            ("1,234", [Some(1234.0), Some(1.234)]),
            ("0,234", [None, Some(0.234)]),
            ("1.234,5", [None, Some(1234.5)]),
            ("1'234.5", [Some(1234.5), None]),
            ("1,5E-3", [None, Some(0.0015)]),
        ] {
            assert_eq!(readings(cell), expected, "{cell}");
        }
    }

    #[test]
    fn near_numbers_are_not_numbers() {
        for cell in "|.|-|--1|(-1)|1 2|1,23,4|10²|1/2|18-25|65+|31.01.2024|1e999".split('|') {
            assert!(!could_be_number(cell), "{cell}");
        }
    }
}
