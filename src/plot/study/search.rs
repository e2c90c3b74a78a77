//! What a joint search gains with each trial, and the suite's performance profile.

use super::{Spot, StudyChart, score_axis};
use crate::plot::{Axis, Chart, Pen, Point, Series, extent};
use crate::study::{JointSweep, Suite};

/// A line that keeps each point's height until the next, and the last one's until `end`.
fn staircase(points: impl IntoIterator<Item = Point>, end: f64) -> Vec<Point> {
    let mut line: Vec<Point> = Vec::new();
    for [x, y] in points {
        line.extend(line.last().map(|&[_, before]| [x, before]));
        line.push([x, y]);
    }
    line.extend(line.last().map(|&[_, last]| [end, last]));
    line
}

/// Each racer's best score so far against the number of trials, over a dot for every trial.
pub fn best_by_trials(sweep: &JointSweep) -> StudyChart {
    let bests = sweep.searches.iter().flat_map(|search| &search.trials).map(|trial| trial.best_so_far);
    let mut drawn = StudyChart::from(Chart {
        title: "The best so far, on the tuning seeds".into(),
        x: Axis::counting("trials").between(0.0, sweep.trials as f64),
        y: score_axis(&sweep.judge.label(), sweep.judge.metric, bests),
        ..Chart::default()
    });
    for search in &sweep.searches {
        let (pen, trials) = (Pen::racer(search.racer), || (1..).map(f64::from).zip(&search.trials));
        let best = trials().map(|(x, trial)| [x, trial.best_so_far]).filter(|point| point[1].is_finite());
        let dots = trials().map(|(x, trial)| [x, trial.score]).collect();
        drawn.chart.series.extend([
            Series { pen: Pen::new(pen.ink, 1.5).faded(0.45), dots, ..Series::default() },
            Series::line(&search.name, pen, staircase(best, search.trials.len() as f64)),
        ]);
        drawn.spots.extend(trials().map(|(x, trial)| Spot {
            at: [x, trial.score],
            text: format!("{}, trial {x}: {}", search.name, sweep.judge.metric.text(trial.score)),
            opens: trial.opening.clone(),
        }));
    }
    drawn
}

/// One line a racer, from its count of workloads at each x up to `end`.
fn workloads_chart(
    suite: &Suite,
    title: &str,
    x: Axis,
    end: f64,
    points: impl Fn(usize) -> Vec<Point>,
) -> StudyChart {
    let total = suite.workloads.len() as f64;
    // Counts are often equal, so each line is moved a little to let the others be seen.
    let offset = |racer: usize| 0.012 * total * ((suite.racers.len() - 1) as f64 / 2.0 - racer as f64);
    let line = |racer: usize| {
        let points = points(racer).into_iter().map(|[x, y]| [x, y + offset(racer)]);
        Series::line(&suite.racers[racer].name, Pen::racer(racer), staircase(points, end))
    };
    let y = Axis::counting("workloads").between(-0.08 * total, 1.08 * total);
    Chart {
        title: title.into(),
        x,
        y,
        series: (0..suite.racers.len()).map(line).collect(),
        ..Chart::default()
    }
    .into()
}

/// On how many workloads each racer reaches the target within a multiple of the least effort of any.
pub fn performance_profile(suite: &Suite) -> StudyChart {
    let ratios = suite.racers.iter().flat_map(|racer| racer.ratios.iter().copied());
    let end = (1.25 * extent(ratios).map_or(1.0, |[_, high]| high)).max(2.0);
    let x = Axis::log(&format!("{}, as a multiple of the fewest", suite.count.name())).between(1.0, end);
    workloads_chart(suite, "Performance profile: targets reached", x, end, |racer| {
        let ratios = &suite.racers[racer].ratios;
        let within = |ratio: f64| [ratio, ratios.partition_point(|&it| it <= ratio) as f64];
        [1.0].iter().chain(ratios).copied().map(within).collect()
    })
}

/// On how many workloads some trial has reached the target, against the number of trials.
pub fn targets_by_trials(suite: &Suite) -> StudyChart {
    let end = suite.trials as f64;
    let x = Axis::counting("trials").between(0.0, end);
    workloads_chart(suite, "Ease of tuning: targets reached by some trial", x, end, |racer| {
        let searches = || suite.workloads.iter().flat_map(|it| &it.searches).filter(|it| it.racer == racer);
        let reached = |trial: usize| searches().filter(|it| it.trials[trial].best_so_far.is_finite()).count();
        (0..suite.trials).map(|trial| [trial as f64 + 1.0, reached(trial) as f64]).collect()
    })
}
