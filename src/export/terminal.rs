//! Users' text, made safe and lined up for a terminal.

/// Without the control characters that would drive a terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Every cell made [`printable`] and padded to its column's width.
pub(crate) fn padded(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(cell, &width): (&String, &usize)| format!("{:width$}", printable(cell));
    rows.iter().map(|row| row.iter().zip(&widths).map(pad).collect()).collect()
}

/// Rows as lines, in aligned columns.
pub fn table(rows: &[Vec<String>]) -> String {
    padded(rows).iter().map(|row| row.join("  ").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
