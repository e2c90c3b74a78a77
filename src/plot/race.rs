//! A race's cost and r, as charts.

use super::{Axis, Chart, Guide, Ink, Note, Pen, Point, Series, extent};
use crate::network::Task;
use crate::number::{grouped, rounded};
use crate::race::{History, Race, Racer, Span};

/// What the cost is plotted against.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Along {
    #[default]
    Steps,
    Gradients,
    /// With each racer's seconds a step.
    Seconds(Vec<f64>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Costs {
    #[default]
    Training,
    Test,
    Both,
}

#[derive(Clone, Debug, Default)]
pub struct CostView<'a> {
    pub along: Along,
    pub costs: Costs,
    /// By default the scale is logarithmic when positive costs span a wide range.
    pub log: Option<bool>,
    /// The step at the right edge; by default the last.
    pub until: Option<u64>,
    pub ghosts: &'a [Ghost],
    /// Averages over twice as many steps, for a chart with few pixels across.
    pub narrow: bool,
}

/// The curves that a racer had before an edit.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub racer: usize,
    training: Vec<Point>,
    test: Vec<Point>,
}

impl Ghost {
    pub fn of(race: &Race, racer: usize) -> Self {
        let history = race.racers()[racer].history();
        Self { racer, training: mean_costs(&bins(history, history.steps(), 100)), test: test_costs(history) }
    }
}

/// Each racer's cost, averaged over a faint band of the raw values.
pub fn cost_chart(race: &Race, view: &CostView) -> Chart {
    let until = view.until.unwrap_or(race.experiment().steps);
    let labels = race.experiment().racer_labels();
    let x_per_step: Vec<f64> = match &view.along {
        Along::Steps => vec![1.0; labels.len()],
        Along::Gradients => {
            race.racers().iter().map(|it| it.entry().optimizer.gradients_per_step().into()).collect()
        }
        Along::Seconds(seconds) => seconds.clone(),
    };

    let mut series = Vec::new();
    for (index, (racer, &stretch)) in race.racers().iter().zip(&x_per_step).enumerate() {
        let mut own = racer_series(racer.history(), &labels[index], Pen::racer(index), view, until);
        for series in &mut own {
            series.line.iter_mut().for_each(|[x, _]| *x *= stretch);
            series.band.iter_mut().for_each(|[x, ..]| *x *= stretch);
        }
        series.extend(own);
    }
    // A ghost's optimizer may have had another price a step, so it has a place only among steps.
    for ghost in view.ghosts.iter().filter(|_| view.along == Along::Steps) {
        let line = if view.costs == Costs::Test { &ghost.test } else { &ghost.training };
        series.insert(0, Series::line("", Pen::new(Ink::Racer(ghost.racer), 1.5).faded(0.35), line.clone()));
    }

    let chance = chance_cost(race);
    let y = cost_axis(
        &series,
        chance.as_ref().map(|guide| guide.value),
        view,
        race.problem().landscape().is_some(),
    );
    let x = match view.along {
        Along::Steps => Axis::counting("step"),
        Along::Gradients => Axis::counting("gradient evaluations"),
        Along::Seconds(_) => Axis::linear("seconds on this device"),
    };
    let mut notes = Vec::new();
    for (index, (racer, &stretch)) in race.racers().iter().zip(&x_per_step).enumerate() {
        notes.extend(off_scale(racer, &y).map(|(step, cost, what)| Note {
            at: [step as f64 * stretch, cost],
            text: format!("{} {what}, step {}", labels[index], grouped(step)),
            ink: Ink::Racer(index),
        }));
    }
    let x = x.between(0.0, until as f64 * x_per_step.iter().copied().fold(0.0, f64::max));
    Chart { x, y, series, notes, guides: chance.into_iter().collect(), ..Chart::default() }
}

fn racer_series(history: &History, label: &str, pen: Pen, view: &CostView, until: u64) -> Vec<Series> {
    let bins = bins(history, until, if view.narrow { 50 } else { 100 });
    let training = Series::line(label, pen, mean_costs(&bins));
    let test = Series::line(label, pen, test_costs(history));
    match view.costs {
        Costs::Training => {
            let band = bins.iter().map(|(x, span)| [*x, span.cost.min, span.cost.max]).collect();
            vec![Series { band, ..training }]
        }
        Costs::Test => vec![test],
        Costs::Both => vec![
            Series { label: format!("{label} train"), pen: Pen::new(pen.ink, 1.0), ..training },
            Series { label: format!("{label} test"), ..test },
        ],
    }
}

