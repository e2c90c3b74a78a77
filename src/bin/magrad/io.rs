//! Files and the terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use magrad::math::number::grouped;
use magrad::{Error, Result, refuse};

/// Names the file in an I/O error: `.map_err(failed("write", path))`.
pub fn failed<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Error + 'a {
    move |error| Error::new(format!("cannot {verb} {}: {error}", path.display()))
}

/// A whole file, refused without reading on if it is larger than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(failed("read", path))?;
    let stated = file.metadata().map_err(failed("read", path))?.len();
    let mut bytes = Vec::with_capacity(stated.min(limit) as usize);
    if stated > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(failed("read", path))? as u64 > limit
    {
        refuse!("{} is larger than the limit of {} bytes", path.display(), grouped(limit));
    }
    Ok(bytes)
}

/// UTF-8, or the encoding that a byte-order mark names.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, limit)?).0.into_owned())
}

pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, contents).map_err(failed("write", path))
}

/// Fails now, not after a long run, if an output cannot be written or is the command's own `input`.
pub fn check_outputs(outputs: &[&Option<PathBuf>], input: Option<&Path>) -> Result<()> {
    outputs.iter().copied().flatten().try_for_each(|path| check_writable(path, input))
}

fn check_writable(path: &Path, input: Option<&Path>) -> Result<()> {
    let existed = path.exists();
    if existed && input.is_some_and(|input| input.canonicalize().ok() == path.canonicalize().ok()) {
        refuse!("{} is the file being read; write the results to another", path.display());
    }
    File::options().append(true).create(true).open(path).map_err(failed("write", path))?;
    if existed { Ok(()) } else { std::fs::remove_file(path).map_err(failed("write", path)) }
}

/// Prints a line of results. A closed pipe, as under `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            refuse!("cannot print the results: {error}")
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value).map_err(|error| Error::new(error.to_string()))?)
}

/// Users' text without the control characters that would drive a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() && letter != '\n' { ' ' } else { letter }).collect()
}

/// Rows in aligned columns; the first row is the header.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| format!("{:width$}  ", cell.replace('\n', " ")));
        printable(cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A bar on standard error, shown only on a terminal.
pub fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    ProgressBar::new(total).with_style(ProgressStyle::with_template(&template).expect("a valid template"))
}
