//! Tells a table's data rows from the titles, header, units and totals around them.

use std::collections::HashSet;
use std::ops::Range;

use super::dates::{clock, is_date};
use super::grid::{Grid, Row};
use super::number::could_be_number;
use super::text::{has_word, is_missing, is_missing_number};
use super::totals::{FOOTER_ROWS, MEANS, SUMS, has_means, has_sum, is_bare_total};

/// How far down the header may be.
const TOP_ROWS: usize = 50;
const SAMPLE_ROWS: usize = 200;
/// A row with such a name is skipped only beside a total that adds up.
const STATISTICS: [&str; 9] = ["median", "min", "minimum", "max", "maximum", "count", "sd", "std", "stdev"];
const UNITS: [&str; 13] = ["mm", "cm", "m", "km", "mg", "g", "kg", "ms", "s", "min", "h", "ml", "years"];

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Numbers or dates.
    Values,
    Categories,
    Anything,
}

/// What most rows look like, against which the first and last are judged.
pub struct Body<'a> {
    grid: &'a Grid,
    columns: Vec<Holds>,
    usual_filled: usize,
}

/// How many cells of a row agree or clash with their columns.
#[derive(Default)]
struct Likeness {
    values: usize,
    known_categories: usize,
    words_among_values: usize,
    units_among_values: usize,
    unknown_categories: usize,
}

fn is_value(cell: &str) -> bool {
    could_be_number(cell) || clock(cell).is_some() || is_date(cell)
}

fn is_unit(cell: &str) -> bool {
    cell.starts_with(['(', '[', '°', '%']) || cell.split('/').all(|part| UNITS.contains(&part))
}

impl<'a> Body<'a> {
    pub fn survey(grid: &'a Grid) -> Self {
        // Past the rows that may be titles, yet enough of a short table to judge by.
        let start = (grid.rows.len() / 3).clamp(1, TOP_ROWS).min(grid.rows.len() - 1);
        let sample = &grid.rows[start..grid.rows.len().min(start + SAMPLE_ROWS)];
        let holds = |column| {
            let cells = sample.iter().map(|&row| grid.cell(row, column));
            let cells: Vec<_> = cells.filter(|cell| !is_missing_number(cell)).collect();
            if cells.iter().filter(|cell| is_value(cell)).count() * 2 > cells.len() {
                Holds::Values
            } else if cells.iter().collect::<HashSet<_>>().len() * 2 <= cells.len() {
                Holds::Categories
            } else {
                Holds::Anything
            }
        };
        let width = sample.iter().map(|row| row.extent as usize).max().unwrap_or(0);
        let mut filled: Vec<_> = sample.iter().map(|&row| grid.filled(row).count()).collect();
        filled.sort_unstable();
        Self { grid, columns: (0..width).map(holds).collect(), usual_filled: filled[filled.len() / 2] }
    }

    pub fn has_numbers(&self) -> bool {
        self.columns.contains(&Holds::Values)
    }

    /// The header, and the index of the first data row.
    pub fn find_top(&self, wanted: Option<bool>) -> (Option<Row>, usize) {
        let rows = &self.grid.rows;
        let top = rows.len().min(TOP_ROWS);
        let start = (0..top).find(|&index| !self.is_title(index)).unwrap_or(0);
        if !wanted.unwrap_or_else(|| self.is_header(start)) {
            return (None, start);
        }
        // More rows of words may follow: the names below their groups, or units below the names.
        let first = (start + 1..top).find(|&index| !self.is_words(index, 1)).unwrap_or(start + 1);
        let merit = |&index: &usize| {
            let is_names = index == start || self.likeness(index).units_among_values == 0;
            let names = self.grid.filled(rows[index]).collect::<HashSet<_>>().len().min(self.columns.len());
            (names + usize::from(is_names), is_names)
        };
        ((start..first).max_by_key(merit).map(|index| rows[index]), first)
    }

    /// Whether a row has words in place of numbers: units, two words, or `fewest` words and no known category.
    fn is_words(&self, index: usize, fewest: usize) -> bool {
        let row = self.likeness(index);
        let enough = if row.known_categories == 0 { fewest } else { 2 };
        row.units_among_values > row.values || (row.values == 0 && row.words_among_values >= enough)
    }

    fn is_title(&self, index: usize) -> bool {
        let row = self.grid.rows[index];
        let filled = self.grid.filled(row).count();
        let is_short = self.grid.separator.is_some() && (row.fields as usize) < self.usual_filled;
        let is_above_words =
            || index + 1 < self.grid.rows.len() && self.likeness(index + 1).words_among_values > 0;
        let is_remark = is_short && (self.grid.cell(row, 0).starts_with('#') || is_above_words());
        is_remark || (filled * 2 <= self.usual_filled && self.likeness(index).known_categories == 0)
    }

