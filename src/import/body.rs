//! Tells a table's data rows from the titles, header, units and totals around them.

use std::collections::HashSet;

use super::grid::{Grid, Row};
use super::number::could_be_number;
use super::text::{is_date, is_missing, is_missing_number, is_one_of};

/// How far down the header may be.
const TOP_ROWS: usize = 50;
const SAMPLE_ROWS: usize = 200;
const TOTALS: [&str; 8] = ["total", "totals", "grand total", "sum", "average", "mean", "summe", "gesamt"];
const UNITS: [&str; 12] = ["mm", "cm", "m", "km", "mg", "g", "kg", "ms", "s", "min", "ml", "years"];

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
    unknown_categories: usize,
}

fn is_value(cell: &str) -> bool {
    could_be_number(cell) || is_date(cell)
}

fn is_unit(cell: &str) -> bool {
    cell.starts_with(['(', '[', '°', '%']) || UNITS.contains(&cell)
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
        let is_words = |&index: &usize| {
            let row = self.likeness(index);
            row.words_among_values > 0 && row.values + row.known_categories == 0
        };
        let first = (start + 1..top).find(|index| !is_words(index)).unwrap_or(start + 1);
        let names = |row: &Row| self.grid.filled(*row).collect::<HashSet<_>>().len().min(self.columns.len());
        let is_units = |row: Row| row.number != rows[start].number && self.grid.filled(row).any(is_unit);
        (rows[start..first].iter().copied().max_by_key(|row| (names(row), !is_units(*row))), first)
    }

    fn is_title(&self, index: usize) -> bool {
        let row = self.grid.rows[index];
        let filled = self.grid.filled(row).count();
        let is_short = self.grid.separator.is_some() && (row.fields as usize) < self.usual_filled;
        let is_remark = is_short && (self.grid.cell(row, 0).starts_with('#') || self.is_header_at(index + 1));
        is_remark || (filled * 2 <= self.usual_filled && self.likeness(index).known_categories == 0)
    }

    /// Whether there is such a row, with words where its columns hold numbers.
    fn is_header_at(&self, index: usize) -> bool {
        index < self.grid.rows.len() && self.likeness(index).words_among_values > 0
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

    /// The index after the last data row.
    pub fn find_end(&self, first: usize) -> usize {
        let is_footer = |&index: &usize| {
            let row = self.grid.rows[index];
            let is_total = |(column, cell): (usize, &str)| {
                is_one_of(cell.trim_end_matches(':'), &TOTALS) && !self.recurs(index, column)
            };
            let is_lone_remark = self.grid.filled(row).count() == 1
                && self.grid.filled(row).all(|cell| !could_be_number(cell) && !is_missing(cell))
                && self.usual_filled > 1
                && self.likeness(index).known_categories == 0;
            is_lone_remark || self.grid.cells(row).enumerate().take(3).any(is_total)
        };
        self.grid.rows.len()
            - (first..self.grid.rows.len()).rev().take(TOP_ROWS).take_while(is_footer).count()
    }

    fn likeness(&self, index: usize) -> Likeness {
        let mut likeness = Likeness::default();
        let cells = self.grid.cells(self.grid.rows[index]).zip(&self.columns).enumerate();
        for (column, (cell, holds)) in cells.filter(|(_, (cell, _))| !is_missing_number(cell)) {
            match holds {
                Holds::Values if is_value(cell) => likeness.values += 1,
                Holds::Values => likeness.words_among_values += 1,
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
