//! plotters' canvas back end, made sharp at any pixel ratio and quick with bitmaps.

use plotters_backend::{BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::plot::surface::delegate_shapes;
use crate::plot::{Image, Ink, Sheet, Surface, Theme, UNITS_PER_PIXEL};

/// Redraws a canvas at the size that CSS gives it, which must not depend on its own width and height.
/// Gives `None` if it is hidden.
pub fn draw<R>(canvas: &HtmlCanvasElement, theme: Theme, figure: impl FnOnce(&Sheet) -> R) -> Option<R> {
    draw_like(canvas, canvas, theme, figure)
}

/// The same at the size of `model`, for a canvas that is not in the page.
pub fn draw_like<R>(
    canvas: &HtmlCanvasElement,
    model: &HtmlCanvasElement,
    theme: Theme,
    figure: impl FnOnce(&Sheet) -> R,
) -> Option<R> {
    let size = [model.client_width(), model.client_height()].map(|pixels| pixels as u32);
    Some(Sheet::on(Canvas::cleared(canvas, size, pixel_ratio(), theme)?, theme, figure))
}

/// Redraws a canvas as a figure over a copy of `beneath`.
pub fn draw_over(
    canvas: &HtmlCanvasElement,
    beneath: &HtmlCanvasElement,
    theme: Theme,
    figure: impl FnOnce(&Sheet),
) {
    draw(canvas, theme, |sheet| {
        let [width, height] =
            [canvas.width(), canvas.height()].map(|it| f64::from(it) * UNITS_PER_PIXEL / pixel_ratio());
        context(canvas)?
            .draw_image_with_html_canvas_element_and_dw_and_dh(beneath, 0.0, 0.0, width, height)
            .ok()?;
        figure(sheet);
        Some(())
    });
}

/// How many of the screen's pixels a canvas spans; 0 if it is hidden.
pub fn device_width(canvas: &HtmlCanvasElement) -> usize {
    (f64::from(canvas.client_width()) * pixel_ratio()).round() as usize
}

fn pixel_ratio() -> f64 {
    web_sys::window().map_or(1.0, |window| window.device_pixel_ratio())
}

struct Canvas {
    inner: CanvasBackend,
    context: CanvasRenderingContext2d,
    size: [u32; 2],
    /// Device pixels to one of plotters' units.
    scale: f64,
    /// A dashed line is hundreds of paths in one style, and setting a style is slow.
    stroke: Option<((u8, u8, u8), f64, u32)>,
}

impl Canvas {
    fn cleared(canvas: &HtmlCanvasElement, size: [u32; 2], ratio: f64, theme: Theme) -> Option<Self> {
        let [width, height] = size.map(|pixels| (f64::from(pixels) * ratio).round() as u32);
        if width == 0 || height == 0 {
            return None;
        }
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let (context, scale) = (context(canvas)?, ratio / UNITS_PER_PIXEL);
        context.reset_transform().ok()?;
        context.set_fill_style_str(&theme.hex(Ink::Paper));
        context.fill_rect(0.0, 0.0, width.into(), height.into());
        context.scale(scale, scale).ok()?;
        context.set_line_join("round");
        context.set_line_cap("round");
        let inner = CanvasBackend::with_canvas_object(canvas.clone())?;
        let size = size.map(|pixels| pixels * UNITS_PER_PIXEL as u32);
        Some(Self { inner, context, size, scale, stroke: None })
    }

    /// Where a level or upright line must lie to cover whole device pixels.
    fn snap(&self, position: i32, width: u32) -> f64 {
        let half = (f64::from(width) * self.scale).round().max(1.0) / 2.0;
        ((f64::from(position) * self.scale - half).round() + half) / self.scale
    }

    fn stretch(&self, [(left, top), (right, bottom)]: [BackendCoord; 2], image: &Image) -> Option<()> {
        thread_local! {
            static SCRATCH: Option<HtmlCanvasElement> = new_canvas();
        }
        let scratch = SCRATCH.with(Clone::clone)?;
        scratch.set_width(image.width as u32);
        scratch.set_height(image.height as u32);
        let rgba: Vec<[u8; 4]> = image.pixels.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
        let data = ImageData::new_with_u8_clamped_array(Clamped(rgba.as_flattened()), image.width as u32);
        context(&scratch)?.put_image_data(&data.ok()?, 0.0, 0.0).ok()?;
        let [x, y, width, height] = [left, top, right - left, bottom - top].map(f64::from);
        self.context.draw_image_with_html_canvas_element_and_dw_and_dh(&scratch, x, y, width, height).ok()
    }
}

pub fn new_canvas() -> Option<HtmlCanvasElement> {
    web_sys::window()?.document()?.create_element("canvas").ok()?.dyn_into().ok()
}

fn context(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

type CanvasError = <CanvasBackend as DrawingBackend>::ErrorType;
type Drawn = Result<(), DrawingErrorKind<CanvasError>>;

impl DrawingBackend for Canvas {
    type ErrorType = CanvasError;

    delegate_shapes!();

    fn get_size(&self) -> (u32, u32) {
        self.size.into()
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        let (colour, width) = (style.color(), style.stroke_width());
        let stroke = Some((colour.rgb, colour.alpha, width));
        if std::mem::replace(&mut self.stroke, stroke) != stroke {
            let (red, green, blue) = colour.rgb;
            self.context.set_stroke_style_str(&format!("rgba({red},{green},{blue},{})", colour.alpha));
            self.context.set_line_width(width.into());
        }
        let points: Vec<BackendCoord> = points.into_iter().collect();
        let (upright, level) = match points[..] {
            [from, to] => (from.0 == to.0, from.1 == to.1),
            _ => (false, false),
        };
        let place = |position, snapped| if snapped { self.snap(position, width) } else { position.into() };
        self.context.begin_path();
        for (x, y) in points {
            self.context.line_to(place(x, upright), place(y, level));
        }
        self.context.stroke();
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        self.inner.draw_text(text, style, at)
    }
}

impl Surface for Canvas {
    fn blit(&mut self, corners: [BackendCoord; 2], image: &Image) {
        self.stretch(corners, image);
    }
}
