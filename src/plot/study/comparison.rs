//! Racers over many seeds: curves, final costs and paired differences.

use super::{Spot, StudyChart, rows_axis, score_axis};
use crate::plot::{Axis, Chart, Guide, Ink, Note, Pen, Series, extent};
use crate::race::Metric;
use crate::study::{Comparison, Count, Pair, Standing};

/// Beyond this many seeds, dots only hide each other; the tables and exports hold them all.
const MOST_DOTS: usize = 500;

/// Each racer's median score over the run, in a band of the middle 90% of seeds.
pub fn median_curves(comparison: &Comparison) -> StudyChart {
    let running = comparison.judge.running();
    let x_of = |racer: &Standing, step: f64| match comparison.count {
        Count::Steps => step,
        Count::Gradients => {
            let next = racer.curve.partition_point(|point| (point.step as f64) < step);
            racer.curve.get(next).map_or(f64::INFINITY, |point| point.gradients * step / point.step as f64)
        }
        Count::Seconds => step * racer.seconds_per_step,
    };
    let series = |racer: &Standing| {
        let points = || racer.curve.iter().map(|point| (x_of(racer, point.step as f64), point.score));
        let line = points().map(|(x, score)| [x, score.median]).collect();
        let band = points().map(|(x, score)| [x, score.p05, score.p95]).collect();
        Series { band, ..Series::line(&racer.name, Pen::racer(racer.entrant.racer), line) }
    };
    // An early spike would flatten everything after it, so it runs off the top.
    let after_start = comparison.racers.iter().flat_map(|racer| {
        let start_ends = (racer.steps / 20).max(300.min(racer.steps / 4));
        let later = racer.curve.iter().filter(move |point| point.step >= start_ends);
        let lowest = racer.curve.iter().map(|point| point.score.median).reduce(f64::min);
        let ends = [racer.curve[0].score.median, racer.curve[racer.curve.len() - 1].score.p05];
        later.map(|point| point.score.median).chain(ends).chain(lowest)
    });
    let y = score_axis(&running.label(), running.metric, after_start);
    let spike = |racer: &Standing| {
        let finite = racer.curve.iter().filter(|point| point.score.median.is_finite());
        let peak = finite.max_by(|a, b| a.score.median.total_cmp(&b.score.median))?;
        let (at, ink) = ([x_of(racer, peak.step as f64), peak.score.median], Ink::Racer(racer.entrant.racer));
        let text = format!("{} rises to {}", racer.name, running.metric.text(at[1]));
        (at[1] > y.range?[1]).then_some(Note { at, text, ink })
    };
    let x = match comparison.count {
        Count::Steps => Axis::counting("step"),
        Count::Gradients => Axis::counting("gradient evaluations"),
        Count::Seconds => Axis::linear("seconds"),
    };
    // The mean bends a curve where the first steps drop out of it, which would pass for the optimizer's doing.
    let title = match running.metric {
        Metric::Train => "Mean of the last 100 steps: median, and the middle 90% of seeds",
        _ => "Median, and the middle 90% of seeds",
    };
    let mut chart = Chart {
        title: title.into(),
        x,
        notes: comparison.racers.iter().filter_map(spike).collect(),
        y,
        series: comparison.racers.iter().map(series).collect(),
        guides: comparison.judge.target.iter().map(|&target| Guide::level(target, "target")).collect(),
        ..Chart::default()
    };
    for racer in &comparison.racers {
        chart.mark_changes(&racer.edits, Ink::Racer(racer.entrant.racer), &series(racer).line, |step| {
            x_of(racer, step)
        });
    }
    chart.into()
}

/// A dot for each seed's score, in a row for each racer.
pub fn seed_dots(comparison: &Comparison) -> StudyChart {
    let racers = &comparison.racers;
    let scores = racers.iter().flat_map(|racer| racer.scores.iter().copied());
    let x = score_axis(&comparison.judge.label(), comparison.judge.metric, scores);
    let right_edge = x.range.map_or(1.0, |[_, high]| high);
    let y = rows_axis(racers.iter().map(|racer| racer.name.clone()));
    let mut drawn =
        StudyChart::from(Chart { title: "Where each seed ends".into(), x, y, ..Chart::default() });
    for (row, racer) in racers.iter().enumerate() {
        let (level, ink) = (-(row as f64), Ink::Racer(racer.entrant.racer));
        let mut dots = Vec::new();
        for (index, (&score, &seed)) in racer.scores.iter().zip(&comparison.seeds).enumerate().take(MOST_DOTS)
        {
            // Multiples of the golden ratio spread any number of dots evenly across the row.
            let at = [score, level + 0.5 * ((index as f64 * 0.618_034 + 0.5).fract() - 0.5)];
            let text = format!("{}, seed {seed}: {}", racer.name, comparison.judge.metric.text(score));
            drawn.spots.push(Spot { at, text, opens: comparison.opening(seed) });
            dots.push(at);
        }
        let median = [-0.34, 0.34].map(|offset| [racer.score.median, level + offset]);
        drawn.chart.series.push(Series { pen: Pen::new(ink, 2.2).faded(0.85), dots, ..Series::default() });
        drawn.chart.series.push(Series::line("", Pen::new(Ink::Text, 1.5), median.into()));
        let (unscored, metric) =
            (racer.scores.iter().filter(|score| score.is_infinite()).count(), comparison.judge.metric);
        if unscored > 0 {
            let text = format!("{unscored} {}", metric.text(metric.worst()));
            drawn.chart.notes.push(Note { at: [right_edge, level], text, ink });
        }
    }
    drawn
}

/// The pairs that hold the racer `subject`, each as `subject` minus the other.
pub fn differences(comparison: &Comparison, subject: usize) -> StudyChart {
    let oriented = |pair: &Pair| {
        let (median, interval) = (pair.difference.median, pair.difference.interval);
        match pair.first == subject {
            true => (&comparison.racers[pair.second], [interval.low, median, interval.high]),
            false => (&comparison.racers[pair.first], [-interval.high, -median, -interval.low]),
        }
    };
    let rows: Vec<_> = comparison.pairs.iter().filter(|pair| pair.involves(subject)).map(oriented).collect();
    let [low, high] = extent(rows.iter().flat_map(|(_, ends)| *ends).chain([0.0])).unwrap_or_default();
    let margin = if high > low { 0.08 * (high - low) } else { 1.0 };
    let [low, high] = [low - margin, high + margin];
    let series = |(row, (other, [from, median, to])): (usize, &(&Standing, [f64; 3]))| {
        let level = -(row as f64);
        // An end without a bound runs to the edge of the chart.
        let line = [from, to].map(|end| [end.clamp(low, high), level]);
        let pen = Pen::new(Ink::Racer(other.entrant.racer), 2.6);
        Series { dots: vec![[*median, level]], ..Series::line("", pen, line.into()) }
    };
    let name = &comparison.racers[subject].name;
    let side = if comparison.judge.metric.badness(1.0) > 0.0 { "below" } else { "above" };
    let chart = Chart {
        title: format!("{name} minus each other racer"),
        x: Axis::linear(&format!("median and 95% interval; {side} 0, {name} is better")).between(low, high),
        y: rows_axis(rows.iter().map(|(other, _)| other.name.clone())),
        series: rows.iter().enumerate().map(series).collect(),
        guides: vec![Guide::upright(0.0)],
        ..Chart::default()
    };
    chart.into()
}
