//! Links and experiment files, read and run away from the page.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::Result;
use crate::experiment::{Experiment, Link};
use crate::export::experiment_file::ExperimentFile;
use crate::export::pytorch::optimizer_class;
use crate::race::{Race, Recording, Report, ScoreChoice};
use crate::study::WORK_PER_CALL;
use crate::web::bytes::Bytes;

pub fn run(link: Link, with_weights: bool) -> Result<Report> {
    let choice = ScoreChoice::from_link(&link)?;
    let mut race = Race::judged(link.experiment, Recording::Costs, choice)?;
    while !race.advance(u64::MAX, WORK_PER_CALL) {}
    Ok(race.report(with_weights))
}

pub fn with_extras(mut link: Link, extras: &BTreeMap<String, Option<String>>) -> String {
    extras.iter().for_each(|(key, value)| link.set_extra(key, value.as_deref()));
    link.to_fragment()
}

pub fn pytorch(experiment: &Experiment, place: usize) -> Result<String> {
    optimizer_class(&experiment.racers[place].optimizer, experiment.steps)
}

#[derive(Serialize, Tsify)]
pub struct OpenedFile {
    link: String,
    /// Its table, if the link only names that.
    dataset: Option<Bytes>,
}

impl OpenedFile {
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let ExperimentFile { link, table } = ExperimentFile::read(bytes)?;
        Ok(Self { link, dataset: table.map(|table| Bytes(table.to_bytes())) })
    }
}