/// The steps so far in about `count` to twice `count` bins up to `until`, each with the step it is drawn at.
///
/// Early bins are narrow, to keep a spike's shape. Widths are powers of two, so bins hold still as a race runs.
fn bins(history: &History, until: u64, count: u64) -> Vec<(f64, Span)> {
    let width = |step: u64| 1 << (step / 12).min(until / count).max(1).ilog2();
    let is_full = |bin: &Span| bin.last & (width(bin.first) - 1) == 0;
    let mut bins: Vec<Span> = Vec::new();
    for span in history.spans() {
        match bins.last_mut() {
            Some(bin) if !is_full(bin) => *bin = bin.merged(span),
            _ => bins.push(span),
        }
    }
    // A bin of a few steps would make the end of the line twitch.
    if let [.., before, last] = &mut bins[..]
        && !is_full(last)
    {
        *before = before.merged(*last);
        bins.pop();
    }
    let place = |bin: &Span| {
        if bin.last == history.steps() { bin.last as f64 } else { (bin.first + bin.last) as f64 / 2.0 }
    };
    bins.iter().map(|bin| (place(bin), *bin)).collect()
}

fn mean_costs(bins: &[(f64, Span)]) -> Vec<Point> {
    bins.iter().map(|(x, span)| [*x, span.cost.mean()]).collect()
}

fn test_costs(history: &History) -> Vec<Point> {
    history.tests().iter().map(|test| [test.step as f64, test.score.cost]).collect()
}

/// The cost of giving every class the same probability.
fn chance_cost(race: &Race) -> Option<Guide> {
    let Task::Classes(count) = race.problem().learning()?.task() else { return None };
    Some(Guide::level(libm::log(count as f64), if count == 2 { "coin flip" } else { "blind guess" }))
}

/// A range that holds where the racers start and where they settle, but not a spike or a runaway.
fn cost_axis(series: &[Series], chance: Option<f64>, view: &CostView, landscape: bool) -> Axis {
    const SETTLED_AFTER: usize = 40;
    const RUNAWAY: f64 = 100.0;
    let costs = || series.iter().flat_map(|series| &series.line).map(|point| point[1]);
    let settled = |series: &Series| {
        let later =
            series.line.get(series.line.len() * 2 / 3..).filter(|_| series.line.len() > SETTLED_AFTER)?;
        extent(later.iter().map(|point| point[1])).map(|[low, high]| high.min(low + low.abs()))
    };
    let starts = series.iter().filter_map(|series| series.line.first()).map(|point| point[1]);
    let [_, start] = extent(starts.chain(chance)).unwrap_or([0.0, 1.0]);
    let high =
        series.iter().filter_map(settled).filter(|&cost| cost < RUNAWAY * start.abs()).fold(start, f64::max);
    // The top moves in a few steps, not with every batch of a racer that is still bouncing.
    let rungs = std::iter::successors(Some(start), |rung| Some(1.5 * rung));
    let high = rungs.take(16).find(|rung| 1.1 * rung >= high).unwrap_or(high);
    let lows: Vec<f64> =
        series.iter().filter_map(|it| extent(it.line.iter().map(|point| point[1]))).map(|it| it[0]).collect();
    // The line at least as high as half of the others says how far a fall is usual.
    let is_upper = |low: &f64| 2 * lows.iter().filter(|&other| other < low).count() + 1 >= lows.len();
    let [usual, _] = extent(lows.iter().copied().filter(is_upper)).unwrap_or([f64::MIN; 2]);
    let is_runaway = |low: f64| low < 0.0 && high - low > RUNAWAY * (high - usual).max(high.abs());
    let [low, _] = extent(lows.iter().copied().filter(|&low| !is_runaway(low))).unwrap_or([0.0; 2]);
    let [least_positive, _] = extent(costs().filter(|&cost| cost > 0.0)).unwrap_or([1.0; 2]);

    let wide = high > 0.0 && costs().all(|cost| cost >= 0.0) && (landscape || high > 40.0 * least_positive);
    let name = match view.costs {
        Costs::Test => "test cost",
        _ => "cost",
    };
    if view.log.unwrap_or(wide) {
        // Whoever asks for a log scale wants the spike too.
        let high = costs().filter(|&cost| view.log.is_some() && cost < RUNAWAY * start).fold(high, f64::max);
        return Axis::log(&format!("{name} (log scale)"))
            .between(least_positive / 2.0, 2.0 * high.max(least_positive));
    }
    let room = (high - low).max(0.5 * high.abs());
    let bottom = low - 0.2 * room;
    Axis::linear(name).between(if low >= 0.0 { bottom.max(0.0) } else { bottom }, high + 0.3 * room)
}

