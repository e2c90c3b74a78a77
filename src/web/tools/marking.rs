//! Checking a class's hand-ins, in a worker that does nothing else.

use serde::Serialize;
use tsify::Tsify;

use crate::classroom::{Assignment, Marking, Status};
use crate::experiment::Link;
use crate::web::js::from_json;
use crate::{Error, Result};

#[derive(Default)]
pub struct Marks(Option<Marking>);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MarksBegun {
    header: Vec<String>,
    /// What they are marked against.
    standard: String,
    passed_over: String,
    /// The links to run.
    jobs: Vec<String>,
    news: MarksNews,
}

/// Some rows as they now stand, and the summary of them all.
#[derive(Serialize, Tsify)]
pub struct MarksNews {
    rows: Vec<MarkRow>,
    summary: String,
}

#[derive(Serialize, Tsify)]
struct MarkRow {
    place: usize,
    status: Status,
    link: Option<String>,
    cells: Vec<String>,
}

impl Marks {
    pub fn get(&mut self) -> Result<&mut Marking> {
        self.0.as_mut().ok_or_else(|| Error::new("no hand-ins have been read"))
    }

    pub fn begin(&mut self, link: Result<Link>, hand_ins: &str) -> Result<MarksBegun> {
        let assignment = link.and_then(|link| Assignment::from_lecturers_link(&link));
        let marking = self
            .0
            .insert(Marking::new(assignment.map_err(|error| error.within("the assignment"))?, hand_ins)?);
        Ok(MarksBegun {
            header: marking.header().into(),
            standard: marking.standard(),
            passed_over: marking.passed_over(),
            jobs: marking.jobs().to_vec(),
            news: news(marking, 0..marking.rows().len()),
        })
    }

    pub fn record(&mut self, job: usize, outcome: String, failed: bool) -> Result<MarksNews> {
        let marking = self.get()?;
        let settled =
            marking.record(job, if failed { Err(Error::new(outcome)) } else { from_json(&outcome) }).to_vec();
        Ok(news(marking, settled))
    }
}

fn news(marking: &Marking, places: impl IntoIterator<Item = usize>) -> MarksNews {
    let row = |place: usize| {
        let row = &marking.rows()[place];
        MarkRow { place, status: row.status, link: row.link.clone(), cells: marking.cells(row).into() }
    };
    MarksNews { rows: places.into_iter().map(row).collect(), summary: marking.summary() }
}
