//! A file read as far as it can be without the user's choices.

use super::cells::Cells;
use super::column::Column;
use super::grid::Grid;
use super::{ReadOptions, Sheets, check_file_size, delimited, layout, style, text, workbook};
use crate::Result;

/// A file's rows and columns, before a label and inputs are chosen.
#[derive(Debug)]
pub struct RawTable {
    pub(super) name: String,
    pub(super) grid: Grid,
    pub(super) options: ReadOptions,
    pub(super) columns: Vec<Column>,
    pub(super) sheets: Sheets,
    pub(super) has_header: bool,
    pub(super) notes: Vec<String>,
}

impl RawTable {
    /// Reads delimited text or an xlsx workbook, told apart by content. `name` is only shown.
    pub fn read(name: &str, bytes: &[u8], options: ReadOptions) -> Result<Self> {
        check_file_size(bytes.len() as u64)?;
        let (mut grid, sheets) = if workbook::is_workbook(bytes) {
            workbook::read(bytes, options.sheet.as_deref())?
        } else {
            (delimited::read(bytes)?, Sheets::default())
        };
        let layout = layout::extract(&mut grid, &options).map_err(|error| sheets.locate(error))?;
        let cells: Vec<_> = layout
            .columns
            .iter()
            .map(|&(place, _)| Cells { grid: &grid, place, options: &options })
            .collect();
        let columns = (layout.columns.into_iter().zip(&cells).zip(style::notations(&cells)))
            .map(|(((_, name), &cells), notation)| Column::new(name, cells, notation))
            .collect();

        let mut notes = layout.notes;
        if sheets.names.len() > 1 {
            let (sheet, count) = (text::quote(&sheets.names[sheets.chosen]), sheets.names.len());
            notes.insert(0, format!("Read sheet {sheet}, one of {count}."));
        }
        let (name, has_header) = (text::tidy(name), layout.has_header);
        Ok(Self { name, grid, options, columns, sheets, has_header, notes })
    }

    /// Finds a column by its name, whatever the case and spacing, or by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        let names: Vec<_> = self.columns.iter().map(|column| &column.name).collect();
        text::find_name(name, &names, "column")
    }

    pub(super) fn cells(&self, column: &Column) -> Cells<'_> {
        Cells { grid: &self.grid, place: column.place, options: &self.options }
    }
}
