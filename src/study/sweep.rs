//! Equal tuning: every racer tries the same number of values on tuning seeds, then the winners meet on fresh ones.

use std::sync::Arc;

use serde::Serialize;

use super::compare::{ComparePlan, Comparison, Pairing};
use super::entrant::{Entrant, Opening};
use super::grid::{Grid, Scale};
use super::job::Detail;
use super::luck::{Tried, luck_in_trials};
use super::options::Options;
use super::run_log::RunLog;
use super::sensitivity::{Probe, Sensitivity, Trial};
use super::subject::Subject;
use super::terms::Terms;
use super::winners::{Best, race_of_winners};
use crate::Result;
use crate::race::{Judge, Verdict};

/// After the first grid, each round gives every racer this many more values.
const VALUES_PER_ROUND: usize = 2;
const FEWEST_ROUNDS: usize = 2;
/// Later rounds only fill gaps, so that the search ends even when the score improves without limit.
const ROUNDS_THAT_EXTEND: usize = 3;
const MOST_ROUNDS: usize = 10;
/// A rescaled copy of a racer tries values between the racer's own, so it is rare for two of those to beat the copy's best.
const VALUES_AHEAD: usize = 2;

/// Each racer's search for its best value of one parameter, and how the winners compare.
#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    /// The parameter.
    pub param: String,
    /// What the values are ranked by.
    #[serde(flatten)]
    pub judge: Judge,
    /// The seeds that choose.
    pub tuning_seeds: Vec<u64>,
    /// Whether values were added to the first grid.
    pub refined: bool,
    /// In racer order; empty until the search has ended.
    pub best: Vec<Best>,
    /// One for each racer that has the parameter.
    pub curves: Vec<Curve>,
    /// The winners, on seeds that had no part in choosing them.
    pub tuned: Option<Comparison>,
}

/// One racer's search.
#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    /// Its place in the race.
    pub racer: usize,
    /// What tables call it.
    pub name: String,
    /// The value that the racer came with.
    pub untuned: f64,
    /// Every value tried.
    #[serde(flatten)]
    pub sensitivity: Sensitivity,
}

impl Curve {
    fn tried(&self) -> Tried<'_> {
        let score = |trial: &Trial| trial.score.filter(|_| trial.is_sound).map(|score| score.median);
        Tried {
            racer: self.racer,
            name: &self.name,
            scores: self.sensitivity.trials.iter().map(score).collect(),
        }
    }
}

impl Sweep {
    /// Whether any value has finished on every tuning seed.
    pub(crate) fn has_results(&self) -> bool {
        self.curves.iter().any(|curve| curve.sensitivity.best.is_some())
    }

    /// The race with each chosen value in place, and all else as it was. Nothing if no value was chosen.
    pub fn winners(&self, seed: u64) -> Option<Opening> {
        race_of_winners(&self.best, seed)
    }
}

#[derive(Clone, Debug)]
pub(super) struct SweepPlan {
    param: String,
    grid: Grid,
    refines: bool,
    tuning_seeds: Arc<[u64]>,
    pub comparison: ComparePlan,
}

impl SweepPlan {
    pub fn new(
        subject: &Subject,
        options: &Options,
        racers: &[usize],
        pairing: Pairing,
        tuning_seeds: u64,
    ) -> Result<Self> {
        let (param, comparison) = (options.text("param"), ComparePlan::new(subject, options, pairing)?);
        let entrants: Vec<Entrant> = racers.iter().copied().map(Entrant::new).collect();
        let swept: Vec<&Entrant> = entrants.iter().filter(|it| subject.param(it, param).is_some()).collect();
        let Some(first) = swept.first() else { return Err(subject.no_such_parameter(param, &[])) };
        let grid = match options.parsed("grid", Grid::parse)? {
            Some(grid) => subject.fitted(first, param, &grid, false)?,
            None => usual_grid(subject, first, param)?,
        };
        for entrant in swept {
            subject.check_effect(entrant, param)?;
            subject.check_grid(entrant, param, &grid).map_err(|error| error.within("grid"))?;
        }
        let (refines, tuning_seeds) = (options.text("refine") == "yes", subject.tuning_seeds(tuning_seeds));
        Ok(Self { param: param.to_owned(), grid, refines, tuning_seeds, comparison })
    }

