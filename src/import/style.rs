//! Works out how each column writes its values, and never guesses silently at `1,234` or `01/02/2024`.

use std::collections::BTreeMap;

use chrono::Datelike;

use super::cells::Cells;
use super::dates::DateOrder::{DayFirst, MonthFirst};
use super::dates::{clock, date, days, is_date};
use super::number::{Decimal, Style, could_be_number, readings, unit};
use super::text::{is_missing_number, number_name, quote};

const SAMPLE_CELLS: usize = 300;
const MARKED_CELLS: usize = 3000;
const ENOUGH_VOTES: usize = 100;

/// A column's style, with what the user should know of it.
#[derive(Debug, Default)]
pub struct Notation {
    pub style: Style,
    pub remark: Option<String>,
    /// A row that nothing in the file settles, and why.
    pub doubt: Option<(usize, String)>,
}

/// The notation of each column.
pub fn notations(columns: &[Cells]) -> Vec<Notation> {
    let decimals: Vec<_> = columns.iter().map(|&cells| decimal(cells)).collect();
    let mut shown = decimals.iter().flatten();
    let shared = shown.next().filter(|&first| shown.all(|mark| mark == first)).copied();
    let notation = |(&cells, own): (&Cells, &Option<Decimal>)| {
        let sample: Vec<_> =
            cells.iter().filter(|cell| !is_missing_number(cell)).take(SAMPLE_CELLS).collect();
        let most = |test: fn(&str) -> bool| {
            let passed: Vec<_> = sample.iter().copied().filter(|cell| test(cell)).collect();
            (!passed.is_empty() && passed.len() * 2 >= sample.len()).then_some(passed)
        };
        if let Some(numbers) = most(could_be_number) {
            of_numbers(cells, &numbers, own.or(cells.options.decimal).or(shared))
        } else if let Some(times) = most(|cell| clock(cell).is_some()) {
            let remark =
                clock(times[0]).map(|it| format!("{} is read as {}", quote(times[0]), number_name(it)));
            Notation { style: Style::Clock, remark, doubt: None }
        } else {
            most(is_date).map(|_| of_dates(cells)).unwrap_or_default()
        }
    };
    columns.iter().zip(&decimals).map(notation).collect()
}

/// The rows that hold a point or a comma, with their readings.
fn marked(cells: Cells) -> impl Iterator<Item = (usize, [Option<f64>; 2])> {
    let marked =
        cells.iter().enumerate().filter(|(_, cell)| cell.bytes().any(|byte| matches!(byte, b'.' | b',')));
    marked.take(MARKED_CELLS).map(|(row, cell)| (row, readings(cell)))
}

/// The mark that more of the column's cells need.
fn decimal(cells: Cells) -> Option<Decimal> {
    let votes =
        marked(cells).filter(|(_, [point, comma])| point.is_some() != comma.is_some()).take(ENOUGH_VOTES);
    let (points, commas): (Vec<_>, Vec<_>) = votes.partition(|(_, [point, _])| point.is_some());
    (points.len() + commas.len() > 0).then_some(if commas.len() > points.len() {
        Decimal::Comma
    } else {
        Decimal::Point
    })
}

/// Where neither the file nor the user has made the decimal mark `known`, the separator may settle it.
fn of_numbers(cells: Cells, sample: &[&str], known: Option<Decimal>) -> Notation {
    let mut units = BTreeMap::new();
    sample.iter().filter_map(|cell| unit(cell)).for_each(|unit| *units.entry(unit).or_insert(0) += 1);
    let unit = units.into_iter().rev().max_by_key(|(_, count)| *count).unwrap_or_default().0;
    let decimal = known.unwrap_or_default();
    let mut notation = Notation { style: Style::Number(decimal, unit), ..Notation::default() };
    let doubtful =
        marked(cells).find_map(|(row, [point, comma])| (point? != comma?).then_some((row, point?, comma?)));
    let Some((row, point, comma)) = doubtful else { return notation };

    let (cell, separator) = (cells.get(row), cells.grid.separator);
    if known.is_none() && separator != Some(b',') && (cell.contains(',') || separator == Some(b';')) {
        let advice = "Say whether decimals follow a point or a comma.";
        notation.doubt = Some((row, format!("{} could be {point} or {comma}. {advice}", quote(cell))));
    } else if cell.contains(',') == (decimal == Decimal::Point) {
        let thousands = if point.abs() > comma.abs() { point } else { comma };
        notation.remark = Some(format!("{} is read as {thousands}", quote(cell)));
    }
    notation
}

/// A date that exists in one order alone settles it, then the user, then a series of firsts of the month.
fn of_dates(cells: Cells) -> Notation {
    let starts_with_year = |cell: &str| cell.bytes().take_while(u8::is_ascii_digit).count() == 4;
    let reads_two_ways = |cell| !starts_with_year(cell) && days(cell, DayFirst) != days(cell, MonthFirst);
    let open: Vec<_> = cells.iter().enumerate().filter(|(_, cell)| reads_two_ways(cell)).collect();
    let is_monthly =
        |order| open.iter().all(|(_, cell)| date(cell, order).is_some_and(|date| date.day() == 1));
    let order = (open.iter())
        .find_map(|(_, cell)| {
            days(cell, DayFirst)
                .map_or(Some(MonthFirst), |_| days(cell, MonthFirst).is_none().then_some(DayFirst))
        })
        .or(cells.options.dates)
        .or_else(|| [DayFirst, MonthFirst].into_iter().find(|&order| is_monthly(order)));
    let mut notation = Notation { style: Style::Date(order.unwrap_or(DayFirst)), ..Notation::default() };
    let Some(&(row, cell)) = open.first() else { return notation };
    let advice = "Say whether dates have the day or the month first.";
    notation.doubt = order.is_none().then(|| (row, format!("{} reads two ways. {advice}", quote(cell))));
    notation.remark =
        order.and_then(|it| date(cell, it)).map(|date| format!("{} is read as {date}", quote(cell)));
    notation
}
