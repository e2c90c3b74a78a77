//! What kind of thing a column holds.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::MAX_CATEGORIES;
use super::cells::{Categories, Cells, MANY_WORDS, Numbers};
use super::style::{Notation, Survey};
use super::text::{is_one_of, quote, words};
use crate::{Error, Result};

/// Past this, text is more likely names than kinds, and each value would cost an input.
const USUAL_CATEGORIES: usize = 100;
/// Codes such as `1, 2, 3, 4+` are categories, not numbers with a slip among them.
const FEW_CODES: usize = 12;
const ROW_NAMES: [&str; 11] =
    ["", "no", "nr", "row", "rowid", "rownames", "rownumber", "index", "idx", "unnamed0", "unnamed1"];

/// Only numbers and categories are used unless the user asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Number,
    Category,
    Date,
    Identifier,
    MixedNumbers,
    HugeNumbers,
    Constant,
    MostlyEmpty,
}

impl Kind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Category => "categories",
            Self::Date => "dates",
            Self::Identifier => "identifiers or free text",
            Self::MixedNumbers => "numbers mixed with other units or text",
            Self::HugeNumbers => "numbers too large for float32",
            Self::Constant => "one value throughout",
            Self::MostlyEmpty => "mostly empty",
        }
    }
}

/// A column's readings are made when first needed, and kept.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub place: usize,
    pub kind: Kind,
    /// Whether most of its cells are numbers, whatever they stand for.
    pub is_numeric: bool,
    looks_numeric: bool,
    pub notation: Notation,
    numbers: OnceCell<Numbers>,
    categories: OnceCell<Option<Categories>>,
}

impl Column {
    pub fn new(name: String, cells: Cells, survey: &Survey, notation: Notation, table_width: usize) -> Self {
        let (numbers, categories) = Default::default();
        let (place, is_numeric) = (cells.place, survey.is_numeric);
        let mut column = Self {
            name,
            place,
            kind: Kind::Date,
            is_numeric,
            looks_numeric: is_numeric,
            notation,
            numbers,
            categories,
        };
        column.is_numeric &= !column.is_text_with_digits(cells);
        if !survey.is_dates {
            column.kind = if column.is_numeric {
                column.kind_of_numbers(cells, table_width)
            } else {
                column.kind_of_text(cells)
            };
        }
        if column.kind == Kind::Identifier
            && let Some(row) = column.first_misfit(cells)
        {
            let is_huge = column.is_huge(cells.get(row));
            column.kind = if is_huge { Kind::HugeNumbers } else { Kind::MixedNumbers };
        }
        column
    }

    /// In a column that looked like numbers and was found to be text, the first row that is no number.
    pub fn first_misfit(&self, cells: Cells) -> Option<usize> {
        (self.looks_numeric && !self.is_numeric).then(|| self.all_numbers(cells).first_word)?
    }

    /// Whether size alone keeps this cell, which was not read as a number, from being one.
    fn is_huge(&self, cell: &str) -> bool {
        self.notation.style.read(cell).is_some() || cell.parse().is_ok_and(f64::is_infinite)
    }

    pub fn all_numbers(&self, cells: Cells) -> &Numbers {
        self.numbers.get_or_init(|| cells.numbers(&self.notation.style))
    }

    /// The values, NaN where missing; or the cell that is no number.
    pub fn numbers(&self, cells: Cells) -> Result<&[f32]> {
        let at = |row: usize, cause: String| {
            Error::new(cause).within(&format!(
                "Row {}, column {}",
                cells.grid.rows[row].number,
                quote(&self.name)
            ))
        };
        let numbers = self.all_numbers(cells);
        if let Some(row) = numbers.first_word {
            let cell = cells.get(row);
            let cause =
                if self.is_huge(cell) { "is too large for float32" } else { "is not a number like the rest" };
            let others =
                if numbers.words > 1 { format!(" ({} cells in all)", numbers.words) } else { String::new() };
            let advice = "Correct it, count it as missing, or leave the column out.";
            return Err(at(row, format!("{} {cause}{others}. {advice}", quote(cell))));
        }
        match &self.notation.doubt {
            Some((row, doubt)) => Err(at(*row, doubt.clone())),
            None => Ok(&numbers.values),
        }
    }

    pub fn categories(&self, cells: Cells) -> Result<&Categories> {
        let read = || cells.categories(self.is_numeric.then_some(&self.notation.style));
        self.categories.get_or_init(read).as_ref().ok_or_else(|| {
            let name = quote(&self.name);
            Error::new(format!(
                "Column {name} has over {MAX_CATEGORIES} different values, too many for categories."
            ))
        })
    }

    pub fn category_count(&self, cells: Cells) -> Option<usize> {
        self.categories(cells).ok().map(|found| found.names.len())
    }

    /// Ticket numbers such as `A/5 21171`, or codes such as `4+`: words too common to be slips.
    fn is_text_with_digits(&self, cells: Cells) -> bool {
        if !self.is_numeric {
            return false;
        }
        let numbers = self.all_numbers(cells);
        let are_common = numbers.words >= 3 && numbers.words * 10 >= numbers.values.len() - numbers.missing;
        let is_codes = || cells.categories(None).is_some_and(|found| found.names.len() <= FEW_CODES);
        are_common && (numbers.distinct_words >= MANY_WORDS || is_codes())
    }

    fn kind_of_numbers(&self, cells: Cells, table_width: usize) -> Kind {
        let numbers = self.all_numbers(cells);
        let present = || numbers.values.iter().filter(|value| !value.is_nan());
        let is_whole = || present().all(|value| value.fract() == 0.0);
        let name = words(&self.name);
        let has_word = |list: &[&str]| {
            [name.first(), name.last()].into_iter().flatten().any(|word| is_one_of(word, list))
        };
        let counts_up = || numbers.values.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        // Beside a single other column, a count is the x of a curve.
        let is_row_count = || table_width > 2 && numbers.values.len() >= 10 && counts_up();
        // A shuffled table keeps its row names, and they can give the label away.
        let is_row_name = || {
            let mut seen = HashSet::new();
            is_one_of(&name.concat(), &ROW_NAMES) && present().all(|value| seen.insert(value.to_bits()))
        };
        let first = present().next();

        if numbers.missing * 2 > numbers.values.len() {
            Kind::MostlyEmpty
        } else if present().all(|value| Some(value) == first) && self.category_count(cells) == Some(1) {
            Kind::Constant
        } else if has_word(&["date", "datetime", "timestamp"]) && present().all(|&value| value > 10_000.0) {
            Kind::Date
        } else if (has_word(&["id"]) || is_row_name() || is_row_count()) && is_whole() {
            Kind::Identifier
        } else {
            Kind::Number
        }
    }

    fn kind_of_text(&self, cells: Cells) -> Kind {
        let present = cells.iter().filter(|cell| !cells.is_missing_text(cell)).count();
        if present * 2 < cells.grid.rows.len() {
            return Kind::MostlyEmpty;
        }
        match self.category_count(cells) {
            Some(1) => Kind::Constant,
            Some(count) if count == 2 || (count <= USUAL_CATEGORIES && count * 5 <= present * 4) => {
                Kind::Category
            }
            _ => Kind::Identifier,
        }
    }
}
