//! What kind of thing a column holds.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::cells::{Cells, Values};
use super::number::Style;
use super::style::Notation;
use super::text::{is_one_of, quote, words};
use super::{MAX_CATEGORIES, MAX_CELLS};
use crate::{Error, Result};

/// Up to this many values are categories if any repeat much. Past it, each needs five rows on average.
const USUAL_CATEGORIES: usize = 100;
/// Codes such as `1, 2, 3, 4+` or `3G, 4G, 5G` are categories, not numbers.
const FEW_CODES: usize = 12;
const ROW_NAMES: [&str; 11] =
    ["", "no", "nr", "row", "rowid", "rownames", "rownumber", "index", "idx", "unnamed0", "unnamed1"];

/// What a column holds, which decides whether it is an input by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Numbers, times of day or durations.
    Number,
    /// Text or codes that repeat.
    Category,
    /// Dates, with or without times.
    Date,
    /// A count of the rows, from 0 or 1.
    RowNumber,
    /// Values that seldom repeat, or too many to give each an input.
    Identifier,
    /// Numbers, and many cells that are not.
    MixedNumbers,
    /// One value, or none.
    Constant,
}

impl Kind {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Category => "categories",
            Self::Date => "dates",
            Self::RowNumber => "row numbers",
            Self::Identifier => "identifiers or free text",
            Self::MixedNumbers => "numbers mixed with other units or text",
            Self::Constant => "one value throughout",
        }
    }
}

/// A column's readings are made when first needed, and kept.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub place: usize,
    pub kind: Kind,
    /// Whether its cells are numbers, whatever they stand for.
    pub is_numeric: bool,
    pub notation: Notation,
    numbers: OnceCell<Values>,
    categories: OnceCell<Option<Values>>,
}

impl Column {
    pub fn new(name: String, cells: Cells, notation: Notation) -> Self {
        let (place, kind, (numbers, categories)) = (cells.place, Kind::Date, Default::default());
        let mut column = Self { name, place, kind, is_numeric: false, notation, numbers, categories };
        let has_numbers = matches!(column.notation.style, Style::Number(..) | Style::Clock);
        column.is_numeric = has_numbers && !column.is_text_with_digits(cells);
        let kind = if column.is_numeric { column.kind_of_numbers(cells) } else { column.kind_of_text(cells) };
        column.kind = match column.notation.style {
            Style::Date(_) if kind == Kind::Identifier || column.category_count(cells) > FEW_CODES => {
                Kind::Date
            }
            _ if kind == Kind::Identifier && has_numbers && !column.is_numeric => Kind::MixedNumbers,
            _ => kind,
        };
        column
    }

    /// The numbers, with a gap for every cell that is none.
    pub fn all_numbers(&self, cells: Cells) -> &Values {
        self.numbers.get_or_init(|| cells.numbers(&self.notation.style))
    }

    /// The numbers, or the cell that is none or that reads two ways.
    pub fn numbers(&self, cells: Cells) -> Result<&Values> {
        let values = self.all_numbers(cells);
        let (row, cause) = match (&values.misfits[..], &self.notation.doubt) {
            ([], None) => return Ok(values),
            ([], Some(doubt)) => doubt.clone(),
            (all @ &[row, ..], _) => {
                let what = if self.kind == Kind::Date { "date" } else { "number" };
                let others =
                    if all.len() > 1 { format!(" ({} cells in all)", all.len()) } else { String::new() };
                let advice =
                    "Correct it, count it as missing, or read the column as categories or not at all.";
                (row, format!("{} is not a {what} like the rest{others}. {advice}", quote(cells.get(row))))
            }
        };
        Err(Error::new(cause).within(&format!(
            "Row {}, column {}",
            cells.grid.rows[row].number,
            quote(&self.name)
        )))
    }

    pub fn categories(&self, cells: Cells) -> Result<&Values> {
        let read = || cells.categories(self.is_numeric.then_some(&self.notation.style));
        self.categories.get_or_init(read).as_ref().ok_or_else(|| {
            let name = quote(&self.name);
            Error::new(format!(
                "Column {name} has over {MAX_CATEGORIES} different values, too many for categories."
            ))
        })
    }

