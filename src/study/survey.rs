//! How a study reads its results and asks for more.
//!
//! Each study is a plain function of the runs that have finished. It asks for the runs it needs; the missing ones
//! become jobs. It looks past a stage only once that stage is whole, so the order of results cannot matter.

use std::collections::BTreeMap;

use super::entrant::Entrant;
use super::job::{Detail, Job, Outcome};

pub(super) struct Survey<'a> {
    finished: &'a BTreeMap<Job, Outcome>,
    /// Unfinished jobs, the most urgent first. A job may appear twice.
    pub missing: Vec<Job>,
    /// Runs that later stages will ask for: about this many, of about this size.
    pub expected: Vec<(Entrant, usize)>,
}

/// Some entrants' outcomes on the seeds that all of them have finished, so that they pair up.
pub(super) struct Runs<'a> {
    pub seeds: Vec<u64>,
    pub by_entrant: Vec<Vec<&'a Outcome>>,
    pub is_whole: bool,
}

impl<'a> Survey<'a> {
    pub fn new(finished: &'a BTreeMap<Job, Outcome>) -> Self {
        Self { finished, missing: Vec::new(), expected: Vec::new() }
    }

    pub fn ask(&mut self, entrants: &[Entrant], seeds: &[u64], detail: Detail) -> Runs<'a> {
        let mut runs =
            Runs { seeds: Vec::new(), by_entrant: vec![Vec::new(); entrants.len()], is_whole: true };
        for &seed in seeds {
            let jobs = entrants.iter().map(|entrant| Job { entrant: entrant.clone(), seed, detail });
            let outcomes: Vec<&Outcome> = jobs.filter_map(|job| self.find(job)).collect();
            if outcomes.len() == entrants.len() {
                runs.seeds.push(seed);
                runs.by_entrant.iter_mut().zip(outcomes).for_each(|(list, outcome)| list.push(outcome));
            } else {
                runs.is_whole = false;
            }
        }
        runs
    }

    fn find(&mut self, job: Job) -> Option<&'a Outcome> {
        let outcome = self.finished.get(&job);
        if outcome.is_none() {
            self.missing.push(job);
        }
        outcome
    }

    pub fn expect(&mut self, entrants: &[Entrant], runs_each: usize) {
        self.expected.extend(entrants.iter().map(|entrant| (entrant.clone(), runs_each)));
    }
}
