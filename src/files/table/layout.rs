//! Finds the table in a grid: its header, and the titles, units and totals around its rows.

use std::collections::HashSet;

use super::grid::{Grid, Row, check_size};
use super::number::could_be_number;
use super::text::{is_date, is_missing, is_missing_number, is_one_of, list, quote, tidy};
use crate::{Result, refuse};

/// How far down the header may be.
const TOP_ROWS: usize = 50;
const SAMPLE_ROWS: usize = 200;
const TOTALS: [&str; 8] = ["total", "totals", "grand total", "sum", "average", "mean", "summe", "gesamt"];

#[derive(Debug)]
pub struct Layout {
    /// Each named column's place in the grid, and its name.
    pub columns: Vec<(usize, String)>,
    pub has_header: bool,
    pub notes: Vec<String>,
}

/// Leaves only the data rows in `grid`. `header` overrules the guess of whether there is one.
pub fn extract(grid: &mut Grid, header: Option<bool>) -> Result<Layout> {
    if grid.rows.is_empty() {
        refuse!("The table is empty.");
    }
    let body = Body::survey(grid);
    let (header, first) = body.find_top(header);
    let end = body.find_end(first);

    let is_header = |row: Row| header.is_some_and(|header| grid.cells(row).eq(grid.cells(header)));
    let is_comment = |row: Row| row.fields == 1 && grid.cell(row, 0).starts_with('#');
    let (mut data, mut skipped) = (Vec::with_capacity(end - first), Vec::new());
    for (index, &row) in grid.rows.iter().enumerate() {
        if (first..end).contains(&index) && !is_comment(row) && !(is_header(row) && body.has_numbers()) {
            data.push(row);
        } else if header.is_none_or(|header| header.number != row.number) {
            skipped.push(row);
        }
    }
    let mut notes = Vec::new();
    if !skipped.is_empty() {
        let describe =
            |&row: &Row| format!("row {} ({})", row.number, quote(grid.filled(row).next().unwrap_or("")));
        notes.push(format!(
            "Skipped as titles, units, notes or totals: {}.",
            list(skipped.iter().map(describe), 5)
        ));
    }
    let Some(&first_row) = data.first() else { refuse!("The table has a header, but no rows below it.") };
    if header.is_none() {
        notes.push(format!(
            "Row {} is read as data, not as a header, so columns are numbered.",
            first_row.number
        ));
    }

    grid.rows = data;
    let width = grid.rows.iter().chain(&header).map(|row| row.extent as usize).max().unwrap_or(0);
    if grid.separator.is_some() {
        check_row_lengths(grid, header)?;
    }
    check_size(grid.rows.len(), grid.rows.len().saturating_mul(width))?;
    let columns = name_columns(grid, header, width);
    if columns.len() < 2 {
        refuse!(
            "The table has one column. It needs a label and a feature, parted by commas, semicolons or tabs."
        );
    }
    Ok(Layout { columns, has_header: header.is_some(), notes })
}

/// A cell too many or too few would shift values into the wrong columns.
fn check_row_lengths(grid: &Grid, header: Option<Row>) -> Result<()> {
    let (model, what) = header.map_or((grid.rows[0], "first row"), |header| (header, "header"));
    let Some(row) = grid.rows.iter().find(|row| row.fields < model.extent || row.extent > model.fields)
    else {
        return Ok(());
    };
    let counts =
        format!("it has {} cells where the {what} (row {}) has {}", row.fields, model.number, model.fields);
    if row.fields < model.extent {
        let column = row.fields as usize;
        let name = header.map_or((column + 1).to_string(), |header| quote(grid.cell(header, column)));
        refuse!("Row {} ends before column {name}: {counts}.", row.number);
    }
    let extra = quote(grid.cell(*row, row.extent as usize - 1));
    refuse!(
        "Row {}, column {}: {extra} is past the last column; {counts}. A value that holds the separator needs quotes.",
        row.number,
        row.extent
    )
}

/// Names are made distinct; a column with neither name nor values is no column.
fn name_columns(grid: &Grid, header: Option<Row>, width: usize) -> Vec<(usize, String)> {
    let mut taken = HashSet::new();
    let name = |column| {
        let written = header.map_or("", |header| grid.cell(header, column));
        let mut name = tidy(written.strip_prefix("# ").filter(|_| column == 0).unwrap_or(written));
        if name.is_empty() {
            grid.rows.iter().find(|&&row| !grid.cell(row, column).is_empty())?;
            name = format!("{} {}", if header.is_some() { "unnamed" } else { "column" }, column + 1);
        }
        while !taken.insert(name.clone()) {
            name = format!("{name} ({})", column + 1);
        }
        Some((column, name))
    };
    (0..width).filter_map(name).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Numbers or dates.
    Values,
    Categories,
    Anything,
}

/// What most rows look like, against which the first and last are judged.
struct Body<'a> {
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

impl<'a> Body<'a> {
    fn survey(grid: &'a Grid) -> Self {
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

    fn has_numbers(&self) -> bool {
        self.columns.contains(&Holds::Values)
    }

    /// The header, and the index of the first data row.
    fn find_top(&self, wanted: Option<bool>) -> (Option<Row>, usize) {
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
        (rows[start..first].iter().copied().max_by_key(names), first)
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
    fn find_end(&self, first: usize) -> usize {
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
