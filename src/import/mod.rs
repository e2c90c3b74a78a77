//! Reads a user's table: bytes, a grid of text, columns of a kind, the user's choices, a dataset.
//!
//! ```
//! use magrad::import::{ReadOptions, RawTable};
//!
//! let text = "size;fruit\n1,5;plum\n7,25;apple\n2;Plum\n8;apple\n2,5;plum\n";
//! let table = RawTable::read("fruit.csv", text.as_bytes(), ReadOptions::default())?;
//! let dataset = table.dataset(&table.choices(table.column("fruit")?))?;
//! assert_eq!(dataset.x, [1.5, 7.25, 2.0, 8.0, 2.5]);
//! assert_eq!(dataset.classes, ["apple", "plum"]);
//! # Ok::<(), magrad::Error>(())
//! ```

mod body;
mod cells;
mod choices;
mod column;
mod delimited;
mod grid;
mod layout;
mod number;
mod preview;
mod selection;
mod style;
mod text;
mod workbook;

pub use choices::{Choices, Role};
pub use column::Kind;
pub use delimited::decode;
pub use number::Decimal;
pub use preview::{ColumnPreview, Preview};
pub use workbook::{Sheets, sheet_names};

use crate::{Result, refuse};
use cells::Cells;
use column::Column;
use grid::Grid;
use style::Survey;

/// Bounds the file, and the text of a workbook's cells.
pub const MAX_BYTES: usize = 200_000_000;
/// A workbook's XML is several times the size of its cells.
pub const MAX_UNPACKED_BYTES: u64 = 500_000_000;
pub const MAX_ROWS: usize = 2_000_000;
pub const MAX_COLUMNS: usize = 4096;
pub const MAX_CELLS: usize = 40_000_000;
pub const MAX_CATEGORIES: usize = 1024;

/// Answers to what a file may leave open. By default each is worked out from the file.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    pub sheet: Option<String>,
    pub header: Option<bool>,
    /// Settles columns whose own cells do not, such as those that hold only `1,234`.
    pub decimal: Option<Decimal>,
    /// More cells to count as missing, such as `-999`. `not NA` keeps `NA` as a category in columns of text.
    pub missing: Vec<String>,
    /// Keeps `Aa` and `aa` apart.
    pub match_case: bool,
}

#[derive(Debug)]
pub struct RawTable {
    name: String,
    grid: Grid,
    options: ReadOptions,
    columns: Vec<Column>,
    sheets: Sheets,
    has_header: bool,
    notes: Vec<String>,
}

/// Lets a caller refuse a file before loading it.
pub fn check_file_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES as u64 {
        refuse!("The file is larger than {} MB, which is the limit.", MAX_BYTES / 1_000_000);
    }
    Ok(())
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
        let layout = layout::extract(&mut grid, options.header).map_err(|error| sheets.locate(error))?;
        let width = layout.columns.len();

        let cells = |place| Cells { grid: &grid, place, options: &options };
        let surveys: Vec<_> = layout.columns.iter().map(|&(place, _)| Survey::of(cells(place))).collect();
        let decimal = style::shared_decimal(&surveys);
        let columns = (layout.columns.into_iter().zip(&surveys))
            .map(|((place, name), survey)| {
                Column::new(name, cells(place), survey, survey.notation(cells(place), decimal), width)
            })
            .collect();

        let mut notes = layout.notes;
        if sheets.names.len() > 1 {
            let (sheet, count) = (text::quote(&sheets.names[sheets.chosen]), sheets.names.len());
            notes.insert(0, format!("Read sheet {sheet}, one of {count}."));
        }
        Ok(Self {
            name: text::tidy(name),
            grid,
            options,
            columns,
            sheets,
            has_header: layout.has_header,
            notes,
        })
    }

    /// Finds a column by its name, whatever the case and spacing, or by its number from 1.
    pub fn column(&self, name: &str) -> Result<usize> {
        let names: Vec<_> = self.columns.iter().map(|column| &column.name).collect();
        text::find_name(name, &names, "column")
    }

    fn cells(&self, column: &Column) -> Cells<'_> {
        Cells { grid: &self.grid, place: column.place, options: &self.options }
    }
}
