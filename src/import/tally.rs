//! Checks whether a cell is the sum or the mean of its column.

use super::grid::{Grid, Row};
use super::number::readings;

const DECIMAL_MARKS: [char; 2] = ['.', ','];

/// A cell's number and the column that it may sum up, both read with one decimal mark.
pub struct Tally<'a> {
    grid: &'a Grid,
    data: &'a [Row],
    column: usize,
    mark: usize,
    cell: &'a str,
    written: f64,
}

impl<'a> Tally<'a> {
    /// One for each decimal mark with which the cell is a number.
    pub fn of(
        grid: &'a Grid,
        row: Row,
        column: usize,
        data: &'a [Row],
    ) -> impl Iterator<Item = Self> + use<'a> {
        let cell = grid.cell(row, column);
        let marked = readings(cell).into_iter().enumerate();
        marked.filter_map(move |(mark, written)| {
            Some(Self { grid, data, column, mark, cell, written: written? })
        })
    }

    fn terms(&self) -> impl Iterator<Item = f64> {
        self.data.iter().filter_map(|&row| readings(self.grid.cell(row, self.column))[self.mark])
    }

    pub fn is_sum(&self) -> bool {
        let sum: f64 = self.terms().sum();
        (self.written - sum).abs() < 1e-3 * sum.abs()
    }

    /// To the digits written.
    pub fn is_mean(&self) -> bool {
        let (sum, count) = self.terms().fold((0.0, 0.0), |(sum, count), term| (sum + term, count + 1.0));
        let decimals =
            self.cell.split(DECIMAL_MARKS[self.mark]).nth(1).unwrap_or("").matches(char::is_numeric);
        let last_digit = libm::exp10(-(decimals.count().min(9) as f64));
        // A mean that was rounded from exactly half a digit may come out a hair further.
        (self.written - sum / count).abs() <= 0.501 * last_digit
    }

    /// The last of 1, 2, 4, 8 and so on is nearly the sum of the rest, but does not dwarf them.
    pub fn dwarfs_terms(&self) -> bool {
        self.terms().all(|term| 3.0 * term.abs() < self.written.abs())
    }
}
