//! Finds the table in a grid: its header, and the titles, units and totals around its rows.

use std::collections::HashSet;

use super::body::Body;
use super::grid::{Grid, Row, check_size};
use super::text::{list, quote, tidy};
use crate::{Result, refuse};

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
    if header.is_some_and(|header| has_row_names(grid, header)) {
        grid.rows.iter_mut().for_each(Row::drop_first_cell);
        notes.push("Left out: the row names, which have no column in the header.".into());
    }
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

/// R starts each row with a name of its own, and writes the header one cell short.
fn has_row_names(grid: &Grid, header: Row) -> bool {
    let mut names = HashSet::new();
    let is_named = |&row: &Row| row.extent == header.fields + 1 && names.insert(grid.cell(row, 0));
    matches!(grid.separator, Some(b' ' | b'\t')) && grid.rows.iter().all(is_named)
}

/// A cell too many or too few would shift values into the wrong columns.
fn check_row_lengths(grid: &Grid, header: Option<Row>) -> Result<()> {
    let (model, what) = header.map_or((grid.rows[0], "first row"), |header| (header, "header"));
    let is_long = |row: &Row| row.extent > model.extent && row.fields > model.fields;
    let Some(row) = grid.rows.iter().find(|row| row.fields < model.extent || is_long(row)) else {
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
