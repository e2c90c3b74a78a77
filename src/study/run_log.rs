//! How a study reads its results and asks for more.
//!
//! Each study is a plain function of the runs that have finished. It asks for the runs it needs; the missing ones
//! become jobs. It looks past a stage only once that stage is whole, so the order of results cannot matter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::entrant::Entrant;
use super::job::{Detail, Job, Run};
use crate::race::ScoreChoice;

/// The finished runs, by entrant and detail and then by seed.
pub(super) type Finished = BTreeMap<(Entrant, Detail), BTreeMap<u64, Box<Run>>>;

/// Every combination of some values, seeds and entrants. It stands for its jobs, which may be millions, and makes
/// each only when it is handed out.
#[derive(Clone)]
pub(super) struct Request {
    pub entrants: Vec<Entrant>,
    /// A parameter or setting, and the values that each entrant takes in turn.
    pub varied: Option<(String, Arc<[f64]>)>,
    pub seeds: Arc<[u64]>,
    pub detail: Detail,
    pub choice: ScoreChoice,
    /// How many of its jobs have not finished.
    pub missing: usize,
}

impl Request {
    /// Its job at `place`. All entrants take one seed before the next, so that results pair up early.
    pub fn job(&self, place: usize) -> Option<Job> {
        let (entrant, round) = (&self.entrants[place % self.entrants.len()], place / self.entrants.len());
        let (seed, value) = (self.seeds[round % self.seeds.len()], round / self.seeds.len());
        let entrant = match &self.varied {
            Some((name, values)) => entrant.with(name, *values.get(value)?),
            None => (value == 0).then(|| entrant.clone())?,
        };
        Some(Job { entrant, seed, detail: self.detail, choice: self.choice })
    }

    /// Entrants that show the size of its jobs: one for each racer, or in a long grid a few from end to end.
    pub fn sample(&self) -> Vec<Entrant> {
        let Some((name, values)) = &self.varied else {
            // The trials of one racer are all of a size.
            let mut entrants = self.entrants.clone();
            entrants.dedup_by_key(|entrant| entrant.racer);
            return entrants;
        };
        let count = if values.len() <= 12 { values.len() } else { 5 };
        let values = (0..count).map(|place| values[place * (values.len() - 1) / (count - 1).max(1)]);
        values.flat_map(|value| self.entrants.iter().map(move |entrant| entrant.with(name, value))).collect()
    }
}

/// The finished runs for a study to read, and a note of those that it asked for and did not find.
pub(super) struct RunLog<'a> {
    finished: &'a Finished,
    /// How the runs that are asked for are to be scored.
    pub choice: ScoreChoice,
    /// What can run now, the most urgent first.
    pub wanted: Vec<Request>,
    /// Roughly what later stages will ask for.
    pub expected: Vec<Request>,
    /// Whether requests must wait for a stage that is not whole, and so are only expected.
    pub is_waiting: bool,
    /// Several comparisons can share an entrant, which runs once.
    requested: BTreeSet<(Entrant, Detail)>,
}

/// Some entrants' runs on the seeds that all of them have finished, so that they pair up.
pub(super) struct Runs<'a> {
    pub seeds: Vec<u64>,
    pub by_entrant: Vec<Vec<&'a Run>>,
    pub is_whole: bool,
}

impl<'a> RunLog<'a> {
    pub fn new(finished: &'a Finished, choice: ScoreChoice) -> Self {
        let (wanted, expected, requested) = Default::default();
        Self { finished, choice, wanted, expected, is_waiting: false, requested }
    }

    /// The runs of `entrants` on `seeds`.
    pub fn ask(&mut self, entrants: &[Entrant], seeds: &Arc<[u64]>, detail: Detail) -> Runs<'a> {
        let found: Vec<_> =
            entrants.iter().map(|entrant| self.finished.get(&(entrant.clone(), detail))).collect();
        let is_paired =
            |seed: &u64| found.iter().all(|runs| runs.is_some_and(|runs| runs.contains_key(seed)));
        let paired: Vec<u64> = seeds.iter().copied().filter(is_paired).collect();
        let on_paired = |runs: &Option<&'a BTreeMap<u64, Box<Run>>>| {
            paired.iter().filter_map(|seed| (*runs)?.get(seed)).map(Box::as_ref).collect()
        };
        let by_entrant = found.iter().map(on_paired).collect();

        let mut request = self.request(&[], seeds, detail);
        for (entrant, runs) in entrants.iter().zip(found) {
            let missing =
                seeds.iter().filter(|seed| runs.is_none_or(|runs| !runs.contains_key(seed))).count();
            if missing > 0 && self.requested.insert((entrant.clone(), detail)) {
                request.entrants.push(entrant.clone());
                request.missing += missing;
            }
        }
        self.want(request);
        Runs { is_whole: paired.len() == seeds.len(), seeds: paired, by_entrant }
    }

    /// The runs of each of `entrants` on all of `seeds`, up to the first entrant that lacks any.
    pub fn ask_each(&mut self, entrants: &[Entrant], seeds: &Arc<[u64]>) -> Vec<Vec<&'a Run>> {
        self.ask(entrants, seeds, Detail::Final);
        let whole = |entrant: &Entrant| {
            let runs = self.finished.get(&(entrant.clone(), Detail::Final))?;
            seeds.iter().map(|seed| runs.get(seed).map(Box::as_ref)).collect()
        };
        entrants.iter().map_while(whole).collect()
    }

    /// For each of `values` of the parameter or setting `name`, the entrant's runs on those of `seeds` that are done.
    pub fn ask_grid(
        &mut self,
        entrant: &Entrant,
        name: &str,
        values: &[f64],
        seeds: &Arc<[u64]>,
    ) -> Vec<Vec<&'a Run>> {
        let runs_at = |&value: &f64| {
            let runs = self.finished.get(&(entrant.with(name, value), Detail::Final));
            runs.into_iter().flat_map(BTreeMap::values).map(Box::as_ref).collect()
        };
        let runs: Vec<Vec<&Run>> = values.iter().map(runs_at).collect();
        let unfinished = values.iter().zip(&runs).filter(|(_, runs)| runs.len() < seeds.len());
        self.want(Request {
            varied: Some((name.to_owned(), unfinished.map(|(&value, _)| value).collect())),
            missing: runs.iter().map(|runs| seeds.len() - runs.len()).sum(),
            ..self.request(std::slice::from_ref(entrant), seeds, Detail::Final)
        });
        runs
    }

    /// Notes that a later stage will run about `runs_each` of each entrant, or of others of the same size.
    pub fn expect(&mut self, entrants: &[Entrant], runs_each: usize, detail: Detail) {
        let request = self.request(entrants, &Arc::default(), detail);
        self.expected.push(Request { missing: runs_each * entrants.len(), ..request });
    }

    fn request(&self, entrants: &[Entrant], seeds: &Arc<[u64]>, detail: Detail) -> Request {
        let (entrants, seeds) = (entrants.to_vec(), seeds.clone());
        Request { entrants, varied: None, seeds, detail, choice: self.choice, missing: 0 }
    }

    fn want(&mut self, request: Request) {
        if request.missing > 0 {
            if self.is_waiting { &mut self.expected } else { &mut self.wanted }.push(request);
        }
    }
}
