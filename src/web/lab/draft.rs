//! All that an edit can change. A command edits a copy, which takes effect whole or not at all.

use serde::{Deserialize, Serialize};

use crate::classroom::Assignment;
use crate::experiment::{Entry, Experiment, Link, MAX_RACERS};
use crate::plot::Palette;
use crate::plot::view::{COLOURS_KEY, palette_of};
use crate::problem::ProblemSpec;
use crate::{Error, Result};

/// Who a racer is, wherever it stands in the line-up. It is also the number of its colour, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct RacerId(pub u8);

#[derive(Clone, Debug)]
pub struct Draft {
    /// The experiment and the extras, with no step.
    pub link: Link,
    /// One for each racer.
    pub ids: Vec<RacerId>,
    /// Each racer's earlier optimizers, as they were set when it left them.
    pub earlier_optimizers: Vec<(RacerId, Entry)>,
    /// The typed pattern and the typed landscape, as they were when another problem was picked.
    pub earlier_formulas: Vec<ProblemSpec>,
    /// The named landscape whose step sizes a typed copy of it still has.
    pub copied_landscape: Option<Experiment>,
    /// What the reader should be told about this edit.
    pub note: Option<String>,
}

impl Draft {
    pub fn of(mut link: Link) -> Self {
        let ids = palette_of(&link).0.into_iter().take(link.experiment.racers.len()).map(RacerId).collect();
        link.set_extra(COLOURS_KEY, None);
        Self {
            link,
            ids,
            earlier_optimizers: Vec::new(),
            earlier_formulas: Vec::new(),
            copied_landscape: None,
            note: None,
        }
    }

    /// The link's extras, with the racers' colours.
    pub fn extras(&self) -> Vec<(String, String)> {
        let is_in_order = self.ids.iter().copied().eq(every_id().take(self.ids.len()));
        let numbers: Vec<String> = self.ids.iter().map(|id| (id.0 + 1).to_string()).collect();
        let colours = (!is_in_order).then(|| (COLOURS_KEY.into(), numbers.join(",")));
        self.link.extras.iter().cloned().chain(colours).collect()
    }

    pub fn palette(&self) -> Palette {
        let mut palette = Palette::default();
        palette.0.iter_mut().zip(&self.ids).for_each(|(colour, id)| *colour = id.0);
        palette
    }

    pub fn place_of(&self, racer: RacerId) -> Result<usize> {
        self.ids.iter().position(|&id| id == racer).ok_or_else(|| Error::new("that racer has been removed"))
    }

    pub fn entry(&mut self, racer: RacerId) -> Result<&mut Entry> {
        self.place_of(racer).map(|place| &mut self.link.experiment.racers[place])
    }

    /// Adds a racer in the first colour that is free. Validation refuses one too many.
    pub fn push(&mut self, entry: Entry) {
        self.ids.extend(every_id().find(|id| !self.ids.contains(id)));
        self.link.experiment.racers.push(entry);
    }

    /// The controls that the link's assignment fixes, if it has one.
    pub fn locked(&self) -> Vec<&'static str> {
        Assignment::from_link(&self.link).map(|assignment| assignment.fixed()).unwrap_or_default()
    }
}

fn every_id() -> impl Iterator<Item = RacerId> {
    (0..MAX_RACERS as u8).map(RacerId)
}
