//! One column's cells, read as numbers or as categories.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::grid::Grid;
use super::number::Style;
use super::text::{fold, is_missing, is_missing_number, is_one_of, number_name, quote, tidy};
use super::{MAX_CATEGORIES, ReadOptions};

/// A column with this many different words among its numbers is text; counting stops here.
pub const MANY_WORDS: usize = 10;
/// Before a marker in [`ReadOptions::missing`], makes it a category instead.
pub const KEEP: &str = "not ";

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub grid: &'a Grid,
    pub place: usize,
    pub options: &'a ReadOptions,
}

/// A column as numbers.
#[derive(Debug, Default)]
pub struct Numbers {
    /// NaN where the cell is missing or is no number.
    pub values: Vec<f32>,
    pub missing: usize,
    pub words: usize,
    pub distinct_words: usize,
    /// The index of the first row that holds a word.
    pub first_word: Option<usize>,
}

/// A column as categories.
#[derive(Debug)]
pub struct Categories {
    /// Sorted, so that the order of the rows does not decide the numbering.
    pub names: Vec<String>,
    /// Each row's place in `names`.
    pub codes: Vec<Option<u16>>,
    pub missing: usize,
    /// One example of two spellings taken for one category.
    pub merged: Option<String>,
}

impl<'a> Cells<'a> {
    pub fn as_written(self, row: usize) -> &'a str {
        self.grid.cell(self.grid.rows[row], self.place)
    }

    /// `NA` can also be North America, or Namibia.
    pub fn is_missing_text(self, cell: &str) -> bool {
        let mut kept = self.options.missing.iter().filter_map(|entry| entry.strip_prefix(KEEP));
        is_missing(cell) && !kept.any(|marker| marker.eq_ignore_ascii_case(cell))
    }

    pub fn get(self, row: usize) -> &'a str {
        let cell = self.as_written(row);
        if is_one_of(cell, &self.options.missing) { "" } else { cell }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..self.grid.rows.len()).map(move |row| self.get(row))
    }

    /// The user's markers by value, since a file may write `-999` as `-999.0`.
    fn missing_values(self, style: &Style) -> Vec<f64> {
        self.options.missing.iter().filter_map(|marker| style.read(marker).or(marker.parse().ok())).collect()
    }

    pub fn numbers(self, style: &Style) -> Numbers {
        let markers = self.missing_values(style);
        let mut numbers = Numbers { values: Vec::with_capacity(self.grid.rows.len()), ..Numbers::default() };
        let mut words = HashSet::new();
        for (row, cell) in self.iter().enumerate() {
            let value = style.read(cell);
            let is_marker = value.is_some_and(|value| markers.contains(&value));
            let value = value.map(|value| value as f32).filter(|value| value.is_finite() && !is_marker);
            numbers.values.push(value.unwrap_or(f32::NAN));
            if value.is_some() {
                continue;
            }
            if is_marker || is_missing_number(cell) {
                numbers.missing += 1;
            } else {
                numbers.words += 1;
                numbers.first_word.get_or_insert(row);
                if words.len() < MANY_WORDS {
                    words.insert(cell);
                }
            }
        }
        Numbers { distinct_words: words.len(), ..numbers }
    }

    /// `None` past [`MAX_CATEGORIES`]. With a `style`, `1` and `1.0` are one category and sort by size.
    pub fn categories(self, style: Option<&Style>) -> Option<Categories> {
        let markers = style.map(|style| self.missing_values(style)).unwrap_or_default();
        let is_absent = |cell| match style {
            Some(style) => {
                is_missing_number(cell) || markers.iter().any(|&value| style.read(cell) == Some(value))
            }
            None => self.is_missing_text(cell),
        };
        let mut spellings: Vec<Spelling> = Vec::new();
        let mut places = HashMap::new();
        let mut codes = Vec::with_capacity(self.grid.rows.len());
        for cell in self.iter() {
            if is_absent(cell) {
                codes.push(None);
                continue;
            }
            let place = *places.entry(cell).or_insert_with(|| {
                spellings.push(Spelling { text: cell, rows: 0, place: spellings.len() });
                spellings.len() - 1
            });
            if place >= 4 * MAX_CATEGORIES {
                return None;
            }
            spellings[place].rows += 1;
            codes.push(Some(place as u16));
        }

        let mut groups: BTreeMap<Key, Vec<&Spelling>> = BTreeMap::new();
        for spelling in &spellings {
            groups.entry(Key::of(spelling.text, style, self.options.match_case)).or_default().push(spelling);
        }
        if groups.len() > MAX_CATEGORIES {
            return None;
        }
        let (mut names, mut merged, mut code_of) = (Vec::new(), None, vec![0; spellings.len()]);
        for (key, mut group) in groups {
            group.sort_by_key(|spelling| std::cmp::Reverse(spelling.rows));
            group.iter().for_each(|spelling| code_of[spelling.place] = names.len() as u16);
            let usual = group[0].text;
            if let (Key::Text(_), Some(rare)) =
                (&key, group.iter().find(|other| tidy(other.text) != tidy(usual)))
            {
                merged.get_or_insert_with(|| format!("{} is read as {}", quote(rare.text), quote(usual)));
            }
            names.push(style.and_then(|style| style.read(usual)).map_or_else(|| tidy(usual), number_name));
        }
        codes.iter_mut().flatten().for_each(|code| *code = code_of[usize::from(*code)]);
        let missing = codes.iter().filter(|code| code.is_none()).count();
        Some(Categories { names, codes, missing, merged })
    }
}

struct Spelling<'a> {
    text: &'a str,
    rows: usize,
    place: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// The bits of a number, arranged to sort as it does.
    Number(i64),
    Text(String),
}

impl Key {
    fn of(cell: &str, style: Option<&Style>, match_case: bool) -> Self {
        match style.and_then(|style| style.read(cell)) {
            Some(number) => Self::Number(number.abs().to_bits() as i64 * number.signum() as i64),
            None => Self::Text(fold(cell, match_case)),
        }
    }
}
