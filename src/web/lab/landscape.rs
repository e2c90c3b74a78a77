//! Where the map of a landscape looks, and moving about in it.

use serde::Deserialize;

use crate::number::shortest;
use crate::plot::{Frame, LandscapeMap, Point, Trail};
use crate::problem::{Landscape, ProblemKind, Relief, Window};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Zoom {
    In,
    Out,
    Usual,
}

pub struct Viewport {
    relief: Relief,
    window: Window,
    /// Where the ground was last drawn, unless the window has moved since.
    pub frame: Option<Frame>,
}

impl Viewport {
    pub fn new(kind: ProblemKind, landscape: &Landscape) -> Self {
        let relief = Relief::of(kind, landscape);
        Self { window: relief.window_with_start(landscape), relief, frame: None }
    }

    /// Follows a start that has left the map.
    pub fn keep_start_in_view(&mut self, landscape: &Landscape) {
        if !self.shown().holds(landscape.start().map(f64::from)) {
            self.look_at(self.relief.window_with_start(landscape));
        }
    }

    /// Zooms by a factor of two. Closing in, it centres on `focus` if that is on the map.
    pub fn zoom(&mut self, zoom: Zoom, landscape: &Landscape, focus: Point) {
        let centre = if zoom == Zoom::In && self.shown().holds(focus) { focus } else { self.window.centre };
        let window = match zoom {
            Zoom::In => self.window.scaled(0.5, centre),
            Zoom::Out => self.window.scaled(2.0, centre),
            Zoom::Usual => return self.look_at(self.relief.window_with_start(landscape)),
        };
        // Racers stand on float32 numbers.
        let finest = 1e-5 * centre[0].abs().max(centre[1].abs()).max(1e-3);
        if (finest..f32::MAX.into()).contains(&window.size[1]) {
            self.look_at(window);
        }
    }

    /// The `start` setting for a pixel of the canvas, if that is on the map.
    pub fn start_at(&self, pixel: Point) -> Option<String> {
        Some(self.frame?.data(pixel)).filter(|&at| self.shown().holds(at)).map(|at| self.tidy_text(at))
    }

    /// The `start` setting for a number of key presses to the right and upwards.
    pub fn start_moved(&self, landscape: &Landscape, [across, up]: Point) -> String {
        let ([x, y], stride) = (landscape.start().map(f64::from), 10.0 * libm::exp10(self.last_digit()));
        self.tidy_text([x + across * stride, y + up * stride])
    }

    pub fn map<'a>(
        &'a self,
        landscape: &'a Landscape,
        trails: &'a [Trail],
        on_top: usize,
    ) -> LandscapeMap<'a> {
        LandscapeMap {
            title: "",
            landscape,
            window: self.window,
            minima: &self.relief.minima,
            trails,
            on_top,
        }
    }

    fn look_at(&mut self, window: Window) {
        (self.window, self.frame) = (window, None);
    }

    fn shown(&self) -> Window {
        self.frame.map_or(self.window, |Frame { plot, .. }| self.window.shaped(plot.width / plot.height))
    }

    /// The power of ten that is about a pixel.
    fn last_digit(&self) -> f64 {
        libm::log10(self.window.size[0].max(self.window.size[1]) / 500.0).round()
    }

    fn tidy_text(&self, at: Point) -> String {
        let power = self.last_digit();
        let tidy =
            |value: f64| format!("{}e{power}", (value / libm::exp10(power)).round()).parse().unwrap_or(value);
        at.map(|value| shortest(tidy(value) + 0.0)).join(",")
    }
}
