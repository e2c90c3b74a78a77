//! The landscape's map. Its contours are slow to draw, so a canvas that is in no page keeps them between frames.

use web_sys::HtmlCanvasElement;

use super::canvas;
use super::pace::Pace;
use crate::plot::{Theme, Trail};
use crate::problem::Problem;
use crate::web::lab::session::{Lab, Stage};

const REST_FACTOR: f64 = 3.0;

#[derive(Default)]
pub struct Ground {
    pub pace: Pace,
    /// The page's canvas, and the one with the contours.
    canvases: Option<(HtmlCanvasElement, HtmlCanvasElement)>,
    /// The theme of the contours, and the names in their key.
    drawn_with: Option<(Theme, Vec<String>)>,
}

impl Ground {
    pub fn attach(&mut self, canvas: HtmlCanvasElement) {
        *self = Self { canvases: canvas::new_canvas().map(|contours| (canvas, contours)), ..Self::default() };
    }

    pub fn draw(&mut self, lab: &mut Lab, moving: bool) {
        let (theme, on_top) = (lab.theme(), lab.options.selected);
        let (Stage::Landscape(viewport), Problem::Landscape(landscape), Some((screen, contours))) =
            (&mut lab.stage, lab.race.problem(), &self.canvases)
        else {
            return;
        };
        self.pace.draw(moving, REST_FACTOR, || {
            let trails = Trail::all_of(&lab.race);
            let look = (theme, trails.iter().map(|trail| trail.label.clone()).collect());
            if viewport.frame.is_none() || self.drawn_with.as_ref() != Some(&look) {
                let map = viewport.map(landscape, &trails, on_top);
                viewport.frame = canvas::draw_like(contours, screen, theme, |sheet| map.draw_ground(sheet));
                self.drawn_with = Some(look);
            }
            if let Some(frame) = &viewport.frame {
                let map = viewport.map(landscape, &trails, on_top);
                canvas::draw_over(screen, contours, theme, |sheet| map.draw_race(sheet, frame));
            }
        });
    }
}
