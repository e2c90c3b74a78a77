//! xlsx files: one from a spreadsheet library, one from LibreOffice, and others too large or too odd for either.

use std::io::{Cursor, Write};

use magrad::import::{RawTable, ReadOptions, Role};
use zip::write::SimpleFileOptions;

use crate::tables::{assert_refused, orchard, preview, read, read_with};

const ORCHARD: &[u8] = include_bytes!("../fixtures/orchard.xlsx");

/// The fixture with other rows in its second sheet.
fn with_rows(rows: &str) -> Vec<u8> {
    with_sheet(&format!("<sheetData>{rows}</sheetData>"))
}

fn with_sheet(sheet: &str) -> Vec<u8> {
    const SHEET: &str = "xl/worksheets/sheet2.xml";
    let mut original = zip::ZipArchive::new(Cursor::new(ORCHARD)).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in
        (0..original.len()).filter(|&index| Some(index) != original.index_for_name(SHEET)).collect::<Vec<_>>()
    {
        copy.raw_copy_file(original.by_index_raw(index).unwrap()).unwrap();
    }
    copy.start_file(SHEET, SimpleFileOptions::default()).unwrap();
    write!(copy, "<worksheet>{sheet}</worksheet>").unwrap();
    copy.finish().unwrap().into_inner()
}

fn cells(places: &[&str]) -> String {
    places.iter().map(|place| format!("<row><c r=\"{place}\"><v>1</v></c></row>")).collect()
}

#[test]
fn a_workbook_gives_the_same_table_as_csv() {
    assert_eq!(read(ORCHARD), Ok(orchard()));
    let expected = [
        "Read sheet `Harvest`, one of 2.",
        "Skipped as titles, units, notes or totals: row 1 (`Harvest of 2024`), row 4 (`g`), row 12 (`Total`).",
        "Left out (dates): `picked`.",
    ];
    assert_eq!(preview(ORCHARD).notes[..3], expected);
}

#[test]
fn a_workbook_from_libreoffice_gives_its_durations_dates_and_formulas() {
    let table =
        RawTable::read("laps", include_bytes!("../fixtures/laps.xlsx"), ReadOptions::default()).unwrap();
    let mut choices = table.choices(table.likely_label());
    choices.roles[0] = Role::Number;
    let laps = table.dataset(&choices).unwrap();
    assert_eq!(laps.features, ["day", "time", "start", "laps", "per lap", "wet=true"]);
    assert_eq!(laps.classes, ["3G", "4G", "5G"]);
    assert_eq!(laps.row(0), [40_179.0, 30.0, 32_400.0, 8.0, 1.125, 1.0]);
    // A division by zero is a gap, which takes the median.
    assert_eq!(laps.row(2), [40_181.0, 72_030.0, 32_520.0, 0.0, 1.8, 0.0]);
    assert_eq!(laps.row(5)[1], 180_030.0);
}

#[test]
fn a_newer_spreadsheet_error_is_a_gap() {
    let row = |x: &str, y: u8| format!("<row><c{x}</v></c><c><v>{y}</v></c></row>");
    let rows = [row("><v>1", 0), row("><v>3", 1), row(" t=\"e\"><v>#SPILL!", 0), row("><v>8", 1)];
    assert_eq!(read(with_rows(&rows.concat())).unwrap().x, [1.0, 3.0, 3.0, 8.0]);
}

#[test]
fn a_merged_cell_gives_its_value_to_each_of_its_rows() {
    let row = |(number, cells): (usize, &str)| {
        let filled = ('A'..).zip(cells.split(',')).filter(|(_, value)| !value.is_empty());
        let cell = |(column, value)| format!("<c r=\"{column}{number}\"><v>{value}</v></c>");
        format!("<row>{}</row>", filled.map(cell).collect::<String>())
    };
    let rows: String =
        (1..).zip(["5,3,0", ",8,", ",2,1", "80,7,", ",4,", ",9,0", "6,1,1", ",,0"]).map(row).collect();
    let areas = ["A1:A3", "A4:A5", "C1:C2", "C3:C5", "A7:B8"]
        .map(|area| format!("<mergeCell ref=\"{area}\"/>"))
        .concat();
    let table =
        read(with_sheet(&format!("<sheetData>{rows}</sheetData><mergeCells>{areas}</mergeCells>"))).unwrap();
    let written_out = read("5,3,0\n5,8,0\n5,2,1\n80,7,1\n80,4,1\n,9,0\n6,1,1\n,,0").unwrap();
    assert_eq!((table.x, table.y), (written_out.x, written_out.y));
}

#[test]
fn a_sheet_is_chosen_by_name() {
    let sheet =
        |name: &str| read_with(ORCHARD, ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() });
    assert_eq!(sheet("harvest"), Ok(orchard()));
    assert!(sheet("Notes").unwrap_err().message.contains("no rows"));
    assert!(sheet("Costs").unwrap_err().message.contains("The sheets are `Notes`, `Harvest`"));
}

#[test]
fn odd_workbooks_are_refused_with_their_cause() {
    assert_refused(&ORCHARD[..2000], &["not a readable xlsx workbook"]);
    assert_refused(with_rows(&cells(&["A1", "B1", "XFD1048576"])), &["4096 columns"]);
    assert_refused(with_rows(&cells(&["A1", "B2", "A2"])), &["out of order"]);
}

#[test]
fn what_a_workbook_unpacks_to_is_limited() {
    const SIZE_IN_DIRECTORY_ENTRY: usize = 24;
    let stating = |size: u32| {
        let mut file = with_rows(&" ".repeat(10_000));
        let entry = file.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        file[entry + SIZE_IN_DIRECTORY_ENTRY..][..4].copy_from_slice(&size.to_le_bytes());
        file
    };
    assert_refused(stating(600_000_000), &["unpacks to more than 500 MB"]);
    assert_refused(stating(100), &["not a readable xlsx workbook", "size"]);
}
