//! Everything that the reader can do to the live race. Each command takes effect whole or not at all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::draft::{Draft, RacerId};
use super::landscape::{Viewport, Zoom};
use super::painter::Painter;
use super::progress::Progress;
use super::racers::next_rung;
use super::session::{Lab, Stage, System};
use super::state::State;
use super::weight_plane::WeightPlaneView;
use crate::classroom::{Assignment, START_KEY};
use crate::experiment::{Link, Reading};
use crate::plot::Point;
use crate::plot::view::{SELECTED_KEY, ZOOM_KEY, follow_racers, remove_unknown};
use crate::problem::{Landscape, Problem, Tool};
use crate::race::Measure;
use crate::web::bytes::Bytes;
use crate::{Result, refuse};

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Open(Opening),
    /// Settings, by their keys in a link.
    Set(BTreeMap<String, String>),
    /// A link's `view.*`, `study.*` and `class.*` keys; nothing removes one.
    SetExtras(BTreeMap<String, Option<String>>),
    /// Picks another seed that is short enough to read aloud, by a random number from 0 to 1.
    NewSeed(f64),
    PickProblem(String),
    EditFormula,
    UseTable {
        dataset: Bytes,
        packed: Option<Bytes>,
    },
    /// Keeps the table of an experiment file at hand, for a link that names it.
    KeepTable(Bytes),
    /// Puts the start under a pixel of the landscape's map.
    PlaceStart([f64; 2]),
    /// Moves the start by a number of key presses to the right and upwards.
    MoveStart([f64; 2]),
    Paint(Stroke),

    /// Adds a racer with the built-in optimizer of this name.
    AddRacer(String),
    Duplicate(RacerId),
    Remove(RacerId),
    SetOptimizer {
        racer: RacerId,
        name: String,
    },
    /// Sets parameters for the whole race, or for the steps after step `after`.
    Tune {
        racer: RacerId,
        values: Vec<(String, String)>,
        after: Option<u64>,
    },
    SetStepSize {
        racer: RacerId,
        size: String,
    },
    /// Sets the step size to the next of 1, 2, 5, 10 and so on from `size`, which the reader may have just typed.
    NudgeStepSize {
        racer: RacerId,
        size: String,
        up: bool,
    },
    ClearEdits(RacerId),
    SetRule {
        racer: RacerId,
        text: String,
        as_rival: bool,
    },

    /// Plays on, or from the start once the race is over.
    Play,
    Pause,
    /// Pauses, and goes to a step at full speed.
    GoTo(u64),
    /// Gives up the measure that the race is waiting for. Or else gives up a replay, and stays with the slowest racer.
    Cancel,
    /// 1 is normal; infinite is as fast as the device can go.
    SetSpeed(f64),
    Select(RacerId),
    Zoom(Zoom),
    /// Cancels the measuring of the network's own landscape, or takes it up again.
    MeasurePlane(bool),
    FollowSystem(System),
}

/// A link to load, and to replay to its step over the next frames.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    /// A whole address or its fragment.
    pub link: String,
    /// Prefixes of the current extras to carry over, unless the link has its own.
    pub keep: Vec<String>,
    /// The reader has been at this link before, and comes back by Back, Forward or a reload.
    pub revisit: bool,
    pub despite_damage: bool,
    /// Starts the race from step 0 instead.
    pub play: bool,
}

/// Places are in the unit square, with y upwards.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stroke {
    /// Sets up the easel. Unless the race is on a painting, it gets these points, as a link spells them.
    Begin(String),
    /// Without a class, erases.
    Press {
        class: Option<u8>,
        at: [f64; 2],
    },
    Drag([f64; 2]),
    Lift,
    Undo,
    Clear,
}

/// What kind of thing a command did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// It put another link in the place of everything.
    Opened,
    /// It edited the experiment or the extras.
    Edited,
    /// It asked for another step.
    Moved,
    /// It changed only how the race is watched.
    Watched,
}

/// All that the controls are drawn from, after a command.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct View {
    pub effect: Effect,
    /// Left out by a command that cannot have changed it.
    pub state: Option<State>,
    pub progress: Progress,
    /// The link to the race as it stood before, with its step, for Back to return to.
    pub left: Option<String>,
    /// What the reader should be told.
    pub note: Option<String>,
}

