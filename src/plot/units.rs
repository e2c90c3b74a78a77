//! What the units of one hidden layer respond to: a small map of each one's output.

use std::ops::Range;

use super::key::{Mark, draw_heading};
use super::panels::best_grid;
use super::{Align, Figure, Image, Ink, Pen, Rect, Rgb, Sheet, TextStyle, Theme, extent, mix};
use crate::number::rounded;
use crate::problem::{Grid, Learning};
use crate::{Result, refuse};

/// A wider layer is shown a page at a time.
pub const UNITS_PER_PAGE: usize = 128;
const SIDE: usize = 48;
const MOST_WORK: u64 = 5_000_000_000;
// Unlike the class colours, since a unit's sign is not a class.
const NEGATIVE: Rgb = [196, 106, 24];
const POSITIVE: Rgb = [14, 110, 120];
const ZERO: Rgb = [246, 246, 243];

/// What one hidden unit responds to.
pub struct Unit {
    /// From 1.
    pub number: usize,
    /// Its output at each pixel.
    pub outputs: Vec<f32>,
    /// The length of its weights to the next layer: how much it is listened to.
    pub outgoing: f64,
}

impl Unit {
    /// Its least and greatest finite output.
    pub fn range(&self) -> Option<[f64; 2]> {
        extent(self.outputs.iter().map(|&output| f64::from(output)))
    }
}

/// A figure of some hidden units of one layer, a square for each.
pub struct UnitMaps {
    /// Written above the squares.
    pub title: String,
    /// In the order in which they are drawn.
    pub units: Vec<Unit>,
    /// What a unit's square holds, unless it is a map.
    pub squares: Option<&'static str>,
}

impl UnitMaps {
    /// Some units of hidden layer `layer` (from 0), over two input columns if the problem has a plane.
    pub fn new(
        learning: &Learning,
        columns: [usize; 2],
        weights: &[f32],
        layer: usize,
        units: Range<usize>,
    ) -> Result<Self> {
        let Some(next) = learning.network().layers().get(layer + 1) else {
            refuse!("the network has no hidden layer {}", layer + 1);
        };
        let units = units.start.min(next.inputs)..units.end.min(next.inputs);
        let (questions, squares) = learning.unit_questions().unzip();
        let maps = if let Some(questions) = questions {
            learning.unit_outputs(weights, &questions, layer, units.clone())
        } else {
            let side = learning.affordable_side(MOST_WORK, SIDE);
            let (plane, grid) = (learning.plane(columns), Grid::whole(side, side));
            learning.unit_maps(weights, &plane, &grid, layer, units.clone())
        };
        let unit = |(index, outputs): (usize, _)| {
            let outgoing =
                weights[next.range()][index..].iter().step_by(next.inputs + 1).map(|&it| f64::from(it));
            Unit { number: index + 1, outputs, outgoing: outgoing.map(|it| it * it).sum::<f64>().sqrt() }
        };
        Ok(Self { title: String::new(), units: units.zip(maps).map(unit).collect(), squares })
    }

    /// A height that keeps the maps legible at this width.
    pub fn height_for(&self, width: u32, theme: Theme) -> u32 {
        let em = theme.font();
        let cell = (f64::from(width) / self.units.len() as f64).clamp(4.6 * em, 13.0 * em);
        let columns = (f64::from(width) / cell).round().max(1.0);
        let rows = (self.units.len() as f64 / columns).ceil();
        (rows * (f64::from(width) / columns + 1.3 * em) + 3.0 * em) as u32
    }
}

impl Figure for UnitMaps {
    fn draw(&self, sheet: &Sheet) {
        let [low, high] = extent(self.units.iter().filter_map(Unit::range).flatten()).unwrap_or_default();
        let (reach, loudest) = (high.max(-low), self.units.iter().map(|it| it.outgoing).fold(0.0, f64::max));
        let colour = |output: f64| {
            let strength = if reach > 0.0 { output.abs() / reach } else { 0.0 };
            mix(ZERO, if output < 0.0 { NEGATIVE } else { POSITIVE }, strength as f32)
        };
        let bar = Pen::new(Ink::Text, 2.5);
        let mut shown = vec![low.min(0.0), 0.0, high.max(0.0)];
        shown.dedup();
        let swatch = |output| (Mark::Swatch(Ink::Fixed(colour(output))), rounded(output, 2));
        let weight = (Mark::Line(bar), format!("outgoing weight, up to {}", rounded(loudest, 2)));
        let squares = self.squares.map(|squares| (Mark::Swatch(Ink::Paper), squares.into()));
        let sheet = draw_heading(
            sheet,
            &self.title,
            &shown.into_iter().map(swatch).chain([weight]).chain(squares).collect::<Vec<_>>(),
        );

        let em = sheet.theme.font();
        let area =
            Rect { top: sheet.area.top + 0.4 * em, height: sheet.area.height - 0.4 * em, ..sheet.area };
        let (columns, rows, side) = best_grid(area, self.units.len(), [0.5 * em, 1.8 * em]);
        // Where cells are narrower than their numbers, only some have one.
        let widest = self.units.last().map_or(0.0, |unit| sheet.regular().width(&unit.number.to_string()));
        let stride = ((widest + 0.4 * em) * columns as f64 / area.width).ceil().max(1.0) as usize;
        let is_numbered = |column: usize| column % stride == stride / 2 && column + stride / 2 < columns;
        for (place, unit) in self.units.iter().enumerate() {
            let cell = area.cell(place, columns, rows);
            let square =
                Rect { left: cell.left + (cell.width - side) / 2.0, width: side, height: side, ..cell };
            let (width, pixels) =
                (unit.outputs.len().isqrt(), unit.outputs.iter().map(|&it| colour(it.into())));
            let image = Image { width, height: width, pixels: pixels.collect() };
            // Neighbouring examples have nothing between them to blend.
            let scale = if self.squares.is_some() { (2 * SIDE).div_ceil(width) } else { 1 };
            sheet.image(square, &image.enlarged(scale));
            let length = if loudest > 0.0 { side * unit.outgoing / loudest } else { 0.0 };
            sheet.rect(
                Rect { top: square.bottom() + 1.5, width: length, height: 0.25 * em, ..square },
                bar.ink,
                1.0,
            );
            let below = [square.left + side / 2.0, square.bottom() + 1.05 * em];
            if is_numbered(place % columns) {
                sheet.text(&unit.number.to_string(), below, TextStyle::new(Ink::Muted, Align::Centre));
            }
        }
    }
}
