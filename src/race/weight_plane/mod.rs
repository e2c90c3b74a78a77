//! A network's own landscape: its training cost over a plane of weights, and the racers' trails seen on that plane.
//!
//! ```
//! use magrad::experiment::Link;
//! use magrad::race::{Race, Recording, Survey, Through};
//!
//! let link = Link::parse("steps=200&hidden=8&opt=adam&opt=sgd")?;
//! let mut race = Race::new(link.experiment, Recording::Everything)?;
//! race.finish();
//! let plane = Survey::new(&race, Through::Racers([0, 1]))?.finish()?;
//! println!("{}", plane.line_sentence());
//! # Ok::<(), magrad::Error>(())
//! ```

mod geometry;
mod survey;
#[cfg(test)]
mod tests;

pub use survey::Survey;

use serde::{Deserialize, Serialize};

use crate::number::{grouped, rounded};
use crate::problem::Window;

/// Which plane to take. Racers are given by their places in the race, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Through {
    /// Through two racers and the first one's start. The line runs between the two.
    Racers([usize; 2]),
    /// Through one racer, along the two main directions of its path. The line runs from its start to it.
    Path(usize),
}

impl Through {
    /// The racers that set the plane.
    pub fn racers(&self) -> &[usize] {
        match self {
            Self::Racers(pair) => pair,
            Self::Path(racer) => std::slice::from_ref(racer),
        }
    }
}

/// The costs on a plane and on a line. A place on the plane is a distance in weights along each of two directions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightPlane {
    /// Which plane it is.
    pub through: Through,
    /// The race's step.
    pub step: u64,
    /// The training points that every cost is taken on.
    pub sample_len: usize,
    /// The part of the plane that was measured.
    pub window: Window,
    /// The cost at the points of a square grid that reaches the window's edges, in rows from the bottom up.
    pub costs: Vec<Vec<f64>>,
    /// One for each racer.
    pub trails: Vec<ProjectedTrail>,
    /// The cost at evenly spaced points of the line, both ends included.
    pub line: Vec<f64>,
}

/// A racer's path, as it falls on the plane.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProjectedTrail {
    /// The racer's name.
    pub label: String,
    /// From its start to where it is; none if it is left out.
    pub places: Vec<[f64; 2]>,
    /// The share of the path's variance that lies along the plane, unless it has none.
    pub share: Option<f64>,
    /// Why it has no place on this plane, if it has none.
    pub left_out: Option<String>,
}

impl ProjectedTrail {
    /// Its name, and how much of it lies in the plane. That is rounded down, so that 100% means all of it.
    pub(crate) fn caption(&self) -> String {
        const ROUNDING: f64 = 1e-4;
        match (self.share, &self.left_out) {
            (Some(share), _) => {
                format!("{}: {}% in the plane", self.label, (100.0 * share + ROUNDING).floor())
            }
            (None, Some(_)) => format!("{}: left out", self.label),
            (None, None) => format!("{}: has not moved", self.label),
        }
    }
}

impl WeightPlane {
    /// The cost at a place in the window, from the four grid points around it.
    pub fn cost_at(&self, at: [f64; 2]) -> f64 {
        let cells = (self.costs.len() - 1) as f64;
        let [(column, across), (row, up)] = [0, 1].map(|axis| {
            let position = cells * (at[axis] - self.window.range(axis)[0]) / self.window.size[axis];
            let before = position.floor().clamp(0.0, cells - 1.0);
            (before as usize, position - before)
        });
        let on_row = |costs: &[f64]| (1.0 - across) * costs[column] + across * costs[column + 1];
        (1.0 - up) * on_row(&self.costs[row]) + up * on_row(&self.costs[row + 1])
    }

    /// What stands at each end of the line.
    pub(crate) fn line_ends(&self) -> [&str; 2] {
        match self.through {
            Through::Racers(pair) => pair.map(|racer| self.trails[racer].label.as_str()),
            Through::Path(racer) => ["the start", &self.trails[racer].label],
        }
    }

    /// What the line shows. A rise shows only that this one way is uphill, so it never says that basins differ.
    pub fn line_sentence(&self) -> String {
        let ([from, to], ends) = (self.line_ends(), [self.line[0], self.line[self.line.len() - 1]]);
        if !self.line.iter().all(|cost| cost.is_finite()) {
            return format!("On the straight line from {from} to {to}, the cost is too large to compute.");
        }
        let peak = self.line.iter().copied().fold(f64::MIN, f64::max);
        let [first, last, higher_end, peak] =
            [ends[0], ends[1], ends[0].max(ends[1]), peak].map(|it| rounded(it, 3));
        let flat = format!("is no higher than {higher_end} at any of the {} points tried", self.line.len());
        let finding = match (self.through, peak == higher_end) {
            (Through::Racers(_), true) => format!("{flat}, which is what one basin would give"),
            (Through::Path(_), true) => flat,
            (_, false) => format!("rises to {peak}. A curved path between them may stay lower"),
        };
        format!("On the straight line from {from} ({first}) to {to} ({last}), the cost {finding}.")
    }

    /// What the costs are, and who is left out.
    pub(crate) fn note(&self) -> String {
        let (step, points) = (grouped(self.step), grouped(self.sample_len as u64));
        let method = format!(
            "Step {step}; costs are on {points} training points. Where a trail leaves the plane, the cost under it is not the racer’s."
        );
        let left_out = self
            .trails
            .iter()
            .filter_map(|it| Some(format!(" {} is left out: it {}.", it.label, it.left_out.as_ref()?)));
        left_out.fold(method, |note, sentence| note + &sentence)
    }
}
