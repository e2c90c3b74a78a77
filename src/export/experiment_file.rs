//! The experiment file: a link, with the table that is too large to travel in it.
//!
//! ```text
//! MAGrad Lab experiment 1
//! v=1&check=...                 the link, which has its own check and names the table by its hash
//! ...                           `Dataset::to_bytes`, unless the link needs no table or carries it
//! ```

use crate::experiment::{Link, Reading};
use crate::number::excerpt;
use crate::problem::{Dataset, Table};
use crate::{Error, ErrorKind, Result, refuse};

/// Larger than the largest table that can be read.
pub const MAX_FILE_BYTES: usize = 200_000_000;

const SIGNATURE: &str = "MAGrad Lab experiment ";
const VERSION: &str = "1";

/// Refuses a link that would not open again once it is printed or saved, such as one that is too long.
pub fn check_reopens(link: &Link) -> Result<()> {
    let reopen = || {
        let (text, table) = (link.to_fragment(), link.experiment.table_outside_link());
        let table_bytes = table.map_or(0, |table| table.to_bytes().len());
        ExperimentFile::check_size((head(&text).len() + table_bytes) as u64)?;
        ExperimentFile { link: text, table: table.cloned() }.open().map(drop)
    };
    reopen().map_err(|error| error.within("this experiment could not be opened again from its link or file"))
}

/// The lines before the table.
fn head(link: &str) -> String {
    format!("{SIGNATURE}{VERSION}\n{link}\n")
}

/// What an experiment file holds.
#[derive(Clone, Debug)]
pub struct ExperimentFile {
    /// Opens with [`Link::parse_with`], given `table`.
    pub link: String,
    /// The table, if the link only names it.
    pub table: Option<Table>,
}

impl ExperimentFile {
    /// Whether a file that starts with these bytes is meant to be one.
    pub fn is_signed(start: &[u8]) -> bool {
        start.starts_with(SIGNATURE.as_bytes())
    }

    /// Reads a file, and checks that its link and its table are whole and belong together.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if !Self::is_signed(bytes) {
            refuse!("this is not a MAGrad Lab experiment file");
        }
        Self::check_size(bytes.len() as u64)?;
        let mut parts = bytes[SIGNATURE.len()..].splitn(3, |&byte| byte == b'\n');
        let mut line = || parts.next().and_then(|line| str::from_utf8(line.trim_ascii()).ok()).unwrap_or("");
        let (version, link) = (line(), line());
        if version != VERSION {
            refuse!(
                "the file has version `{}`, and this MAGrad Lab reads version {VERSION}",
                excerpt(version)
            );
        }
        let damaged = || Error::new("the experiment file is damaged or cut short");
        let Some(stored) = parts.next().filter(|_| !link.is_empty()) else { return Err(damaged()) };
        let table = match stored.trim_ascii() {
            [] => None,
            _ => Some(Table::with_packed(Dataset::from_bytes(stored).map_err(|_| damaged())?, None)?),
        };
        let file = Self { link: link.to_owned(), table };
        match file.open() {
            Ok(_) => Ok(file),
            Err(error) if error.kind == ErrorKind::Invalid => Err(error),
            Err(_) => Err(damaged()),
        }
    }

    /// Lets a caller refuse a file before loading it.
    pub(crate) fn check_size(bytes: u64) -> Result<()> {
        if bytes > MAX_FILE_BYTES as u64 {
            refuse!("the file is larger than {} MB, which is the limit", MAX_FILE_BYTES / 1_000_000);
        }
        Ok(())
    }

    /// The file's link, with its table in place.
    pub fn open(&self) -> Result<Link> {
        Link::parse_with(&self.link, Reading { tables: self.table.as_slice(), despite_damage: false })
    }

    /// The file's bytes. Call [`check_reopens`] first, before any long work.
    pub fn write(link: &Link) -> Vec<u8> {
        let mut bytes = head(&link.to_fragment()).into_bytes();
        if let Some(table) = link.experiment.table_outside_link() {
            bytes.extend(table.to_bytes());
        }
        bytes
    }
}
