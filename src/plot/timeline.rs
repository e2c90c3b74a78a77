//! The horizontal axis that a race's charts share.

use super::{Axis, Series};
use crate::optimizer::Counts;
use crate::race::{Race, Racer};

/// What a race is plotted against.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Along {
    /// The step.
    #[default]
    Steps,
    /// The gradients that a racer has taken.
    Gradients,
    /// With the seconds a step of each racer that has been timed. The rest are left out.
    Seconds(Vec<f64>),
    /// The examples that a racer has seen, each as often as it was evaluated.
    Examples,
}

/// Where each racer's steps go across a chart, and which of them are in view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// Its unit.
    pub along: Along,
    /// A logarithmic axis begins at step 1.
    pub log: bool,
    /// The step at the right edge; by default the last.
    pub until: Option<u64>,
    /// The part to show instead, in the axis's own unit.
    pub zoom: Option<[f64; 2]>,
}

impl Timeline {
    /// The steps from 0 to `step`.
    pub fn until(step: u64) -> Self {
        Self { until: Some(step), ..Self::default() }
    }

    /// A range as a [`Self::zoom`]: within the race and in whole counts. Nothing if it holds all the race, or none.
    pub(crate) fn zoom_to(&self, race: &Race, [from, to]: [f64; 2]) -> Option<[f64; 2]> {
        let [start, end] = self.range_until(race, race.experiment().steps);
        let is_whole = !matches!(self.along, Along::Seconds(_));
        let [from, to] = if is_whole { [from.floor(), to.ceil()] } else { [from, to] };
        let part = [from.max(start), to.min(end)];
        (part[0] < part[1] && part != [start, end]).then_some(part)
    }

    pub(super) fn is_zoomed(&self, race: &Race) -> bool {
        self.zoomed_range(race).is_some()
    }

    /// Where a racer's step goes.
    pub(super) fn x(&self, race: &Race, place: usize, step: f64) -> f64 {
        let racer = &race.racers()[place];
        match &self.along {
            Along::Steps => step,
            Along::Gradients => count_by(racer, step, |counts| counts.gradients, 1),
            Along::Examples => count_by(racer, step, |counts| counts.examples, racer.problem().batch()),
            Along::Seconds(seconds) => step * seconds.get(place).unwrap_or(&f64::NAN),
        }
    }

    pub(super) fn axis(&self, race: &Race) -> Axis {
        let axis = match self.along {
            Along::Steps => Axis::counting("step"),
            Along::Gradients => Axis::counting("gradient evaluations"),
            Along::Examples => Axis::counting("examples seen"),
            Along::Seconds(_) => Axis::linear("seconds on this device"),
        };
        let [from, to] =
            self.zoomed_range(race).unwrap_or_else(|| self.range_until(race, self.last_step(race)));
        Axis { log: self.log, ..axis }.between(from, to)
    }

    /// About how many of a racer's steps are in view.
    pub(super) fn steps_in_view(&self, race: &Race, racer: usize) -> u64 {
        let steps = race.experiment().steps as f64;
        match self.zoomed_range(race) {
            Some([from, to]) => ((to - from) * steps / self.x(race, racer, steps)) as u64,
            None => self.last_step(race),
        }
    }

    /// Moves a racer's series from steps to this axis. A zoom keeps the points in view, and one on each side.
    pub(super) fn place(&self, race: &Race, racer: usize, mut series: Series) -> Series {
        let points = series.line.iter_mut().chain(&mut series.dots).map(|[x, _]| x);
        let band = series.band.iter_mut().map(|[x, ..]| x);
        points.chain(band).chain(series.covers.as_flattened_mut()).for_each(|x| *x = self.x(race, racer, *x));
        if let Some([from, to]) = self.zoomed_range(race) {
            let places: Vec<f64> = series.data().map(|datum| datum.x).collect();
            let first = places.partition_point(|&x| x <= from).saturating_sub(1);
            let end = places.partition_point(|&x| x < to) + 1;
            series.line = series.line.into_iter().take(end).skip(first).collect();
            series.band = series.band.into_iter().take(end).skip(first).collect();
            series.covers = series.covers.into_iter().take(end).skip(first).collect();
        }
        series
    }

    fn zoomed_range(&self, race: &Race) -> Option<[f64; 2]> {
        self.zoom_to(race, self.zoom?)
    }

    fn last_step(&self, race: &Race) -> u64 {
        self.until.unwrap_or(race.experiment().steps)
    }

    fn range_until(&self, race: &Race, step: u64) -> [f64; 2] {
        let places = |step: u64| (0..race.racers().len()).map(move |racer| self.x(race, racer, step as f64));
        [places(self.log.into()).fold(f64::INFINITY, f64::min), places(step).fold(0.0, f64::max)]
    }
}

/// One of a racer's counts by `step`. For steps still to come, it expects its mean so far, or at first its usual
/// number of gradients, each of which adds `per_gradient`.
fn count_by(racer: &Racer, step: f64, count: fn(Counts) -> u64, per_gradient: usize) -> f64 {
    let (taken, by) = (racer.step().min(step as u64), |step| count(racer.history().counts_at(step)) as f64);
    let pace = match racer.step() {
        _ if racer.is_finished() && step > racer.step() as f64 => 0.0,
        0 => f64::from(racer.entry().optimizer.gradients_per_step()) * per_gradient as f64,
        steps if taken < steps => by(taken + 1) - by(taken),
        // Rounded, so that the axis holds still while the race runs.
        steps => (4.0 * by(steps) / steps as f64).ceil() / 4.0,
    };
    by(taken) + (step - taken as f64) * pace
}
