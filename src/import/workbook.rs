//! xlsx workbooks: bytes to the grid of one sheet.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::MAX_UNPACKED_BYTES;
use super::grid::Grid;
use super::text::{find_name, quote};
use crate::{Error, Result, refuse};

/// A sheet with this many cells is no page of notes.
const CLEARLY_A_TABLE: usize = 500;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// A workbook's sheets, and which was read. Empty for a text file.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Sheets {
    /// The visible sheets of cells.
    pub names: Vec<String>,
    /// The place in `names` of the one that was read.
    pub chosen: usize,
}

impl Sheets {
    /// Names the sheet in an error, where there are others to try.
    pub(super) fn locate(&self, error: Error) -> Error {
        if self.names.len() > 1 {
            error.within(&format!("Sheet {}", quote(&self.names[self.chosen])))
        } else {
            error
        }
    }
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    const ZIP: &[u8] = b"PK\x03\x04";
    const OLD_OR_LOCKED: &[u8] = b"\xd0\xcf\x11\xe0";
    bytes.starts_with(ZIP) || bytes.starts_with(OLD_OR_LOCKED)
}

/// The sheets that can be chosen; none for a text file or a workbook that cannot be opened.
pub fn sheet_names(bytes: &[u8]) -> Vec<String> {
    if is_workbook(bytes) { open(bytes).map(|(_, names)| names).unwrap_or_default() } else { Vec::new() }
}

fn open(bytes: &[u8]) -> Result<(Workbook<'_>, Vec<String>)> {
    check_unpacked_size(bytes)?;
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let names: Vec<String> = (workbook.sheets_metadata().iter())
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    Ok((workbook, names))
}

pub fn read(bytes: &[u8], sheet: Option<&str>) -> Result<(Grid, Sheets)> {
    let (mut workbook, names) = open(bytes)?;
    let chosen = match sheet {
        Some(name) => find_name(name, &names, "sheet")?,
        None => first_table(&mut workbook, &names)?,
    };
    let grid = read_sheet(&mut workbook, &names[chosen])?;
    let merged = workbook.merge_cells_by_sheet_name(&names[chosen]).map_err(unreadable)?;
    Ok((filled_down(grid, &merged)?, Sheets { names, chosen }))
}

fn unreadable(cause: impl Display) -> Error {
    Error::new(format!(
        "This is not a readable xlsx workbook ({}). Save it as xlsx or CSV, without a password.",
        quote(&cause.to_string())
    ))
}

/// Stated sizes refuse a large workbook at once; unpacking each part once shows that they are true.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut total = 0u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = part.size();
        total = total.saturating_add(size);
        if total > MAX_UNPACKED_BYTES {
            let limit = MAX_UNPACKED_BYTES / 1_000_000;
            refuse!(
                "The workbook unpacks to more than {limit} MB, which is the limit. Save the sheet as CSV."
            );
        }
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(unreadable)? != size {
            return Err(unreadable("a part is not its stated size"));
        }
    }
    Ok(())
}

/// The first sheet that is clearly a table, or else the fullest.
fn first_table(workbook: &mut Workbook, names: &[String]) -> Result<usize> {
    let fullness = |&index: &usize| {
        let Ok(mut cells) = workbook.worksheet_cells_reader(&names[index]) else { return 0 };
        let cells = std::iter::from_fn(|| cells.next_cell().ok().flatten()).take(100 * CLEARLY_A_TABLE);
        cells.filter(|cell| *cell.get_value() != DataRef::Empty).take(CLEARLY_A_TABLE).count()
    };
    (0..names.len()).rev().max_by_key(fullness).ok_or_else(|| unreadable("it has no sheet of cells"))
}

/// Cell by cell, since a whole range would allocate the rectangle out to the farthest stray cell.
fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Grid> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut grid = Grid::new(None);
    let mut scratch = String::new();
    let mut last: Option<(u32, u32)> = None;
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let (row, column) = cell.get_position();
        match last.replace((row, column)) {
            Some(before) if before >= (row, column) => return Err(unreadable("its cells are out of order")),
            Some((above, _)) if above < row => grid.end_row(above + 1, 0)?,
            _ => {}
        }
        grid.push(column as usize, as_text(cell.get_value(), &mut scratch))?;
    }
    if let Some((row, _)) = last {
        grid.end_row(row.saturating_add(1), 0)?;
    }
    Ok(grid)
}

/// Gives a merged cell's value to each of its rows. The file holds it in the first alone.
fn filled_down(grid: Grid, merged: &[Dimensions]) -> Result<Grid> {
    // One that spans columns is a title or a note.
    let tall = merged.iter().filter(|area| area.end.0 > area.start.0 && area.end.1 == area.start.1);
    let last_rows: HashMap<(u32, u32), u32> = tall.map(|area| (area.start, area.end.0)).collect();
    if last_rows.is_empty() {
        return Ok(grid);
    }
    // By column, the last row and the value of the merged cell that is open there.
    let (mut filled, mut open) = (Grid::new(None), BTreeMap::<u32, (u32, &str)>::new());
    for &row in &grid.rows {
        let index = row.number - 1;
        open.retain(|_, (last_row, _)| *last_row >= index);
        for column in 0..open.last_key_value().map_or(0, |(column, _)| column + 1).max(row.extent) {
            let cell = grid.cell(row, column as usize);
            if let Some(&last_row) = last_rows.get(&(index, column)).filter(|_| !cell.is_empty()) {
                open.insert(column, (last_row, cell));
            }
            filled.push(column as usize, open.get(&column).map_or(cell, |&(_, value)| value))?;
        }
        filled.end_row(row.number, 0)?;
    }
    Ok(filled)
}

/// The cell as a CSV file would hold it, so that both kinds of file are understood by the same code.
fn as_text<'a>(value: &'a DataRef, scratch: &'a mut String) -> &'a str {
    scratch.clear();
    let written = match value {
        DataRef::SharedString(text) => return text,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => return text,
        DataRef::Empty => return "",
        DataRef::Bool(yes) => write!(scratch, "{yes}"),
        DataRef::Int(number) => write!(scratch, "{number}"),
        DataRef::Error(fault) => write!(scratch, "{fault}"),
        DataRef::Float(number) => write_number(scratch, *number),
        // A time with no date is a time of day, or a duration under a day.
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            write_number(scratch, (time.as_f64() * MILLISECONDS_A_DAY).round() / 1000.0)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => write!(scratch, "{year}-{month:02}-{day:02}"),
            (year, month, day, h, m, s, milli) => {
                write!(scratch, "{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}.{milli:03}")
            }
        },
    };
    written.expect("a string takes any write");
    scratch
}

/// With a fourth decimal after three, so that 1.234 can never be taken for 1234.
fn write_number(text: &mut String, number: f64) -> std::fmt::Result {
    if number != 0.0 && !(1e-20..1e20).contains(&number.abs()) {
        return write!(text, "{number:e}");
    }
    write!(text, "{number}")?;
    text.write_str(if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
        "0"
    } else {
        ""
    })
}
