//! The page's one race, and everything that is kept beside it.

use serde::{Deserialize, Serialize};

use super::draft::{Draft, RacerId};
use super::landscape::Viewport;
use super::painter::Painter;
use super::playback::Playback;
use super::weight_plane::WeightPlaneView;
use crate::classroom::Goal;
use crate::experiment::{Experiment, Link, NUMERICS_REVISION, Reading, Replay};
use crate::plot::race::{Costs, Ghost};
use crate::plot::view::ViewOptions;
use crate::plot::{Board, LandscapeMap, Scene, Theme, Trail};
use crate::problem::{Problem, ProblemKind, Table};
use crate::race::{Confirmation, Measure, Race, Racer, Recording, Report, ScoreChoice};
use crate::{Result, refuse};

/// The multiply-adds between two looks at the clock: about half a millisecond.
pub const SLICE: u64 = 10_000_000;
const TARGET_SIDE: usize = 320;

pub struct Lab {
    pub race: Race,
    /// The edits so far. Its experiment is always the race's.
    pub current: Draft,
    pub options: ViewOptions,
    /// What the race is scored by.
    score: ScoreChoice,
    pub system: System,
    pub playback: Playback,
    /// An opened link's step and fingerprints, until the race gets there.
    pub replay: Option<Replay>,
    /// The step up to which a newly chosen measure is being filled in.
    pub filling_until: Option<u64>,
    pub ghosts: Vec<Ghost>,
    pub stage: Stage,
    pub weight_plane: WeightPlaneView,
    pub painter: Painter,
    /// The tables used lately, newest first. A link only names a large one, so Back and the workers get it here.
    pub tables: Vec<Table>,
}

/// What the reader has asked of their system.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct System {
    pub dark: bool,
    pub less_motion: bool,
}

/// What the racers are shown on.
pub enum Stage {
    Maps(Scene),
    Boards(Board),
    Landscape(Viewport),
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct ReplayOutcome {
    matches: bool,
    message: String,
}

impl Stage {
    fn of(race: &Race, options: &ViewOptions) -> Self {
        match race.problem() {
            Problem::Learning(it) => match it.map_inputs(options.plane, options.maps) {
                Some(columns) => Self::Maps(Scene::new(it, columns, TARGET_SIDE)),
                None => Self::Boards(Board::new(it).expect("a regression has maps")),
            },
            Problem::Landscape(it) => Self::Landscape(Viewport::new(race.experiment().problem.kind, it)),
        }
    }
}

impl Default for Lab {
    fn default() -> Self {
        let mut race =
            Race::new(Experiment::default(), Recording::Everything).expect("the default race is valid");
        race.spare_tests(true);
        Self {
            stage: Stage::of(&race, &ViewOptions::default()),
            race,
            current: Draft::of(Link::default()),
            options: ViewOptions::default(),
            score: ScoreChoice::default(),
            system: System::default(),
            playback: Playback::default(),
            replay: None,
            filling_until: None,
            ghosts: Vec::new(),
            weight_plane: WeightPlaneView::default(),
            painter: Painter::default(),
            tables: Vec::new(),
        }
    }
}

impl Lab {
    /// Makes a draft the current one; on an error nothing changes.
    pub fn adopt(&mut self, draft: Draft) -> Result<()> {
        let options = ViewOptions::of(&draft.link)?;
        let is_other_plane = (options.plane, options.maps) != (self.options.plane, self.options.maps);
        if draft.link.experiment != *self.race.experiment() || draft.ids != self.current.ids {
            self.revise_race(&draft, &options)?;
            self.weight_plane = WeightPlaneView::default();
        }
        if options.weights != self.options.weights {
            self.weight_plane = WeightPlaneView::default();
        }
        // A study's form says what is wrong with its keys. Meanwhile the race has its usual score.
        let chosen = Goal::score_choice(&draft.link).unwrap_or_default();
        for score in [chosen, ScoreChoice::default()] {
            if score == self.score || self.race.choose_score(score).is_ok() {
                self.score = score;
                break;
            }
        }
        // A report goes by the link's own score, which may need the tests even if its goal does not.
        let has_goal = Goal::of_link(&draft.link).is_some();
        self.race.spare_tests(options.costs == Costs::Training && options.target.is_none() && !has_goal);
        self.show_measure(options.measure.as_ref());
        if is_other_plane {
            self.stage = Stage::of(&self.race, &options);
        }
        (self.current, self.options) = (draft, options);
        Ok(())
    }

    /// Has the race record `measure` in place of the one shown so far.
    fn show_measure(&mut self, measure: Option<&Measure>) {
        self.filling_until = None;
        if measure != self.options.measure.as_ref() {
            self.options.measure.iter().for_each(|old| self.race.unwatch(old));
            measure.into_iter().for_each(|new| self.race.watch(new));
            self.filling_until = (self.race.step() < self.playback.goal).then_some(self.playback.goal);
        }
    }

    /// A changed racer leaves a ghost and catches up. Another problem, network or seed starts from step 0, except on
    /// the same landscape, where trails should follow the start point at once.
    fn revise_race(&mut self, draft: &Draft, options: &ViewOptions) -> Result<()> {
        let (before, after) = (&self.current.link.experiment, &draft.link.experiment);
        let (old, new) = (&before.problem, &after.problem);
        let same_job = (before.seed, old) == (after.seed, new);
        let same_landscape = old.kind == new.kind && new.kind.is_landscape();
        let (same_ground, start_moved) =
            (same_landscape && old.height_formula() == new.height_formula(), old.start != new.start);
        let ghosts = if same_job { self.ghosts_after(draft) } else { Vec::new() };

        self.race.revise(after.clone())?;
        (self.replay, self.ghosts) = (None, ghosts);
        match (&mut self.stage, self.race.problem()) {
            (Stage::Landscape(viewport), Problem::Landscape(landscape)) if same_ground => {
                if start_moved {
                    viewport.keep_start_in_view(landscape);
                }
            }
            _ if same_job => {}
            _ => self.stage = Stage::of(&self.race, options),
        }
        self.table().cloned().into_iter().for_each(|table| self.keep_table(table));
        self.aim_at(if same_job || same_landscape { self.playback.goal } else { 0 });
        Ok(())
    }

