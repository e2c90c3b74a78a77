//! The module that loads on demand, in the page and in its workers. Each file holds one feature's exports.
//!
//! It shares no memory with the live race, so an experiment reaches it as a link, with the bytes of any table that
//! is too large for one.

mod classroom;
mod experiment_file;
mod marking;
mod networks;
mod run;
mod steps;
mod study;
mod trained;

use std::cell::RefCell;

use magrad::experiment::{Link, Reading};
use magrad::problem::{Dataset, PACKED_DIGITS, Table, supply_digits};
use magrad::web::from_json;
use magrad::{ErrorKind, Result};

/// They stay in JavaScript's memory unless a link needs them.
type TableBytes = Option<js_sys::Uint8Array>;

thread_local! {
    /// Call after call names the same table, and a large one is slow to read.
    static LAST_TABLE: RefCell<Option<Table>> = const { RefCell::new(None) };
}

fn main() {
    magrad::web::report_panics();
    supply_digits(PACKED_DIGITS);
}

fn read_link(text: &str, dataset: TableBytes) -> Result<Link> {
    let Some(bytes) = dataset else { return Link::parse(text) };
    let parse = |tables: &[Table]| Link::parse_with(text, Reading { tables, ..Reading::default() });
    LAST_TABLE.with_borrow_mut(|table| match parse(table.as_slice()) {
        Err(error) if error.kind == ErrorKind::NeedsFile => {
            // The last table goes first, so that two are never in memory.
            *table = None;
            *table = Some(Table::with_packed(Dataset::from_bytes(&bytes.to_vec())?, None)?);
            parse(table.as_slice())
        }
        link => link,
    })
}
