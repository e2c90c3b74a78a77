//! Works out how each column writes its numbers, and never guesses silently at `1,234`.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::number::{Decimal, Style, could_be_number, readings, unit};
use super::text::{is_date, is_missing_number, quote};

const SAMPLE_CELLS: usize = 300;
const MARKED_CELLS: usize = 3000;
const ENOUGH_VOTES: usize = 100;

/// What the top of a column shows.
#[derive(Debug, Default)]
pub struct Survey {
    pub is_numeric: bool,
    pub is_dates: bool,
    unit: String,
    /// Cells that only a decimal point explains, and those that only a decimal comma does.
    votes: [usize; 2],
    /// The first row whose cell both explain, as different numbers.
    doubtful: Option<usize>,
}

/// A column's style, with what the user should know of it.
#[derive(Debug, Default)]
pub struct Notation {
    pub style: Style,
    pub remark: Option<String>,
    /// A row that nothing in the file settles, and why.
    pub doubt: Option<(usize, String)>,
}

impl Survey {
    pub fn of(cells: Cells) -> Self {
        let sample: Vec<_> =
            cells.iter().filter(|cell| !is_missing_number(cell)).take(SAMPLE_CELLS).collect();
        let is_most = |count: usize| count > 0 && count * 2 >= sample.len();
        let is_dates = is_most(sample.iter().filter(|cell| is_date(cell)).count());
        let mut units = BTreeMap::new();
        for unit in sample.iter().filter(|cell| could_be_number(cell)).filter_map(|cell| unit(cell)) {
            *units.entry(unit).or_insert(0) += 1;
        }
        let is_numeric = !is_dates && is_most(units.values().sum());
        let mut survey = Self { is_numeric, is_dates, ..Self::default() };
        if is_numeric {
            survey.unit = units.into_iter().rev().max_by_key(|(_, count)| *count).unwrap_or_default().0;
            survey.count_votes(cells);
        }
        survey
    }

    fn count_votes(&mut self, cells: Cells) {
        let is_marked = |cell: &str| cell.bytes().any(|byte| matches!(byte, b'.' | b','));
        for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| is_marked(cell)).take(MARKED_CELLS) {
            match readings(cell) {
                [Some(_), None] => self.votes[0] += 1,
                [None, Some(_)] => self.votes[1] += 1,
                [Some(point), Some(comma)] if point != comma => _ = self.doubtful.get_or_insert(row),
                _ => {}
            }
            if self.votes.contains(&ENOUGH_VOTES) {
                break;
            }
        }
    }

    fn decimal(&self) -> Option<Decimal> {
        let [point, comma] = self.votes;
        (point + comma > 0).then_some(if comma > point { Decimal::Comma } else { Decimal::Point })
    }

    /// The column's own cells decide, then the user, then the other columns, then the separator.
    pub fn notation(&self, cells: Cells, in_other_columns: Option<Decimal>) -> Notation {
        let known = self.decimal().or(cells.options.decimal).or(in_other_columns);
        let style = Style { decimal: known.unwrap_or_default(), unit: self.unit.clone() };
        let mut notation = Notation { style, ..Notation::default() };
        let Some(row) = self.doubtful else { return notation };
        let cell = cells.get(row);
        let [Some(point), Some(comma)] = readings(cell) else { return notation };

        let separator = cells.grid.separator;
        if known.is_none() && separator != Some(b',') && (cell.contains(',') || separator == Some(b';')) {
            let doubt = format!(
                "{} could be {point} or {comma}. Say whether decimals follow a point or a comma.",
                quote(cell)
            );
            notation.doubt = Some((row, doubt));
        } else if cell.contains(',') == (notation.style.decimal == Decimal::Point) {
            let thousands = if point.abs() > comma.abs() { point } else { comma };
            notation.remark = Some(format!("{} is read as {thousands}", quote(cell)));
        }
        notation
    }
}

/// The decimal mark of every column that shows one, if they agree.
pub fn shared_decimal(surveys: &[Survey]) -> Option<Decimal> {
    let mut marks = surveys.iter().filter_map(Survey::decimal);
    marks.next().filter(|&first| marks.all(|mark| mark == first))
}