    /// For each racer that `draft` keeps: its curve if the draft changes it, or else the ghost that it has.
    fn ghosts_after(&self, draft: &Draft) -> Vec<Ghost> {
        let ghost = |(place, &id): (usize, &RacerId)| {
            let old_place = self.current.place_of(id).ok()?;
            let racer = &self.race.racers()[old_place];
            // Half a curve, of a racer still catching up, would be a poor ghost.
            let is_replaced =
                *racer.entry() != draft.link.experiment.racers[place] && racer.step() == self.playback.goal;
            let earlier = || self.ghosts.iter().find(|ghost| ghost.racer == old_place).cloned();
            let mut ghost = is_replaced.then(|| Ghost::of(&self.race, old_place)).or_else(earlier)?;
            ghost.racer = place;
            Some(ghost)
        };
        draft.ids.iter().enumerate().filter_map(ghost).collect()
    }

    /// The table being raced always stays.
    pub fn keep_table(&mut self, table: Table) {
        const MOST_VALUES: usize = 30_000_000;
        let (raced, mut values) = (self.table().cloned(), 0);
        self.tables.retain(|known| *known != table);
        self.tables.insert(0, table);
        self.tables.retain(|known| {
            let is_newest = values == 0;
            values += known.x.len();
            is_newest || values <= MOST_VALUES || Some(known) == raced.as_ref()
        });
    }

    /// The table that a link names, if it is at hand.
    pub fn table_named_by(&self, link: &str) -> Option<Table> {
        let mut table = None;
        // Refusing ends the reading before the slow check of the whole experiment.
        let reading = Reading { tables: &self.tables, ..Reading::default() };
        let _ = Link::parse_and_change(link, reading, |experiment| {
            table = experiment.problem.table.take();
            refuse!("only the table was wanted")
        });
        table
    }

    /// Makes `step` the one to show. The race gets there over the next frames.
    pub fn aim_at(&mut self, step: u64) {
        self.playback.aim_at(step.min(self.race.experiment().steps));
        // With no budget this does little but rewind, and tell the race its target for any link written meanwhile.
        self.race.advance(self.playback.goal, 0);
    }

    /// The steps in one slice of work. The goal moves by no more, so a pause finds the racers side by side.
    pub fn stride(&self) -> u64 {
        let work: u64 = (0..self.race.racers().len()).map(|racer| self.race.step_work(racer)).sum();
        (SLICE / work.max(1)).max(1)
    }

    /// The link with its extras and its step. It has fingerprints only while every racer stands at that step.
    pub fn link(&self) -> Link {
        let extras = self.current.extras();
        if self.is_ready() {
            return Link { extras, ..self.race.link() };
        }
        let replay =
            Replay { revision: NUMERICS_REVISION, step: self.playback.goal, fingerprints: Vec::new() };
        Link { experiment: self.race.experiment().clone(), replay: Some(replay), extras }
    }

    /// Whether every racer has its first weights. A fingerprint taken sooner would make them all in one go.
    fn is_ready(&self) -> bool {
        self.race.racers().iter().all(Racer::is_ready)
    }

    /// The link's text, if it has its fingerprints.
    pub fn exact_link(&self) -> Option<String> {
        let link = self.link();
        link.replay.as_ref().is_some_and(|replay| !replay.fingerprints.is_empty()).then(|| link.to_fragment())
    }

    /// Once the race has reached an opened link's step: how it compares with the link's fingerprints.
    pub fn confirm_replay(&mut self) -> Option<ReplayOutcome> {
        let is_ready = self.is_ready();
        let replay = self.replay.take_if(|replay| is_ready && self.race.step() == replay.step)?;
        let confirmation = self.race.confirm(&replay);
        let matches = confirmation == Confirmation::Matches;
        let is_news = confirmation != Confirmation::Unchecked && !(matches && replay.step == 0);
        is_news.then(|| ReplayOutcome { matches, message: confirmation.sentence(replay.step) })
    }

    /// What `magrad run --json` prints at this step. The command goes by the link's score, never by a goal's.
    pub fn report(&mut self, with_weights: bool) -> Result<Report> {
        let links_own = ScoreChoice::from_link(&self.current.link)?;
        if links_own == self.score {
            return Ok(self.race.report(with_weights));
        }
        self.race.choose_score(links_own)?;
        let report = self.race.report(with_weights);
        self.race.choose_score(self.score).map(|()| report)
    }

    pub fn theme(&self) -> Theme {
        let dark = self.options.dark.unwrap_or(self.system.dark);
        Theme { dark, large: self.options.large, palette: self.current.palette() }
    }

    /// The table that is being raced.
    pub fn table(&self) -> Option<&Table> {
        let problem = &self.race.experiment().problem;
        problem.table.as_ref().filter(|_| problem.kind == ProblemKind::Table)
    }

    /// Lends the map of the landscape, if the race is on one.
    pub fn with_landscape_map<R>(&self, use_map: impl FnOnce(LandscapeMap) -> R) -> Option<R> {
        let (Stage::Landscape(viewport), Problem::Landscape(landscape)) = (&self.stage, self.race.problem())
        else {
            return None;
        };
        Some(use_map(viewport.map(landscape, &Trail::all_of(&self.race), self.options.selected)))
    }
}