impl Lab {
    pub fn run(&mut self, command: Command) -> Result<View> {
        let step = self.playback.goal;
        match command {
            Command::Open(opening) => self.open(opening),
            Command::Set(settings) => self.edit(|draft| draft.set(&settings)),
            Command::SetExtras(extras) => self.edit(|draft| {
                extras.iter().for_each(|(key, value)| draft.link.set_extra(key, value.as_deref()));
                Ok(())
            }),
            Command::NewSeed(random) => {
                const SEEDS: u64 = 10_000;
                let seed = self.race.experiment().seed + 1 + (random * (SEEDS - 1) as f64) as u64;
                self.set("seed", Some((seed % SEEDS).to_string()))
            }
            Command::PickProblem(name) => self.edit(|draft| draft.pick_problem(&name)),
            Command::EditFormula => self.edit(Draft::edit_formula),
            Command::UseTable { dataset, packed } => {
                self.edit(|draft| draft.use_table(dataset.into_table(packed)?))
            }
            Command::KeepTable(dataset) => {
                self.keep_table(dataset.into_table(None)?);
                Ok(self.view(Effect::Watched))
            }
            Command::PlaceStart(pixel) => {
                let start = self.landscape()?.0.start_at(pixel);
                self.set("start", start)
            }
            Command::MoveStart(presses) => {
                let start =
                    self.landscape().map(|(viewport, landscape)| viewport.start_moved(landscape, presses))?;
                self.set("start", Some(start))
            }
            Command::Paint(stroke) => self.paint(stroke),

            Command::AddRacer(name) => self.edit(|draft| draft.add_racer(&name)),
            Command::Duplicate(racer) => self.edit(|draft| draft.duplicate(racer)),
            Command::Remove(racer) => self.edit(|draft| draft.remove(racer)),
            Command::SetOptimizer { racer, name } => self.edit(|draft| draft.set_optimizer(racer, &name)),
            Command::Tune { racer, values, after } => self.edit(|draft| draft.tune(racer, &values, after)),
            Command::SetStepSize { racer, size } => {
                self.edit(|draft| draft.set_step_size(racer, step, &size))
            }
            Command::NudgeStepSize { racer, size, up } => {
                self.edit(|draft| draft.set_step_size(racer, step, &next_rung(&size, up)?))
            }
            Command::ClearEdits(racer) => {
                self.edit(|draft| draft.entry(racer).map(|entry| entry.edits.clear()))
            }
            Command::SetRule { racer, text, as_rival } => {
                self.edit(|draft| draft.set_rule(racer, &text, as_rival))
            }

            Command::Play => {
                if step == self.race.experiment().steps {
                    self.go_to(0);
                }
                (self.playback.playing, self.playback.played_from) = (true, self.playback.goal);
                Ok(self.view(Effect::Moved))
            }
            Command::Pause => {
                self.playback.playing = false;
                Ok(self.view(Effect::Watched))
            }
            Command::GoTo(step) => Ok(self.go_to(step)),
            Command::Cancel if self.awaited_measure().is_some() => self.edit(|draft| {
                draft.link.set_extra(Measure::KEY, None);
                Ok(())
            }),
            Command::Cancel => Ok(self.go_to(self.race.nearest_stop())),
            Command::SetSpeed(speed) if speed > 0.0 => {
                self.playback.speed = speed;
                Ok(self.view(Effect::Watched))
            }
            Command::SetSpeed(_) => refuse!("the speed must be above 0"),
            Command::Select(racer) => self.edit(|draft| {
                let number = Some(draft.place_of(racer)? + 1).filter(|&number| number > 1);
                draft.link.set_extra(SELECTED_KEY, number.map(|it| it.to_string()).as_deref());
                Ok(())
            }),
            Command::Zoom(zoom) => {
                let weights = self.race.racers()[self.options.selected].weights();
                let focus: Point = [0, 1].map(|axis| weights[axis].into());
                self.landscape().map(|(viewport, landscape)| viewport.zoom(zoom, landscape, focus))?;
                Ok(self.view(Effect::Watched))
            }
            Command::MeasurePlane(wanted) => {
                self.weight_plane =
                    if wanted { WeightPlaneView::default() } else { WeightPlaneView::cancelled() };
                Ok(self.view(Effect::Watched))
            }
            Command::FollowSystem(system) => {
                self.system = system;
                Ok(View { state: Some(State::of(self)), ..self.view(Effect::Watched) })
            }
        }
    }

