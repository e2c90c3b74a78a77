//! The table reader's entry point. It runs in a worker, which holds one file at a time.

use std::cell::RefCell;

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::JsValue;

use super::bytes::Bytes;
use super::js::{calls, from_js, to_js};
use crate::import::{self, Choices, Preview, RawTable, ReadOptions};
use crate::{Error, Result};

thread_local! {
    static READER: RefCell<Reader> = RefCell::default();
}

/// Gives the `TableReply` to a `TableCall`.
pub fn call(call: JsValue) -> Result<JsValue> {
    READER.with_borrow_mut(|reader| Ok(to_js(&from_js::<TableCall>(call)?.answer(reader)?)))
}

calls! {
    TableCall -> TableReply, given reader: Reader;

    CheckSize { size: u64 } -> () = import::check_file_size(size)?;
    /// A text file's contents, in whichever encoding it was saved.
    Decode { bytes: Bytes } -> String = import::decode(&bytes.0).into_owned();
    SheetNames { bytes: Bytes } -> Vec<String> = import::sheet_names(&bytes.0);
    /// Reads a file, and previews the first guess.
    Read { name: String, bytes: Bytes, options: ReadOptions } -> Preview = reader.read(&name, &bytes.0, options)?;
    Preview { choices: Choices } -> Preview = reader.table()?.preview(&choices)?;
    /// Previews another label, with the task and inputs that suit it and the roles that the user chose `earlier`.
    PreviewNewLabel { earlier: Choices, label: usize } -> Preview =
        reader.table().and_then(|table| table.preview(&table.choices_after(&earlier, label)))?;
    Dataset { choices: Choices } -> ReadTable = reader.dataset(&choices)?;
}

#[derive(Default)]
pub struct Reader(Option<RawTable>);

#[derive(Serialize, Tsify)]
pub struct ReadTable {
    dataset: Bytes,
    /// The same compressed, if that fits in a link.
    packed: Option<Bytes>,
}

impl Reader {
    fn table(&self) -> Result<&RawTable> {
        self.0.as_ref().ok_or_else(|| Error::new("No table has been read."))
    }

    fn read(&mut self, name: &str, bytes: &[u8], options: ReadOptions) -> Result<Preview> {
        // The last table goes first, so that two are never in memory.
        self.0 = None;
        let table = self.0.insert(RawTable::read(name, bytes, options)?);
        table.preview(&table.choices(table.likely_label()))
    }

    fn dataset(&self, choices: &Choices) -> Result<ReadTable> {
        let dataset = self.table()?.dataset(choices)?;
        Ok(ReadTable { dataset: Bytes(dataset.to_bytes()), packed: dataset.packed().map(Bytes) })
    }
}
