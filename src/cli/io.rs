//! Reading files, and the terminal's progress bar. Everything that is written goes through `output`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::number::grouped;
use crate::{Error, Result, refuse};
use indicatif::{ProgressBar, ProgressStyle};

/// The file name that stands for standard input.
pub const STDIN: &str = "-";

/// A whole file or standard input, refused without reading on if it is larger than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    static STDIN_IS_READ: AtomicBool = AtomicBool::new(false);
    let failed = |error| Error::new(format!("cannot read {}: {error}", input_name(path)));
    let (reader, stated): (Box<dyn Read>, u64) = if path == Path::new(STDIN) {
        if STDIN_IS_READ.swap(true, Ordering::Relaxed) {
            refuse!("`-` is given twice, and standard input can be read only once");
        }
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(failed)?;
        let stated = file.metadata().map_err(failed)?.len();
        (Box::new(file), stated)
    };
    let mut bytes = Vec::with_capacity(stated.min(limit) as usize);
    if stated > limit || reader.take(limit + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > limit {
        refuse!("{} is larger than the limit of {} bytes", input_name(path), grouped(limit));
    }
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(crate::import::decode(&read_bytes(path, limit)?).into_owned())
}

/// What a message calls an input.
pub fn input_name(path: &Path) -> String {
    if path == Path::new(STDIN) { "standard input".into() } else { path.display().to_string() }
}

/// Reads a `--plot` flag, so that SVG never goes out under another format's name.
pub fn svg_path(text: &str) -> Result<PathBuf> {
    path_ending_in("svg", text, "plots are SVG, so end the name with .svg; the page can also save PNG")
}

/// A path that has this extension or none.
pub fn path_ending_in(extension: &str, text: &str, refusal: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    if path.extension().is_some_and(|given| !given.eq_ignore_ascii_case(extension)) {
        refuse!("{refusal}");
    }
    Ok(path)
}

/// About 30 ms of work between updates of a progress bar.
pub const CHUNK: u64 = 1_000_000_000;

/// A bar on standard error, shown only on a terminal.
pub fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    ProgressBar::new(total).with_style(ProgressStyle::with_template(&template).expect("a valid template"))
}
