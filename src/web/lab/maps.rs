//! The target's map and each racer's: coarse while the race moves, sharp at rest, a few rows at a time.

use magrad::plot::{Figure, Image, Scene};
use magrad::problem::{Grid, Learning};
use magrad::race::Racer;
use magrad::web::canvas;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

use crate::frame::{SLICE, now};
use crate::session::{Lab, change};

const TARGET_SIDE: usize = 320;
/// The multiply-adds that one map may take, and its greatest side in pixels.
const COARSE: (u64, usize) = (SLICE, 72);
const SHARP: (u64, usize) = (200 * SLICE, 320);

#[derive(Default)]
pub struct Maps {
    scene: Option<Scene>,
    target: Option<HtmlCanvasElement>,
    target_is_drawn: bool,
    racers: Vec<RacerMap>,
    /// Whose map is worked on next.
    turn: usize,
}

struct RacerMap {
    canvas: HtmlCanvasElement,
    /// The step and the side of the map on the canvas.
    shown: Option<(u64, usize)>,
    /// The step at which the next map was begun, and its rows so far.
    unfinished: Option<(u64, Image)>,
}

impl Maps {
    pub fn forget(&mut self, racer: usize) {
        if let Some(map) = self.racers.get_mut(racer) {
            (map.shown, map.unfinished) = (None, None);
        }
    }

    pub fn forget_all(&mut self) {
        self.target_is_drawn = false;
        (0..self.racers.len()).for_each(|racer| self.forget(racer));
    }

    pub fn forget_scene(&mut self) {
        self.scene = None;
        self.forget_all();
    }

    pub fn drop_unfinished(&mut self) {
        self.racers.iter_mut().for_each(|map| map.unfinished = None);
    }
}

impl Lab {
    /// What the maps share; a landscape has none.
    pub fn scene(&mut self) -> Option<&Scene> {
        let learning = self.race.problem().learning()?;
        let scene = || Scene::new(learning, learning.pair(self.view.plane), TARGET_SIDE);
        Some(self.maps.scene.get_or_insert_with(scene))
    }

    /// Works on the maps that are out of date: one slice, and more until `deadline`. Gives whether any may be left.
    pub fn draw_maps(&mut self, moving: bool, deadline: f64) -> bool {
        self.scene();
        let (theme, maps) = (self.theme, &mut self.maps);
        let (Some(learning), Some(scene)) = (self.race.problem().learning(), &maps.scene) else {
            return false;
        };
        if let (false, Some(target)) = (std::mem::replace(&mut maps.target_is_drawn, true), &maps.target) {
            canvas::draw(target, theme, |sheet| scene.target().draw(sheet));
        }
        let count = maps.racers.len().min(self.race.racers().len());
        let mut up_to_date = 0;
        while up_to_date < count {
            maps.turn %= count;
            let (map, racer) = (&mut maps.racers[maps.turn], &self.race.racers()[maps.turn]);
            let Some(side) = map.side_wanted(learning, racer, moving) else {
                (up_to_date, maps.turn) = (up_to_date + 1, maps.turn + 1);
                continue;
            };
            up_to_date = 0;
            if let Some(image) = map.add_rows(scene, learning, racer, side) {
                canvas::draw(&map.canvas, theme, |sheet| scene.over(&image).draw(sheet));
                maps.turn += 1;
            }
            if now() > deadline {
                return true;
            }
        }
        false
    }
}

impl RacerMap {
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

/// Takes the target's canvas, then each racer's.
#[wasm_bindgen]
pub fn attach_maps(canvases: Vec<HtmlCanvasElement>) {
    change(|lab| {
        let (maps, mut canvases) = (&mut lab.maps, canvases.into_iter());
        maps.target = canvases.next();
        let mut old = std::mem::take(&mut maps.racers).into_iter();
        let map = |canvas| {
            old.next().filter(|map| map.canvas == canvas).unwrap_or(RacerMap {
                canvas,
                shown: None,
                unfinished: None,
            })
        };
        maps.racers = canvases.map(map).collect();
    });
}
