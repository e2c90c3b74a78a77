//! Links in and out, and whether a replay matches the link it came from.

use magrad::Result;
use magrad::experiment::{Link, Reading, fits_in_link};
use magrad::problem::{Dataset, ProblemKind, Table};
use magrad::race::Confirmation;
use magrad::web::json;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::charts::ViewOptions;
use crate::session::{Lab, change, with};

/// Loads a link, and replays it to its step over the next frames. On an error nothing changes.
#[wasm_bindgen]
pub fn open(text: &str, dataset: Option<Vec<u8>>, despite_damage: bool) -> Result<()> {
    change(|lab| {
        let mut tables = lab.tables.clone();
        if let Some(bytes) = dataset {
            tables.push(Table::with_packed(Dataset::from_bytes(&bytes)?, None)?);
        }
        let mut link = Link::parse_with(text, Reading { tables: &tables, despite_damage })?;
        let view = ViewOptions::of(&link)?;
        lab.revise(std::mem::take(&mut link.experiment))?;
        lab.playback.playing = false;
        lab.charts.revise(None, lab.race.racers().len());
        lab.aim_at(link.replay.as_ref().map_or(0, |replay| replay.step));
        lab.adopt(link, view);
        Ok(())
    })
}

#[wasm_bindgen]
pub fn set_extra(key: &str, value: Option<String>) -> Result<()> {
    change(|lab| {
        let mut link = lab.link.clone();
        link.set_extra(key, value.as_deref());
        let view = ViewOptions::of(&link)?;
        lab.adopt(link, view);
        Ok(())
    })
}

/// The link's extras, as a JSON list of keys and values.
#[wasm_bindgen]
pub fn extras() -> String {
    with(|lab| json(&lab.link.extras))
}

/// The whole link: the experiment, the extras, the step and its fingerprints.
#[wasm_bindgen]
pub fn fragment() -> String {
    with(|lab| Link { extras: lab.link.extras.clone(), ..lab.race.link() }.to_fragment())
}

/// The link without the step and fingerprints.
#[wasm_bindgen]
pub fn plain_fragment() -> String {
    with(|lab| Link { extras: lab.link.extras.clone(), ..lab.race.experiment().clone().into() }.to_fragment())
}

/// The link to the experiment alone.
#[wasm_bindgen]
pub fn experiment_fragment() -> String {
    with(|lab| Link::from(lab.race.experiment().clone()).to_fragment())
}

/// What someone who copies the link should know about it.
#[wasm_bindgen]
pub fn link_note() -> String {
    with(|lab| match (lab.race.experiment().problem.kind, lab.table()) {
        (ProblemKind::Painted, _) => "It carries your painted points.",
        (_, Some(table)) if fits_in_link(table) => {
            "It carries your table: anyone with the link can read the data."
        }
        (_, Some(_)) => "Your table is too large for a link, so save an experiment file and send that too.",
        _ => "It replays this race exactly.",
    })
    .into()
}

/// What `magrad run --json` prints, at the current step.
#[wasm_bindgen]
pub fn report(with_weights: bool) -> String {
    with(|lab| json(&lab.race.report(with_weights)))
}

#[derive(Serialize)]
pub struct ReplayOutcome {
    matches: bool,
    message: String,
}

impl Lab {
    fn adopt(&mut self, link: Link, view: ViewOptions) {
        if view.plane != self.view.plane {
            self.maps.forget_scene();
        }
        (self.link, self.view, self.charts.stale) = (link, view, true);
    }

    pub fn table(&self) -> Option<&Table> {
        let problem = &self.race.experiment().problem;
        problem.table.as_ref().filter(|_| problem.kind == ProblemKind::Table)
    }

    /// Once the race has reached an opened link's step: how it compares with the link's fingerprints.
    pub fn confirm_replay(&mut self) -> Option<ReplayOutcome> {
        let replay = self.link.replay.take_if(|replay| self.race.step() == replay.step)?;
        let confirmation = self.race.confirm(&replay);
        let matches = confirmation == Confirmation::Matches;
        let is_news = confirmation != Confirmation::Unchecked && !(matches && replay.step == 0);
        is_news.then(|| ReplayOutcome { matches, message: confirmation.sentence(replay.step) })
    }
}
