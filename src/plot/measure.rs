//! Any measure of a race, as a chart.

use super::race::divergence;
use super::{Axis, Chart, Ink, Note, Pen, Point, Series, Timeline};
use crate::race::{Measure, Race, Reading};

/// What a measure's chart has a line for. A measure without layers always has one for each racer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lines {
    /// Each racer, over time.
    #[default]
    Racers,
    /// Each layer of the racer at this place, over time.
    Layers(usize),
    /// Each racer's latest reading, against depth.
    Depth,
}

/// The race must have recorded the measure. A racer that has no readings has no line.
pub fn measure_chart(race: &Race, measure: &Measure, lines: Lines, timeline: &Timeline) -> Chart {
    let labels = race.experiment().racer_labels();
    let readings = |racer: usize, measure| race.racers()[racer].history().readings(measure);
    let over_time = |racer: usize, measure, label: &str, pen, layer: Option<usize>| {
        let point = |it: &Reading| [it.step as f64, layer.map_or(it.value, |layer| it.layers[layer])];
        let line = Series::line(label, pen, readings(racer, measure).iter().map(point).collect());
        timeline.place(race, racer, Series { stopped: race.racers()[racer].diverged_at().is_some(), ..line })
    };
    let measured = (0..labels.len()).filter(|&racer| !readings(racer, measure).is_empty());
    let (mut chart, mut bounds) = (Chart { x: timeline.axis(race), ..Chart::default() }, Vec::new());
    let mark_events = |chart: &mut Chart, racer: usize| {
        let (ink, line) = (Ink::Racer(racer), chart.series.last().map_or(Vec::new(), |it| it.line.clone()));
        let last = line.iter().rfind(|point| point[1].is_finite());
        if let (Some(step), Some(&at)) = (race.racers()[racer].diverged_at(), last) {
            chart.notes.push(Note { at, text: divergence(&labels[racer], step), ink });
        }
        chart.mark_changes(&race.racers()[racer].entry().edits, ink, &line, |step| {
            timeline.x(race, racer, step)
        });
    };
    let depth = race.problem().layers().len();
    match if measure.has_layers { lines } else { Lines::Racers } {
        Lines::Racers => {
            for racer in measured {
                let (label, pen) = (&labels[racer], Pen { width: 1.6, ..Pen::racer(racer) });
                chart.series.push(over_time(racer, measure, label, pen, None));
                mark_events(&mut chart, racer);
                if let Some(bound) = measure.bound().filter(|bound| !readings(racer, bound).is_empty()) {
                    let pen = Pen::new(pen.ink, 1.2).dashed();
                    let owner = if labels.len() == 1 { String::new() } else { format!("{label} ") };
                    bounds.push(over_time(racer, bound, &(owner + &bound.title), pen, None));
                }
            }
        }
        Lines::Layers(racer) if readings(racer, measure).is_empty() => {}
        Lines::Layers(racer) => {
            for layer in 0..depth {
                let pen = Pen::new(Ink::Racer(racer), 1.6)
                    .faded(1.0 - 0.8 * (depth - 1 - layer) as f64 / depth as f64);
                let line = over_time(racer, measure, &format!("layer {}", layer + 1), pen, Some(layer));
                chart.series.push(Series { stopped: false, ..line });
            }
            mark_events(&mut chart, racer);
        }
        Lines::Depth => {
            chart.x = Axis::counting("layer").between(0.8, depth as f64 + 0.2);
            for racer in measured {
                let latest = readings(racer, measure).last().map_or(&[][..], |reading| &reading.layers);
                let dots: Vec<Point> =
                    (1..).zip(latest).map(|(layer, &value)| [f64::from(layer), value]).collect();
                let stop = race.racers()[racer].diverged_at().map_or("", |_| " (diverged)");
                let line = Series::line(&format!("{}{stop}", labels[racer]), Pen::racer(racer), dots.clone());
                chart.series.push(Series { dots, ..line });
            }
        }
    }
    // A bound soars as a schedule ends, so only its lowest point has to be in view.
    let lowest =
        |bound: &Series| bound.line.iter().map(|point| point[1]).reduce(f64::min).into_iter().collect();
    let heights = |series: &Series| series.line.iter().map(|point| point[1]).collect();
    let shown: Vec<Vec<f64>> = chart.series.iter().map(heights).chain(bounds.iter().map(lowest)).collect();
    chart.y = if measure.is_share {
        // On less than its whole range, luck would look like learning. A zoom asks for the detail.
        let close = Axis::fitted("", &shown, Some(false)).range.filter(|_| timeline.is_zoomed(race));
        let [low, high] = close.filter(|[low, high]| low < high).unwrap_or([0.0, 1.0]);
        Axis { percent: true, ..Axis::linear(&measure.title) }.between(low, high.min(1.0))
    } else {
        Axis::fitted(&measure.title, &shown, None)
    };
    chart.series.extend(bounds);
    chart
}
