//! Every step of a race as CSV, a part at a time.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use magrad::export::steps::StepsCsv;
use magrad::number::grouped;
use magrad::race::{Race, Recording};
use magrad::{Result, refuse};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, read_link};

/// About 400 MB, which a browser can still hold.
const MOST_ROWS: u64 = 5_000_000;
const WORK_PER_PART: u64 = 200_000_000;

/// What the CSV writer has written since it was last emptied.
#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct StepsExport {
    race: Race,
    last: u64,
    /// Gone once the last step is written.
    csv: Option<StepsCsv<Outbox>>,
    outbox: Outbox,
}

thread_local! {
    static EXPORT: RefCell<Option<StepsExport>> = const { RefCell::new(None) };
}

/// Begins the CSV of steps 1 to `last`, in a worker that does nothing else.
#[wasm_bindgen]
pub fn steps_begin(link: &str, dataset: TableBytes, last: u32) -> Result<()> {
    let experiment = read_link(link, dataset)?.experiment;
    let rows = u64::from(last) * experiment.racers.len() as u64;
    if rows > MOST_ROWS {
        let (rows, limit) = (grouped(rows), grouped(MOST_ROWS));
        refuse!(
            "that is {rows} rows, and the page saves at most {limit}. `magrad run LINK --csv FILE` has no limit"
        );
    }
    let (race, outbox) = (Race::new(experiment, Recording::Tests)?, Outbox::default());
    let csv = StepsCsv::new(outbox.clone(), &race).expect("memory takes any write");
    EXPORT.set(Some(StepsExport { race, last: last.into(), csv: Some(csv), outbox }));
    Ok(())
}

/// The next part of the file, which may be empty; nothing after the last.
#[wasm_bindgen]
pub fn steps_part() -> Option<Vec<u8>> {
    EXPORT.with_borrow_mut(|export| {
        let StepsExport { race, last, csv, outbox } = export.as_mut()?;
        if csv.as_mut()?.advance(race, *last, WORK_PER_PART).expect("memory takes any write") {
            csv.take()?.finish().expect("memory takes any write");
        }
        Some(outbox.0.take())
    })
}

#[wasm_bindgen]
pub fn steps_written() -> u32 {
    EXPORT.with_borrow(|export| export.as_ref().map_or(0, |export| export.race.step() as u32))
}
