//! The charts of a study.

mod comparison;
mod heat_map;
mod paper;
mod search;
mod tuning;

pub(crate) use comparison::{differences, median_curves, seed_dots};
pub(crate) use heat_map::{best_per_row, heat_map};
pub(crate) use paper::{Stripes, cost_trace, ratio_trace};
pub(crate) use search::{best_by_trials, performance_profile, targets_by_trials};
pub(crate) use tuning::{against_setting, sensitivity_curves};

use serde::Serialize;

use super::key::{Mark, draw_heading};
use super::{Axis, Chart, Figure, Frame, Point, Sheet, extent};
use crate::race::Metric;
use crate::study::Opening;

/// A chart, some of whose marks stand for races.
#[derive(Clone, Debug)]
pub struct StudyChart {
    /// What is drawn.
    pub chart: Chart,
    /// The marks that open as races.
    pub spots: Vec<Spot>,
    /// In place of spots, where there would be too many.
    pub lattice: Option<Lattice>,
    /// What its colours stand for.
    key: Vec<(Mark, String)>,
}

/// The words for the cells that fill a dense heat map.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Lattice {
    /// From the left.
    pub columns: Vec<String>,
    /// From the top.
    pub rows: Vec<String>,
    /// Row by row.
    pub scores: Vec<String>,
}

impl StudyChart {
    /// Draws the chart and its key, and tells where the data went.
    pub fn plot(&self, sheet: &Sheet) -> Frame {
        if self.key.is_empty() {
            return self.chart.plot(sheet);
        }
        Chart { title: String::new(), ..self.chart.clone() }.plot(&draw_heading(
            sheet,
            &self.chart.title,
            &self.key,
        ))
    }
}

impl Figure for StudyChart {
    fn draw(&self, sheet: &Sheet) {
        self.plot(sheet);
    }
}

impl From<Chart> for StudyChart {
    fn from(chart: Chart) -> Self {
        Self { chart, spots: Vec::new(), lattice: None, key: Vec::new() }
    }
}

/// A mark that can be opened as a live race.
#[derive(Clone, Debug)]
pub struct Spot {
    /// In the chart's own units.
    pub at: Point,
    /// What it is, for a pointer that rests on it.
    pub text: String,
    /// Its race.
    pub opens: Opening,
}

/// An axis that holds `scores`, written as the tables write them.
fn score_axis(label: &str, metric: Metric, scores: impl IntoIterator<Item = f64>) -> Axis {
    Axis { percent: metric == Metric::Accuracy, ..cost_axis(label, scores) }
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