    /// `usize::MAX` past the limit.
    pub fn category_count(&self, cells: Cells) -> usize {
        self.categories(cells).map_or(usize::MAX, |values| values.categories.iter().flatten().count())
    }

    /// Ticket numbers such as `A/5 21171`, or a few codes.
    fn is_text_with_digits(&self, cells: Cells) -> bool {
        let Values { numbers, misfits, .. } = self.all_numbers(cells);
        let present = numbers.iter().filter(|number| !number.is_nan()).count() + misfits.len();
        let are_few = |most: usize| {
            let mut seen = HashSet::new();
            cells.iter().all(|cell| !seen.insert(cell) || seen.len() <= most)
        };
        let is_lettered = matches!(&self.notation.style, Style::Number(_, unit) if unit.starts_with(char::is_alphabetic))
            && !cells.iter().any(|cell| cell.contains(char::is_whitespace));
        let many_words =
            || misfits.iter().take(1000).map(|&row| cells.get(row)).collect::<HashSet<_>>().len() >= 10;
        (is_lettered && are_few(FEW_CODES.min(present * 4 / 5)))
            || (misfits.len() >= 3 && misfits.len() * 10 >= present && (are_few(FEW_CODES) || many_words()))
    }

    fn kind_of_numbers(&self, cells: Cells) -> Kind {
        let Values { numbers, misfits, conversion, .. } = self.all_numbers(cells);
        let present = || numbers.iter().filter(|number| !number.is_nan());
        let are_whole = || present().all(|number| number.fract() == 0.0);
        let (name, first, mut seen) = (words(&self.name), present().next(), HashSet::new());
        let is_named = |word: &str| [name.first(), name.last()].into_iter().flatten().any(|it| it == word);
        let counts_from =
            |start: usize| (start..).zip(numbers).all(|(count, &number)| number == count as f32);

        if misfits.is_empty() && present().all(|number| Some(number) == first) {
            self.kind_of_text(cells)
        } else if is_named("date") && present().all(|day| (1e4..1e5).contains(day)) {
            // A spreadsheet's dates, saved without their format.
            Kind::Date
        } else if is_named("id") && are_whole() {
            // A store's number is a category; a customer's is not.
            if self.has_common_values(cells) { Kind::Category } else { Kind::Identifier }
        } else if is_one_of(&name.concat(), &ROW_NAMES)
            && are_whole()
            && present().all(|it| seen.insert(it.to_bits()))
        {
            // A shuffled table keeps its row names, and they can give the label away.
            Kind::Identifier
        } else if numbers.len() >= 10 && conversion.is_empty() && (counts_from(0) || counts_from(1)) {
            Kind::RowNumber
        } else {
            Kind::Number
        }
    }

    fn kind_of_text(&self, cells: Cells) -> Kind {
        let Ok(values) = self.categories(cells) else { return Kind::Identifier };
        let (count, rows) = (self.category_count(cells), values.numbers.len());
        let present = values.numbers.iter().filter(|number| !number.is_nan()).count();
        // A gap is a category too, so a column of ticks and blanks has two.
        match count + usize::from(present < rows) {
            ..=1 => Kind::Constant,
            _ if count == 2 && present > 2 => Kind::Category,
            _ if count <= USUAL_CATEGORIES && count * 5 <= present * 4 => Kind::Category,
            _ if self.has_common_values(cells) => Kind::Category,
            _ => Kind::Identifier,
        }
    }

    /// Whether values have five rows each on average, and an input for each takes at most a quarter of the limits.
    fn has_common_values(&self, cells: Cells) -> bool {
        let rows = cells.grid.rows.len();
        let present = cells.iter().filter(|cell| !cells.is_missing_text(cell)).count();
        self.category_count(cells) <= (present / 5).min(MAX_CATEGORIES / 4).min(MAX_CELLS / 4 / rows)
    }
}