    fn view(&self, effect: Effect) -> View {
        let state = matches!(effect, Effect::Opened | Effect::Edited).then(|| State::of(self));
        View { effect, state, progress: Progress::of(self), left: None, note: None }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Draft) -> Result<()>) -> Result<View> {
        let mut draft = self.current.clone();
        edit(&mut draft)?;
        self.commit(draft)
    }

    fn commit(&mut self, mut draft: Draft) -> Result<View> {
        self.drop_lost_measure(&mut draft);
        let (left, note) = (Some(self.link().to_fragment()), draft.note.take());
        if draft.ids != self.current.ids {
            let new_place = |place| draft.ids.iter().position(|&id| id == self.current.ids[place]);
            follow_racers(&self.current.link, &mut draft.link, new_place);
        }
        // Another race starts from step 0, and would play outside the zoom on empty charts.
        let (before, after) = (self.race.experiment(), &draft.link.experiment);
        if (before.seed, before.steps, &before.problem) != (after.seed, after.steps, &after.problem) {
            draft.link.set_extra(ZOOM_KEY, None);
        }
        self.adopt(draft)?;
        Ok(View { left, note, ..self.view(Effect::Edited) })
    }

    /// Sets one setting, if there is a value for it.
    fn set(&mut self, key: &str, text: Option<String>) -> Result<View> {
        let Some(text) = text else { return Ok(self.view(Effect::Watched)) };
        self.edit(|draft| draft.link.experiment.set(key, &text))
    }

    fn open(&mut self, Opening { link: text, keep, revisit, despite_damage, play }: Opening) -> Result<View> {
        let mut link = Link::parse_with(&text, Reading { tables: &self.tables, despite_damage })?;
        if text.contains(['/', '.']) && !text.contains(['=', '%']) {
            refuse!("a link's settings come after `#`, and this address has none");
        }
        // A lesson's link comes to a new reader as its question: its ending, or its study, would be the answer.
        let is_question = !revisit && link.extra("class.lesson").is_some();
        if is_question {
            // Without a study, such keys only say how the race is scored.
            let has_study = link.extra("study.kind").is_some();
            link.extras.retain(|(key, _)| !(has_study && key.starts_with("study.")) && key != "view.tab");
        }
        let replay = link.replay.take().filter(|_| !play && !is_question);
        let mut draft = Draft::of(link);
        let note = remove_unknown(&mut draft.link);
        for (key, value) in &self.current.link.extras {
            // The theme is the reader's own, but Back returns to exactly what was there.
            let is_readers = !revisit && ["view.theme", "view.large"].contains(&key.as_str());
            if (is_readers || keep.iter().any(|prefix| key.starts_with(prefix)))
                && draft.link.extra(key).is_none()
            {
                draft.link.set_extra(key, Some(value));
            }
        }
        // A student's link must go on saying which race the lecturer set, whatever they change.
        if let (None, Ok(assignment)) = (draft.link.extra(START_KEY), Assignment::from_link(&draft.link)) {
            draft.link.set_extra(START_KEY, Some(&assignment.start()));
        }
        draft.earlier_formulas.clone_from(&self.current.earlier_formulas);

        let left = Some(self.link().to_fragment());
        self.adopt(draft)?;
        self.ghosts.clear();
        self.aim_at(replay.as_ref().map_or(0, |replay| replay.step));
        (self.replay, self.playback.playing) = (replay, play);
        Ok(View { left, note, ..self.view(Effect::Opened) })
    }

    fn go_to(&mut self, step: u64) -> View {
        (self.replay, self.playback.playing) = (None, false);
        self.aim_at(step);
        self.view(Effect::Moved)
    }

    fn paint(&mut self, stroke: Stroke) -> Result<View> {
        let (painting, ends) =
            (&mut self.painter.painting, matches!(stroke, Stroke::Lift | Stroke::Undo | Stroke::Clear));
        match stroke {
            Stroke::Begin(earlier) => self.painter = Painter::new(&self.race.experiment().problem, &earlier)?,
            Stroke::Press { class, at } => painting.press(class.map_or(Tool::Eraser, Tool::Class), at)?,
            Stroke::Drag(to) => painting.drag(to)?,
            Stroke::Lift => {}
            Stroke::Undo => painting.undo(),
            Stroke::Clear => painting.clear(),
        }
        if !ends {
            return Ok(self.view(Effect::Watched));
        }
        let mut draft = self.current.clone();
        self.painter.hand_over(&mut draft)?;
        self.commit(draft)
    }

    fn landscape(&mut self) -> Result<(&mut Viewport, &Landscape)> {
        match (&mut self.stage, self.race.problem()) {
            (Stage::Landscape(viewport), Problem::Landscape(landscape)) => Ok((viewport, landscape)),
            _ => refuse!("this problem is not a landscape"),
        }
    }
}
