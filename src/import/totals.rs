//! Checks whether a row holds the sums or the means of other rows.

use super::grid::{Grid, Row};
use super::number::{could_be_number, readings};
use super::text::has_word;

pub const SUMS: [&str; 6] = ["total", "totals", "subtotal", "sum", "summe", "gesamt"];
pub const MEANS: [&str; 3] = ["average", "avg", "mean"];
/// How far into a footer its total may be. Checking each row takes a pass over the table.
pub const FOOTER_ROWS: usize = 9;
const DECIMAL_MARKS: [char; 2] = ['.', ','];

/// Whether one of a row's numbers is its column's sum.
pub fn has_sum(grid: &Grid, row: Row, data: &[Row]) -> bool {
    columns_with_numbers(grid, row)
        .flat_map(|column| Tally::of(grid, row, column, data))
        .any(|it| it.is_sum())
}

/// Whether each of a row's numbers is its column's mean, to the digits written.
pub fn has_means(grid: &Grid, row: Row, data: &[Row]) -> bool {
    let mut columns = columns_with_numbers(grid, row).peekable();
    columns.peek().is_some()
        && columns.all(|column| Tally::of(grid, row, column, data).any(|it| it.is_mean()))
}

/// Whether each of a row's numbers is its column's sum, and one is far above every term. Such a row needs no name.
pub fn is_bare_total(grid: &Grid, row: Row, data: &[Row]) -> bool {
    let tallies = |column| Tally::of(grid, row, column, data);
    columns_with_numbers(grid, row).flat_map(tallies).any(|tally| tally.dwarfs_terms())
        && columns_with_numbers(grid, row).all(|column| tallies(column).any(|tally| tally.is_sum()))
}

/// The numbers of the rows that are named as sums, in order, if each adds up the group of rows above it.
pub fn subtotals(grid: &Grid, rows: &[Row]) -> Vec<u32> {
    // The last group's sum is in the footer, so only the columns that name a sum there need a search.
    let footer = &rows[rows.len().saturating_sub(FOOTER_ROWS)..];
    let width = footer.iter().map(|row| row.extent as usize).max().unwrap_or(0);
    let is_in_footer = |&column: &usize| footer.iter().any(|&row| has_word(grid.cell(row, column), &SUMS));
    let columns: Vec<_> = (0..width).filter(is_in_footer).collect();
    // A name that the row above or below has too is that of a group, such as `Total War`.
    let names_sum = |index: usize, column| {
        let cell = |index: usize| rows.get(index).map(|&row| grid.cell(row, column));
        let name = grid.cell(rows[index], column);
        has_word(name, &SUMS) && ![cell(index.wrapping_sub(1)), cell(index + 1)].contains(&Some(name))
    };

    let (mut sums, mut group_start, mut long_groups) = (Vec::new(), 0, 0);
    for index in (0..rows.len()).filter(|&index| columns.iter().any(|&column| names_sum(index, column))) {
        let group = &rows[group_start..index];
        // With no group of its own, it can only be the grand total.
        if !has_sum(grid, rows[index], if group.is_empty() { &sums } else { group }) {
            return Vec::new();
        }
        sums.push(rows[index]);
        (group_start, long_groups) = (index + 1, long_groups + usize::from(group.len() > 1));
    }
    // One group may add up by chance.
    sums.iter().filter(|_| long_groups > 1).map(|row| row.number).collect()
}

fn columns_with_numbers(grid: &Grid, row: Row) -> impl Iterator<Item = usize> + Clone {
    (0..row.extent as usize).filter(move |&column| could_be_number(grid.cell(row, column)))
}

/// A cell's number and the column that it may sum up, both read with one decimal mark.
struct Tally<'a> {
    grid: &'a Grid,
    data: &'a [Row],
    column: usize,
    mark: usize,
    cell: &'a str,
    written: f64,
}

impl<'a> Tally<'a> {
    /// One for each decimal mark with which the cell is a number.
    fn of(grid: &'a Grid, row: Row, column: usize, data: &'a [Row]) -> impl Iterator<Item = Self> + use<'a> {
        let cell = grid.cell(row, column);
        let marked = readings(cell).into_iter().enumerate();
        marked.filter_map(move |(mark, written)| {
            Some(Self { grid, data, column, mark, cell, written: written? })
        })
    }

    fn terms(&self) -> impl Iterator<Item = f64> {
        self.data.iter().filter_map(|&row| readings(self.grid.cell(row, self.column))[self.mark])
    }

    fn is_sum(&self) -> bool {
        let sum: f64 = self.terms().sum();
        (self.written - sum).abs() < 1e-3 * sum.abs()
    }

    /// To the digits written.
    fn is_mean(&self) -> bool {
        let (sum, count) = self.terms().fold((0.0, 0.0), |(sum, count), term| (sum + term, count + 1.0));
        let decimals =
            self.cell.split(DECIMAL_MARKS[self.mark]).nth(1).unwrap_or("").matches(char::is_numeric);
        let last_digit = libm::exp10(-(decimals.count().min(9) as f64));
        // A mean that was rounded from exactly half a digit may come out a hair further.
        (self.written - sum / count).abs() <= 0.501 * last_digit
    }

    /// The last of 1, 2, 4, 8 and so on is nearly the sum of the rest, but does not dwarf them.
    fn dwarfs_terms(&self) -> bool {
        self.terms().all(|term| 3.0 * term.abs() < self.written.abs())
    }
}
