//! Finds the table in a grid: its header, and the titles, units and totals around its rows.

use std::collections::HashSet;

use super::ReadOptions;
use super::body::Body;
use super::grid::{Grid, Row, check_size};
use super::text::{list, quote, tidy};
use super::totals::Subtotals;
use crate::{Error, Result, refuse};

#[derive(Debug)]
pub struct Layout {
    /// Each named column's place in the grid, and its name.
    pub columns: Vec<(usize, String)>,
    pub has_header: bool,
    pub notes: Vec<String>,
}

/// Leaves only the data rows in `grid`.
pub fn extract(grid: &mut Grid, options: &ReadOptions) -> Result<Layout> {
    if grid.rows.is_empty() {
        refuse!("The table is empty.");
    }
    let body = Body::survey(grid);
    let (header, first) = body.find_top(options.header);
    let places = body.find_data(first);
    let subtotals = Subtotals::find(grid, &grid.rows[first..]);

    let is_header = |row: Row| header.is_some_and(|header| grid.cells(row).eq(grid.cells(header)));
    let is_comment = |row: Row| row.fields == 1 && grid.cell(row, 0).starts_with('#');
    let is_subtotal = |row: Row| subtotals.certain.binary_search(&row.number).is_ok();
    // Among words alone, what is taken for the header may be a row of data that recurs.
    let is_header_sure = body.has_numbers() || options.header == Some(true);
    let is_aside = |row| is_comment(row) || is_subtotal(row) || (is_header(row) && is_header_sure);
    let (mut data, mut skipped) = (Vec::with_capacity(places.len()), Vec::new());
    for (index, &row) in grid.rows.iter().enumerate() {
        if places.contains(&index) && !is_aside(row) {
            data.push(row);
        } else if header.is_none_or(|header| header.number != row.number) {
            skipped.push(row);
        }
    }
    let mut notes = Vec::from_iter(rows_note("Skipped as titles, units, notes or totals", grid, &skipped));
    let is_doubtful = |row: &Row| subtotals.doubtful.binary_search(&row.number).is_ok();
    let doubtful: Vec<_> = data.iter().copied().filter(is_doubtful).collect();
    notes.extend(rows_note("Read as data, so delete any that is a total or an average", grid, &doubtful));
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
    if grid.separator.is_some() {
        let uneven = remove_uneven_rows(grid, header);
        if let Some(&row) = uneven.first().filter(|_| !options.skip_uneven_rows || grid.rows.is_empty()) {
            return Err(uneven_row(grid, header, row));
        }
        notes.extend(rows_note("Skipped for too few or too many cells", grid, &uneven));
    }
    let width = grid.rows.iter().chain(&header).map(|row| row.extent as usize).max().unwrap_or(0);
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

fn rows_note(fate: &str, grid: &Grid, rows: &[Row]) -> Option<String> {
    let describe =
        |&row: &Row| format!("row {} ({})", row.number, quote(grid.filled(row).next().unwrap_or("")));
    (!rows.is_empty()).then(|| format!("{fate}: {}.", list(rows.iter().map(describe), 5)))
}

/// The header, or without one a row of the usual length.
fn model_row(grid: &Grid, header: Option<Row>) -> Row {
    header.unwrap_or_else(|| {
        let mut rows = grid.rows[..grid.rows.len().min(100)].to_vec();
        rows.sort_by_key(|row| (row.fields, row.extent));
        rows[rows.len() / 2]
    })
}

/// A cell too many or too few would shift values into the wrong columns.
fn remove_uneven_rows(grid: &mut Grid, header: Option<Row>) -> Vec<Row> {
    let Row { extent, fields, .. } = model_row(grid, header);
    grid.rows
        .extract_if(.., |row| row.fields < extent || (row.extent > extent && row.fields > fields))
        .collect()
}

fn uneven_row(grid: &Grid, header: Option<Row>, row: Row) -> Error {
    let (model, what) = (model_row(grid, header), if header.is_some() { "the header" } else { "another" });
    let place = if row.fields < model.fields {
        let name =
            header.map_or((row.fields + 1).to_string(), |it| quote(grid.cell(it, row.fields as usize)));
        format!(" ends before column {name}")
    } else {
        let extra = quote(grid.cell(row, row.extent as usize - 1));
        format!(
            ", column {}: {extra} is past the last column (a value that holds the separator needs quotes)",
            row.extent
        )
    };
    let counts =
        format!("it has {} cells where {what} (row {}) has {}", row.fields, model.number, model.fields);
    Error::new(format!("Row {}{place}: {counts}. Correct it, or choose to skip uneven rows.", row.number))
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
