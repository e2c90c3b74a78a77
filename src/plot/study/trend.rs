//! A score against one setting, with a line for each racer.

use super::tuning::setting_axis;
use super::{Spot, StudyChart, cost_axis};
use crate::number::shortest;
use crate::plot::{Chart, Pen, Series};
use crate::race::Metric;
use crate::study::stats::Spread;
use crate::study::{Trend, Trial};

/// The median of what `read` gives, which is a score of `metric` called `label`, over the middle 90% of the seeds.
pub fn against_setting(
    trend: &Trend,
    label: &str,
    metric: Metric,
    read: fn(&Trial) -> Option<Spread>,
) -> StudyChart {
    let trials = trend.curves.iter().flat_map(|curve| &curve.sensitivity.trials);
    let (x, place) = setting_axis(&trend.over, &trend.curves);
    // A run that blows up goes off the top instead of flattening the rest.
    let y =
        cost_axis(label, trials.filter(|trial| trial.is_sound).filter_map(|trial| Some(read(trial)?.median)));
    let mut drawn = StudyChart::from(Chart { title: format!("Median {label}"), x, y, ..Chart::default() });
    for curve in &trend.curves {
        let mut series = Series::line(&curve.name, Pen::racer(curve.racer), Vec::new());
        for (trial, score) in curve.sensitivity.trials.iter().filter_map(|trial| Some((trial, read(trial)?)))
        {
            let at = [place(trial.value), score.median];
            series.line.push(at);
            series.band.push([at[0], score.p05, score.p95]);
            let text = format!(
                "{}, {} {}: {}",
                curve.name,
                trend.over,
                shortest(trial.value),
                metric.text(score.median)
            );
            drawn.spots.push(Spot { at, text, opens: curve.sensitivity.opening(trial, trend.seeds[0]) });
        }
        drawn.chart.series.push(Series { dots: series.line.clone(), ..series });
    }
    drawn
}
