//! A race's cost and r, as charts.

use super::cost_scale::{CostScale, is_wild};
use super::{Along, Axis, Chart, Guide, Ink, Note, Pen, Point, Series, Timeline, extent};
use crate::network::Task;
use crate::number::{grouped, rounded};
use crate::race::{History, Outcome, Race, Racer, Span};
use crate::sort::sort_by_number;

/// Which curves a cost chart shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Costs {
    /// The cost on each step's batch.
    #[default]
    Training,
    /// The cost on the test data.
    Test,
    /// The training and the test cost together.
    Both,
}

/// How a race's cost chart is drawn.
#[derive(Clone, Debug, Default)]
pub struct CostView<'a> {
    /// What the horizontal axis counts, and how much of the run it shows.
    pub timeline: Timeline,
    /// Training cost, test cost or both.
    pub costs: Costs,
    /// By default the scale is logarithmic when positive costs span a wide range.
    pub log: Option<bool>,
    /// A test cost to draw a line at, with the step at which each racer reached it.
    pub target: Option<f64>,
    /// Earlier curves, drawn faintly for comparison.
    pub ghosts: &'a [Ghost],
    /// Averages over twice as many steps, for a chart with few pixels across.
    pub narrow: bool,
}

/// The curves that a racer had before an edit.
#[derive(Clone, Debug)]
pub struct Ghost {
    /// Its place in the race, which gives the colour.
    pub racer: usize,
    training: Vec<Point>,
    test: Vec<Point>,
}

impl Ghost {
    pub(crate) fn of(race: &Race, racer: usize) -> Self {
        let history = race.racers()[racer].history();
        Self { racer, training: mean_costs(&bins(history, history.steps(), 100)), test: test_costs(history) }
    }
}

/// Each racer's cost, averaged over a faint band of the raw values.
pub fn cost_chart(race: &Race, view: &CostView) -> Chart {
    cost_chart_on(race, view, None)
}

/// The same on an upright axis that is given, if one is. Its notes tell what is off that scale.
pub(super) fn cost_chart_on(race: &Race, view: &CostView, axis: Option<&Axis>) -> Chart {
    let (timeline, racers) = (&view.timeline, race.experiment().describe_racers());
    let x_of = |racer: usize, step: f64| timeline.x(race, racer, step);

    let (mut series, mut wild) = (Vec::new(), Vec::new());
    // A ghost's optimizer may have had another price a step, so it has a place only among steps.
    for ghost in view.ghosts.iter().filter(|_| timeline.along == Along::Steps) {
        let line = if view.costs == Costs::Test { &ghost.test } else { &ghost.training };
        let pen = Pen::new(Ink::Racer(ghost.racer), 1.5).faded(0.35);
        series.push(timeline.place(race, ghost.racer, Series::line("", pen, line.clone())));
        wild.push(is_wild(&ghost.training));
    }
    let outcomes: Vec<Outcome> = (0..racers.len()).map(|racer| race.assess(racer).outcome).collect();
    let mut lines_of = Vec::new();
    for (index, racer) in race.racers().iter().enumerate() {
        let bins =
            bins(racer.history(), timeline.steps_in_view(race, index), if view.narrow { 50 } else { 100 });
        let own = racer_series(racer, &bins, &racers[index].label, Pen::racer(index), view.costs);
        lines_of.push(series.len()..series.len() + own.len());
        series.extend(own.into_iter().map(|series| timeline.place(race, index, series)));
        wild.resize(series.len(), outcomes[index] != Outcome::Ok || is_wild(&mean_costs(&bins)));
    }

    let (guess, name) = (chance_cost(race), if view.costs == Costs::Test { "test cost" } else { "cost" });
    let y = if let Some(axis) = axis {
        axis.clone()
    } else if timeline.is_zoomed(race) {
        let shown = series.iter().zip(&wild).filter(|(_, is_wild)| !**is_wild || !wild.contains(&false));
        let heights: Vec<Vec<f64>> =
            shown.map(|(it, _)| it.line.iter().map(|point| point[1]).collect()).collect();
        Axis::fitted(name, &heights, view.log)
    } else {
        let (chance, landscape) =
            (guess.as_ref().map(|guide| guide.value), race.problem().landscape().is_some());
        let axis = CostScale { name, series: &series, wild: &wild, chance, log: view.log, landscape }.axis();
        widened_to(axis, view.target)
    };
    let mut chart =
        Chart { x: timeline.axis(race), y, guides: guess.into_iter().collect(), ..Chart::default() };
    // Where there is no room for every note, those on racers in trouble come first.
    let mut order: Vec<usize> = (0..racers.len()).collect();
    sort_by_number(&mut order, |&index| f64::from(outcomes[index] == Outcome::Ok));
    for index in order {
        let lines = lines_of[index].clone();
        let (racer, lines, ink) = (&race.racers()[index], &series[lines], Ink::Racer(index));
        let notes =
            off_scale(racer, outcomes[index], &racers[index].label, lines, view.costs, &chart.y).into_iter();
        chart.notes.extend(notes.map(|(step, cost, text)| Note {
            at: [x_of(index, step as f64), cost],
            text,
            ink,
        }));
        chart.mark_changes(&racers[index].edits, ink, &lines[0].line, |step| x_of(index, step));
    }
    if let Some(target) = view.target {
        chart.guides.push(Guide::level(target, "target"));
        for racer in 0..racers.len() {
            chart.notes.extend(race.step_at_target(racer, target).map(|step| Note {
                at: [x_of(racer, step as f64), target],
                text: format!("step {}", grouped(step)),
                ink: Ink::Racer(racer),
            }));
        }
    }
    Chart { series, ..chart }
}

