//! Points painted on the unit square.

use super::{Dataset, Table};
use crate::{Result, refuse};

/// The most points that a painting holds.
pub const MAX_PAINTED_POINTS: usize = 4000;
/// The most classes that it has.
pub const MAX_PAINTED_CLASSES: u8 = 4;

/// A point on a 256 × 256 grid, so that it takes three bytes in a link. `x2` runs upwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaintedPoint {
    /// Rightwards, from 0 to 255.
    pub x1: u8,
    /// Upwards, from 0 to 255.
    pub x2: u8,
    /// From 0.
    pub class: u8,
}

impl PaintedPoint {
    /// The grid point nearest to a place in the unit square.
    pub fn near([x1, x2]: [f32; 2], class: u8) -> Self {
        Self { x1: (x1 * 256.0) as u8, x2: (x2 * 256.0) as u8, class }
    }

    /// Where it is in the unit square.
    pub fn place(self) -> [f32; 2] {
        [self.x1, self.x2].map(|cell| (f32::from(cell) + 0.5) / 256.0)
    }
}

pub(super) fn table_of(points: &[PaintedPoint]) -> Result<Table> {
    let Some(last_class) = points.iter().map(|point| point.class).max() else {
        refuse!("`problem=painted` needs at least one point; paint some on the target");
    };
    let dataset = Dataset {
        name: "Painted points".into(),
        features: vec!["x1".into(), "x2".into()],
        label: "class".into(),
        classes: (0..=last_class.max(1)).map(|class| format!("class {class}")).collect(),
        x: points.iter().flat_map(|point| point.place()).collect(),
        y: points.iter().map(|point| f32::from(point.class)).collect(),
    };
    Table::with_packed(dataset, None)
}
