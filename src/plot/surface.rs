//! What a plotters back end must add to carry a [`Sheet`](super::Sheet), and how shapes reach it.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters_backend::{BackendCoord, DrawingErrorKind};

use super::Image;

/// A plotters back end that can stretch a whole bitmap in one go.
pub trait Surface: DrawingBackend {
    fn blit(&mut self, corners: [BackendCoord; 2], image: &Image);
}

pub(super) enum Shape<'a> {
    Line(Vec<BackendCoord>, Option<[u32; 2]>),
    Polygon(Vec<BackendCoord>),
    Rect([BackendCoord; 2]),
    Dot(BackendCoord, u32),
    Image([BackendCoord; 2], &'a Image),
}

/// Hides the back end's type, so that the chart code is compiled once.
pub(super) trait Painter {
    fn paint(&self, shape: Shape, style: ShapeStyle);
    fn write(&self, text: &str, style: &TextStyle, at: BackendCoord);
}

// Neither a string nor a canvas can fail in a way that a chart could mend, so errors are dropped.
impl<S: Surface> Painter for DrawingArea<S, Shift> {
    fn paint(&self, shape: Shape, style: ShapeStyle) {
        let _ = match shape {
            Shape::Line(points, None) => self.draw(&PathElement::new(points, style)),
            Shape::Line(points, Some([dash, gap])) => {
                self.draw(&DashedPathElement::new(points.iter().copied(), dash, gap, style))
            }
            Shape::Polygon(points) => self.draw(&Polygon::new(points, style)),
            Shape::Rect(corners) => self.draw(&Rectangle::new(corners, style)),
            Shape::Dot(centre, radius) => self.draw(&Circle::new(centre, radius, style)),
            Shape::Image(corners, image) => self.draw(&Stretched { corners, image }),
        };
    }

    fn write(&self, text: &str, style: &TextStyle, at: BackendCoord) {
        let _ = self.draw_text(text, style, at);
    }
}

/// The plotters element for an image between two corners.
struct Stretched<'a> {
    corners: [BackendCoord; 2],
    image: &'a Image,
}

impl<'a> PointCollection<'a, BackendCoord> for &'a Stretched<'_> {
    type Point = &'a BackendCoord;
    type IntoIter = &'a [BackendCoord];

    fn point_iter(self) -> Self::IntoIter {
        &self.corners
    }
}

impl<S: Surface> Drawable<S> for Stretched<'_> {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        _: I,
        surface: &mut S,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<S::ErrorType>> {
        surface.blit(self.corners, self.image);
        Ok(())
    }
}

/// The methods that a [`Surface`] leaves to the plotters back end in its field `inner`.
macro_rules! delegate_shapes {
    () => {
        fn ensure_prepared(&mut self) -> Drawn {
            self.inner.ensure_prepared()
        }

        fn present(&mut self) -> Drawn {
            self.inner.present()
        }

        fn draw_pixel(&mut self, at: BackendCoord, colour: plotters_backend::BackendColor) -> Drawn {
            self.inner.draw_pixel(at, colour)
        }

        fn draw_rect<S: BackendStyle>(
            &mut self,
            from: BackendCoord,
            to: BackendCoord,
            style: &S,
            fill: bool,
        ) -> Drawn {
            self.inner.draw_rect(from, to, style, fill)
        }

        fn draw_circle<S: BackendStyle>(
            &mut self,
            at: BackendCoord,
            radius: u32,
            style: &S,
            fill: bool,
        ) -> Drawn {
            self.inner.draw_circle(at, radius, style, fill)
        }

        fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
            &mut self,
            points: I,
            style: &S,
        ) -> Drawn {
            self.inner.fill_polygon(points, style)
        }
    };
}
pub(crate) use delegate_shapes;
