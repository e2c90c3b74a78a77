//! The one chart: lines, bands, dots and cells between two labelled axes.

use serde::{Deserialize, Serialize};

use super::clip::{cropped, inside, visible_runs};
use super::layout::Layout;
use super::notes::FreeSpace;
use super::{Align, Axis, Figure, Frame, Image, Ink, Pen, Point, Rect, Sheet, TextStyle};
use crate::experiment::Edit;
use crate::number::shortest;

/// Any number in it may be NaN, infinite or out of range: such points are left out, never clamped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chart {
    /// Written above it, unless empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The data, as lines, bands and dots.
    pub series: Vec<Series>,
    /// Dashed lines to read the data against.
    pub guides: Vec<Guide>,
    /// Remarks pinned to data points.
    pub notes: Vec<Note>,
    /// The boxes of a heat map.
    pub cells: Vec<Cell>,
    /// Stretched over the whole of both ranges, in place of the grid.
    pub backdrop: Option<Image>,
}

/// One racer's or one quantity's data: any of a line, a band and dots.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Series {
    /// Written at the end of the line, unless empty.
    pub label: String,
    /// Its colour, width and dashes.
    pub pen: Pen,
    /// Data points, joined in order.
    pub line: Vec<Point>,
    /// `[x, low, high]`, shaded faintly.
    pub band: Vec<[f64; 3]>,
    /// Data points, each marked alone.
    pub dots: Vec<Point>,
    /// Where points of the line and the band sum up a range of x: each one's first and last x.
    pub covers: Vec<[f64; 2]>,
    /// It ended early and a note says so, so its label does not stand among the others'.
    pub stopped: bool,
}

impl Series {
    /// A series with no band or dots.
    pub fn line(label: &str, pen: Pen, line: Vec<Point>) -> Self {
        Self { label: label.to_owned(), pen, line, ..Self::default() }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        let band = self.band.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]);
        self.line.iter().chain(&self.dots).copied().chain(band)
    }
}

/// A dashed reference line across the chart.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    /// Its x if it is vertical, and otherwise its y.
    pub value: f64,
    /// Whether it runs from top to bottom.
    pub vertical: bool,
    /// Written beside it, unless empty.
    pub label: String,
}

impl Guide {
    /// A horizontal line at `y`.
    pub fn level(y: f64, label: &str) -> Self {
        Self { value: y, vertical: false, label: label.to_owned() }
    }

    pub(crate) fn upright(x: f64) -> Self {
        Self { vertical: true, ..Self::level(x, "") }
    }

    /// Its first and last pixel, if it is within the chart's range.
    pub(super) fn ends(&self, frame: &Frame) -> Option<[Point; 2]> {
        let share = if self.vertical { frame.x } else { frame.y }.share(self.value);
        let ends = if self.vertical { [[share, 0.0], [share, 1.0]] } else { [[0.0, share], [1.0, share]] };
        inside([share; 2]).then(|| ends.map(|end| frame.plot.at(end)))
    }
}

/// Text about a point. If the point is off the scale, as a spike is, it goes at that edge with an arrow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Note {
    /// The data point that it is about.
    pub at: Point,
    /// A few words.
    pub text: String,
    /// Usually that of the racer it is about.
    pub ink: Ink,
}

/// A filled box between two data points, as in a heat map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    /// Two opposite ones, as data points.
    pub corners: [Point; 2],
    /// What it is filled with.
    pub ink: Ink,
    /// Shown if it fits.
    pub text: String,
}

impl Figure for Chart {
    fn draw(&self, sheet: &Sheet) {
        self.plot(sheet);
    }
}

impl Chart {
    /// Draws the chart, and tells where the data went.
    pub(crate) fn plot(&self, sheet: &Sheet) -> Frame {
        let layout = Layout::new(self, sheet);
        let frame = layout.frame;
        if let Some(image) = &self.backdrop {
            sheet.image(frame.plot, image);
        }
        layout.draw(self, sheet);
        self.cells.iter().for_each(|cell| draw_cell(sheet, &frame, cell));
        self.series.iter().for_each(|series| draw_band(sheet, &frame, series));
        self.guides.iter().for_each(|guide| draw_guide(sheet, &frame, guide));
        let lines = self.series.iter().flat_map(|series| draw_series(sheet, &frame, series)).collect();
        let (names, endings) =
            layout.end_labels.map(|it| it.draw(sheet, &frame, &self.series)).unwrap_or_default();
        let mut space = FreeSpace::new(sheet, &frame, lines, &names);
        space.draw_notes(endings.iter().chain(&self.notes));
        self.guides.iter().for_each(|guide| space.draw_guide_label(guide));
        frame
    }

