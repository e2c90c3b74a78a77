//! Figures as SVG text.

use base64ct::{Base64, Encoding};
use plotters::prelude::{FontStyle, FontTransform, SVGBackend};
use plotters::style::text_anchor::HPos;
use plotters_backend::{BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use super::font::Font;
use super::surface::delegate_shapes;
use super::{Figure, Image, Ink, Sheet, Surface, Theme, UNITS_PER_PIXEL};

/// `figure` as a whole SVG file of `[width, height]` pixels.
pub fn svg(figure: &dyn Figure, [width, height]: [u32; 2], theme: Theme) -> String {
    let [across, down] = [width, height].map(|pixels| pixels * UNITS_PER_PIXEL as u32);
    let [mut images, mut shapes, mut texts] = [const { String::new() }; 3];
    let inner = SVGBackend::with_string(&mut shapes, (across, down));
    Sheet::on(Svg { inner, images: &mut images, texts: &mut texts }, theme, |sheet| figure.draw(sheet));
    // plotters' own root element knows nothing of our finer units.
    let shapes = shapes.split_once('\n').map_or("", |(_root, rest)| rest.trim_end_matches("</svg>\n"));
    let paper = theme.hex(Ink::Paper);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"{paper}\"/>\n{images}{shapes}{texts}</svg>\n"
    )
}

struct Svg<'a> {
    inner: SVGBackend<'a>,
    images: &'a mut String,
    texts: &'a mut String,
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

    /// The file may be opened where Inter is missing. `textLength` holds any other font to the room that was measured.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let font = Font { size: style.size(), bold: matches!(style.style(), FontStyle::Bold) };
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        let turn = match style.transform() {
            FontTransform::Rotate270 => format!(" transform=\"rotate(270 {x} {y})\""),
            _ => String::new(),
        };
        let ((red, green, blue), weight) = (style.color().rgb, if font.bold { "bold" } else { "normal" });
        *self.texts += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"0.35em\" text-anchor=\"{anchor}\" font-family=\"{}\" font-size=\"{}\" \
             font-weight=\"{weight}\" fill=\"#{red:02X}{green:02X}{blue:02X}\" textLength=\"{:.0}\" \
             lengthAdjust=\"spacingAndGlyphs\"{turn}>\n{}\n</text>\n",
            style.family().as_str(),
            font.size,
            font.width(text),
            text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        );
        Ok(())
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
