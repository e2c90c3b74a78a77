//! Scores against one setting, in a sweep and untuned.

use super::{Spot, StudyChart, cost_axis, score_axis};
use crate::number::shortest;
use crate::plot::{Axis, Chart, Note, Pen, Series, extent};
use crate::race::Metric;
use crate::study::stats::{Spread, median};
use crate::study::{Curve, Scale, Sweep, Trend, Trial, setting_label};

/// An axis for the values that `curves` try of a setting, and where on it a value lies.
fn setting_axis(setting: &str, curves: &[Curve]) -> (Axis, impl Fn(f64) -> f64 + use<>) {
    let trials = || curves.iter().flat_map(|curve| &curve.sensitivity.trials);
    let scale = curves[0].sensitivity.scale;
    let place = move |value: f64| if scale == Scale::NearOne { scale.position(value) } else { value };
    let mut x = Axis { log: scale == Scale::Log, ..Axis::linear(setting_label(setting)) };
    x.range = cost_axis("", trials().map(|trial| place(trial.value))).range;
    if x.log {
        x.range = extent(trials().map(|trial| trial.value)).map(|[low, high]| [low / 1.2, high * 1.2]);
    } else if scale == Scale::NearOne {
        x.ticks = [0.0, 0.5, 0.9, 0.99, 0.999, 0.9999].map(|value| (place(value), shortest(value))).into();
    }
    (x, place)
}

/// Each racer's median score against the swept value, with its best marked.
pub fn sensitivity_curves(sweep: &Sweep) -> StudyChart {
    let trials = || sweep.curves.iter().flat_map(|curve| &curve.sensitivity.trials);
    let (x, place) = setting_axis(&sweep.param, &sweep.curves);
    // Far past the best a cost can be huge; those points run off the top instead of flattening the valleys.
    let medians: Vec<f64> =
        trials().filter_map(|trial| Some(trial.score?.median)).filter(|m| m.is_finite()).collect();
    let bests = sweep.curves.iter().filter_map(|curve| Some(curve.sensitivity.winner()?.1));
    let typical = median(medians.iter().copied());
    let ceiling = bests.fold(typical, f64::max);
    let ceiling = if sweep.judge.metric.is_cost() { ceiling + 0.5 * ceiling.abs() } else { f64::INFINITY };
    let y = score_axis(
        &sweep.judge.label(),
        sweep.judge.metric,
        medians.into_iter().filter(|&cost| cost <= ceiling),
    );

    let mut drawn =
        StudyChart::from(Chart { title: "Median on the tuning seeds".into(), x, y, ..Chart::default() });
    for curve in &sweep.curves {
        let scores =
            Scores { metric: sweep.judge.metric, read: |trial| trial.score, seed: sweep.tuning_seeds[0] };
        let (pen, series) =
            (Pen::racer(curve.racer), scores.series(curve, &sweep.param, &place, &mut drawn.spots));
        let best = curve.sensitivity.winner().map(|(value, cost)| [place(value), cost]);
        drawn.chart.series.extend([
            Series { pen: Pen { width: 1.5, ..pen }, ..series },
            Series { pen: Pen::new(pen.ink, 3.6), dots: best.into_iter().collect(), ..Series::default() },
        ]);
        drawn.chart.notes.extend(best.map(|at| Note { at, text: curve.name.clone(), ink: pen.ink }));
    }
    drawn
}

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
    let medians = trials.filter(|trial| trial.is_sound).filter_map(|trial| Some(read(trial)?.median));
    let y = score_axis(label, metric, medians);
    let mut drawn = StudyChart::from(Chart { title: format!("Median {label}"), x, y, ..Chart::default() });
    for curve in &trend.curves {
        let series = Scores { metric, read, seed: trend.seeds[0] }.series(
            curve,
            &trend.over,
            &place,
            &mut drawn.spots,
        );
        let Series { line, dots, band, .. } = series;
        drawn.chart.series.push(Series {
            dots,
            band,
            ..Series::line(&curve.name, Pen::racer(curve.racer), line)
        });
    }
    drawn
}

/// Which of a trial's scores to draw, and the seed on which its mark opens.
struct Scores {
    metric: Metric,
    read: fn(&Trial) -> Option<Spread>,
    seed: u64,
}

impl Scores {
    /// A dot at each median, over the middle 90% of the seeds. Each dot is added to `spots`.
    fn series(
        &self,
        curve: &Curve,
        setting: &str,
        place: impl Fn(f64) -> f64,
        spots: &mut Vec<Spot>,
    ) -> Series {
        let mut series = Series::default();
        for trial in &curve.sensitivity.trials {
            let Some(score) = (self.read)(trial) else { continue };
            let (at, value) = ([place(trial.value), score.median], shortest(trial.value));
            series.line.push(at);
            series.band.push([at[0], score.p05, score.p95]);
            let text = format!("{}, {setting} {value}: {}", curve.name, self.metric.text(score.median));
            spots.push(Spot { at, text, opens: curve.sensitivity.opening(trial, self.seed) });
        }
        Series { dots: series.line.clone(), ..series }
    }
}
