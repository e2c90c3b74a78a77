//! The one chart: lines, bands, dots and cells between two labelled axes.

use serde::{Deserialize, Serialize};

use super::clip::{cropped, inside, visible_runs};
use super::labels::{draw_end_labels, draw_guide_label, draw_notes};
use super::{Align, Axis, Figure, Frame, Image, Ink, Pen, Point, Rect, Sheet, Type};
use crate::{Error, Result};

/// Any number in it may be NaN, infinite or out of range: such points are left out, never clamped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
    pub notes: Vec<Note>,
    pub cells: Vec<Cell>,
    /// Stretched over the whole of both ranges, in place of the grid.
    #[serde(skip)]
    pub backdrop: Option<Image>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Series {
    /// Written at the end of the line, unless empty.
    pub label: String,
    pub pen: Pen,
    pub line: Vec<Point>,
    /// `[x, low, high]`, shaded faintly.
    pub band: Vec<[f64; 3]>,
    pub dots: Vec<Point>,
}

impl Series {
    pub fn line(label: &str, pen: Pen, line: Vec<Point>) -> Self {
        Self { label: label.to_owned(), pen, line, ..Self::default() }
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let band = self.band.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]);
        self.line.iter().chain(&self.dots).copied().chain(band)
    }
}

/// A dashed reference line across the chart.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    pub value: f64,
    pub vertical: bool,
    pub label: String,
}

impl Guide {
    pub fn level(y: f64, label: &str) -> Self {
        Self { value: y, vertical: false, label: label.to_owned() }
    }

    pub fn upright(x: f64) -> Self {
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
    pub at: Point,
    pub text: String,
    pub ink: Ink,
}

/// A filled box between two data points, as in a heat map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub corners: [Point; 2],
    pub ink: Ink,
    /// Shown if it fits.
    pub text: String,
}

impl Figure for Chart {
    fn draw(&self, sheet: &Sheet) {
        self.plot(sheet);
    }
}

type Ticks = Vec<(f64, String)>;

impl Chart {
    /// Draws the chart, and tells where the data went.
    pub fn plot(&self, sheet: &Sheet) -> Frame {
        let (frame, [x_ticks, y_ticks]) = self.lay_out(sheet);
        if let Some(image) = &self.backdrop {
            sheet.image(frame.plot, image);
        }
        self.draw_axes(sheet, &frame, &x_ticks, &y_ticks);
        self.cells.iter().for_each(|cell| draw_cell(sheet, &frame, cell));
        self.series.iter().for_each(|series| draw_band(sheet, &frame, series));
        self.guides.iter().for_each(|guide| draw_guide(sheet, &frame, guide));
        self.series.iter().for_each(|series| draw_series(sheet, &frame, series));
        let taken = draw_end_labels(sheet, &frame, &self.series);
        self.guides.iter().for_each(|guide| draw_guide_label(sheet, &frame, guide, &self.series, &taken));
        draw_notes(sheet, &frame, &self.notes, taken);
        frame
    }

