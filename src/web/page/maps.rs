//! The target's map and each racer's: coarse while the race moves, sharp at rest, a few rows at a time.
//! A board takes a map's place where there is no plane, and is answered a few questions at a time.

use web_sys::HtmlCanvasElement;

use super::canvas;
use crate::experiment::{Entry, Experiment};
use crate::plot::{Board, Figure, Image, Scene};
use crate::problem::{Grid, Learning};
use crate::race::Racer;
use crate::web::js::now;
use crate::web::lab::draft::RacerId;
use crate::web::lab::session::{Lab, SLICE, Stage};

/// The multiply-adds that one map may take, and its greatest side in pixels.
const COARSE: (u64, usize) = (SLICE, 72);
const SHARP: (u64, usize) = (200 * SLICE, 640);

#[derive(Default)]
pub struct Maps {
    /// All that every map depends on: the experiment without its racers, the choice of picture, and the theme.
    shared: Option<Shared>,
    /// The target's canvas, until it has been drawn.
    undrawn_target: Option<HtmlCanvasElement>,
    target: Option<HtmlCanvasElement>,
    racers: Vec<RacerMap>,
    /// Whose map is worked on next.
    turn: usize,
}

#[derive(PartialEq)]
struct Shared {
    job: Experiment,
    plane: Option<[usize; 2]>,
    maps: Option<bool>,
    dark: bool,
    large: bool,
}

struct RacerMap {
    racer: RacerId,
    canvas: HtmlCanvasElement,
    /// How the racer was set when its map was last worked on.
    entry: Option<Entry>,
    /// The step and the side of the map on the canvas.
    shown: Option<(u64, usize)>,
    /// The step at which the next map was begun, and its rows so far.
    unfinished: Option<(u64, Image)>,
    /// The same for a board and its answers.
    unanswered: Option<(u64, Vec<usize>)>,
}

impl Maps {
    pub fn attach_target(&mut self, canvas: HtmlCanvasElement) {
        (self.undrawn_target, self.target) = (Some(canvas.clone()), Some(canvas));
    }

    pub fn attach(&mut self, racer: RacerId, canvas: HtmlCanvasElement) {
        self.racers.retain(|map| map.racer != racer && map.canvas != canvas);
        self.racers.push(RacerMap {
            racer,
            canvas,
            entry: None,
            shown: None,
            unfinished: None,
            unanswered: None,
        });
    }

    /// Forgets every map if something that they all depend on has changed.
    pub fn follow(&mut self, lab: &Lab) {
        let (job, theme) = (Experiment { racers: Vec::new(), ..lab.race.experiment().clone() }, lab.theme());
        let shared = Some(Shared {
            job,
            plane: lab.options.plane,
            maps: lab.options.maps,
            dark: theme.dark,
            large: theme.large,
        });
        if shared != self.shared {
            (self.shared, self.undrawn_target) = (shared, self.target.clone());
            self.racers.iter_mut().for_each(|map| map.entry = None);
        }
    }

    pub fn drop_unfinished(&mut self) {
        self.racers.iter_mut().for_each(RacerMap::drop_unfinished);
    }

