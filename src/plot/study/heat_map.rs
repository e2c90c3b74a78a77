//! The heat map, and its power law.

use super::{Lattice, Spot, StudyChart};
use crate::number::{padded, rounded, shortest};
use crate::plot::key::Mark;
use crate::plot::{Axis, Cell, Chart, Image, Ink, Pen, Rgb, Series, ramp};
use crate::race::Metric;
use crate::study::{HeatMap, Trial, setting_label};

/// In a dense map, a cell without a score and one that has not run.
const FAILED: Rgb = [186, 84, 66];
const UNFINISHED: Rgb = [150, 150, 150];
/// A dense map's cells are repeated until it has this many pixels on each side, so that their edges stay sharp.
const SHARP_SIDE: usize = 512;

/// Shading by rank keeps the valley visible beside costs that are a thousand times larger.
struct Shades {
    metric: Metric,
    /// The badness of every cell that has a score, rising.
    ranked: Vec<f64>,
}

impl Shades {
    fn of(map: &HeatMap) -> Self {
        let (metric, cells) = (map.judge.metric, map.rows.iter().flat_map(|row| &row.sensitivity.trials));
        let mut ranked: Vec<f64> =
            cells.filter_map(|cell| Some(metric.badness(cell.score?.median))).collect();
        ranked.retain(|badness| badness.is_finite());
        ranked.sort_by(f64::total_cmp);
        Self { metric, ranked }
    }

    fn colour(&self, score: f64) -> Rgb {
        let worse =
            self.ranked.len() - self.ranked.partition_point(|&other| other <= self.metric.badness(score));
        ramp(worse as f32 / self.ranked.len() as f32)
    }

    /// The best score, the quartiles and the worst.
    fn key(&self) -> Vec<(Mark, String)> {
        let quartiles =
            (0..=4).filter_map(|part| self.ranked.get(part * self.ranked.len().checked_sub(1)? / 4));
        let scores = quartiles.map(|&badness| self.metric.badness(badness));
        let mut key: Vec<_> =
            scores.map(|it| (Mark::Swatch(Ink::Fixed(self.colour(it))), self.metric.text(it))).collect();
        key.dedup();
        key
    }
}

/// An axis with one place for each value, the first at 0, going `direction` from there.
fn cells_axis(setting: &str, values: &[f64], direction: f64, most_ticks: usize) -> Axis {
    let stride = values.len().div_ceil(most_ticks);
    let ticked = || (0..values.len()).step_by(stride);
    let texts = |digits| ticked().map(|place| rounded(values[place], digits)).collect::<Vec<_>>();
    let texts =
        (3..=15).map(texts).find(|texts| texts.windows(2).all(|pair| pair[0] != pair[1])).unwrap_or_default();
    let ticks = ticked().map(|place| direction * place as f64).zip(texts).collect();
    let [first, last] = [-0.5, values.len() as f64 - 0.5].map(|end| direction * end);
    Axis { ticks, ..Axis::linear(setting_label(setting)) }.between(first.min(last), first.max(last))
}

/// One racer's score over two settings, with a key to its colours.
pub fn heat_map(map: &HeatMap) -> StudyChart {
    let (shades, metric, is_dense) = (Shades::of(map), map.judge.metric, map.is_dense());
    let columns: Vec<f64> = map.columns().iter().map(|cell| cell.value).collect();
    let rows: Vec<f64> = map.rows.iter().map(|row| row.value).collect();
    let most_ticks = if is_dense { 8 } else { usize::MAX };
    let chart = Chart {
        title: format!("{}: {}, darker is better", map.name, map.judge.label()),
        x: cells_axis(&map.param, &columns, 1.0, most_ticks),
        y: cells_axis(&map.against, &rows, -1.0, most_ticks),
        ..Chart::default()
    };
    let mut drawn = StudyChart { key: shades.key(), ..chart.into() };
    let cells = || map.rows.iter().flat_map(|row| &row.sensitivity.trials);
    if cells().any(|cell| cell.score.is_some_and(|score| !score.median.is_finite())) {
        let ink = if is_dense { Ink::Fixed(FAILED) } else { Ink::Grid };
        drawn.key.push((Mark::Swatch(ink), metric.text(metric.worst())));
    }
    if !is_dense {
        add_cells(&mut drawn, map, &shades);
        return drawn;
    }
    let (width, height) = (columns.len(), rows.len());
    let pixel = |at: usize| match map.nearest_finished(at % width, at / width).and_then(|cell| cell.score) {
        Some(score) if score.median.is_finite() => shades.colour(score.median),
        Some(_) => FAILED,
        None => UNFINISHED,
    };
    let colours: Vec<Rgb> = (0..width * height).map(pixel).collect();
    let [across, down] = [width, height].map(|side| SHARP_SIDE.div_ceil(side));
    let repeated = |at: usize| colours[at / (across * width) / down * width + at % (across * width) / across];
    let (width, height) = (across * width, down * height);
    drawn.chart.backdrop = Some(Image { width, height, pixels: (0..width * height).map(repeated).collect() });
    let named = |name: &str, values: &[f64]| {
        values.iter().map(|&value| format!("{name} {}", shortest(value))).collect()
    };
    let score = |cell: &Trial| metric.text(cell.score.map_or(f64::NAN, |score| score.median));
    drawn.lattice = Some(Lattice {
        columns: named(&map.param, &columns),
        rows: named(&map.against, &rows),
        scores: cells().map(score).collect(),
    });
    drawn
}

/// A box with a number for each cell, and an outline round the best of each row.
fn add_cells(drawn: &mut StudyChart, map: &HeatMap, shades: &Shades) {
    let metric = map.judge.metric;
    for (index, row) in map.rows.iter().enumerate() {
        for (column, trial) in row.sensitivity.trials.iter().enumerate() {
            let Some(cost) = trial.score.map(|score| score.median) else { continue };
            let at @ [x, y] = [column as f64, -(index as f64)];
            let (ink, text) = match cost.is_finite() {
                true => (Ink::Fixed(shades.colour(cost)), padded(cost, if cost.abs() < 1.0 { 2 } else { 3 })),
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
}

/// Each row's best column, and the power law through them.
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
