//! How one racer's score depends on one setting.

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::grid::{Grid, Scale};
use super::job::Detail;
use super::metric::Metric;
use super::stats::Spread;
use super::survey::Survey;

/// One value of the setting, over several seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub value: f64,
    #[serde(skip)]
    pub entrant: Entrant,
    /// Absent until every seed has finished.
    pub score: Option<Spread>,
    pub diverged: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity {
    pub scale: Scale,
    pub trials: Vec<Trial>,
    /// The finished trial with the lowest median.
    pub best: Option<usize>,
    /// The best is the smallest or largest value tried, so a better one may lie outside.
    pub at_edge: bool,
}

/// What stays the same along a sensitivity curve.
pub(super) struct Probe<'a> {
    pub setting: &'a str,
    pub seeds: &'a [u64],
    pub metric: Metric,
}

impl Probe<'_> {
    /// Of equally good values, the one nearest to `usual` is taken.
    pub fn survey(&self, entrant: &Entrant, grid: &Grid, usual: f64, survey: &mut Survey) -> Sensitivity {
        let trial = |&value: &f64| {
            let entrant = entrant.with(self.setting, value);
            let runs = survey.ask(std::slice::from_ref(&entrant), self.seeds, Detail::Final);
            let scores = || runs.by_entrant[0].iter().map(|outcome| outcome.score(self.metric));
            let diverged = scores().filter(|score| score.is_infinite()).count();
            Trial { value, entrant, score: runs.is_whole.then(|| Spread::of(scores())), diverged }
        };
        let trials: Vec<Trial> = grid.values.iter().map(trial).collect();
        let ranking = |(index, trial): (usize, &Trial)| {
            let median = trial.score?.median;
            // Where everything diverges, the smallest value is the one to search on from.
            let distance = if median.is_finite() { (trial.value - usual).abs() } else { 0.0 };
            Some((median, trial.diverged, distance, index))
        };
        let lowest = trials.iter().enumerate().filter_map(ranking).reduce(|a, b| if b < a { b } else { a });
        let best = lowest.map(|(.., index)| index);
        Sensitivity { scale: grid.scale, trials, best, at_edge: best.is_some_and(|best| grid.is_edge(best)) }
    }
}

impl Trial {
    pub fn opening(&self, seed: u64) -> Opening {
        Opening { seed, entrants: vec![self.entrant.clone()] }
    }
}

impl Sensitivity {
    pub fn is_whole(&self) -> bool {
        self.trials.iter().all(|trial| trial.score.is_some())
    }

    /// The best value and its median score, unless even that one mostly diverges.
    pub fn winner(&self) -> Option<(f64, f64)> {
        let trial = &self.trials[self.best?];
        Some((trial.value, trial.score?.median)).filter(|(_, median)| median.is_finite())
    }
}
