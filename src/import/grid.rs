//! The cells of a file as text, before any of them has a meaning.

use super::{MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS};
use crate::{Result, refuse};

/// Room for titles, a header and totals around a table of the most rows.
const SPARE_ROWS: usize = 100;

/// All cells share one string, so a million rows cost three allocations.
#[derive(Debug)]
pub struct Grid {
    text: String,
    /// Cell `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// Where the row being added starts in `bounds`.
    open_row: usize,
    pub rows: Vec<Row>,
    /// What parted the cells; a workbook has none.
    pub separator: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    first_cell: u32,
    /// Cells up to the last one that holds something.
    pub extent: u32,
    /// Cells as written, with empty ones at the end.
    pub fields: u32,
    /// The number a spreadsheet shows beside this row.
    pub number: u32,
}

impl Row {
    pub fn drop_first_cell(&mut self) {
        (self.first_cell, self.extent, self.fields) = (self.first_cell + 1, self.extent - 1, self.fields - 1);
    }
}

impl Grid {
    pub fn new(separator: Option<u8>) -> Self {
        Self { text: String::new(), bounds: vec![0], open_row: 0, rows: Vec::new(), separator }
    }

    /// Adds a cell to the open row, to the right of those it has.
    pub fn push(&mut self, column: usize, cell: &str) -> Result<()> {
        let cell = trimmed(cell);
        if cell.is_empty() {
            return Ok(());
        }
        if column >= MAX_COLUMNS {
            refuse!("The table has more than {MAX_COLUMNS} columns, which is the limit.");
        }
        if self.text.len() + cell.len() > MAX_BYTES {
            refuse!("The table holds more than {} MB of text, which is the limit.", MAX_BYTES / 1_000_000);
        }
        self.bounds.resize(self.open_row + column + 1, self.text.len() as u32);
        self.text.push_str(cell);
        self.bounds.push(self.text.len() as u32);
        Ok(())
    }

    /// Closes the open row. Blank rows and ruled lines are dropped here.
    pub fn end_row(&mut self, number: u32, fields: usize) -> Result<()> {
        let end = self.bounds.len() - 1;
        let extent = (end - self.open_row) as u32;
        let row = Row { first_cell: self.open_row as u32, extent, fields: fields as u32, number };
        self.open_row = end;
        if !self.filled(row).all(is_ruling) {
            self.rows.push(row);
        }
        check_size(self.rows.len().saturating_sub(SPARE_ROWS), end)
    }

    pub fn cell(&self, row: Row, column: usize) -> &str {
        if column >= row.extent as usize {
            return "";
        }
        let index = row.first_cell as usize + column;
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn cells(&self, row: Row) -> impl Iterator<Item = &str> {
        (0..row.extent as usize).map(move |column| self.cell(row, column))
    }

    pub fn filled(&self, row: Row) -> impl Iterator<Item = &str> {
        self.cells(row).filter(|cell| !cell.is_empty())
    }
}

pub fn check_size(rows: usize, cells: usize) -> Result<()> {
    if rows > MAX_ROWS {
        refuse!("The table has more than {} million rows, which is the limit.", MAX_ROWS / 1_000_000);
    }
    if cells > MAX_CELLS {
        refuse!("The table has more than {} million cells, which is the limit.", MAX_CELLS / 1_000_000);
    }
    Ok(())
}

/// Without padding, or the quotes that a space after the separator hides from the CSV reader.
pub fn trimmed(cell: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    let bare = cell.trim_matches(|c: char| c.is_whitespace() || c.is_control() || is_invisible(c));
    bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(bare, str::trim)
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
}

/// A Markdown code fence, or the line under a header.
fn is_ruling(cell: &str) -> bool {
    cell.starts_with("```") || (cell.len() >= 3 && cell.bytes().all(|byte| b"-=:+ ".contains(&byte)))
}