    /// Puts a dot on a racer's `line` at each of its mid-run changes. A few also get words and an upright guide.
    pub(crate) fn mark_changes(
        &mut self,
        edits: &[Edit],
        ink: Ink,
        line: &[Point],
        x_of: impl Fn(f64) -> f64,
    ) {
        const MOST_IN_WORDS: usize = 4;
        let moments: Vec<&[Edit]> = edits.chunk_by(|a, b| a.step == b.step).collect();
        for together in &moments {
            let x = x_of(together[0].step as f64);
            let Some(y) = height_at(line, x) else { continue };
            let mut text = String::new();
            if moments.len() <= MOST_IN_WORDS {
                let words = together.iter().map(|edit| format!("{}={}", edit.param, shortest(edit.value)));
                text = words.collect::<Vec<_>>().join(", ");
                self.guides.push(Guide::upright(x));
            }
            self.notes.push(Note { at: [x, y], text, ink });
        }
    }
}

/// How high a line is at `x`, if it has come that far. Before its first point, as high as that is.
fn height_at(line: &[Point], x: f64) -> Option<f64> {
    let next = line.iter().position(|point| point[0] >= x)?;
    let ([x0, y0], [x1, y1]) = (line[next.saturating_sub(1)], line[next]);
    Some(if x1 > x0 { y0 + (y1 - y0) * (x - x0) / (x1 - x0) } else { y1 })
}

fn draw_cell(sheet: &Sheet, frame: &Frame, cell: &Cell) {
    let [from, to] = cell.corners.map(|corner| frame.plot.at(frame.unit(corner).map(|s| s.clamp(0.0, 1.0))));
    let (width, height) = ((to[0] - from[0]).abs(), (to[1] - from[1]).abs());
    if !(width > 0.0 && height > 0.0) {
        return;
    }
    let rect = Rect { left: from[0].min(to[0]), top: from[1].min(to[1]), width, height };
    sheet.rect(rect, cell.ink, 1.0);
    if sheet.regular().width(&cell.text) + 2.0 < width && sheet.theme.font() < height {
        let [red, green, blue] = sheet.theme.rgb(cell.ink).map(u32::from);
        let ink = Ink::Fixed(if 2 * red + 7 * green + blue > 1250 { [0; 3] } else { [255; 3] });
        sheet.text(&cell.text, rect.at([0.5, 0.5]), TextStyle::new(ink, Align::Centre));
    }
}

fn draw_band(sheet: &Sheet, frame: &Frame, series: &Series) {
    let opacity = series.pen.opacity * if sheet.theme.dark { 0.14 } else { 0.11 };
    let shown = |&[x, low, high]: &[f64; 3]| inside([frame.x.share(x), 0.0]) && low <= high;
    // A band that runs off the scale fills the chart to that edge, which is true of it.
    for run in series.band.split(|column| !shown(column)).filter(|run| run.len() > 1) {
        let lows = run.iter().map(|&[x, low, _]| frame.unit([x, low]));
        let highs = run.iter().rev().map(|&[x, _, high]| frame.unit([x, high]));
        let outline = cropped(lows.chain(highs)).into_iter().map(|point| frame.plot.at(point));
        sheet.polygon(&outline.collect::<Vec<_>>(), series.pen.ink, opacity);
    }
}

fn draw_guide(sheet: &Sheet, frame: &Frame, guide: &Guide) {
    if let Some(ends) = guide.ends(frame) {
        sheet.line(&ends, Pen::new(Ink::Muted, 1.0).dashed());
    }
}

/// Gives the stretches of its line that were drawn, in pixels.
fn draw_series(sheet: &Sheet, frame: &Frame, series: &Series) -> Vec<Vec<Point>> {
    let Pen { ink, opacity, .. } = series.pen;
    let line: Vec<Point> = series.line.iter().map(|&point| frame.unit(point)).collect();
    let mut runs = visible_runs(&line);
    for run in &mut runs {
        run.iter_mut().for_each(|point| *point = frame.plot.at(*point));
        sheet.line(run, series.pen);
    }
    let lone_point = if line.len() == 1 { &series.line[..] } else { &[] };
    for &dot in series.dots.iter().chain(lone_point).filter(|&&dot| inside(frame.unit(dot))) {
        sheet.dot(frame.pixel(dot), 1.5 * series.pen.width, ink, 0.8 * opacity);
    }
    runs
}
