//! Writes CSV in which no text can become a spreadsheet formula.

use std::borrow::Cow;
use std::io::{self, Write};

/// One cell, made with `.into()` from text, a number, or an `Option` of either.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Field<'a>(Value<'a>);

#[derive(Clone, Debug, serde::Serialize)]
enum Value<'a> {
    Text(Cow<'a, str>),
    Whole(u64),
    Single(f32),
    Double(f64),
}

impl<'a> From<Cow<'a, str>> for Field<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
        let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(FORMULA_STARTS);
        // A label such as "-1" is a number to a spreadsheet, and must read back as itself.
        let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
        Self(Value::Text(if is_formula && !is_number() { format!("'{text}").into() } else { text }))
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
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W, header: &[impl AsRef<str>]) -> io::Result<Self> {
        let mut writer = Self(csv::WriterBuilder::new().has_headers(false).flexible(true).from_writer(out));
        writer.row(&header.iter().map(|name| name.as_ref().into()).collect::<Vec<_>>())?;
        Ok(writer)
    }

    pub fn row(&mut self, fields: &[Field]) -> io::Result<()> {
        Ok(self.0.serialize(fields)?)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// A whole CSV file as text.
pub fn csv_text<'a>(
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
    fn numbers_are_short_and_absent_values_are_empty() {
        let row = [0.1f32.into(), (-1e-30f64).into(), 7usize.into(), None::<u64>.into()];
        assert_eq!(csv_text(&["a", "b", "c", "d"], [row]), "a,b,c,d\n0.1,-1e-30,7,\n");
    }
}
