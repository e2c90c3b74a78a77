//! The charts of a study.

mod comparison;
mod paper;
mod tuning;

pub use comparison::{differences, median_curves, seed_dots};
pub use paper::{Stripes, cost_trace, ratio_trace};
pub use tuning::{best_per_row, heat_map, sensitivity_curves};

use super::{Axis, Chart, Point, extent};
use crate::study::Opening;

/// A chart, some of whose marks stand for races.
#[derive(Clone, Debug)]
pub struct StudyChart {
    pub chart: Chart,
    pub spots: Vec<Spot>,
}

impl From<Chart> for StudyChart {
    fn from(chart: Chart) -> Self {
        Self { chart, spots: Vec::new() }
    }
}

/// A mark that can be opened as a live race.
#[derive(Clone, Debug)]
pub struct Spot {
    pub at: Point,
    pub text: String,
    pub opens: Opening,
}

/// An axis that holds `costs`: logarithmic when they are all positive and far apart.
fn cost_axis(label: &str, costs: impl IntoIterator<Item = f64>) -> Axis {
    match extent(costs) {
        Some([low, high]) if low > 0.0 && high > 30.0 * low => {
            Axis::log(label).between(low / 1.5, high * 1.5)
        }
        Some([low, high]) => {
            Axis::linear(label).between(low - 0.06 * (high - low), high + 0.06 * (high - low))
        }
        None => Axis::linear(label),
    }
}

/// An axis with one named place for each row, the first at the top; row `i` lies at `-i`.
fn rows_axis(names: impl IntoIterator<Item = String>) -> Axis {
    let ticks: Vec<(f64, String)> =
        names.into_iter().enumerate().map(|(row, name)| (-(row as f64), name)).collect();
    let bottom = 0.5 - ticks.len() as f64;
    Axis { ticks, ..Axis::default() }.between(bottom, 0.5)
}
