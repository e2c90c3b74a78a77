//! The pictures of Setup and of the painter.

use web_sys::HtmlCanvasElement;

use super::canvas;
use crate::Result;
use crate::experiment::Experiment;
use crate::plot::{BLANK, Board, Figure, Image, Ink, Map, Pen, Scene, Terrain, Theme, ramp};
use crate::problem::{BRUSH_RADIUS, Painting, Problem, Relief};

/// A small picture of an experiment's target or landscape.
pub fn thumbnail(picture: &HtmlCanvasElement, experiment: &Experiment) -> Result<()> {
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
        Problem::Learning(learning)
            if learning.map_inputs(None, None).is_none()
                && let Some(board) = Board::new(&learning) =>
        {
            canvas::draw(picture, Theme::default(), |sheet| board.filled(None).draw(sheet))
        }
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

pub fn easel(easel: &HtmlCanvasElement, painting: &Painting, brush: Option<[f64; 2]>) {
    const CORNERS: u32 = 32;
    let points = painting.points().iter().map(|it| (it.place().map(f64::from), Ink::Class(it.class.into())));
    let (image, points) = (&Image { width: 1, height: 1, pixels: vec![BLANK] }, &points.collect::<Vec<_>>());
    canvas::draw(easel, Theme::default(), |sheet| {
        Map { image, outlines: &[], points }.draw(sheet);
        let Some([x, y]) = brush else { return };
        let corner = |number| {
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(number) / f64::from(CORNERS));
            sheet.area.at([x + BRUSH_RADIUS * cos, y + BRUSH_RADIUS * sin])
        };
        sheet.line(&(0..=CORNERS).map(corner).collect::<Vec<_>>(), Pen::new(Ink::Text, 1.5));
        sheet.dot(sheet.area.at([x, y]), 1.5, Ink::Text, 1.0);
    });
}