/// An axis that also holds `value`, if its scale has a place for that.
fn widened_to(axis: Axis, value: Option<f64>) -> Axis {
    let (Some([low, high]), Some(value)) = (axis.range, value.filter(|&it| it > 0.0 || !axis.log)) else {
        return axis;
    };
    let margin = 0.08 * (high.max(value) - low.min(value));
    let [below, above] = if axis.log { [value / 1.5, value * 1.5] } else { [value - margin, value + margin] };
    axis.between(if value < low { below } else { low }, if value > high { above } else { high })
}

fn racer_series(racer: &Racer, bins: &[(f64, Span)], label: &str, pen: Pen, costs: Costs) -> Vec<Series> {
    let line = |points| Series { stopped: racer.diverged_at().is_some(), ..Series::line(label, pen, points) };
    let training = Series { covers: covered(bins), ..line(mean_costs(bins)) };
    let test = line(test_costs(racer.history()));
    match costs {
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

/// The steps so far in about `count` to twice `count` bins for every `in_view` steps, each with the step it is drawn at.
///
/// Early bins are narrow, to keep a spike's shape. Widths are powers of two, so bins hold still as a race runs.
fn bins(history: &History, in_view: u64, count: u64) -> Vec<(f64, Span)> {
    let width = |step: u64| 1 << (step / 12).min(in_view / count).max(1).ilog2();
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

fn covered(bins: &[(f64, Span)]) -> Vec<[f64; 2]> {
    bins.iter().map(|(_, span)| [span.first as f64, span.last as f64]).collect()
}

fn test_costs(history: &History) -> Vec<Point> {
    history.tests().iter().map(|test| [test.step as f64, test.score.cost]).collect()
}

/// The cost of giving every class the same probability.
fn chance_cost(race: &Race) -> Option<Guide> {
    let Task::Classes(count) = race.problem().learning()?.task() else { return None };
    Some(Guide::level(libm::log(count as f64), if count == 2 { "coin flip" } else { "blind guess" }))
}

/// Which race a figure is of.
pub(super) fn race_title(race: &Race) -> String {
    format!("{}, seed {}", race.experiment().problem.kind.names().1, race.experiment().seed)
}

/// How a racer that has stopped is named, on any figure.
pub(super) fn divergence(label: &str, step: u64) -> String {
    format!("{label} diverges, step {}", grouped(step))
}

/// What the chart cannot show of a racer whose `lines` it has: the step, a cost beyond the edge, and the words.
fn off_scale(
    racer: &Racer,
    outcome: Outcome,
    label: &str,
    lines: &[Series],
    costs: Costs,
    axis: &Axis,
) -> Vec<(u64, f64, String)> {
    let ([bottom, top], history) = (axis.range.unwrap_or([f64::MIN, f64::MAX]), racer.history());
    let Some(summary) = history.summary() else { return Vec::new() };
    let said = |step, cost, what: String| (step, cost, format!("{label} {what}, step {}", grouped(step)));
    let tests =
        history.tests().iter().filter(|_| costs != Costs::Training).map(|it| (it.step, it.score.cost));
    let training = (costs != Costs::Test).then_some((summary.peak_step, summary.peak_cost));
    let peak =
        tests.clone().chain(training).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, cost)| cost > top);
    let ends = extent(lines.iter().filter_map(|series| series.line.last()).map(|end| end[1]));

    let edge = match (racer.diverged_at(), ends) {
        (Some(step), _) => Some((step, f64::INFINITY.copysign(summary.last_cost), divergence(label, step))),
        (_, Some([_, end]))
            if outcome != Outcome::Ok
                && let Some(advice) = outcome.advice(racer) =>
        {
            Some((racer.step(), end, format!("{label} {}", advice.to_lowercase())))
        }
        (_, Some([_, end])) if end > top => {
            Some((racer.step(), end, format!("{label} is off the scale, at {}", rounded(end, 2))))
        }
        _ if summary.last_cost < bottom.min(0.0) && !axis.log => {
            Some(said(racer.step(), summary.last_cost, format!("falls to {}", rounded(summary.last_cost, 2))))
        }
        _ => peak.map(|(step, cost)| said(step, cost, format!("peaks at {}", rounded(cost, 2)))),
    };
    let first_unloggable = || {
        let batches = history.spans().filter(|_| costs != Costs::Test).map(|span| (span.last, span.cost.min));
        batches.chain(tests).find(|&(_, cost)| cost <= 0.0)
    };
    let gap = axis.log.then(first_unloggable).flatten().map(|(step, cost)| {
        said(step, 0.0, if cost < 0.0 { "goes below zero" } else { "reaches zero" }.into())
    });
    edge.into_iter().chain(gap).collect()
}

/// One racer's r and its running mean. Where the cost is not positive, r leaves a gap.
pub fn ratio_chart(race: &Race, racer: usize, timeline: &Timeline) -> Chart {
    let (history, ink) = (race.racers()[racer].history(), Ink::Racer(racer));
    let in_view = timeline.steps_in_view(race, racer);
    let bins = bins(history, in_view, 100);
    // Stronger than other bands, since here the band is the subject.
    let mut raw = Series { pen: Pen::new(ink, 1.2).faded(2.6), covers: covered(&bins), ..Series::default() };
    let mut mean = Series::line("mean", Pen::new(Ink::Text, 1.5), Vec::new());
    let (mut sum, mut count) = (0.0, 0.0);
    for &(x, Span { ratio, last, .. }) in &bins {
        raw.band.push(ratio.map_or([x, f64::NAN, f64::NAN], |r| [x, r.min, r.max]));
        // Values that never vary make a band of no height.
        raw.dots.extend(
            ratio.filter(|r| in_view < 200 || (r.count > 1 && r.max - r.min < 0.01)).map(|r| [x, r.mean()]),
        );
        (sum, count) = ratio.map_or((sum, count), |r| (sum + r.sum, count + f64::from(r.count)));
        mean.line.push([x, if ratio.is_some() { sum / count } else { f64::NAN }]);
        // The first r is that of step 2.
        mean.covers.push([last.min(2) as f64, last as f64]);
    }

    let ([raw, mean], x_of) =
        ([raw, mean].map(|it| timeline.place(race, racer, it)), |step| timeline.x(race, racer, step));
    let recent_from = if timeline.is_zoomed(race) { 0.0 } else { x_of(history.steps() as f64) / 4.0 };
    let recent = raw.band.iter().filter(|column| column[0] >= recent_from);
    let [low, high] =
        extent(recent.flat_map(|&[_, low, high]| [low, high]).chain([0.95, 1.05])).unwrap_or_default();
    // Beside such leaps, a linear axis would put r = 1 and every fall on its floor.
    let y = if high > 100.0 {
        Axis::log("ratio r (log scale)").between(low / 2.0, 2.0 * high)
    } else {
        Axis::linear("ratio r").between((low - 0.1 * (high - low)).max(0.0), high + 0.15 * (high - low))
    };
    let [_, top] = y.range.unwrap_or_default();
    let peak = raw.band.iter().filter(|column| column[2] > top).max_by(|a, b| a[2].total_cmp(&b[2]));
    let note = |&[x, _, r]: &[f64; 3]| Note { at: [x, r], text: format!("peaks at {}", rounded(r, 2)), ink };
    let described = race.experiment().describe_racers().swap_remove(racer);
    let stop =
        |step| Note { at: [x_of(step as f64), f64::INFINITY], text: divergence(&described.label, step), ink };
    let mut chart = Chart {
        x: timeline.axis(race),
        y,
        notes: race.racers()[racer].diverged_at().map(stop).or(peak.map(note)).into_iter().collect(),
        guides: vec![Guide::level(1.0, "")],
        ..Chart::default()
    };
    chart.mark_changes(&described.edits, ink, &mean.line, x_of);
    Chart { series: vec![raw, mean], ..chart }
}
