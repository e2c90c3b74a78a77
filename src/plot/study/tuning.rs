//! Scores against a swept setting: sensitivity curves, the heat map and its power law.

use super::{Spot, StudyChart, cost_axis, rows_axis};
use crate::number::{rounded, shortest};
use crate::plot::{Axis, Cell, Chart, Ink, Note, Pen, Series, extent, ramp};
use crate::race::padded;
use crate::study::stats::median;
use crate::study::{HeatMap, Scale, Sweep, setting_label};

pub fn sensitivity_curves(sweep: &Sweep) -> StudyChart {
    let trials = || sweep.curves.iter().flat_map(|curve| &curve.sensitivity.trials);
    let scale = sweep.curves[0].sensitivity.scale;
    let place = |value: f64| if scale == Scale::NearOne { scale.position(value) } else { value };
    let mut x = Axis { log: scale == Scale::Log, ..Axis::linear(setting_label(&sweep.param)) };
    x.range = cost_axis("", trials().map(|trial| place(trial.value))).range;
    if x.log {
        x.range = extent(trials().map(|trial| trial.value)).map(|[low, high]| [low / 1.2, high * 1.2]);
    } else if scale == Scale::NearOne {
        x.ticks = [0.0, 0.5, 0.9, 0.99, 0.999, 0.9999].map(|value| (place(value), shortest(value))).into();
    }
    // Far past the best a cost can be huge; those points run off the top instead of flattening the valleys.
    let medians: Vec<f64> =
        trials().filter_map(|trial| Some(trial.score?.median)).filter(|m| m.is_finite()).collect();
    let bests = sweep.curves.iter().filter_map(|curve| Some(curve.sensitivity.winner()?.1));
    let typical = median(medians.iter().copied());
    let ceiling = bests.fold(typical, f64::max);
    let ceiling = if sweep.judge.metric.is_cost() { ceiling + 0.5 * ceiling.abs() } else { f64::INFINITY };
    let y = cost_axis(&sweep.judge.label(), medians.into_iter().filter(|&cost| cost <= ceiling));

    let mut drawn =
        StudyChart::from(Chart { title: "Median on the tuning seeds".into(), x, y, ..Chart::default() });
    for curve in &sweep.curves {
        let (pen, mut series) = (Pen::racer(curve.racer), Series::default());
        for trial in &curve.sensitivity.trials {
            let Some(score) = trial.score else { continue };
            let at = [place(trial.value), score.median];
            series.line.push(at);
            series.band.push([at[0], score.p05, score.p95]);
            let text = format!(
                "{}, {} {}: {}",
                curve.name,
                sweep.param,
                shortest(trial.value),
                sweep.judge.metric.text(score.median)
            );
            drawn.spots.push(Spot {
                at,
                text,
                opens: curve.sensitivity.opening(trial, sweep.tuning_seeds[0]),
            });
        }
        let best = curve.sensitivity.winner().map(|(value, cost)| [place(value), cost]);
        drawn.chart.series.push(Series {
            pen: Pen { width: 1.5, ..pen },
            dots: series.line.clone(),
            ..series
        });
        drawn.chart.series.push(Series {
            pen: Pen::new(pen.ink, 3.6),
            dots: best.into_iter().collect(),
            ..Series::default()
        });
        drawn.chart.notes.extend(best.map(|at| Note { at, text: curve.name.clone(), ink: pen.ink }));
    }
    drawn
}

pub fn heat_map(map: &HeatMap) -> StudyChart {
    let columns = &map.rows[0].sensitivity.trials;
    let ticks =
        columns.iter().enumerate().map(|(column, trial)| (column as f64, rounded(trial.value, 3))).collect();
    let x =
        Axis { ticks, ..Axis::linear(setting_label(&map.param)) }.between(-0.5, columns.len() as f64 - 0.5);
    let y = Axis {
        label: setting_label(&map.against).into(),
        ..rows_axis(map.rows.iter().map(|row| shortest(row.value)))
    };
    // Shading by rank keeps the valley visible beside costs that are a thousand times larger.
    let trials = map.rows.iter().flat_map(|row| &row.sensitivity.trials);
    let metric = map.judge.metric;
    let mut ranked: Vec<f64> = trials
        .filter_map(|trial| Some(metric.badness(trial.score?.median)))
        .filter(|it| it.is_finite())
        .collect();
    ranked.sort_by(f64::total_cmp);
    let worse_than =
        |score: f64| ranked.len() - ranked.partition_point(|&other| other <= metric.badness(score));
    let shade = |score: f64| worse_than(score) as f32 / ranked.len() as f32;

    let mut drawn = StudyChart::from(Chart {
        title: format!("{}: {}, darker is better", map.name, map.judge.label()),
        x,
        y,
        ..Chart::default()
    });
    for (index, row) in map.rows.iter().enumerate() {
        for (column, trial) in row.sensitivity.trials.iter().enumerate() {
            let Some(cost) = trial.score.map(|score| score.median) else { continue };
            let at @ [x, y] = [column as f64, -(index as f64)];
            let (ink, text) = match cost.is_finite() {
                true => (Ink::Fixed(ramp(shade(cost))), padded(cost, if cost.abs() < 1.0 { 2 } else { 3 })),
                false => (Ink::Grid, "×".into()),
            };
            drawn.chart.cells.push(Cell { corners: [[x - 0.49, y - 0.48], [x + 0.49, y + 0.48]], ink, text });
            let [across, down] = [trial.value, row.value].map(shortest);
            let text = format!("{} {across}, {} {down}: {}", map.param, map.against, metric.text(cost));
            drawn.spots.push(Spot { at, text, opens: row.sensitivity.opening(trial, map.seeds[0]) });
            if row.sensitivity.best == Some(column) && trial.is_sound && row.sensitivity.is_whole() {
                let outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
                let outline = outline.map(|[dx, dy]| [x + 0.47 * dx, y + 0.45 * dy]);
                drawn.chart.series.push(Series::line("", Pen::new(Ink::Racer(0), 2.5), outline.into()));
            }
        }
    }
    drawn
}

pub fn best_per_row(map: &HeatMap) -> StudyChart {
    let dots = |is_doubtful: bool| {
        let rows = map
            .rows
            .iter()
            .filter(|row| row.sensitivity.is_whole() && row.point_of_fit().is_none() == is_doubtful);
        let pen =
            if is_doubtful { Pen::new(Ink::Muted, 3.0).faded(0.5) } else { Pen::new(Ink::Racer(0), 3.0) };
        let dots = rows.filter_map(|row| Some([row.value, row.sensitivity.winner()?.0])).collect();
        Series { pen, dots, ..Series::default() }
    };
    let ends = [map.rows[0].value, map.rows[map.rows.len() - 1].value];
    let fitted = map
        .power_law
        .map(|law| Series::line("", Pen::new(Ink::Text, 1.5).dashed(), ends.map(|x| [x, law.at(x)]).into()));
    let columns = &map.rows[0].sensitivity.trials;
    let (first, last) = (columns[0].value, columns[columns.len() - 1].value);
    let y = Axis::linear(&format!("best {}", setting_label(&map.param)));
    let chart = Chart {
        title: format!("The best of each row{}", if fitted.is_some() { ", and the fit" } else { "" }),
        x: Axis { log: ends[0] > 0.0, ..Axis::linear(setting_label(&map.against)) },
        y: if first > 0.0 { Axis { log: true, ..y }.between(first / 1.3, last * 1.3) } else { y },
        series: fitted.into_iter().chain([dots(false), dots(true)]).collect(),
        ..Chart::default()
    };
    chart.into()
}
