//! The network's own landscape on its canvas.

use web_sys::HtmlCanvasElement;

use super::canvas;
use crate::plot::{Figure, Theme, WeightPlaneFigure};
use crate::web::js::now;
use crate::web::lab::session::{Lab, SLICE};

#[derive(Default)]
pub struct WeightPlanePanel {
    canvas: Option<HtmlCanvasElement>,
    /// The canvas's theme and whether it shows a plane, unless it is out of date.
    drawn: Option<(Theme, bool)>,
}

impl WeightPlanePanel {
    pub fn attach(&mut self, canvas: HtmlCanvasElement) {
        *self = Self { canvas: Some(canvas), drawn: None };
    }

    /// Draws a new plane, or else measures until `deadline`. Gives whether there is more to do.
    ///
    /// A survey begins only when the racers are `level`: all at the step that was asked for.
    pub fn work(&mut self, lab: &mut Lab, level: bool, deadline: f64) -> bool {
        let (Some(through), Some(canvas), theme) = (lab.options.weights, &self.canvas, lab.theme()) else {
            return false;
        };
        if canvas.client_width() == 0 {
            return false;
        }
        let view = &mut lab.weight_plane;
        if level {
            view.follow(&lab.race, through, lab.playback.playing);
        }
        let wanted = Some((theme, view.plane.is_some()));
        if std::mem::replace(&mut self.drawn, wanted) != wanted {
            let figure =
                view.plane.as_ref().map(|plane| WeightPlaneFigure { title: "", plane, with_note: false });
            canvas::draw(canvas, theme, |sheet| figure.inspect(|figure| figure.draw(sheet)));
            return view.is_measuring();
        }
        while view.is_measuring() {
            // Drawing takes a good part of a frame, so it waits for the next.
            if view.advance(SLICE) {
                self.drawn = None;
                return true;
            }
            if now() > deadline {
                return true;
            }
        }
        false
    }
}