    pub fn results(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> Sweep {
        let (curves, has_ended) = self.search(subject, terms, log);
        let mut sweep = Sweep {
            param: self.param.clone(),
            judge: terms.judge,
            tuning_seeds: self.tuning_seeds.to_vec(),
            refined: self.refines,
            best: Vec::new(),
            curves,
            tuned: None,
        };
        if !has_ended {
            log.expect(&terms.entrants, self.comparison.seeds.len(), Detail::Curve);
            return sweep;
        }
        let curve = |entrant: &Entrant| sweep.curves.iter().find(|curve| curve.racer == entrant.racer);
        let winner = |entrant: &Entrant| curve(entrant)?.sensitivity.winner();
        let tune = |entrant: &Entrant| match curve(entrant) {
            Some(curve) => {
                entrant.with(&self.param, winner(entrant).map_or(curve.untuned, |(value, _)| value))
            }
            None => entrant.clone(),
        };
        let tries = |entrant| curve(entrant).map_or(0, |curve| curve.sensitivity.trials.len());
        let tries: Vec<usize> = terms.entrants.iter().map(tries).collect();
        let finalists = Terms { entrants: terms.entrants.iter().map(tune).collect(), ..*terms };
        let mut tuned = self.comparison.results(subject, &finalists, &tries, log);
        let tried: Vec<Tried> = sweep.curves.iter().map(Curve::tried).collect();
        let luck =
            |winner: usize| luck_in_trials(&tried, terms.entrants[winner].racer, VALUES_AHEAD, &terms.judge);
        if let Some(sentence) = tuned.verdict.winner.and_then(luck) {
            tuned.verdict = Verdict { winner: None, sentence };
        }
        let best = tuned.racers.iter().map(|racer| {
            let tuning_cost = winner(&racer.entrant).map(|(_, cost)| cost);
            let at_edge = curve(&racer.entrant).is_some_and(|curve| curve.sensitivity.at_edge);
            let mut best = Best::new(subject, racer, tuning_cost, at_edge);
            best.value = subject.param(&racer.entrant, &self.param);
            best
        });
        sweep.best = best.collect();
        Sweep { tuned: Some(tuned), ..sweep }
    }

    /// The sensitivity curves so far, and whether the search has ended.
    fn search(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> (Vec<Curve>, bool) {
        let probe = Probe { setting: &self.param, seeds: &self.tuning_seeds, judge: terms.judge };
        let start = |entrant| Some((entrant, subject.param(entrant, &self.param)?, self.grid.clone()));
        let mut searches: Vec<(&Entrant, f64, Grid)> = terms.entrants.iter().filter_map(start).collect();
        let (fewest_rounds, most_rounds) = if self.refines { (FEWEST_ROUNDS, MOST_ROUNDS) } else { (0, 0) };
        let mut round = 0;
        loop {
            let curve = |&(entrant, untuned, ref grid): &(&Entrant, f64, Grid)| Curve {
                racer: entrant.racer,
                name: subject.names[entrant.racer].clone(),
                untuned,
                sensitivity: probe.results(entrant, grid, untuned, log),
            };
            let curves: Vec<Curve> = searches.iter().map(curve).collect();
            if !curves.iter().all(|curve| curve.sensitivity.is_whole()) {
                let values_left = fewest_rounds.saturating_sub(round) * VALUES_PER_ROUND;
                let searching: Vec<Entrant> = searches.iter().map(|search| search.0.clone()).collect();
                log.expect(&searching, values_left * self.tuning_seeds.len(), Detail::Final);
                return (curves, false);
            }
            let next = |((entrant, _, grid), curve): (&(&Entrant, f64, Grid), &Curve)| {
                self.next_values(subject, entrant, grid, curve.sensitivity.best.unwrap_or(0), round)
            };
            let (values, settled): (Vec<Vec<f64>>, Vec<bool>) =
                searches.iter().zip(&curves).map(next).unzip();
            // Every racer gets the same number of new values, so that the tuning stays equal.
            let count = values.iter().map(Vec::len).fold(VALUES_PER_ROUND, usize::min);
            if (round >= fewest_rounds && !settled.contains(&false)) || round == most_rounds || count == 0 {
                return (curves, true);
            }
            for ((_, _, grid), values) in searches.iter_mut().zip(values) {
                values.into_iter().take(count).for_each(|value| grid.insert(value));
            }
            round += 1;
        }
    }

    /// The new values that a racer would try next, and whether its best is known well enough without them.
    fn next_values(
        &self,
        subject: &Subject,
        entrant: &Entrant,
        grid: &Grid,
        best: usize,
        round: usize,
    ) -> (Vec<f64>, bool) {
        let mut wider = grid.clone();
        let mut admit = |value: f64| {
            let value = subject.snap(entrant, &self.param, value);
            let is_usable = wider.is_new(value) && subject.allows(&entrant.with(&self.param, value));
            is_usable.then(|| wider.insert(value)).map(|()| value)
        };
        let outside =
            grid.beyond(best, self.grid.stride()).into_iter().filter(|_| round < ROUNDS_THAT_EXTEND);
        let mut values: Vec<f64> = outside.filter_map(&mut admit).collect();
        let is_settled = values.is_empty() && grid.is_fine_around(best);
        values.extend(grid.between(best).into_iter().filter_map(admit).take(VALUES_PER_ROUND));
        (values, is_settled)
    }
}

/// The same wide grid of step sizes for everyone; for another parameter, one that suits its range.
pub(super) fn usual_grid(subject: &Subject, entrant: &Entrant, param: &str) -> Result<Grid> {
    let value = subject.param(entrant, param).unwrap_or(0.0);
    let allows = |value| subject.allows(&entrant.with(param, value));
    let is_rate = (0.0..1.0).contains(&value) && allows(0.5) && (!allows(2.0) || value >= 0.8);
    if param == "lr" {
        Grid::of(vec![0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0])
    } else if is_rate {
        Ok(Grid { values: vec![0.0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.997, 0.999], scale: Scale::NearOne })
    } else {
        // A parameter that is switched off has no size of its own to search around.
        let when_off = match param {
            "clip" => 1.0,
            _ if allows(1e-3) => 1e-3,
            _ => 100.0,
        };
        let grid = Grid::around(if value == 0.0 { when_off } else { value }, 10_f64.sqrt(), 4)?;
        subject.fitted(entrant, param, &grid, true)
    }
}
