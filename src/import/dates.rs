//! Dates and times as numbers: a date in days, as spreadsheets count them, and `1:02:03` in units of its last part.

use chrono::{Month, NaiveDate, Weekday};

/// The number that spreadsheets give 1 January 1970.
const EPOCH: f64 = 25_569.0;

/// Which of `01/02/2024`'s first two numbers is the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    /// 1 February.
    DayFirst,
    /// 2 January.
    MonthFirst,
}

/// A time of day or a duration, such as `9:30`, `9:30 pm` or `101:02:03.5`.
pub fn clock(cell: &str) -> Option<f64> {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
    let (first, rest) = digits.split_once(':')?;
    let first = match (first.parse::<u32>().ok()?, &*cell[digits.len()..].trim().to_ascii_lowercase()) {
        (first, "") => first,
        (hour, "am") => hour % 12,
        (hour, "pm") => hour % 12 + 12,
        _ => return None,
    };
    rest.split(':').try_fold(f64::from(first), |sum, part| {
        let sixtieths = part.parse().ok().filter(|value| (0.0..60.0).contains(value));
        sixtieths.filter(|_| part.find('.').unwrap_or(part.len()) == 2).map(|value: f64| 60.0 * sum + value)
    })
}

/// A date, with or without a time of day and its zone.
pub fn days(cell: &str, order: DateOrder) -> Option<f64> {
    let midnight = |text| date(text, order).map(|date| EPOCH + f64::from(date.to_epoch_days()));
    let Some((before, _)) = cell.split_once(':') else { return midnight(cell) };
    let (day, time) = cell.split_at(before.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (time, zone) = time.split_at(time.find(['+', '-', 'Z', 'U', 'G']).unwrap_or(time.len()));
    let zone: i32 =
        zone.replace([':', 'Z', 'U', 'T', 'C', 'G', 'M', ' '], "").parse::<i16>().unwrap_or(0).into();
    let minutes = clock(time)? / if time.matches(':').count() == 2 { 60.0 } else { 1.0 };
    // A zone is written as hours, or as hours and minutes.
    let minutes = minutes - f64::from(if zone.abs() < 15 { 60 * zone } else { zone / 100 * 60 + zone % 100 });
    Some(midnight(day.trim_end_matches('T'))? + minutes / (24.0 * 60.0))
}

/// A month, a quarter or a week stands for its first day.
pub fn date(text: &str, order: DateOrder) -> Option<NaiveDate> {
    let pieces = |wanted: fn(char) -> bool| text.split(move |c| !wanted(c)).filter(|piece| !piece.is_empty());
    let is_filler = |word: &str| {
        ["st", "nd", "rd", "th", "of", "M", "年", "月", "日"].contains(&word)
            || word.parse::<Weekday>().is_ok()
    };
    let numbers: Vec<u32> =
        pieces(|c| c.is_ascii_digit()).map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let words: Vec<_> = pieces(char::is_alphabetic).filter(|word| !is_filler(word)).collect();
    let (year, month, day) = match (&words[..], &numbers[..]) {
        ([], &[year @ 1000..3000, month] | &[month, year @ 1000..3000]) => (year, month, 1),
        ([], &[year @ 1000..3000, month, day]) => (year, month, day),
        ([], &[day, month, year]) if order == DateOrder::DayFirst || text.contains('.') => (year, month, day),
        ([], &[month, day, year]) => (year, month, day),
        (["Q" | "q"], &[year, quarter @ 1..=4] | &[quarter @ 1..=4, year]) => (year, 3 * quarter - 2, 1),
        (["W"], &[year @ 1000..3000, week]) => {
            return NaiveDate::from_isoywd_opt(year as i32, week, Weekday::Mon);
        }
        (&[name], numbers) => {
            let name = if name.eq_ignore_ascii_case("sept") { "sep" } else { name };
            let month = name.parse::<Month>().ok()?.number_from_month();
            match *numbers {
                // Spreadsheets write January 2010 as `Jan-10`, and the tenth of January as `10-Jan`.
                [year] if year >= 1000 || (text.contains('-') && text.starts_with(char::is_alphabetic)) => {
                    (year, month, 1)
                }
                [day] => (2000, month, day),
                [year @ 1000..3000, day] | [day, year] => (year, month, day),
                _ => return None,
            }
        }
        _ => return None,
    };
    let century = match year {
        0..40 => 2000,
        40..100 => 1900,
        1000..3000 => 0,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(century + year as i32, month, day)
}

pub fn is_date(cell: &str) -> bool {
    [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(|order| days(cell, order).is_some())
}
