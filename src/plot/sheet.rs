//! A place to draw, in pixels, whatever plotters back end lies beneath.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::BackendCoord;

use serde::{Deserialize, Serialize};

use super::font::{Block, Font, LINE_HEIGHT};
use super::surface::{Painter, Shape, Surface};
use super::{Ink, Pen, Rgb, Theme};

/// plotters has whole-number coordinates, so back ends count this many to a pixel and curves stay smooth.
pub const UNITS_PER_PIXEL: f64 = 8.0;

const FONT_FAMILY: &str = "Inter Variable, Inter, system-ui, Helvetica, Arial, sans-serif";

/// `[x, y]`, in pixels or in a chart's data.
pub type Point = [f64; 2];

/// An area of a sheet, in pixels from the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The least x.
    pub left: f64,
    /// The least y.
    pub top: f64,
    /// How far it runs to the right.
    pub width: f64,
    /// How far it runs down.
    pub height: f64,
}

impl Rect {
    /// The greatest x.
    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    /// The greatest y.
    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// The pixel at a point of the unit square, whose y runs upwards.
    pub fn at(&self, [x, y]: Point) -> Point {
        [self.left + x * self.width, self.bottom() - y * self.height]
    }

    /// Whether the two share more than an edge.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        const ROUNDING: f64 = 1e-6;
        self.left.max(other.left) + ROUNDING < self.right().min(other.right())
            && self.top.max(other.top) + ROUNDING < self.bottom().min(other.bottom())
    }

    /// Its pixel that is nearest to `[x, y]`.
    pub(super) fn nearest_to(&self, [x, y]: Point) -> Point {
        [x.max(self.left).min(self.right()), y.max(self.top).min(self.bottom())]
    }

    /// The largest square in its middle.
    pub(super) fn centred_square(&self) -> Rect {
        let side = self.width.min(self.height);
        let (left, top) = (self.left + (self.width - side) / 2.0, self.top + (self.height - side) / 2.0);
        Rect { left, top, width: side, height: side }
    }

    /// Its top `share`, and the rest.
    pub(super) fn cut_across(self, share: f64) -> [Rect; 2] {
        let height = share * self.height;
        [Rect { height, ..self }, Rect { top: self.top + height, height: self.height - height, ..self }]
    }

    /// Its left `share`, and the rest.
    pub(super) fn cut_down(self, share: f64) -> [Rect; 2] {
        let width = share * self.width;
        [Rect { width, ..self }, Rect { left: self.left + width, width: self.width - width, ..self }]
    }

    /// Cell `index` of an even grid, row by row.
    pub(crate) fn cell(&self, index: usize, columns: usize, rows: usize) -> Rect {
        let (width, height) = (self.width / columns as f64, self.height / rows as f64);
        let (column, row) = ((index % columns) as f64, (index / columns) as f64);
        Rect { left: self.left + column * width, top: self.top + row * height, width, height }
    }
}

/// Opaque pixels, top row first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The pixels in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// `width * height` colours.
    pub pixels: Vec<Rgb>,
}

impl Image {
    /// With each pixel `scale` times as wide and as high, so that it stays sharp when it is stretched.
    pub(super) fn enlarged(&self, scale: usize) -> Self {
        let (width, height) = (scale * self.width, scale * self.height);
        let pixel = |at: usize| self.pixels[at / width / scale * self.width + at % width / scale];
        Self { width, height, pixels: (0..width * height).map(pixel).collect() }
    }
}

/// Where text lies along its line, relative to its point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// It starts at the point.
    #[default]
    Left,
    /// Its middle is at the point.
    Centre,
    /// It ends at the point.
    Right,
}

/// How text is set. It is centred vertically on its point.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextStyle {
    /// The letters' colour.
    pub ink: Ink,
    /// Which part of the text is at its point.
    pub align: Align,
    /// Whether the letters are heavy, as in a title.
    pub bold: bool,
    /// Reads from bottom to top.
    pub upright: bool,
}

impl TextStyle {
    pub(crate) fn new(ink: Ink, align: Align) -> Self {
        Self { ink, align, ..Self::default() }
    }

    pub(crate) fn bold(self) -> Self {
        Self { bold: true, ..self }
    }
}

/// Whatever can be drawn on a canvas or as SVG.
pub trait Figure {
    /// Lays itself out to fit the sheet's area.
    fn draw(&self, sheet: &Sheet);
}

/// An area to draw on, which is the same for a canvas and for SVG.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    painter: &'a dyn Painter,
    /// Decides the colour of each ink, and the size of type.
    pub theme: Theme,
    /// The part of the surface that the figure may use.
    pub area: Rect,
}

