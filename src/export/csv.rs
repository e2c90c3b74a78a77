//! Writes CSV in which no text can become a spreadsheet formula.

use std::borrow::Cow;
use std::io::{self, Write};

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where the decimal mark is a comma, a spreadsheet starts a new cell after one of these, even within our quotes.
const OTHER_SEPARATORS: [char; 4] = [';', '\t', '\r', '\n'];

/// One cell, made with `.into()` from text, a number, or an `Option` of either.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Field<'a>(Value<'a>);

#[derive(Clone, Debug, serde::Serialize)]
enum Value<'a> {
    Text(Cow<'a, str>),
    Whole(u64),
    Single(f32),
    Double(f64),
}

impl<'a> From<Cow<'a, str>> for Field<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        // A label such as "-1" is a number to a spreadsheet, and must read back as itself.
        if !text.contains(FORMULA_STARTS) && !text.starts_with(['\t', '\r'])
            || text.parse::<f64>().is_ok_and(f64::is_finite)
        {
            return Self(Value::Text(text));
        }
        let mut safe = String::from(if text.starts_with(['\t', '\r']) { "'" } else { "" });
        for cell in text.split_inclusive(OTHER_SEPARATORS) {
            let start = cell.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
            safe.extend([if start.starts_with(FORMULA_STARTS) { "'" } else { "" }, cell]);
        }
        Self(Value::Text(safe.into()))
    }
}

macro_rules! field_from {
    ($($source:ty => $convert:expr,)*) => {$(
        impl<'a> From<$source> for Field<'a> {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

field_from! {
    &'a str => |text| Cow::<str>::Borrowed(text).into(),
    &'a String => |text| Cow::<str>::from(text).into(),
    String => |text| Cow::<str>::Owned(text).into(),
    bool => |yes| if yes { "true" } else { "false" }.into(),
    u32 => |count| u64::from(count).into(),
    usize => |count| (count as u64).into(),
    u64 => |count| Self(Value::Whole(count)),
    f32 => |number| Self(Value::Single(number)),
    f64 => |number| Self(Value::Double(number)),
}

impl<'a, T: Into<Field<'a>>> From<Option<T>> for Field<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| "".into(), Into::into)
    }
}

/// Streams rows to `out`. Numbers are written in the fewest digits that read back exactly.
pub(crate) struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Writes the header.
    pub fn new(out: W, header: &[impl AsRef<str>]) -> io::Result<Self> {
        let mut builder = csv::WriterBuilder::new();
        // A field that holds the comment character is quoted, which is the crate's one way to quote a semicolon.
        let mut writer = Self(builder.has_headers(false).flexible(true).comment(Some(b';')).from_writer(out));
        writer.row(&header.iter().map(|name| name.as_ref().into()).collect::<Vec<_>>())?;
        Ok(writer)
    }

    /// Writes one row.
    pub fn row(&mut self, fields: &[Field]) -> io::Result<()> {
        Ok(self.0.serialize(fields)?)
    }

    /// Flushes, and gives `out` back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// A whole CSV file as text.
pub(crate) fn csv_text<'a>(
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[Field<'a>]>>,
) -> String {
    let write = || {
        let mut writer = CsvWriter::new(Vec::new(), header)?;
        rows.into_iter().try_for_each(|row| writer.row(row.as_ref()))?;
        writer.finish()
    };
    String::from_utf8(write().expect("memory takes any write")).expect("fields are text")
}

/// Like [`csv_text`], with the byte-order mark without which Excel garbles every letter outside ASCII.
///
/// For tables that people open. Many programs would take the mark for part of the first column's name.
pub(crate) fn spreadsheet_text<'a>(
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[Field<'a>]>>,
) -> String {
    format!("\u{feff}{}", csv_text(header, rows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_starts_a_formula() {
        let rows = ["=1+1", " @SUM(A1)", "-2+3", "\tx", "-1", "a,\"b\""].map(|text| [text.into()]);
        let expected = "'+name\n'=1+1\n' @SUM(A1)\n'-2+3\n'\tx\n-1\n\"a,\"\"b\"\"\"\n";
        assert_eq!(csv_text(&["+name"], rows), expected);
    }

    #[test]
    fn no_separator_splits_a_formula_out_of_text() {
        let texts = ["x;=1+1", "x; @A1", "x\t=1", "x\n-A1", "x;\"=1", "a;b"];
        let written = csv_text(&["n", "name"], texts.map(|text| [1u64.into(), text.into()]));
        assert!(written.contains("1,\"x;'=1+1\"\n") && written.ends_with("1,\"a;b\"\n"), "{written}");
        for separator in *b",;\t" {
            let mut builder = csv::ReaderBuilder::new();
            for row in builder.delimiter(separator).flexible(true).from_reader(written.as_bytes()).records() {
                assert!(
                    row.unwrap().iter().all(|cell| !cell.trim().starts_with(FORMULA_STARTS)),
                    "{written}"
                );
            }
        }
    }

    #[test]
    fn numbers_are_short_and_absent_values_are_empty() {
        let row = [0.1f32.into(), (-1e-30f64).into(), 7usize.into(), None::<u64>.into()];
        assert_eq!(csv_text(&["a", "b", "c", "d"], [row]), "a,b,c,d\n0.1,-1e-30,7,\n");
    }
}
