//! The same racers on many seeds: spreads, paired differences, time to a target, and a verdict.

use std::sync::Arc;

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::job::{Detail, Run};
use super::options::Options;
use super::pair::{Finding, Pair};
use super::run_log::{RunLog, Runs};
use super::standing::{Standing, over_seeds, target_for};
use super::subject::Subject;
use super::terms::{Count, Terms};
use super::verdict::{Grounds, ranked};
use crate::Result;
use crate::race::{Judge, Verdict};

/// Racers side by side over many seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Who won, if anyone.
    pub verdict: Verdict,
    /// A sentence on the racers that overfit, if any do.
    pub overfitting: Option<String>,
    /// The score, the target, and the median score of guessing.
    #[serde(flatten)]
    pub judge: Judge,
    /// What every racer got the same amount of.
    pub count: Count,
    /// The seeds that every racer has finished.
    pub seeds: Vec<u64>,
    /// In the order of the race.
    pub racers: Vec<Standing>,
    /// Empty when every seed gives the same results.
    pub pairs: Vec<Pair>,
}

impl Comparison {
    /// All its racers on one seed.
    pub fn opening(&self, seed: u64) -> Opening {
        let place = self.seeds.iter().position(|&it| it == seed);
        let as_run =
            |racer: &Standing| racer.entrant.lasting(place.map_or(racer.steps, |at| racer.lengths[at]));
        Opening { seed, entrants: self.racers.iter().map(as_run).collect() }
    }

    /// The place of the racer with the best median, which need not be a winner.
    pub fn leader(&self) -> usize {
        ranked(&self.racers, self.judge.metric)[0]
    }
}

/// Which racers are set against each other. The tests are corrected for these pairs and no others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pairing {
    EveryPair,
    FirstAgainstRest,
}

#[derive(Clone, Debug)]
pub(super) struct ComparePlan {
    pub seeds: Arc<[u64]>,
    pairing: Pairing,
}

impl ComparePlan {
    pub fn new(subject: &Subject, options: &Options, pairing: Pairing) -> Result<Self> {
        Ok(Self { seeds: subject.seeds(options.seed_count("seeds", 20, 100)?), pairing })
    }

    /// Compares the entrants of `terms`, for each of which `tries` says how many values were tried.
    pub fn results(&self, subject: &Subject, terms: &Terms, tries: &[usize], log: &mut RunLog) -> Comparison {
        self.compare(subject, terms, tries, &log.ask(&terms.entrants, &self.seeds, Detail::Curve))
    }

    /// The same, on runs that have been asked for already.
    pub fn compare(&self, subject: &Subject, terms: &Terms, tries: &[usize], runs: &Runs) -> Comparison {
        let standing = |(place, entrant): (usize, &Entrant)| Standing {
            tries: tries.get(place).copied().unwrap_or(0),
            ..Standing::of(subject, entrant, &runs.by_entrant[place])
        };
        let mut racers: Vec<Standing> = terms.entrants.iter().enumerate().map(standing).collect();
        let mut judge = over_seeds(&terms.judge, &runs.by_entrant[0]);
        if !judge.metric.needs_target() && judge.target.is_none() {
            judge = judge.with_target(target_for(&judge, &runs.by_entrant));
        }
        for (racer, runs) in racers.iter_mut().zip(&runs.by_entrant) {
            racer.to_target = judge.target.map(|target| racer.arrival(runs, target, judge.metric));
        }

        let is_one_race = runs.by_entrant.iter().all(|runs| are_copies(runs));
        let pairs = if is_one_race { Vec::new() } else { self.pairs(&judge, &racers) };
        let guessing = runs.by_entrant[0].iter().map(|run| run.guessing).collect();
        let grounds = Grounds {
            judge: &judge,
            racers: &racers,
            pairs: &pairs,
            count: terms.count,
            guessing,
            is_one_race,
        };
        let mut verdict = match self.pairing {
            Pairing::EveryPair => grounds.verdict(),
            Pairing::FirstAgainstRest => grounds.first_against_rest(),
        };
        verdict.sentence += subject.scope();
        let overfit = racers.iter().filter_map(|racer| Some((&*racer.name, racer.overfit_after?)));
        let overfitting = Judge::overfitting(&overfit.collect::<Vec<_>>());
        Comparison {
            verdict,
            overfitting,
            judge,
            count: terms.count,
            seeds: runs.seeds.clone(),
            racers,
            pairs,
        }
    }

    fn pairs(&self, judge: &Judge, racers: &[Standing]) -> Vec<Pair> {
        let mut places = Pair::all_among(racers.len());
        places.retain(|&(first, _)| first == 0 || self.pairing == Pairing::EveryPair);
        let scores: Vec<&[f64]> = racers.iter().map(|racer| &racer.scores[..]).collect();
        let mut pairs = Pair::family(judge, &scores, &places);
        for pair in pairs.iter_mut().filter(|pair| racers[pair.first].tries != racers[pair.second].tries) {
            (pair.finding, pair.winner) = (Finding::UnequalTuning, None);
        }
        pairs
    }
}

/// Whether several seeds gave the very same run, as on a landscape without noise.
fn are_copies(runs: &[&Run]) -> bool {
    runs.len() > 1 && runs.iter().all(|run| run.report == runs[0].report)
}
