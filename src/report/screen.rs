//! A document laid out for the page, with its pictures drawn to fit.

use std::cell::Cell;

use serde::Serialize;

use super::document::{Block, Content, Document, Picture};
use crate::plot::study::{Lattice, StudyChart};
use crate::plot::{Figure, Frame, Sheet, Theme, svg};
use crate::study::Opening;

/// Pictures that would be narrower than this side by side go one under another.
const NARROWEST: f64 = 290.0;

/// A part of a report as the page takes it.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ScreenBlock {
    /// A row of pictures.
    Pictures(Vec<DrawnPicture>),
    /// How the results were made.
    Method(Vec<String>),
    /// Any block that needs no drawing.
    Plain(Block),
}

/// A picture as SVG, with the marks in it that open a race.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct DrawnPicture {
    svg: String,
    description: String,
    spots: Vec<PlacedSpot>,
    lattice: Option<PlacedLattice>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct PlacedLattice {
    /// Its left, top, width and height, in pixels.
    area: [f64; 4],
    cells: Lattice,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct PlacedSpot {
    /// In pixels.
    at: [f64; 2],
    text: String,
    #[cfg_attr(feature = "web", tsify(type = "unknown"))]
    opens: Opening,
}

impl Document {
    /// Takes out the blocks up to the end of the next row of pictures, drawn for a column `width` pixels wide. The
    /// method comes with the last of them.
    pub(crate) fn take_for_screen(&mut self, width: f64, theme: Theme) -> Vec<ScreenBlock> {
        let row = self.blocks.iter().position(|block| matches!(block, Block::Pictures(_)));
        let taken = self.blocks.drain(..row.map_or(self.blocks.len(), |place| place + 1));
        let mut shown: Vec<_> = taken.map(|block| show(block, width, theme)).collect();
        if self.blocks.is_empty() && !shown.is_empty() {
            shown.push(ScreenBlock::Method(std::mem::take(&mut self.method)));
        }
        shown
    }
}

fn show(block: Block, width: f64, theme: Theme) -> ScreenBlock {
    let Block::Pictures(pictures) = block else { return ScreenBlock::Plain(block) };
    let shared = width / pictures.len() as f64;
    let each = if shared < NARROWEST * theme.font() / 12.0 { width } else { shared }.max(200.0);
    ScreenBlock::Pictures(pictures.iter().map(|picture| draw(picture, each as u32, theme)).collect())
}

fn draw(picture: &Picture, width: u32, theme: Theme) -> DrawnPicture {
    let size = [width, (f64::from(picture.height) * theme.font() / 12.0) as u32];
    let description = picture.description.clone();
    let Content::Chart(drawn) = &picture.content else {
        return DrawnPicture { svg: svg(picture.figure(), size, theme), description, ..Default::default() };
    };
    let located = Located { chart: drawn, frame: Cell::default() };
    let svg = svg(&located, size, theme);
    let spots = drawn.spots.iter().filter_map(|spot| {
        let frame = located.frame.get()?;
        let is_visible = frame.unit(spot.at).iter().all(|share| (0.0..=1.0).contains(share));
        is_visible.then(|| PlacedSpot {
            at: frame.pixel(spot.at).map(f64::round),
            text: spot.text.clone(),
            opens: spot.opens.clone(),
        })
    });
    let placed = |(cells, Frame { plot, .. })| PlacedLattice {
        area: [plot.left, plot.top, plot.width, plot.height],
        cells,
    };
    let lattice = drawn.lattice.clone().zip(located.frame.get()).map(placed);
    DrawnPicture { svg, description, spots: spots.collect(), lattice }
}

/// A chart that remembers where it was drawn.
struct Located<'a> {
    chart: &'a StudyChart,
    frame: Cell<Option<Frame>>,
}

impl Figure for Located<'_> {
    fn draw(&self, sheet: &Sheet) {
        self.frame.set(Some(self.chart.plot(sheet)));
    }
}