    /// All but the backdrop, for another of the page's modules to draw.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, Vec::new()).expect("a vector always has room")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(|_| Error::new("the chart is damaged"))
    }

    pub(super) fn lay_out(&self, sheet: &Sheet) -> (Frame, [Ticks; 2]) {
        let (area, em) = (sheet.area, sheet.theme.font());
        let points = || {
            let corners = self.cells.iter().flat_map(|cell| cell.corners);
            self.series.iter().flat_map(Series::points).chain(corners)
        };
        let has_dots = self.series.iter().any(|series| !series.dots.is_empty());
        let x = self.x.scale(&mut points().map(|[x, _]| x), if has_dots { 0.03 } else { 0.0 });
        let y = self.y.scale(&mut points().map(|[_, y]| y), if self.cells.is_empty() { 0.05 } else { 0.0 });

        let room_for = |text: &str, ems: f64| if text.is_empty() { 0.0 } else { ems * em };
        let top = area.top + 1.4 * em + room_for(&self.title, 1.7);
        let height = (area.bottom() - top - 2.0 * em - room_for(&self.x.label, 1.3)).max(1.0);
        let y_ticks = self.y.ticks(y, (height / (2.4 * em)) as usize);

        let widest = |texts: &mut dyn Iterator<Item = &String>| {
            texts.map(|text| sheet.text_width(text)).fold(0.0, f64::max).min(0.28 * area.width)
        };
        // A floor under the ticks' width stops the plot from jittering while a race changes them.
        let tick_room = widest(&mut y_ticks.iter().map(|(_, text)| text)).max(2.3 * em);
        let left = area.left + tick_room + 0.9 * em + room_for(&self.y.label, 1.5);
        let label_room = widest(&mut self.series.iter().map(|series| &series.label)).min(13.0 * em);
        let width = (area.right() - left - (1.08 * label_room + 1.3 * em).max(2.0 * em)).max(1.0);
        let x_ticks = self.x.ticks(x, (width / (5.5 * em)) as usize);
        (Frame { plot: Rect { left, top, width, height }, x, y }, [x_ticks, y_ticks])
    }

    fn draw_axes(&self, sheet: &Sheet, frame: &Frame, x_ticks: &Ticks, y_ticks: &Ticks) {
        let (area, plot, em) = (sheet.area, frame.plot, sheet.theme.font());
        let (grid, rule) = (Pen::new(Ink::Grid, 1.0), Pen::new(Ink::Muted, 1.0).faded(0.6));
        let centred = Type::new(Ink::Muted, Align::Centre);
        let mut written = f64::MAX;
        for (value, text) in y_ticks {
            let [_, y] = plot.at([0.0, frame.y.share(*value)]);
            if self.backdrop.is_none() {
                sheet.line(&[[plot.left, y], [plot.right(), y]], grid);
            }
            if (written - y).abs() >= em {
                let text = sheet.fit(text, 0.28 * area.width);
                sheet.text(&text, [plot.left - 0.6 * em, y], Type::new(Ink::Muted, Align::Right));
                written = y;
            }
        }
        let mut taken = f64::MIN;
        for (value, text) in x_ticks {
            let [x, y] = plot.at([frame.x.share(*value), 0.0]);
            sheet.line(&[[x, y], [x, y + 0.3 * em]], rule);
            let half = sheet.text_width(text) / 2.0;
            if x - half >= taken {
                sheet.text(text, [x.min(area.right() - half), y + 1.15 * em], centred);
                taken = x + half + 0.3 * em;
            }
        }
        sheet.line(&[plot.at([0.0, 0.0]), plot.at([1.0, 0.0])], rule);

        let [middle_x, middle_y] = plot.at([0.5, 0.5]);
        sheet.text(&sheet.fit(&self.x.label, area.width), [middle_x, plot.bottom() + 2.5 * em], centred);
        let upright = Type { upright: true, ..centred };
        sheet.text(&sheet.fit(&self.y.label, area.height), [area.left + 0.9 * em, middle_y], upright);
        let title = sheet.fit(&self.title, (area.width - em) / 1.05);
        sheet.text(&title, [area.left + 0.4 * em, area.top + 1.1 * em], Type::default().bold());
    }
}

fn draw_cell(sheet: &Sheet, frame: &Frame, cell: &Cell) {
    let [from, to] = cell.corners.map(|corner| frame.plot.at(frame.unit(corner).map(|s| s.clamp(0.0, 1.0))));
    let (width, height) = ((to[0] - from[0]).abs(), (to[1] - from[1]).abs());
    if !(width > 0.0 && height > 0.0) {
        return;
    }
    let rect = Rect { left: from[0].min(to[0]), top: from[1].min(to[1]), width, height };
    sheet.rect(rect, cell.ink, 1.0);
    if sheet.text_width(&cell.text) < width && sheet.theme.font() < height {
        let [red, green, blue] = sheet.theme.rgb(cell.ink).map(u32::from);
        let ink = Ink::Fixed(if 2 * red + 7 * green + blue > 1250 { [0; 3] } else { [255; 3] });
        sheet.text(&cell.text, rect.at([0.5, 0.5]), Type::new(ink, Align::Centre));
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

fn draw_series(sheet: &Sheet, frame: &Frame, series: &Series) {
    let Pen { ink, opacity, .. } = series.pen;
    let line: Vec<Point> = series.line.iter().map(|&point| frame.unit(point)).collect();
    for mut run in visible_runs(&line) {
        run.iter_mut().for_each(|point| *point = frame.plot.at(*point));
        sheet.line(&run, series.pen);
    }
    let lone_point = if line.len() == 1 { &series.line[..] } else { &[] };
    for &dot in series.dots.iter().chain(lone_point).filter(|&&dot| inside(frame.unit(dot))) {
        sheet.dot(frame.pixel(dot), 1.5 * series.pen.width, ink, 0.8 * opacity);
    }
}