    /// Works on the maps that are out of date: one slice, and more until `deadline`. Gives whether any may be left.
    pub fn draw(&mut self, lab: &Lab, moving: bool, deadline: f64) -> bool {
        if let Some(target) = self.undrawn_target.take() {
            canvas::draw(&target, lab.theme(), |sheet| match &lab.stage {
                Stage::Maps(scene) => scene.target().draw(sheet),
                Stage::Boards(board) => board.filled(None).draw(sheet),
                Stage::Landscape(_) => {}
            });
        }
        self.racers.retain(|map| lab.current.ids.contains(&map.racer));
        let mut up_to_date = 0;
        while up_to_date < self.racers.len() {
            self.turn %= self.racers.len();
            let map = &mut self.racers[self.turn];
            let racer = &lab.race.racers()[lab.current.place_of(map.racer).expect("the others have gone")];
            let Some(learning) = racer.problem().learning() else { return false };
            if map.entry.as_ref() != Some(racer.entry()) {
                (map.entry, map.shown) = (Some(racer.entry().clone()), None);
                map.drop_unfinished();
            }
            let drawn = match &lab.stage {
                Stage::Maps(scene) if let Some(side) = map.side_wanted(learning, racer, moving) => {
                    map.add_rows(scene, learning, racer, side).map(|image| {
                        canvas::draw(&map.canvas, lab.theme(), |sheet| scene.over(&image).draw(sheet))
                    })
                }
                Stage::Boards(board) if map.wants_answers(racer) => {
                    map.add_answers(board, learning, racer).map(|answers| {
                        canvas::draw(&map.canvas, lab.theme(), |sheet| {
                            board.filled(Some(&answers)).draw(sheet)
                        })
                    })
                }
                _ => {
                    (up_to_date, self.turn) = (up_to_date + 1, self.turn + 1);
                    continue;
                }
            };
            (up_to_date, self.turn) = (0, self.turn + usize::from(drawn.is_some()));
            if now() > deadline {
                return true;
            }
        }
        false
    }
}

impl RacerMap {
    fn drop_unfinished(&mut self) {
        (self.unfinished, self.unanswered) = (None, None);
    }

    fn wants_answers(&self, racer: &Racer) -> bool {
        let is_stale = self.shown.is_none_or(|(step, _)| step != racer.step());
        is_stale && racer.is_ready() && canvas::device_width(&self.canvas) > 0
    }

    /// Does one slice of a board's questions, and gives the answers once it has them all.
    fn add_answers(&mut self, board: &Board, learning: &Learning, racer: &Racer) -> Option<Vec<usize>> {
        let (step, mut answers) = self.unanswered.take().unwrap_or((racer.step(), Vec::new()));
        let count = (SLICE / learning.sample_work()).max(1) as usize;
        let places = answers.len()..board.question_count().min(answers.len() + count);
        answers.extend(board.answer(learning, racer.weights(), places));
        if answers.len() < board.question_count() {
            self.unanswered = Some((step, answers));
            return None;
        }
        self.shown = Some((step, 0));
        Some(answers)
    }

    /// The side of the map to make next, if the one on the canvas will not do.
    fn side_wanted(&self, learning: &Learning, racer: &Racer, moving: bool) -> Option<usize> {
        let side = |(work, most)| learning.affordable_side(work, most);
        let current_side = self.shown.filter(|&(step, _)| step == racer.step()).map(|(_, side)| side);
        let (coarse, sharp) = (side(COARSE), side(SHARP).min(canvas::device_width(&self.canvas)));
        // A map that takes several frames is shown coarse first.
        let is_slow = (sharp * sharp) as u64 * learning.sample_work() > 20 * SLICE;
        match current_side {
            _ if sharp == 0 || !racer.is_ready() => None,
            None if moving || is_slow => Some(coarse),
            Some(side) if moving || side >= sharp => None,
            _ => Some(sharp),
        }
    }

    /// Does one slice of a map, and gives the map once it is whole.
    fn add_rows(&mut self, scene: &Scene, learning: &Learning, racer: &Racer, side: usize) -> Option<Image> {
        let begun = self.unfinished.take().filter(|(_, image)| image.width == side);
        let (step, mut image) = begun.unwrap_or((racer.step(), Image { width: side, ..Image::default() }));
        let rows = (SLICE / learning.sample_work() / side as u64).max(1) as usize;
        let grid = Grid { width: side, height: side, rows: image.height..side.min(image.height + rows) };
        image.pixels.extend(scene.prediction(learning, racer.weights(), &grid).pixels);
        image.height = grid.rows.end;
        if image.height < side {
            self.unfinished = Some((step, image));
            return None;
        }
        self.shown = Some((step, side));
        Some(image)
    }
}
