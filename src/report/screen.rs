//! A document laid out for the page, with its pictures drawn to fit.

use std::cell::Cell;

use serde::Serialize;

use super::document::{Block, Content, Document, Picture};
use crate::plot::{Chart, Figure, Frame, Point, Sheet, Theme, svg};
use crate::study::Opening;

/// Pictures that would be narrower than this side by side go one under another.
const NARROWEST: f64 = 290.0;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Shown<'a> {
    Pictures {
        pictures: Vec<Drawn<'a>>,
    },
    Method {
        steps: &'a [String],
    },
    #[serde(untagged)]
    Other(&'a Block),
}

#[derive(Serialize)]
struct Drawn<'a> {
    svg: String,
    description: &'a str,
    spots: Vec<PlacedSpot<'a>>,
}

#[derive(Serialize)]
struct PlacedSpot<'a> {
    /// In pixels.
    at: Point,
    text: &'a str,
    opens: &'a Opening,
}

impl Document {
    /// The blocks as JSON, for a column `width` pixels wide.
    pub fn for_screen(&self, width: f64, theme: Theme) -> String {
        let method = (!self.blocks.is_empty()).then_some(Shown::Method { steps: &self.method });
        let blocks: Vec<Shown> =
            self.blocks.iter().map(|block| show(block, width, theme)).chain(method).collect();
        serde_json::to_string(&blocks).expect("a document's keys are all text")
    }
}

fn show(block: &Block, width: f64, theme: Theme) -> Shown<'_> {
    let Block::Pictures(pictures) = block else { return Shown::Other(block) };
    let shared = width / pictures.len() as f64;
    let each = if shared < NARROWEST * theme.font() / 12.0 { width } else { shared }.max(200.0);
    Shown::Pictures { pictures: pictures.iter().map(|picture| draw(picture, each as u32, theme)).collect() }
}

fn draw(picture: &Picture, width: u32, theme: Theme) -> Drawn<'_> {
    let size = [width, (f64::from(picture.height) * theme.font() / 12.0) as u32];
    let Content::Chart(drawn) = &picture.content else {
        return Drawn {
            svg: svg(picture.figure(), size, theme),
            description: &picture.description,
            spots: Vec::new(),
        };
    };
    let located = Located { chart: &drawn.chart, frame: Cell::default() };
    let svg = svg(&located, size, theme);
    let spots = drawn.spots.iter().filter_map(|spot| {
        let frame = located.frame.get()?;
        let is_visible = frame.unit(spot.at).iter().all(|share| (0.0..=1.0).contains(share));
        is_visible.then(|| PlacedSpot {
            at: frame.pixel(spot.at).map(f64::round),
            text: &spot.text,
            opens: &spot.opens,
        })
    });
    Drawn { svg, description: &picture.description, spots: spots.collect() }
}

/// A chart that remembers where it was drawn.
struct Located<'a> {
    chart: &'a Chart,
    frame: Cell<Option<Frame>>,
}

impl Figure for Located<'_> {
    fn draw(&self, sheet: &Sheet) {
        self.frame.set(Some(self.chart.plot(sheet)));
    }
}
