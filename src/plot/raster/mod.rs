//! Figures as pixels, with no browser and none of the machine's fonts.

mod lettering;

use std::convert::Infallible;

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pattern, Pixmap,
    Rect, SpreadMode, Stroke, Transform,
};

use super::{Image, Ink, Sheet, Surface, Theme, UNITS_PER_PIXEL};
pub use lettering::Lettering;
pub(crate) use lettering::Stencil;

/// An opaque picture that figures are drawn on.
#[derive(Clone)]
pub struct Raster {
    pixmap: Pixmap,
    theme: Theme,
}

impl Raster {
    /// Blank paper. Neither side may be 0.
    pub fn new([width, height]: [u32; 2], theme: Theme) -> Self {
        let mut pixmap = Pixmap::new(width, height).expect("a picture has some size");
        let [red, green, blue] = theme.rgb(Ink::Paper);
        pixmap.fill(Color::from_rgba8(red, green, blue, 255));
        Self { pixmap, theme }
    }

    /// Lends `draw` the whole picture, to draw over what is there.
    pub fn draw<R>(&mut self, lettering: &mut Lettering, draw: impl FnOnce(&Sheet) -> R) -> R {
        Sheet::on(Skia { pixmap: &mut self.pixmap, lettering }, self.theme, draw)
    }

    pub fn image(&self) -> Image {
        let pixels = self.pixmap.pixels().iter().map(|it| [it.red(), it.green(), it.blue()]).collect();
        Image { width: self.pixmap.width() as usize, height: self.pixmap.height() as usize, pixels }
    }
}

struct Skia<'a> {
    pixmap: &'a mut Pixmap,
    lettering: &'a mut Lettering,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

fn pixels(units: impl Into<f64>) -> f32 {
    (units.into() / UNITS_PER_PIXEL) as f32
}

fn paint(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * alpha).round() as u8);
    paint
}

fn path_through(points: impl IntoIterator<Item = BackendCoord>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() { path.move_to(pixels(x), pixels(y)) } else { path.line_to(pixels(x), pixels(y)) }
    }
    path.finish()
}

/// Stretches `picture` over `place`, which `transform` then moves.
fn stretch(pixmap: &mut Pixmap, picture: &Pixmap, place: Rect, transform: Transform) {
    let (across, down) = (place.width() / picture.width() as f32, place.height() / picture.height() as f32);
    let onto = Transform::from_row(across, 0.0, 0.0, down, place.left(), place.top());
    let shader = Pattern::new(picture.as_ref(), SpreadMode::Pad, FilterQuality::Bilinear, 1.0, onto);
    pixmap.fill_rect(place, &Paint { shader, ..Paint::default() }, transform, None);
}

fn pixmap_of([width, height]: [usize; 2], colours: impl Iterator<Item = ColorU8>) -> Option<Pixmap> {
    let mut pixmap = Pixmap::new(width as u32, height as u32)?;
    pixmap.pixels_mut().iter_mut().zip(colours).for_each(|(pixel, colour)| *pixel = colour.premultiply());
    Some(pixmap)
}

impl Skia<'_> {
    fn fill(&mut self, path: Option<Path>, style: &impl BackendStyle) -> Drawn {
        if let Some(path) = path {
            self.pixmap.fill_path(
                &path,
                &paint(style.color()),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
        Ok(())
    }
}

// A `Sheet` fills every rectangle and circle.
impl DrawingBackend for Skia<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.pixmap.width() * UNITS_PER_PIXEL as u32, self.pixmap.height() * UNITS_PER_PIXEL as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.fill_polygon([from, (to.0, from.1), to, (from.0, to.1)], style)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.fill(PathBuilder::from_circle(pixels(x), pixels(y), pixels(radius)), style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.fill(path_through(points), style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        let width = pixels(style.stroke_width());
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path_through(points) {
            self.pixmap.stroke_path(&path, &paint(style.color()), &stroke, Transform::identity(), None);
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        self.lettering.write(self.pixmap, text, style, [pixels(x), pixels(y)]);
        Ok(())
    }
}

impl Surface for Skia<'_> {
    fn blit(&mut self, [(left, top), (right, bottom)]: [BackendCoord; 2], image: &Image) {
        let colours =
            image.pixels.iter().map(|&[red, green, blue]| ColorU8::from_rgba(red, green, blue, 255));
        let place = Rect::from_ltrb(pixels(left), pixels(top), pixels(right), pixels(bottom));
        if let Some((picture, place)) = pixmap_of([image.width, image.height], colours).zip(place) {
            stretch(self.pixmap, &picture, place, Transform::identity());
        }
    }
}