    fn is_header(&self, index: usize) -> bool {
        let row = self.likeness(index);
        let clashes = row.words_among_values + row.unknown_categories;
        let is_data = match clashes {
            0 => row.values + row.known_categories > 0,
            _ => row.known_categories > 0 && row.values + row.known_categories > clashes,
        };
        !is_data || (self.counts_up(index) && !self.counts_up(index + 1))
    }

    /// Names such as pandas' `0, 1, 2`, or years.
    fn counts_up(&self, index: usize) -> bool {
        let Some(&row) = self.grid.rows.get(index) else { return false };
        let numbers = self.grid.filled(row).filter(|cell| could_be_number(cell));
        let whole = numbers.map(|cell| cell.parse::<u32>().ok().map(u64::from));
        let Some(numbers) = whole.collect::<Option<Vec<_>>>() else { return false };
        numbers.len() >= 3
            && (numbers[0] == 0 || numbers[0] > 1000)
            && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
    }

    /// The data rows among those from `first`: without a row of totals above them, or the totals and remarks below.
    pub fn find_data(&self, first: usize) -> Range<usize> {
        let rows = &self.grid.rows;
        let is_suspect = |index: usize| {
            self.is_remark(index)
                || self.is_named(index, &[&SUMS[..], &MEANS, &STATISTICS].concat())
                || is_bare_total(self.grid, rows[index], &rows[first..index])
        };
        let suspects = (first..rows.len()).rev().take(TOP_ROWS).take_while(|&index| is_suspect(index));
        let sure_end = rows.len() - suspects.count();
        let start = first + usize::from(first + 1 < sure_end && self.is_total(first, first + 1..sure_end));

        // `Average` can be a class, so a footer must have words where numbers belong, or a row that adds up.
        let is_wordy = |index: usize| self.is_remark(index) || self.likeness(index).words_among_values > 0;
        let is_end = |&end: &usize| {
            (end..rows.len()).all(is_wordy)
                || (end..rows.len()).take(FOOTER_ROWS).any(|index| self.is_total(index, start..end))
        };
        start..(sure_end..rows.len()).find(is_end).unwrap_or(rows.len())
    }

    fn is_remark(&self, index: usize) -> bool {
        let row = self.grid.rows[index];
        let is_lone = self.grid.filled(row).count() == 1
            && self.grid.filled(row).all(|cell| !is_value(cell) && !is_missing(cell));
        self.is_words(index, 2)
            || (is_lone && self.usual_filled > 1 && self.likeness(index).known_categories == 0)
    }

    fn is_named(&self, index: usize, names: &[&str]) -> bool {
        let mut cells = self.grid.cells(self.grid.rows[index]).enumerate();
        cells.any(|(column, cell)| has_word(cell, names) && !self.recurs(index, column))
    }

    fn is_total(&self, index: usize, data: Range<usize>) -> bool {
        let (grid, row, data) = (self.grid, self.grid.rows[index], &self.grid.rows[data]);
        let is_named = self.is_named(index, &SUMS) || self.is_named(index, &MEANS);
        is_bare_total(grid, row, data)
            || (is_named && (has_sum(grid, row, data) || has_means(grid, row, data)))
    }

    fn likeness(&self, index: usize) -> Likeness {
        let mut likeness = Likeness::default();
        let cells = self.grid.cells(self.grid.rows[index]).zip(&self.columns).enumerate();
        for (column, (cell, holds)) in cells.filter(|(_, (cell, _))| !is_missing_number(cell)) {
            match holds {
                Holds::Values if is_value(cell) => likeness.values += 1,
                Holds::Values => {
                    likeness.words_among_values += 1;
                    likeness.units_among_values += usize::from(is_unit(cell));
                }
                _ if self.recurs(index, column) => likeness.known_categories += 1,
                Holds::Categories => likeness.unknown_categories += 1,
                Holds::Anything => {}
            }
        }
        likeness
    }

    /// Whether a cell's text is found elsewhere in its column, within a bounded search.
    fn recurs(&self, index: usize, column: usize) -> bool {
        const SEARCHED_CELLS: usize = 200_000;
        let cell = self.grid.cell(self.grid.rows[index], column);
        let rows = self.grid.rows.iter().enumerate();
        let mut nearby = rows
            .skip(index.saturating_sub(SAMPLE_ROWS))
            .take(SAMPLE_ROWS + SEARCHED_CELLS / self.columns.len());
        nearby.any(|(other, &row)| other != index && self.grid.cell(row, column).eq_ignore_ascii_case(cell))
    }
}
