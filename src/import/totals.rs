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

/// The rows that may sum up the group of rows above them, by their numbers, in order.
pub struct Subtotals {
    pub certain: Vec<u32>,
    /// These could as well be data.
    pub doubtful: Vec<u32>,
}

impl Subtotals {
    pub fn find(grid: &Grid, rows: &[Row]) -> Self {
        let sums: Vec<_> = named_groups(grid, rows, &SUMS).collect();
        let totals: Vec<Row> = sums.iter().map(|&(total, _)| total).collect();
        // With no group of its own, it can only be the grand total.
        let adds_up = |(place, &(total, group)): (usize, &(Row, &[Row]))| {
            has_sum(grid, total, if group.is_empty() { &totals[..place] } else { group })
        };
        // One group may add up by chance.
        let is_certain = sums.iter().filter(|(_, group)| group.len() > 1).count() > 1
            && sums.iter().enumerate().all(adds_up);
        let numbers = totals.iter().map(|row| row.number).collect();
        let (certain, mut doubtful) = if is_certain { (numbers, Vec::new()) } else { (Vec::new(), numbers) };

        // `Average` is often a class, and a constant column equals every group's mean, so a mean is never certain.
        let means = named_groups(grid, rows, &MEANS)
            .map(|(mean, group)| (group.is_empty() || has_means(grid, mean, group)).then_some(mean.number));
        doubtful.extend(means.collect::<Option<Vec<_>>>().unwrap_or_default());
        doubtful.sort_unstable();
        Self { certain, doubtful }
    }
}

/// Each row that has one of `names`, with the rows between it and the last such row.
fn named_groups<'a>(
    grid: &'a Grid,
    rows: &'a [Row],
    names: &'a [&str],
) -> impl Iterator<Item = (Row, &'a [Row])> {
    // The last group's row is in the footer, so only the columns that have a name there need a search.
    let footer = &rows[rows.len().saturating_sub(FOOTER_ROWS)..];
    let width = footer.iter().map(|row| row.extent as usize).max().unwrap_or(0);
    let is_in_footer = |&column: &usize| footer.iter().any(|&row| has_word(grid.cell(row, column), names));
    let columns: Vec<_> = (0..width).filter(is_in_footer).collect();
    // A name that the row above or below has too is that of a group, such as `Total War`.
    let is_named = move |index: usize, column| {
        let cell = |index: usize| rows.get(index).map(|&row| grid.cell(row, column));
        let name = grid.cell(rows[index], column);
        has_word(name, names) && ![cell(index.wrapping_sub(1)), cell(index + 1)].contains(&Some(name))
    };
    (0..rows.len())
        .filter(move |&index| columns.iter().any(|&column| is_named(index, column)))
        .scan(0, |start, index| Some((rows[index], &rows[std::mem::replace(start, index + 1)..index])))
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
