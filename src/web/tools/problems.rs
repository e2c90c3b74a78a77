//! Picking a problem, and painting one.

use magrad::Result;
use magrad::experiment::Experiment;
use magrad::number::shortest;
use magrad::plot::{BLANK, Figure, Image, Ink, Map, Pen, Scene, Terrain, Theme, ramp};
use magrad::problem::{BRUSH_RADIUS, MAX_PAINTED_CLASSES, PATTERNS, Painting, Problem, Relief, Tool};
use magrad::race::suit;
use magrad::web::{canvas, json};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

use crate::{TableBytes, read_link};

/// A formula to edit: for a pattern, the paper's own.
#[wasm_bindgen]
pub fn example_formula(is_landscape: bool) -> String {
    if is_landscape { "x^2 + 10*y^2 + sin(3*x)" } else { PATTERNS[0].formula }.into()
}

/// As JSON: the steps, and each racer's step size, that suit a change from one link's problem to another's.
#[wasm_bindgen]
pub fn suited(before: &str, its_table: TableBytes, after: &str, table: TableBytes) -> Result<String> {
    let mut experiment = read_link(after, table)?.experiment;
    suit(&read_link(before, its_table)?.experiment, &mut experiment)?;
    let sizes: Vec<_> =
        experiment.racers.iter().map(|racer| racer.optimizer.get("lr").map(shortest)).collect();
    Ok(json(&json!({ "steps": experiment.steps.to_string(), "stepSizes": sizes })))
}

/// A small picture of a link's target or landscape.
#[wasm_bindgen]
pub fn draw_problem(picture: &HtmlCanvasElement, link: &str) -> Result<()> {
    let experiment = read_link(link, None)?.experiment;
    // Twice the pixels smooth the edges.
    let side = (2 * canvas::device_width(picture)).clamp(32, 400);
    let draw = |map: Map| {
        canvas::draw(picture, Theme::default(), |sheet| {
            // A thumbnail has no room for rings, so its points are specks.
            let (rings, specks) =
                map.points.split_at(if sheet.area.width < 100.0 { 0 } else { map.points.len() });
            Map { points: rings, ..map }.draw(sheet);
            specks.iter().for_each(|&(at, _)| sheet.dot(sheet.area.at(at), 0.7, Ink::Text, 0.8));
        })
    };
    match experiment.checked_problem()? {
        Problem::Learning(learning) => draw(Scene::new(&learning, [0, 1], side).target()),
        Problem::Landscape(landscape) => {
            let window = Relief::of(experiment.problem.kind, &landscape).window.shaped(1.0);
            let terrain = Terrain::new(&landscape, window, side);
            let image = &terrain.image(Theme::default(), |shade| ramp((8.0 * shade).floor() / 7.5));
            draw(Map { image, outlines: &[], points: &[] })
        }
    };
    Ok(())
}

/// Each class's colour.
#[wasm_bindgen]
pub fn paint_colours() -> Vec<String> {
    (0..MAX_PAINTED_CLASSES).map(|class| Theme::default().hex(Ink::Class(class.into()))).collect()
}

/// A painting and its canvas. Places are in the unit square, with y upwards.
#[wasm_bindgen]
pub struct Painter(Painting);

#[wasm_bindgen]
impl Painter {
    /// Begins with the `points` setting.
    #[wasm_bindgen(constructor)]
    pub fn new(points: &str) -> Result<Painter> {
        let mut holder = Experiment::default();
        holder.set("points", points)?;
        Ok(Self(Painting::new(holder.problem.points)))
    }

    /// The `points` setting.
    pub fn points(&self) -> Result<String> {
        let mut holder = Experiment::default();
        holder.problem.points = self.0.points().into();
        holder.get("points")
    }

    /// How many points each class has.
    pub fn counts(&self) -> Vec<usize> {
        let count = |class| self.0.points().iter().filter(|point| point.class == class).count();
        (0..MAX_PAINTED_CLASSES).map(count).collect()
    }

    /// Without a class, erases.
    pub fn press(&mut self, class: Option<u8>, x: f64, y: f64) -> Result<()> {
        self.0.press(class.map_or(Tool::Eraser, Tool::Class), [x, y])
    }

    pub fn drag(&mut self, x: f64, y: f64) -> Result<()> {
        self.0.drag([x, y])
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn undo(&mut self) {
        self.0.undo();
    }

    pub fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    /// `brush` is the place at which to show its reach, or empty.
    pub fn draw(&self, easel: &HtmlCanvasElement, brush: &[f64]) {
        const CORNERS: u32 = 32;
        let points =
            self.0.points().iter().map(|it| (it.place().map(f64::from), Ink::Class(it.class.into())));
        let (image, points) =
            (&Image { width: 1, height: 1, pixels: vec![BLANK] }, &points.collect::<Vec<_>>());
        canvas::draw(easel, Theme::default(), |sheet| {
            Map { image, outlines: &[], points }.draw(sheet);
            let &[x, y] = brush else { return };
            let corner = |number| {
                let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(number) / f64::from(CORNERS));
                sheet.area.at([x + BRUSH_RADIUS * cos, y + BRUSH_RADIUS * sin])
            };
            sheet.line(&(0..=CORNERS).map(corner).collect::<Vec<_>>(), Pen::new(Ink::Text, 1.5));
            sheet.dot(sheet.area.at([x, y]), 1.5, Ink::Text, 1.0);
        });
    }
}
