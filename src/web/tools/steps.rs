//! Every step of a race as CSV, a part at a time.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::experiment::Link;
use crate::export::steps::StepsCsv;
use crate::number::grouped;
use crate::race::{Measure, Race, Recording};
use crate::web::bytes::Bytes;
use crate::{Result, refuse};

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

pub struct StepsExport {
    race: Race,
    last: u64,
    /// Gone once the last step is written.
    csv: Option<StepsCsv<Outbox>>,
    outbox: Outbox,
}

#[derive(Serialize, Tsify)]
pub struct StepsPart {
    bytes: Bytes,
    /// The last step that has been written.
    step: u64,
}

impl StepsExport {
    /// The measure that the link shows gets a column.
    pub fn new(link: Link, last: u64) -> Result<Self> {
        let (measure, experiment) = (Measure::of_link(&link)?, link.experiment);
        let rows = last * experiment.racers.len() as u64;
        if rows > MOST_ROWS {
            let (rows, limit) = (grouped(rows), grouped(MOST_ROWS));
            refuse!(
                "that is {rows} rows, and the page saves at most {limit}. `magrad run LINK --csv FILE` has no limit"
            );
        }
        let (mut race, outbox) = (Race::new(experiment, Recording::Tests)?, Outbox::default());
        measure.iter().for_each(|measure| race.watch(measure));
        let csv = StepsCsv::new(outbox.clone(), &race).expect("memory takes any write");
        Ok(Self { race, last, csv: Some(csv), outbox })
    }

    pub fn next_part(&mut self) -> Option<StepsPart> {
        if self
            .csv
            .as_mut()?
            .advance(&mut self.race, self.last, WORK_PER_PART)
            .expect("memory takes any write")
        {
            self.csv.take()?.finish().expect("memory takes any write");
        }
        Some(StepsPart { bytes: Bytes(self.outbox.0.take()), step: self.race.step() })
    }
}