impl Sheet<'_> {
    /// Lends `draw` the whole of `surface`.
    pub(crate) fn on<R>(surface: impl Surface, theme: Theme, draw: impl FnOnce(&Sheet) -> R) -> R {
        let (width, height) = surface.get_size();
        let pixels = |units: u32| f64::from(units) / UNITS_PER_PIXEL;
        let area = Rect { left: 0.0, top: 0.0, width: pixels(width), height: pixels(height) };
        draw(&Sheet { painter: &surface.into_drawing_area(), theme, area })
    }

    /// The same sheet, with figures confined to `area`.
    pub(crate) fn part(&self, area: Rect) -> Self {
        Self { area, ..*self }
    }

    pub(crate) fn line(&self, points: &[Point], pen: Pen) {
        if points.len() < 2 {
            return;
        }
        let width = pen.width * self.theme.weight() * UNITS_PER_PIXEL;
        let style = self.colour(pen.ink, pen.opacity).stroke_width(width as u32);
        let dash = self.theme.dash(pen).map(|lengths| lengths.map(|length| (length * width).max(1.0) as u32));
        self.painter.paint(Shape::Line(points.iter().map(units).collect(), dash), style);
    }

    pub(crate) fn polygon(&self, points: &[Point], ink: Ink, opacity: f64) {
        self.fill(Shape::Polygon(points.iter().map(units).collect()), ink, opacity);
    }

    pub(crate) fn rect(&self, rect: Rect, ink: Ink, opacity: f64) {
        self.fill(Shape::Rect(corners(rect)), ink, opacity);
    }

    pub(crate) fn dot(&self, centre: Point, radius: f64, ink: Ink, opacity: f64) {
        let radius = radius * self.theme.weight() * UNITS_PER_PIXEL;
        self.fill(Shape::Dot(units(&centre), radius as u32), ink, opacity);
    }

    /// Draw images first: SVG puts them beneath everything else.
    pub(crate) fn image(&self, rect: Rect, image: &Image) {
        if !image.pixels.is_empty() {
            self.fill(Shape::Image(corners(rect), image), Ink::Paper, 1.0);
        }
    }

    /// Writes one line at a pixel.
    pub fn text(&self, text: &str, at: Point, set: TextStyle) {
        if text.is_empty() {
            return;
        }
        let weight = if set.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(FontFamily::Name(FONT_FAMILY), self.theme.font() * UNITS_PER_PIXEL, weight);
        let across = match set.align {
            Align::Left => HPos::Left,
            Align::Centre => HPos::Center,
            Align::Right => HPos::Right,
        };
        let style = plotters::style::TextStyle {
            font: if set.upright { font.transform(FontTransform::Rotate270) } else { font },
            color: self.colour(set.ink, 1.0).to_backend_color(),
            pos: Pos::new(across, VPos::Center),
        };
        let is_barred_from_xml =
            |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        self.painter.write(&text.replace(is_barred_from_xml, " "), &style, units(&at));
    }

    /// Writes measured lines downwards from `[x, top]`.
    pub(super) fn block(&self, block: &Block, [x, top]: Point, ink: Ink, align: Align) {
        let set = TextStyle { bold: block.font.bold, ..TextStyle::new(ink, align) };
        for (row, line) in block.lines.iter().enumerate() {
            self.text(line, [x, top + (row as f64 + 0.5) * LINE_HEIGHT * block.font.size], set);
        }
    }

    /// Fades whatever is drawn in `place`, so that text can be read there.
    pub(super) fn clear(&self, place: Rect) {
        self.rect(place, Ink::Paper, 0.8);
    }

    /// Measures and wraps ordinary text.
    pub(super) fn regular(&self) -> Font {
        Font { size: self.theme.font(), bold: false }
    }

    pub(super) fn bold(&self) -> Font {
        Font { bold: true, ..self.regular() }
    }

    fn fill(&self, shape: Shape, ink: Ink, opacity: f64) {
        self.painter.paint(shape, self.colour(ink, opacity).filled());
    }

    fn colour(&self, ink: Ink, opacity: f64) -> RGBAColor {
        let [red, green, blue] = self.theme.rgb(ink);
        RGBAColor(red, green, blue, opacity.min(1.0))
    }
}

fn units(&[x, y]: &Point) -> BackendCoord {
    ((x * UNITS_PER_PIXEL) as i32, (y * UNITS_PER_PIXEL) as i32)
}

fn corners(rect: Rect) -> [BackendCoord; 2] {
    [units(&[rect.left, rect.top]), units(&[rect.right(), rect.bottom()])]
}
