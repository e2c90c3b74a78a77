//! The lecturer's experiment as one word in a student's link, which would otherwise lose it at the first change.

use base64ct::{Base64UrlUnpadded as Base64, Encoding};

use crate::experiment::{Experiment, Kind, Link, SETTINGS};
use crate::{Error, Result};

/// Leaves out a table and painted points, which are too long to carry twice.
pub(super) fn pack_start(start: &Experiment) -> String {
    let settings: Vec<_> = SETTINGS
        .iter()
        .filter(|it| it.applies(start) && !it.is_default(start) && !matches!(it.kind, Kind::Packed))
        .map(|setting| (setting.key, setting.get(start)))
        .collect();
    let racers = Experiment { racers: start.racers.clone(), steps: start.steps, ..Experiment::default() };
    let json = serde_json::to_vec(&(settings, Link::from(racers).to_fragment())).expect("it is all text");
    // A link within a link would be taken for a second hand-in.
    Base64::encode_string(&json)
}

/// Takes the table and painted points from the `current` experiment.
pub(super) fn unpack_start(text: &str, current: &Experiment) -> Result<Experiment> {
    let json = Base64::decode_vec(text).unwrap_or_default();
    let (settings, racers): (Vec<(String, String)>, String) = serde_json::from_slice(&json)
        .map_err(|_| Error::new("it is damaged; open the assignment's own link again"))?;
    let mut start = Link::parse(&racers)?.experiment;
    start.set_all(settings.iter().map(|(key, value)| (key.as_str(), value.as_str())))?;
    start.problem.table = current.problem.table.clone();
    start.problem.points = current.problem.points.clone();
    Ok(start)
}
