//! One column's cells, read as numbers or as categories.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::grid::Grid;
use super::number::Style;
use super::text::{fold, is_missing, is_missing_number, is_one_of, number_name, quote, tidy};
use super::{MAX_CATEGORIES, ReadOptions};

/// Before a marker in [`ReadOptions::missing`], makes it a category instead.
pub const KEEP: &str = "not ";

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub grid: &'a Grid,
    pub place: usize,
    pub options: &'a ReadOptions,
}

#[derive(Debug, Default)]
pub struct Values {
    /// Each row's number, or its place in `categories`. NaN for a gap.
    pub numbers: Vec<f32>,
    /// Sorted, so that the order of the rows does not decide the numbering. `None` for a column of numbers.
    pub categories: Option<Vec<String>>,
    /// The rows that hold something other than a number or a gap.
    pub misfits: Vec<usize>,
    /// What was done to the numbers to fit them in float32, such as ` - 1700000000`.
    pub conversion: String,
    /// What the user should know about this reading.
    pub remark: Option<String>,
}

impl<'a> Cells<'a> {
    pub fn as_written(self, row: usize) -> &'a str {
        self.grid.cell(self.grid.rows[row], self.place)
    }

    pub fn get(self, row: usize) -> &'a str {
        Some(self.as_written(row)).filter(|cell| !is_one_of(cell, &self.options.missing)).unwrap_or_default()
    }

    pub fn iter(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.grid.rows.len()).map(move |row| self.get(row))
    }

    /// `NA` can also be North America, or Namibia.
    pub fn is_missing_text(self, cell: &str) -> bool {
        let mut kept = self.options.missing.iter().filter_map(|entry| entry.strip_prefix(KEEP));
        is_missing(cell) && !kept.any(|marker| marker.eq_ignore_ascii_case(cell))
    }

    /// The user's markers by value, since a file may write `-999` as `-999.0`.
    fn missing_values(self, style: &Style) -> Vec<f64> {
        self.options.missing.iter().filter_map(|marker| style.read(marker).or(marker.parse().ok())).collect()
    }

    pub fn numbers(self, style: &Style) -> Values {
        let (markers, mut misfits) = (self.missing_values(style), Vec::new());
        let read = |(row, cell)| {
            let number = style.read(cell);
            if number.is_none() && !is_missing_number(cell) {
                misfits.push(row);
            }
            number.filter(|number| !markers.contains(number)).unwrap_or(f64::NAN)
        };
        let exact: Vec<_> = self.iter().enumerate().map(read).collect();
        let (origin, unit) = origin_and_unit(&exact);
        let mut conversion = String::new();
        if origin != 0.0 {
            conversion += &format!(" {} {}", if origin < 0.0 { '+' } else { '-' }, number_name(origin.abs()));
        }
        if unit != 1.0 {
            conversion += &format!(" in units of {unit:.0e}");
        }
        let numbers: Vec<_> = exact.iter().map(|number| ((number - origin) / unit) as f32).collect();
        let example = numbers.iter().position(|number| !number.is_nan() && !conversion.is_empty());
        let remark = example
            .map(|row| format!("{} is read as {} (to fit float32)", quote(self.get(row)), numbers[row]));
        Values { numbers, categories: None, misfits, conversion, remark }
    }

    /// `None` past [`MAX_CATEGORIES`]. With a `style`, `1` and `1.0` are one category and sort by size.
    pub fn categories(self, style: Option<&Style>) -> Option<Values> {
        let markers = style.map(|style| self.missing_values(style)).unwrap_or_default();
        let number = |cell| style?.read(cell);
        let is_gap = |cell| match style {
            Some(_) => is_missing_number(cell) || number(cell).is_some_and(|it| markers.contains(&it)),
            None => self.is_missing_text(cell),
        };
        let mut counts = HashMap::new();
        for cell in self.iter() {
            *counts.entry(cell).or_insert(0) += 1;
            if counts.len() > 4 * MAX_CATEGORIES {
                return None;
            }
        }
        let mut spellings: Vec<_> = counts.keys().copied().filter(|cell| !is_gap(cell)).collect();
        spellings.sort_by_key(|cell| (-counts[cell], cell.len(), *cell));

        let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for cell in spellings {
            // The bits of a number, arranged to sort as it does.
            let size = number(cell).map(|number| number.abs().to_bits() as i64 * number.signum() as i64);
            groups.entry(size.ok_or_else(|| fold(cell).to_lowercase())).or_default().push(cell);
        }
        let (mut names, mut places, mut remark) = (Vec::new(), HashMap::new(), None);
        for (key, group) in &groups {
            let match_case = key.is_err()
                && self.options.match_case.unwrap_or_else(|| groups.len() == 1 || !is_one_word(group));
            let mut usual_spellings = HashMap::new();
            for &cell in group {
                let (usual, place) =
                    *usual_spellings.entry(match_case.then(|| fold(cell))).or_insert_with(|| {
                        let is_plain = cell.bytes().all(|byte| b"+-.,e0123456789".contains(&byte))
                            && !matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
                        names.push(number(cell).filter(|_| is_plain).map_or_else(|| tidy(cell), number_name));
                        (cell, names.len() - 1)
                    });
                places.insert(cell, place as f32);
                if tidy(cell) != tidy(group[0]) {
                    let (verb, other) =
                        if usual == cell { ("is kept apart from", group[0]) } else { ("is read as", usual) };
                    remark.get_or_insert_with(|| format!("{} {verb} {}", quote(cell), quote(other)));
                }
            }
        }
        let numbers = self.iter().map(|cell| places.get(cell).copied().unwrap_or(f32::NAN)).collect();
        (names.len() <= MAX_CATEGORIES).then(|| Values {
            numbers,
            categories: Some(names),
            remark,
            ..Values::default()
        })
    }
}

/// Whether spellings that differ in case are a word, as `Yes` and `YES` are, and not symbols such as `Aa` and `AA`.
fn is_one_word(spellings: &[&str]) -> bool {
    let letters: HashSet<_> = spellings[0].to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    let is_ordinary = |word: &str| {
        let is_symbol = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
        !is_symbol && (!word.contains(char::is_lowercase) || !word.chars().skip(1).any(char::is_uppercase))
    };
    (letters.len() >= 3 || is_one_of(&fold(spellings[0]), &["no", "on", "off", "ok", "up"]))
        && spellings.iter().all(|text| text.split(|c: char| !c.is_alphanumeric()).all(is_ordinary))
}

/// What to subtract from numbers, and then divide them by, so that float32 keeps their differences.
/// Training scales every input anyway, so neither changes what is learnt.
fn origin_and_unit(numbers: &[f64]) -> (f64, f64) {
    let present = || numbers.iter().copied().filter(|number| !number.is_nan());
    let (least, most) =
        (present().fold(f64::INFINITY, f64::min), present().fold(f64::NEG_INFINITY, f64::max));
    let size = |origin: f64| (least - origin).abs().max((most - origin).abs());
    let is_blurred = || {
        let mut sorted: Vec<_> = present().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let steps = sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0);
        let finest = steps.fold(f64::INFINITY, f64::min);
        present().any(|number| (f64::from(number as f32) - number).abs() > finest / 1000.0)
    };
    let origin = if least < most && size(0.0) > 100.0 * (most - least) && is_blurred() { least } else { 0.0 };
    let is_extreme = size(origin).is_normal() && !(1e-30..1e30).contains(&size(origin));
    (origin, if is_extreme { libm::exp10(libm::log10(size(origin)).floor()) } else { 1.0 })
}
