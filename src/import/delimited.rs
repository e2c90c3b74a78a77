//! CSV, TSV and their kin: bytes to a grid.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::grid::{Grid, trimmed};
use super::number;
use crate::{Error, Result, refuse};

/// Where two fit equally, the earlier wins: `1,5;2,5` is two numbers.
const SEPARATORS: [u8; 4] = *b"\t;,|";
const SAMPLE_BYTES: usize = 1 << 17;
const SAMPLE_ROWS: usize = 100;
const LONGEST_LINE: usize = 1_000_000;

pub fn read(bytes: &[u8]) -> Result<Grid> {
    let text = decode(bytes);
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if sample.bytes().filter(|byte| *byte < b'\t').count() * 100 > sample.len().max(1000) {
        refuse!("This is not a table. Save it as CSV (UTF-8), TSV or xlsx.");
    }
    if text.as_bytes().chunks_exact(LONGEST_LINE).any(|chunk| !chunk.iter().any(is_line_break)) {
        refuse!("A line is over 1 MB long, which is the limit. A table has one row on each line.");
    }

    let separator = separator(sample);
    let mut grid = Grid::new(Some(separator));
    let mut reader = reader(&text, separator);
    let mut record = csv::StringRecord::new();
    let (mut start, mut number) = (0, 1);
    while reader.read_record(&mut record).map_err(|fault| Error::new(fault.to_string()))? {
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        number += line_breaks(&text[start..end - written.len()]);
        let written_end = end - written.len() + written.trim_end_matches(['\r', '\n']).len();
        if written.contains('"') {
            check_quotes(&record, written, number)?;
        }
        start = written_end;

        let mut fields = 0;
        for cell in &record {
            // Columns aligned with spaces have many between them, and perhaps "# " before the header.
            if separator != b' ' || !(cell.is_empty() || (fields == 0 && cell == "#")) {
                grid.push(fields, cell)?;
                fields += 1;
            }
        }
        grid.end_row(number, fields)?;
    }
    Ok(grid)
}

/// Text in whichever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The right separator splits most rows, into cells that are numbers or hold no other separator.
fn separator(sample: &str) -> u8 {
    let is_whole = |cell: &&str| {
        !cell.bytes().any(|byte| SEPARATORS.contains(&byte)) || number::could_be_number(trimmed(cell))
    };
    let fit = |separator| {
        let rows: Vec<_> = reader(sample, separator).into_records().take(SAMPLE_ROWS).flatten().collect();
        let split = rows.iter().filter(|row| row.len() > 1);
        // Any split counts a little, for tables whose every cell is prose.
        let shares = split.map(|row| 10 + 90 * row.iter().filter(is_whole).count() / row.len());
        shares.sum::<usize>() / rows.len().max(1)
    };
    let best =
        SEPARATORS.into_iter().rev().map(|separator| (separator, fit(separator))).max_by_key(|pair| pair.1);
    match best {
        Some((separator, share)) if share >= 10 || fit(b' ') < 50 => separator,
        _ => b' ',
    }
}

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn line_breaks(gap: &str) -> u32 {
    let returns = gap.bytes().filter(|byte| *byte == b'\r').count();
    returns.max(gap.len() - returns) as u32
}

/// The CSV reader forgives a quote that never closes, and would take the rows below for one cell.
fn check_quotes(record: &csv::StringRecord, written: &str, row: u32) -> Result<()> {
    let mut rest = written;
    for (column, cell) in record.iter().enumerate().filter(|(_, cell)| cell.contains(['\r', '\n'])) {
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        let Some((_, after)) = rest.split_once(&quoted) else {
            refuse!("Row {row}, column {}: a quote (\") opens here and is never closed.", column + 1);
        };
        rest = after;
    }
    Ok(())
}
