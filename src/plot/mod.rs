//! Charts and maps, drawn by plotters on a canvas or as SVG.
//!
//! ```
//! use magrad::plot::{Axis, Chart, Pen, Series, Theme, svg};
//!
//! let chart = Chart {
//!     x: Axis::counting("step"),
//!     y: Axis::log("cost"),
//!     series: vec![Series::line("Adam", Pen::racer(0), vec![[1.0, 0.7], [2.0, 0.4], [3.0, 0.1]])],
//!     ..Chart::default()
//! };
//! assert!(svg(&chart, [640, 360], Theme::default()).contains("Adam"));
//! ```

mod axis;
mod board;
mod chart;
mod clip;
mod contour;
mod cost_scale;
mod film;
mod font;
mod gallery;
mod key;
mod labels;
mod landscape;
pub(crate) mod layers;
mod layout;
mod map;
pub mod measure;
mod notes;
mod panels;
mod poster;
pub mod race;
pub(crate) mod raster;
mod reading;
mod scene;
pub(crate) mod search;
mod sheet;
pub mod study;
pub(crate) mod surface;
mod svg;
mod terrain;
mod theme;
mod timeline;
mod units;
pub(crate) mod view;
mod weight_plane;

pub use axis::{Axis, Frame, Scale, extent};
pub use board::Board;
pub use chart::{Cell, Chart, Guide, Note, Series};
pub use contour::contours;
pub(crate) use contour::smoothed;
pub(crate) use film::Film;
pub use film::Parts;
pub use gallery::Gallery;
pub use key::Titled;
pub use landscape::{LandscapeMap, Trail};
pub use map::Map;
pub(crate) use panels::Panels;
pub use poster::Poster;
pub use raster::Lettering;
pub use reading::Reading;
pub(crate) use scene::BLANK;
pub use scene::Scene;
pub use sheet::{Align, Figure, Image, Point, Rect, Sheet, TextStyle, UNITS_PER_PIXEL};
pub(crate) use surface::Surface;
pub use svg::svg;
pub use terrain::{Heights, Terrain};
pub use theme::{Dash, Ink, Palette, Pen, Rgb, Theme};
pub(crate) use theme::{mix, ramp};
pub use timeline::{Along, Timeline};
pub(crate) use units::UNITS_PER_PAGE;
pub use units::{Unit, UnitMaps};
pub use weight_plane::WeightPlaneFigure;
