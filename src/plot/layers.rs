//! What each racer's steps do to one layer, over time.

use super::{Axis, Chart, Pen, Series};
use crate::race::{LayerStep, Race};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    EffectiveStepSize,
    GradientNorm,
}

impl Measure {
    pub const ALL: [Self; 2] = [Self::EffectiveStepSize, Self::GradientNorm];

    pub fn name(self) -> &'static str {
        match self {
            Self::EffectiveStepSize => "effective step size",
            Self::GradientNorm => "gradient norm",
        }
    }

    pub fn of(self, layer: &LayerStep) -> Option<f64> {
        match self {
            Self::EffectiveStepSize => layer.effective_step_size(),
            Self::GradientNorm => Some(layer.gradient_norm),
        }
    }
}

/// A line for each racer, with `selected` drawn boldest and last. Both axes are logarithmic, since
/// the methods differ most in the first steps and by orders of magnitude.
pub fn layer_chart(race: &Race, layer: usize, measure: Measure, selected: usize) -> Chart {
    let labels = race.experiment().racer_labels();
    let mut series = Vec::new();
    for (index, racer) in race.racers().iter().enumerate() {
        let samples = racer.history().layer_samples().iter();
        let line =
            samples.map(|sample| [sample.step as f64, measure.of(&sample.layers[layer]).unwrap_or(f64::NAN)]);
        let pen = if index == selected { Pen::racer(index) } else { Pen { width: 1.2, ..Pen::racer(index) } };
        series.push(Series::line(&labels[index], pen, averaged(&line.collect::<Vec<_>>())));
    }
    let boldest = series.remove(selected);
    series.push(boldest);
    let x = Axis::log("step").between(1.0, race.step().max(10) as f64);
    Chart { title: measure.name().into(), x, y: Axis::log(""), series, ..Chart::default() }
}

/// A logarithmic axis crowds the late steps into a band of noise, so close neighbours become their mean.
fn averaged(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    const BINS_PER_DECADE: f64 = 20.0;
    let bin = |point: &[f64; 2]| (BINS_PER_DECADE * libm::log10(point[0])).floor();
    let mean = |close: &[[f64; 2]]| {
        [0, 1].map(|axis| close.iter().map(|point| point[axis]).sum::<f64>() / close.len() as f64)
    };
    points.chunk_by(|a, b| bin(a) == bin(b)).map(mean).collect()
}
