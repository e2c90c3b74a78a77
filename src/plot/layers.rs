//! What each racer's steps do to one layer, over time.

use super::race::divergence;
use super::{Axis, Chart, Note, Pen, Series};
use crate::race::{Measure, Race};

/// The measures that Inside a step shows for one layer.
pub(crate) fn layer_measures() -> [&'static Measure; 2] {
    ["effective_step_size", "gradient_norm"].map(|name| Measure::named(name).expect("it is in the table"))
}

/// A line for each racer, with `selected` drawn boldest and last. Both axes are logarithmic, since
/// the methods differ most in the first steps and by orders of magnitude.
pub(crate) fn layer_chart(race: &Race, layer: usize, measure: &Measure, selected: usize) -> Chart {
    let labels = race.experiment().racer_labels();
    let (mut chart, mut series) = (Chart::default(), Vec::new());
    for (index, racer) in race.racers().iter().enumerate() {
        let readings = racer.history().readings(measure).iter();
        let line = readings.map(|reading| [reading.step as f64, reading.layers[layer]]);
        let pen = if index == selected { Pen::racer(index) } else { Pen { width: 1.2, ..Pen::racer(index) } };
        let (line, stop) = (averaged(&line.collect::<Vec<_>>()), racer.diverged_at());
        if let (Some(step), Some(&at)) = (stop, line.iter().rfind(|point| point[1] > 0.0)) {
            chart.notes.push(Note { at, text: divergence(&labels[index], step), ink: pen.ink });
        }
        chart.mark_changes(&racer.entry().edits, pen.ink, &line, |step| step);
        series.push(Series { stopped: stop.is_some(), ..Series::line(&labels[index], pen, line) });
    }
    let boldest = series.remove(selected);
    series.push(boldest);
    let x = Axis::log("step").between(1.0, race.step().max(10) as f64);
    Chart { title: measure.title.to_string(), x, y: Axis::log(""), series, ..chart }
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
