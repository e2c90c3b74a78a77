//! The live race's landscape on its canvas, and moving about in it.

use magrad::experiment::Experiment;
use magrad::number::shortest;
use magrad::plot::{Frame, LandscapeMap, Point, Theme, Trail};
use magrad::problem::{Landscape, Problem, ProblemKind, Relief, Window};
use magrad::web::canvas;
use magrad::{Result, refuse};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

use crate::figures::Look;
use crate::{from_json, read_link};

#[wasm_bindgen]
pub struct LandscapeView {
    experiment: Experiment,
    landscape: Landscape,
    relief: Relief,
    window: Window,
    trails: Vec<Trail>,
    on_top: usize,
    /// Where the ground was last drawn, unless it has changed since.
    frame: Option<Frame>,
}

fn read_landscape(link: &str) -> Result<(Experiment, Landscape)> {
    let experiment = read_link(link, None)?.experiment;
    match experiment.checked_problem()? {
        Problem::Landscape(landscape) => Ok((experiment, landscape)),
        Problem::Learning(_) => refuse!("this problem is not a landscape"),
    }
}

fn trails_of(experiment: &Experiment) -> Vec<Trail> {
    experiment.racer_labels().into_iter().map(|label| Trail { label, ..Trail::default() }).collect()
}

#[wasm_bindgen]
impl LandscapeView {
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str) -> Result<LandscapeView> {
        let (experiment, landscape) = read_landscape(link)?;
        let relief = Relief::of(experiment.problem.kind, &landscape);
        let (window, trails) = (relief.window_with_start(&landscape), trails_of(&experiment));
        Ok(Self { experiment, landscape, relief, window, trails, on_top: 0, frame: None })
    }

    /// Follows a change to the race. The map stays where it is, unless the ground changed or the start left it.
    pub fn revise(&mut self, link: &str) -> Result<()> {
        let (experiment, landscape) = read_landscape(link)?;
        let (old, new) = (&self.experiment.problem, &experiment.problem);
        if (old.kind, &old.formula) != (new.kind, &new.formula) {
            *self = Self::new(link)?;
            return Ok(());
        }
        if landscape.start() != self.landscape.start()
            && !self.shown().holds(landscape.start().map(f64::from))
        {
            self.look_at(self.relief.window_with_start(&landscape));
        }
        if experiment.racer_labels() != self.experiment.racer_labels() {
            (self.trails, self.frame) = (trails_of(&experiment), None);
        }
        (self.experiment, self.landscape) = (experiment, landscape);
        Ok(())
    }

    pub fn formula(&self) -> String {
        match self.experiment.problem.kind {
            ProblemKind::Landscape(named) => named.formula.into(),
            _ => self.experiment.problem.formula.clone(),
        }
    }

    pub fn start(&self) -> String {
        self.landscape.start().map(|value| value.to_string()).join(",")
    }

    /// `places` has x and y by turns.
    pub fn set_trail(&mut self, racer: usize, places: &[f32], diverged_at: Option<u32>) {
        let trail = &mut self.trails[racer];
        trail.points = places.as_chunks().0.iter().map(|at| at.map(f64::from)).collect();
        trail.diverged_at = diverged_at.map(Into::into);
    }

    /// Has the ground drawn again, as after a resize or a change of theme.
    pub fn forget_ground(&mut self) {
        self.frame = None;
    }

    /// `ground`, which is in no page, keeps the contours from one frame to the next.
    pub fn draw(
        &mut self,
        screen: &HtmlCanvasElement,
        ground: &HtmlCanvasElement,
        on_top: usize,
        dark: bool,
        large: bool,
    ) {
        let theme = Theme { dark, large };
        self.on_top = on_top;
        if self.frame.is_none() {
            self.frame = canvas::draw_like(ground, screen, theme, |sheet| self.map("").draw_ground(sheet));
        }
        if let Some(frame) = &self.frame {
            canvas::draw_over(screen, ground, theme, |sheet| self.map("").draw_race(sheet, frame));
        }
    }

    pub fn svg(&self, look: &str) -> Result<String> {
        let look: Look = from_json(look)?;
        Ok(look.svg(&self.map(&look.title)))
    }

    pub fn description(&self) -> String {
        self.map("").description()
    }

    /// The `start` setting for a pixel of the canvas, if that is on the map.
    pub fn start_at(&self, x: f64, y: f64) -> Option<String> {
        Some(self.frame?.data([x, y])).filter(|&at| self.shown().holds(at)).map(|at| self.tidy_text(at))
    }

    /// The `start` setting for a number of key presses to the right and upwards.
    pub fn start_moved(&self, across: f64, up: f64) -> String {
        let ([x, y], stride) = (self.landscape.start().map(f64::from), 10.0 * libm::exp10(self.last_digit()));
        self.tidy_text([x + across * stride, y + up * stride])
    }

    /// Closes in on the racer that is drawn on top, or backs away, by a factor of two.
    pub fn zoom(&mut self, closer: bool) {
        let head = self.trails.get(self.on_top).and_then(|trail| trail.points.last().copied());
        let centre = head.filter(|&head| closer && self.shown().holds(head)).unwrap_or(self.window.centre);
        let window = self.window.scaled(if closer { 0.5 } else { 2.0 }, centre);
        // Racers stand on float32 numbers.
        let finest = 1e-5 * centre[0].abs().max(centre[1].abs()).max(1e-3);
        if (finest..f32::MAX.into()).contains(&window.size[1]) {
            self.look_at(window);
        }
    }

    pub fn zoom_home(&mut self) {
        self.look_at(self.relief.window_with_start(&self.landscape));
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

    fn map<'a>(&'a self, title: &'a str) -> LandscapeMap<'a> {
        let Self { landscape, relief, trails, .. } = self;
        LandscapeMap {
            title,
            landscape,
            window: self.window,
            minima: &relief.minima,
            trails,
            on_top: self.on_top,
        }
    }
}