/// What the chart cannot show of a racer: the step, a cost beyond the edge, and the words for it.
fn off_scale(racer: &Racer, axis: &Axis) -> impl Iterator<Item = (u64, f64, String)> {
    let [bottom, top] = axis.range.unwrap_or([f64::MIN, f64::MAX]);
    let peak = racer.history().summary().filter(|summary| summary.peak_cost > top);
    let last_cost = racer.history().summary().map_or(0.0, |summary| summary.last_cost);
    let edge = match racer.diverged_at() {
        Some(step) => Some((step, f64::INFINITY.copysign(last_cost), "diverges".into())),
        None if last_cost < bottom.min(0.0) && !axis.log => {
            Some((racer.step(), last_cost, format!("falls to {}", rounded(last_cost, 2))))
        }
        None => peak.map(|it| (it.peak_step, it.peak_cost, format!("peaks at {}", rounded(it.peak_cost, 2)))),
    };
    let first_unloggable = || racer.history().spans().find(|span| span.cost.min <= 0.0);
    let gap = axis.log.then(first_unloggable).flatten().map(|span| {
        (span.last, 0.0, if span.cost.min < 0.0 { "goes below zero" } else { "reaches zero" }.into())
    });
    edge.into_iter().chain(gap)
}

/// One racer's r and its running mean, up to step `until`. Where the cost is not positive, r leaves a gap.
pub fn ratio_chart(race: &Race, racer: usize, until: u64) -> Chart {
    let (history, ink) = (race.racers()[racer].history(), Ink::Racer(racer));
    let bins = bins(history, until, 100);
    // Stronger than other bands, since here the band is the subject.
    let mut raw = Series { pen: Pen::new(ink, 1.2).faded(2.6), ..Series::default() };
    let mut mean = Series::line("mean", Pen::new(Ink::Text, 1.5), Vec::new());
    let (mut sum, mut count) = (0.0, 0.0);
    for &(x, Span { ratio, .. }) in &bins {
        raw.band.push(ratio.map_or([x, f64::NAN, f64::NAN], |r| [x, r.min, r.max]));
        // Values that never vary make a band of no height.
        raw.dots.extend(
            ratio.filter(|r| until < 200 || (r.count > 1 && r.max - r.min < 0.01)).map(|r| [x, r.mean()]),
        );
        (sum, count) = ratio.map_or((sum, count), |r| (sum + r.sum, count + f64::from(r.count)));
        mean.line.push([x, if ratio.is_some() { sum / count } else { f64::NAN }]);
    }

    let recent = raw.band.iter().filter(|column| 4.0 * column[0] >= history.steps() as f64);
    let [low, high] =
        extent(recent.flat_map(|&[_, low, high]| [low, high]).chain([0.95, 1.05])).unwrap_or_default();
    let (bottom, top) = ((low - 0.1 * (high - low)).max(0.0), high + 0.15 * (high - low));
    let peak = raw.band.iter().filter(|column| column[2] > top).max_by(|a, b| a[2].total_cmp(&b[2]));
    let note = |&[x, _, r]: &[f64; 3]| Note { at: [x, r], text: format!("peaks at {}", rounded(r, 2)), ink };
    Chart {
        x: Axis::counting("step").between(0.0, until as f64),
        y: Axis::linear("ratio r").between(bottom, top),
        notes: peak.map(note).into_iter().collect(),
        series: vec![raw, mean],
        guides: vec![Guide::level(1.0, "")],
        ..Chart::default()
    }
}
