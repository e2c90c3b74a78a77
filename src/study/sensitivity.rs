//! How one racer's score depends on one setting.

use std::sync::Arc;

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::grid::{Grid, Scale};
use super::job::{Failures, Run};
use super::run_log::RunLog;
use super::standing::over_seeds;
use super::stats::Spread;
use crate::race::Judge;

/// One value of the setting, over several seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// The setting's value.
    pub value: f64,
    /// Absent until every seed has finished.
    pub score: Option<Spread>,
    /// The mean of the last 100 batch costs, which is absent until then too.
    pub training_cost: Option<Spread>,
    /// How many of its runs went wrong.
    #[serde(flatten)]
    pub failures: Failures,
    /// Whether it has finished with a score, and most of its runs neither blew up nor diverged.
    #[serde(skip)]
    pub is_sound: bool,
    /// Whether its median score beats guessing.
    pub beats_guessing: bool,
    /// Whether it is sound, and is the best trial or ties with it.
    #[serde(skip)]
    pub(crate) is_level_with_best: bool,
    /// Each finished seed, with the steps that its run was given.
    #[serde(skip)]
    lengths: Vec<(u64, u64)>,
}

impl Trial {
    fn usually_fails(&self) -> bool {
        self.failures.are_usual(self.lengths.len())
    }
}

/// One racer's scores along a grid of values.
#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity {
    /// How the values are spaced.
    pub scale: Scale,
    /// In order of value.
    pub trials: Vec<Trial>,
    /// The finished trial with the best median, of the sound ones if there are any.
    pub best: Option<usize>,
    /// The best is the smallest or largest value tried, so a better one may lie outside.
    pub at_edge: bool,
    #[serde(skip)]
    entrant: Entrant,
    #[serde(skip)]
    setting: String,
}

/// What stays the same along a sensitivity curve.
pub(super) struct Probe<'a> {
    pub setting: &'a str,
    pub seeds: &'a Arc<[u64]>,
    pub judge: Judge,
}

impl Probe<'_> {
    /// Of equally good values, the one nearest to `usual` is taken.
    pub fn results(&self, entrant: &Entrant, grid: &Grid, usual: f64, log: &mut RunLog) -> Sensitivity {
        let runs = log.ask_grid(entrant, self.setting, &grid.values, self.seeds);
        self.sensitivity(entrant, grid, usual, runs)
    }

    /// The same from the `runs` of each value, which have been asked for already.
    pub fn sensitivity(
        &self,
        entrant: &Entrant,
        grid: &Grid,
        usual: f64,
        runs: Vec<Vec<&Run>>,
    ) -> Sensitivity {
        let mut trials: Vec<Trial> =
            grid.values.iter().zip(runs).map(|(&value, runs)| self.trial(value, &runs)).collect();
        let ranking = |(index, trial): (usize, &Trial)| {
            let badness = self.judge.metric.badness(trial.score?.median);
            // Where everything goes wrong, the smallest value is the one to search on from.
            let merit =
                trial.is_sound.then(|| (badness, trial.failures.total(), (trial.value - usual).abs()));
            Some((merit.unwrap_or((f64::INFINITY, 0, 0.0)), index))
        };
        let lowest = trials.iter().enumerate().filter_map(ranking).reduce(|a, b| if b < a { b } else { a });
        let best = lowest.map(|(_, index)| index);
        let best_score = best.and_then(|best| trials[best].score);
        for trial in trials.iter_mut().filter(|trial| trial.is_sound) {
            let scores = best_score.zip(trial.score);
            trial.is_level_with_best =
                scores.is_some_and(|(best, own)| !self.judge.beats(best.median, own.median));
        }
        let (entrant, setting) = (entrant.clone(), self.setting.to_owned());
        let at_edge = best.is_some_and(|best| trials[best].is_sound && grid.is_edge(best));
        Sensitivity { scale: grid.scale, trials, best, at_edge, entrant, setting }
    }

    fn trial(&self, value: f64, runs: &[&Run]) -> Trial {
        let (scores, failures) = (runs.iter().map(|run| run.score(self.judge.metric)), Failures::of(runs));
        let score = (runs.len() == self.seeds.len()).then(|| Spread::of(scores));
        let is_sound = score.is_some_and(|score| score.median.is_finite()) && !failures.are_usual(runs.len());
        let beats_guessing =
            score.is_some_and(|score| over_seeds(&self.judge, runs).beats_guessing(score.median));
        let lengths = runs.iter().map(|run| (run.seed, run.steps)).collect();
        let training_cost =
            score.map(|_| Spread::of(runs.iter().map(|run| run.read(|run| run.report.cost_last100))));
        Trial {
            value,
            score,
            training_cost,
            failures,
            is_sound,
            beats_guessing,
            is_level_with_best: false,
            lengths,
        }
    }
}

impl Sensitivity {
    /// Whether every trial has finished.
    pub(crate) fn is_whole(&self) -> bool {
        self.trials.iter().all(|trial| trial.score.is_some())
    }

    /// The best trial, unless even that one is not sound.
    pub fn best_trial(&self) -> Option<&Trial> {
        Some(&self.trials[self.best?]).filter(|trial| trial.is_sound)
    }

    /// Why no value can be recommended, if none can.
    pub(crate) fn shortfall(&self) -> Option<&'static str> {
        match self.best_trial() {
            Some(best) => (!best.beats_guessing).then_some("no better than guessing"),
            None if self.trials.iter().all(Trial::usually_fails) => Some("blew up or diverged"),
            None => Some("short of the target"),
        }
    }

    /// The value and the median score of [`Self::best_trial`].
    pub fn winner(&self) -> Option<(f64, f64)> {
        self.best_trial().and_then(|trial| Some((trial.value, trial.score?.median)))
    }

    /// The race of one of its trials on one seed.
    pub fn opening(&self, trial: &Trial, seed: u64) -> Opening {
        let entrant = self.entrant.with(&self.setting, trial.value);
        let as_run = trial.lengths.iter().find(|run| run.0 == seed).map(|&(_, steps)| entrant.lasting(steps));
        Opening { seed, entrants: vec![as_run.unwrap_or(entrant)] }
    }
}
