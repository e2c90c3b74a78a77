//! Figures as SVG text.

use base64ct::{Base64, Encoding};
use plotters::prelude::{FontDesc, SVGBackend, TextStyle};
use plotters_backend::{BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use super::surface::delegate_shapes;
use super::{Figure, Image, Ink, Sheet, Surface, Theme, UNITS_PER_PIXEL};

/// `figure` as a whole SVG file of `[width, height]` pixels.
pub fn svg(figure: &dyn Figure, [width, height]: [u32; 2], theme: Theme) -> String {
    let [across, down] = [width, height].map(|pixels| pixels * UNITS_PER_PIXEL as u32);
    let (mut shapes, mut images) = (String::new(), String::new());
    let inner = SVGBackend::with_string(&mut shapes, (across, down));
    Sheet::on(Svg { inner, images: &mut images }, theme, |sheet| figure.draw(sheet));
    // plotters' own root element knows nothing of our finer units.
    let shapes = shapes.split_once('\n').map_or("</svg>", |(_root, rest)| rest);
    let paper = theme.hex(Ink::Paper);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"{paper}\"/>\n{images}{shapes}"
    )
}

struct Svg<'a> {
    inner: SVGBackend<'a>,
    images: &'a mut String,
}

type Drawn = Result<(), DrawingErrorKind<std::io::Error>>;

impl DrawingBackend for Svg<'_> {
    type ErrorType = std::io::Error;

    delegate_shapes!();

    fn get_size(&self) -> (u32, u32) {
        self.inner.get_size()
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.inner.draw_path(points, style)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        // plotters' SVG back end divides font sizes by this, and its canvas back end does not.
        const SHRINKAGE: f64 = 1.24;
        let font = FontDesc::new(style.family(), style.size() * SHRINKAGE, style.style());
        let font = font.transform(style.transform());
        // plotters escapes markup, but XML has no way at all to write these characters.
        let text = text.replace(|letter| matches!(letter, ..' ' | '\u{fffe}' | '\u{ffff}'), " ");
        self.inner.draw_text(&text, &TextStyle { font, color: style.color(), pos: style.anchor() }, at)
    }
}

impl Surface for Svg<'_> {
    fn blit(&mut self, [(left, top), (right, bottom)]: [BackendCoord; 2], image: &Image) {
        let Ok(png) = png(image) else { return };
        let (width, height, data) = (right - left, bottom - top, Base64::encode_string(&png));
        *self.images += &format!(
            "<image x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" \
             preserveAspectRatio=\"none\" href=\"data:image/png;base64,{data}\"/>\n"
        );
    }
}

fn png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(image.pixels.as_flattened())?;
    Ok(bytes)
}
