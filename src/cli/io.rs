//! Files and the terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::number::grouped;
use crate::{Error, Result, refuse};
use indicatif::{ProgressBar, ProgressStyle};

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

pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(crate::import::decode(&read_bytes(path, limit)?).into_owned())
}

pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, contents).map_err(failed("write", path))
}

/// Fails now, not after a long run, if an output cannot be written or would replace an input or another output.
pub fn check_outputs(outputs: &[&Option<PathBuf>], inputs: &[&Path]) -> Result<()> {
    let mut taken: Vec<PathBuf> = inputs.iter().flat_map(|input| input.canonicalize()).collect();
    for path in outputs.iter().copied().flatten() {
        if path == Path::new("-") {
            refuse!("`-` is not a file name; for standard output, write /dev/stdout");
        }
        let existed = path.exists();
        // Opening a named pipe just to try it would end its reader's input.
        if existed && !path.is_file() && !path.is_dir() {
            continue;
        }
        File::options().append(true).create(true).open(path).map_err(failed("write", path))?;
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !existed {
            std::fs::remove_file(&real).map_err(failed("write", path))?;
        }
        if taken.contains(&real) {
            refuse!("this command already reads or writes {}; name another file", path.display());
        }
        taken.push(real);
    }
    Ok(())
}

/// Reads a `--plot` flag, so that SVG never goes out under another format's name.
pub fn svg_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg")) {
        refuse!("plots are SVG, so end the name with .svg; the page can also save PNG");
    }
    Ok(path)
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

/// A bar on standard error, shown only on a terminal.
pub fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    ProgressBar::new(total).with_style(ProgressStyle::with_template(&template).expect("a valid template"))
}
