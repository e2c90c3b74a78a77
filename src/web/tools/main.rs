//! The module that loads on demand, in the page and in its workers. Each file holds one feature's exports.
//!
//! It shares no memory with the live race, so an experiment reaches it as a link, with the bytes of any table that
//! is too large for one.

mod classroom;
mod experiment_file;
mod figures;
mod landscape;
mod problems;
mod pytorch;
mod run;
mod study;
mod trained;

use magrad::Result;
use magrad::experiment::{Link, Reading};
use magrad::problem::{Dataset, Table};
use magrad::web::from_json;

fn main() {}

fn read_link(text: &str, dataset: Option<Vec<u8>>) -> Result<Link> {
    let table = dataset.map(|bytes| Table::with_packed(Dataset::from_bytes(&bytes)?, None)).transpose()?;
    Link::parse_with(text, Reading { tables: table.as_slice(), ..Reading::default() })
}
