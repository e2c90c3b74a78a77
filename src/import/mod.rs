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
mod copies;
mod dates;
mod delimited;
mod grid;
mod layout;
mod number;
mod preview;
mod selection;
mod style;
mod table;
mod text;
mod totals;
mod workbook;

pub use choices::{Choices, Role};
pub use column::Kind;
pub use dates::DateOrder;
pub use delimited::decode;
pub use number::Decimal;
pub use preview::{ColumnPreview, Preview};
pub use table::RawTable;
pub use workbook::{Sheets, sheet_names};

use crate::{Result, refuse};

/// Bounds the file, and the text of a workbook's cells.
pub const MAX_BYTES: usize = 200_000_000;
/// A workbook's XML is several times the size of its cells.
const MAX_UNPACKED_BYTES: u64 = 500_000_000;
const MAX_ROWS: usize = 2_000_000;
const MAX_COLUMNS: usize = 4096;
const MAX_CELLS: usize = 40_000_000;
const MAX_CATEGORIES: usize = 1024;

/// Answers to what a file may leave open. By default each is worked out from the file.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReadOptions {
    /// A workbook's sheet, by name or by its number from 1.
    pub sheet: Option<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// Settles columns whose own cells do not, such as those that hold only `1,234`.
    pub decimal: Option<Decimal>,
    /// Settles columns that hold only dates such as `01/02/2024`.
    pub dates: Option<DateOrder>,
    /// More cells to count as missing, such as `-999`. `not NA` keeps `NA` as a category in columns of text.
    pub missing: Vec<String>,
    /// Whether case tells categories apart. By default it does in symbols (`Aa`, `aa`), not in words (`Yes`, `yes`).
    pub match_case: Option<bool>,
    /// Drops each row with a gap in an input, instead of filling the gap.
    pub drop_gaps: bool,
    /// Keeps exact copies of a row, even where they cannot be chance.
    pub keep_copies: bool,
    /// Skips rows with too few or too many cells, instead of stopping at the first.
    pub skip_uneven_rows: bool,
}

/// Lets a caller refuse a file before loading it.
pub(crate) fn check_file_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES as u64 {
        refuse!("The file is larger than {} MB, which is the limit.", MAX_BYTES / 1_000_000);
    }
    Ok(())
}
