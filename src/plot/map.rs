//! A square picture of the input plane: a raster, with outlines and points over it.

use super::clip::inside;
use super::{Figure, Image, Ink, Pen, Point, Sheet};

/// Dark enough to show on every class colour, in either theme.
const OUTLINE: Ink = Ink::Fixed([16, 22, 36]);

/// Lines and points are in the unit square, with y upwards.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    /// Fills the square.
    pub image: &'a Image,
    /// The true boundaries between classes.
    pub outlines: &'a [Vec<Point>],
    /// Samples, each in its label's colour.
    pub points: &'a [(Point, Ink)],
}

impl Figure for Map<'_> {
    fn draw(&self, sheet: &Sheet) {
        let square = sheet.area.centred_square();
        let side = square.width;
        sheet.image(square, self.image);
        let pen = Pen::new(OUTLINE, (side / 220.0).clamp(0.75, 1.5)).faded(0.55);
        for outline in self.outlines {
            sheet.line(&outline.iter().map(|&point| square.at(point)).collect::<Vec<_>>(), pen);
        }
        let radius = (side / 90.0).clamp(1.4, 4.0) / sheet.theme.weight();
        for &(point, ink) in self.points.iter().filter(|(point, _)| inside(*point)) {
            sheet.dot(square.at(point), radius + 0.8, OUTLINE, 0.85);
            sheet.dot(square.at(point), radius, ink, 1.0);
        }
    }
}
