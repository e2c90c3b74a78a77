//! The range of a cost chart: it holds where the racers start and where they settle, but no spike or runaway.

use super::{Axis, Point, Series, extent};

/// So many times further than the others, a cost has run away.
const RUNAWAY: f64 = 100.0;

/// Where a line has come to rest, once it is long enough to tell.
fn settled(line: &[Point]) -> Option<f64> {
    const SETTLED_AFTER: usize = 40;
    let later = line.get(line.len() * 2 / 3..).filter(|_| line.len() > SETTLED_AFTER)?;
    extent(later.iter().map(|point| point[1])).map(|[low, high]| high.min(low + low.abs()))
}

/// Whether a training cost has settled at over twice its start. To show it would flatten the racers that learn.
pub fn is_wild(training: &[Point]) -> bool {
    settled(training).is_some_and(|cost| cost > training[0][1] + training[0][1].abs())
}

/// An axis for `series`, of which those that are not `wild` decide the top.
pub struct CostScale<'a> {
    pub name: &'a str,
    pub series: &'a [Series],
    /// For each series, whether its racer [`is_wild`], blew up or diverged.
    pub wild: &'a [bool],
    /// The cost of guessing, which is always in view.
    pub chance: Option<f64>,
    /// The reader's choice, if there is one.
    pub log: Option<bool>,
    pub landscape: bool,
}

impl CostScale<'_> {
    pub fn axis(&self) -> Axis {
        let Self { name, series, wild, chance, log, landscape } = *self;
        let costs = || series.iter().flat_map(|series| &series.line).map(|point| point[1]);
        let starts = series.iter().filter_map(|series| series.line.first()).map(|point| point[1]);
        let [_, start] = extent(starts.chain(chance)).unwrap_or([0.0, 1.0]);
        let lines = |of_wild: bool| {
            let chosen = series.iter().zip(wild).filter(move |(_, wild)| **wild == of_wild);
            chosen.map(|(series, _)| &series.line[..])
        };
        let high = if wild.contains(&false) {
            lines(false)
                .filter_map(settled)
                .filter(|&cost| cost < RUNAWAY * start.abs())
                .fold(start, f64::max)
        } else {
            // With no racer to flatten, the least wild is shown rather than an empty chart.
            extent(lines(true).filter_map(settled)).map_or(start, |[least, _]| least.max(start))
        };
        // The top moves in a few steps, not with every batch of a racer that is still bouncing.
        let rungs = std::iter::successors(Some(start), |rung| Some(1.5 * rung));
        let high = rungs.take(250).find(|rung| 1.1 * rung >= high).unwrap_or(high);
        let lows: Vec<f64> = series
            .iter()
            .filter_map(|it| extent(it.line.iter().map(|point| point[1])))
            .map(|it| it[0])
            .collect();
        // The line at least as high as half of the others says how far a fall is usual.
        let is_upper = |low: &f64| 2 * lows.iter().filter(|&other| other < low).count() + 1 >= lows.len();
        let [usual, _] = extent(lows.iter().copied().filter(is_upper)).unwrap_or([f64::MIN; 2]);
        let is_runaway = |low: f64| low < 0.0 && high - low > RUNAWAY * (high - usual).max(high.abs());
        let [low, _] = extent(lows.iter().copied().filter(|&low| !is_runaway(low))).unwrap_or([0.0; 2]);
        let [least_positive, _] = extent(costs().filter(|&cost| cost > 0.0)).unwrap_or([1.0; 2]);

        let wide =
            high > 0.0 && costs().all(|cost| cost >= 0.0) && (landscape || high > 40.0 * least_positive);
        if log.unwrap_or(wide) {
            // Whoever asks for a log scale wants the spike too.
            let high = costs().filter(|&cost| log.is_some() && cost < RUNAWAY * start).fold(high, f64::max);
            return Axis::log(&format!("{name} (log scale)"))
                .between(least_positive / 2.0, 2.0 * high.max(least_positive));
        }
        let room = (high - low).max(0.5 * high.abs());
        let bottom = low - 0.2 * room;
        Axis::linear(name).between(if low >= 0.0 { bottom.max(0.0) } else { bottom }, high + 0.3 * room)
    }
}
