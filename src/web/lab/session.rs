//! The page's one race, and everything that is kept beside it.

use std::cell::RefCell;

use magrad::Result;
use magrad::experiment::{Experiment, Link};
use magrad::plot::Theme;
use magrad::plot::race::Ghost;
use magrad::problem::Table;
use magrad::race::{Race, Recording};

use crate::charts::{Charts, ViewOptions};
use crate::frame;
use crate::maps::Maps;
use crate::playback::Playback;

pub struct Lab {
    pub race: Race,
    /// Holds the link's extras, and its replay until that has been confirmed. The experiment is the race's.
    pub link: Link,
    pub view: ViewOptions,
    /// Tables used lately, so that Back can return to one that is too large for a link.
    pub tables: Vec<Table>,
    pub playback: Playback,
    pub theme: Theme,
    pub charts: Charts,
    pub maps: Maps,
}

thread_local! {
    static LAB: RefCell<Lab> = RefCell::new(Lab {
        race: Race::new(Experiment::default(), Recording::Everything).expect("the default experiment is valid"),
        link: Link::default(),
        view: ViewOptions::default(),
        tables: Vec::new(),
        playback: Playback::default(),
        theme: Theme::default(),
        charts: Charts::default(),
        maps: Maps::default(),
    });
}

/// Lends the lab to an export that leaves the picture as it is.
pub fn with<R>(use_lab: impl FnOnce(&mut Lab) -> R) -> R {
    LAB.with_borrow_mut(use_lab)
}

/// Lends the lab to an export that changes something, and asks for a frame.
pub fn change<R>(change_lab: impl FnOnce(&mut Lab) -> R) -> R {
    let result = with(change_lab);
    frame::request();
    result
}

impl Lab {
    /// Applies `edit` to a copy of the experiment, then [`Self::revise`]s.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Experiment) -> Result<()>) -> Result<()> {
        let mut experiment = self.race.experiment().clone();
        edit(&mut experiment)?;
        self.revise(experiment)
    }

    /// Switches to an edited experiment; on an error nothing changes.
    ///
    /// A changed racer leaves a ghost and catches up. Another problem, network or seed starts from step 0,
    /// except on the same landscape, where trails should follow the start point at once.
    pub fn revise(&mut self, experiment: Experiment) -> Result<()> {
        let before = self.race.experiment();
        let same_job = (before.seed, &before.problem) == (experiment.seed, &experiment.problem);
        let keeps_step = same_job
            || (before.problem.kind == experiment.problem.kind && before.problem.kind.is_landscape());
        let same_lineup = same_job && before.racers.len() <= experiment.racers.len();
        let pairs = before.racers.iter().zip(&experiment.racers).enumerate();
        // A schedule depends on the number of steps.
        let same_steps = before.steps == experiment.steps;
        let changed: Vec<usize> =
            pairs.filter(|(_, (old, new))| old != new).map(|(index, _)| index).collect();
        // Half a curve, of a racer still catching up, would be a poor ghost.
        let arrived = |index: &&usize| self.race.racers()[**index].step() == self.playback.goal;
        let ghosts: Vec<Ghost> =
            changed.iter().filter(arrived).map(|&index| Ghost::of(&self.race, index)).collect();

        self.race.revise(experiment)?;
        self.link.replay = None;
        self.remember_table();
        self.charts.revise(same_lineup.then_some(ghosts), self.race.racers().len());
        match (same_job, same_steps) {
            (true, true) => changed.into_iter().for_each(|racer| self.maps.forget(racer)),
            (true, false) => self.maps.forget_all(),
            (false, _) => self.maps.forget_scene(),
        }
        self.aim_at(if keeps_step { self.playback.goal } else { 0 });
        Ok(())
    }

    /// Makes `step` the one to show. The race gets there over the next frames.
    pub fn aim_at(&mut self, step: u64) {
        self.playback.aim_at(step.min(self.race.experiment().steps));
        // With no budget this does little but rewind, and tell the race its target for any link copied meanwhile.
        self.race.advance(self.playback.goal, 0);
        self.charts.stale = true;
        self.maps.drop_unfinished();
    }

    fn remember_table(&mut self) {
        const MOST_VALUES: usize = 30_000_000;
        let Some(table) = &self.race.experiment().problem.table else { return };
        self.tables.retain(|known| known != table);
        self.tables.insert(0, table.clone());
        let mut values = 0;
        self.tables.retain(|known| {
            let is_current = values == 0;
            values += known.x.len();
            is_current || values <= MOST_VALUES
        });
    }
}
