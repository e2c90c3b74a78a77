//! Joint tuning: every racer gets the same number of quasi-random trials, then the winners meet on fresh seeds.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::compare::{ComparePlan, Comparison, Pairing};
use super::entrant::{Entrant, Opening};
use super::grid::round;
use super::job::{Detail, Failures, Run};
use super::luck::{Tried, luck_in_trials};
use super::options::Options;
use super::run_log::RunLog;
use super::space::{ALL, Space};
use super::standing::over_seeds;
use super::stats::median;
use super::subject::{Subject, variables};
use super::terms::{Count, Terms};
use super::winners::Best;
use crate::optimizer::Schedule;
use crate::race::{Judge, Metric, Verdict};
use crate::{Result, refuse};

/// With fewer, luck in the trials decides too much for a winner to be named.
const FEWEST_TRIALS: usize = 8;
/// Of two equally good racers, one holds all of the best five trials about once in twenty searches.
const TRIALS_AHEAD: usize = 5;
/// The step size is first looked for among the powers of ten that are this near the racer's own.
const DECADES_EACH_WAY: i32 = 3;
/// How many times that search may then take two more.
const MOST_EXTENSIONS: usize = 4;

/// How many of a racer's trials meet in a play-off.
pub(crate) const FINALISTS: usize = 5;

/// Each racer's search over several parameters at once, and how the winners compare.
#[derive(Clone, Debug, Serialize)]
pub struct JointSweep {
    /// What was asked for: names, or `all`.
    pub params: Vec<String>,
    /// How many trials each racer gets.
    pub trials: usize,
    /// What the trials are ranked by.
    #[serde(flatten)]
    pub judge: Judge,
    /// The seeds that choose.
    pub tuning_seeds: Vec<u64>,
    /// In racer order; empty until the search has ended.
    pub best: Vec<Best>,
    /// One for each racer that has anything to tune.
    pub searches: Vec<Search>,
    /// The winners, on seeds that had no part in choosing them.
    pub tuned: Option<Comparison>,
}

/// One racer's trials.
#[derive(Clone, Debug, Serialize)]
pub struct Search {
    /// Its place in the race.
    pub racer: usize,
    /// What tables call it.
    pub name: String,
    /// The least and the greatest value tried of each number.
    pub ranges: BTreeMap<String, [f64; 2]>,
    /// In order, up to the first that has not finished.
    pub trials: Vec<Attempt>,
    /// The place of the best trial, unless all of them went wrong. In the suite, that of the play-off's winner.
    pub best: Option<usize>,
    /// Whether the best power of ten for the step size was the last that could be tried.
    pub at_edge: bool,
}

/// One trial of a joint search, on the tuning seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    /// What it sets, by name.
    pub values: BTreeMap<String, String>,
    /// Its median score.
    pub score: f64,
    /// The score of the best trial up to this one; [`Metric::worst`] while all have gone wrong.
    pub best_so_far: f64,
    /// How many of its runs went wrong.
    #[serde(flatten)]
    pub failures: Failures,
    /// Its race on the first tuning seed.
    #[serde(skip)]
    pub opening: Opening,
}

impl Search {
    /// The best trial, unless all of them went wrong.
    pub fn best_trial(&self) -> Option<&Attempt> {
        self.trials.get(self.best?)
    }

    fn tried(&self, seeds: usize) -> Tried<'_> {
        let score = |trial: &Attempt| (!trial.failures.are_usual(seeds)).then_some(trial.score);
        Tried { racer: self.racer, name: &self.name, scores: self.trials.iter().map(score).collect() }
    }
}

/// What a search ranks a trial's runs by. Lower is better, and each field breaks ties in the one before.
#[derive(Clone, Copy)]
struct Merit {
    usually_fails: bool,
    badness: f64,
    /// Of runs that all miss a target, the one that comes nearest is the best.
    lowest_test_cost: f64,
}

impl Merit {
    fn order(&self, other: &Self) -> Ordering {
        (self.usually_fails.cmp(&other.usually_fails))
            .then(self.badness.total_cmp(&other.badness))
            .then(self.lowest_test_cost.total_cmp(&other.lowest_test_cost))
    }

    fn of(runs: &[&Run], terms: &Terms) -> Self {
        let metric = terms.judge.metric;
        // A line search's steps cost more under some settings than under others.
        let is_in_gradients = metric == Metric::ToTarget && terms.count == Count::Gradients;
        let badness = |run: &&Run| {
            metric.badness(run.score(metric))
                * if is_in_gradients { run.charge_per_step().max(1.0) } else { 1.0 }
        };
        Self {
            usually_fails: Failures::of(runs).are_usual(runs.len()),
            badness: median(runs.iter().map(badness)),
            lowest_test_cost: median(runs.iter().map(|run| run.lowest_test_cost())),
        }
    }
}

/// The trials of a joint search, without what is done with the winners.
#[derive(Clone, Debug)]
pub(super) struct SearchPlan {
    pub names: Vec<String>,
    pub trials: usize,
    pub tuning_seeds: Arc<[u64]>,
    /// Further seeds, which choose among the best trials. With none, the best on the tuning seeds is chosen.
    pub playoff_seeds: Arc<[u64]>,
}

impl SearchPlan {
    pub fn new(subject: &Subject, options: &Options, tuning_seeds: u64, playoff_seeds: u64) -> Result<Self> {
        let (names, words) = (options.tuned(), [Schedule::KEY, ALL]);
        let known = variables(&subject.experiment, false);
        if let Some(name) =
            names.iter().find(|&name| !words.contains(name) && !known.iter().any(|it| it == name))
        {
            return Err(subject.no_such_parameter(name, &words));
        }
        if options.is_given("grid") {
            refuse!(
                "a joint search finds its own ranges, so it takes no grid; a rule can state one with `# tune 0.1..1`"
            );
        }
        Ok(Self {
            names: names.into_iter().map(String::from).collect(),
            trials: options.trials()?,
            tuning_seeds: subject.tuning_seeds(tuning_seeds),
            playoff_seeds: subject.tuning_seeds(tuning_seeds + playoff_seeds)[tuning_seeds as usize..].into(),
        })
    }

    /// Refuses a racer that cannot take the ends of its ranges.
    pub fn check(&self, subject: &Subject, entrant: &Entrant) -> Result<()> {
        self.names.iter().try_for_each(|name| subject.check_effect(entrant, name))?;
        for (name, ends) in self.space(subject, entrant)?.ranges(1.0) {
            for end in ends {
                let checked = subject.check(&entrant.with(name, subject.snap(entrant, name, end)));
                checked.map_err(|error| error.within(&subject.names[entrant.racer]))?;
            }
        }
        Ok(())
    }

    fn space(&self, subject: &Subject, entrant: &Entrant) -> Result<Space> {
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        Space::of(&subject.optimizer(entrant), &names, subject.steps(entrant))
    }

    /// Why so few trials can name no winner.
    pub fn too_few_trials(&self) -> Option<String> {
        (self.trials < FEWEST_TRIALS).then(|| {
            format!(
                "Too few trials: naming a winner takes at least {FEWEST_TRIALS} a racer, and there are {}.",
                self.trials
            )
        })
    }

    /// Roughly the runs of one racer's search.
    pub fn runs_each(&self) -> usize {
        (self.trials + 2 * DECADES_EACH_WAY as usize) * self.tuning_seeds.len() + self.playoff_runs()
    }

    fn playoff_runs(&self) -> usize {
        FINALISTS.min(self.trials) * self.playoff_seeds.len()
    }

    /// The searches so far and, once they have ended, each entrant of `terms` at its best.
    pub fn results(
        &self,
        subject: &Subject,
        terms: &Terms,
        log: &mut RunLog,
    ) -> (Vec<Search>, Option<Vec<Entrant>>) {
        let with_space =
            |entrant| Some((entrant, self.space(subject, entrant).ok().filter(|it| !it.is_empty())?));
        let spaces: Vec<(&Entrant, Space)> = terms.entrants.iter().filter_map(with_space).collect();
        let unranged: Vec<&Entrant> =
            spaces.iter().filter(|it| it.1.needs_step_size()).map(|it| it.0).collect();
        let Some(step_sizes) = self.find_step_sizes(subject, terms, &unranged, log) else {
            let searching: Vec<Entrant> = spaces.iter().map(|it| it.0.clone()).collect();
            let runs_each = (self.trials - 1) * self.tuning_seeds.len() + self.playoff_runs();
            log.expect(&searching, runs_each, Detail::Final);
            return (Vec::new(), None);
        };
        let (mut searches, mut winners, mut has_ended) = (Vec::new(), terms.entrants.clone(), true);
        for (entrant, space) in &spaces {
            let (step_size, at_edge) = step_sizes.get(&entrant.racer).copied().unwrap_or((1.0, false));
            let entrants: Vec<Entrant> =
                (0..self.trials).map(|number| space.trial(entrant, step_size, number)).collect();
            let runs = log.ask_each(&entrants, &self.tuning_seeds);
            let (trials, mut best) = attempts(&entrants, &runs, terms);
            if trials.len() < self.trials {
                log.expect(&entrants[..1], self.playoff_runs(), Detail::Final);
                has_ended = false;
            } else if !self.playoff_seeds.is_empty() {
                best = self.playoff(&entrants, &runs, terms, log);
                has_ended &= best.is_some();
            }
            if let (Some(best), Some(winner)) =
                (best, winners.iter_mut().find(|it| it.racer == entrant.racer))
            {
                *winner = entrants[best].clone();
            }
            let ranges = space.ranges(step_size).map(|(name, ends)| (name.to_owned(), ends)).collect();
            let name = subject.names[entrant.racer].clone();
            searches.push(Search { racer: entrant.racer, name, ranges, trials, best, at_edge });
        }
        (searches, has_ended.then_some(winners))
    }

    /// The best of many trials on one seed is often a lucky one, such as a step size at which most seeds blow up. So the
    /// best few run again on other seeds, which alone decide. Gives the winner's place, once all those runs are in.
    fn playoff(
        &self,
        trials: &[Entrant],
        runs: &[Vec<&Run>],
        terms: &Terms,
        log: &mut RunLog,
    ) -> Option<usize> {
        let merits: Vec<Merit> = runs.iter().map(|runs| Merit::of(runs, terms)).collect();
        let mut places: Vec<usize> = (0..trials.len()).collect();
        places.sort_by(|&a, &b| merits[a].order(&merits[b]));
        places.truncate(FINALISTS);
        let finalists: Vec<Entrant> = places.iter().map(|&place| trials[place].clone()).collect();
        let runs =
            Some(log.ask_each(&finalists, &self.playoff_seeds)).filter(|runs| runs.len() == places.len())?;
        let results =
            runs.iter().map(|runs| (Failures::of(runs).total(), Merit::of(runs, terms))).zip(places);
        results.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.order(&b.1))).map(|(_, place)| place)
    }

    /// By racer, the best power of ten for its step size, and whether that is at the edge of those tried.
    ///
    /// Only powers of ten are tried, so a rule whose step is 100 times larger finds the very same steps.
    fn find_step_sizes(
        &self,
        subject: &Subject,
        terms: &Terms,
        entrants: &[&Entrant],
        log: &mut RunLog,
    ) -> Option<BTreeMap<usize, (f64, bool)>> {
        let size = |power: i32| round(libm::exp10(power.into()), 1);
        let around_own = |entrant: &&Entrant| {
            let own = subject.param(entrant, "lr").filter(|&lr| lr > 0.0).unwrap_or(0.01);
            let power = libm::log10(own).round().clamp(-100.0, 100.0) as i32;
            [power - DECADES_EACH_WAY, power + DECADES_EACH_WAY]
        };
        let mut spans: Vec<[i32; 2]> = entrants.iter().map(around_own).collect();
        for extensions in 0.. {
            let search = |(entrant, &[low, high]): (&&Entrant, &[i32; 2])| {
                let tried: Vec<Entrant> = (low..=high).map(|power| entrant.with("lr", size(power))).collect();
                let runs = log.ask_each(&tried, &self.tuning_seeds);
                let (place, learns) = (runs.len() == tried.len()).then(|| best_step_size(&runs, terms))?;
                Some((low + place as i32, learns))
            };
            // Everyone's runs are asked for before anyone's are found to be missing.
            let found: Vec<Option<(i32, bool)>> = entrants.iter().zip(&spans).map(search).collect();
            let found: Vec<(i32, bool)> = found.into_iter().collect::<Option<_>>()?;
            let is_settled =
                |(&(best, learns), span): (&(i32, bool), &[i32; 2])| learns && !span.contains(&best);
            if extensions == MOST_EXTENSIONS || found.iter().zip(&spans).all(is_settled) {
                let results =
                    found.iter().zip(&spans).map(|(&(best, _), span)| (size(best), span.contains(&best)));
                return Some(entrants.iter().map(|entrant| entrant.racer).zip(results).collect());
            }
            // Every racer tries two more, even one whose best is found, so that the tuning stays equal.
            for (&(best, learns), [low, high]) in found.iter().zip(&mut spans) {
                match learns {
                    false => (*low, *high) = (*low - 1, *high + 1),
                    true if best - *low < *high - best => *low -= 2,
                    true => *high += 2,
                }
            }
        }
        None
    }
}

/// The place of the best among the runs of rising step sizes, and whether it beats guessing.
fn best_step_size(runs: &[Vec<&Run>], terms: &Terms) -> (usize, bool) {
    let merits: Vec<Merit> = runs.iter().map(|runs| Merit::of(runs, terms)).collect();
    let best = (0..merits.len()).min_by(|&a, &b| merits[a].order(&merits[b])).unwrap_or(0);
    let (judge, merit) = (over_seeds(&terms.judge, &runs[best]), merits[best]);
    let learns = match judge.metric {
        Metric::ToTarget => judge.running().beats_guessing(merit.lowest_test_cost),
        metric => judge.beats_guessing(metric.badness(merit.badness)),
    };
    (best, learns && !merit.usually_fails)
}

/// The finished trials, and the place of the best.
fn attempts(entrants: &[Entrant], runs: &[Vec<&Run>], terms: &Terms) -> (Vec<Attempt>, Option<usize>) {
    let (metric, mut trials) = (terms.judge.metric, Vec::new());
    let mut best: Option<(usize, Merit, f64)> = None;
    for (place, (entrant, runs)) in entrants.iter().zip(runs).enumerate() {
        let (merit, score) = (Merit::of(runs, terms), median(runs.iter().map(|run| run.score(metric))));
        if !merit.usually_fails && best.is_none_or(|(_, best, _)| merit.order(&best).is_lt()) {
            best = Some((place, merit, score));
        }
        trials.push(Attempt {
            values: entrant.changes.clone(),
            score,
            best_so_far: best.map_or(metric.worst(), |(.., score)| score),
            failures: Failures::of(runs),
            opening: Opening { seed: runs[0].seed, entrants: vec![entrant.lasting(runs[0].steps)] },
        });
    }
    (trials, best.map(|(place, ..)| place))
}

#[derive(Clone, Debug)]
pub(super) struct JointSweepPlan {
    pub search: SearchPlan,
    pub comparison: ComparePlan,
}

impl JointSweepPlan {
    pub fn new(subject: &Subject, options: &Options) -> Result<Self> {
        let search = SearchPlan::new(subject, options, options.seed_count("tuning-seeds", 3, 11)?, 0)?;
        (0..subject.names.len()).try_for_each(|racer| search.check(subject, &subject.entrant(racer)))?;
        Ok(Self { search, comparison: ComparePlan::new(subject, options, Pairing::EveryPair)? })
    }

    pub fn results(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> JointSweep {
        let (searches, winners) = self.search.results(subject, terms, log);
        let mut sweep = JointSweep {
            params: self.search.names.clone(),
            trials: self.search.trials,
            judge: terms.judge,
            tuning_seeds: self.search.tuning_seeds.to_vec(),
            best: Vec::new(),
            searches,
            tuned: None,
        };
        let Some(winners) = winners else {
            log.expect(&terms.entrants, self.comparison.seeds.len(), Detail::Curve);
            return sweep;
        };
        let search = |entrant: &Entrant| sweep.searches.iter().find(|search| search.racer == entrant.racer);
        let tries: Vec<usize> = winners.iter().map(|it| search(it).map_or(0, |it| it.trials.len())).collect();
        let mut tuned = self.comparison.results(subject, &Terms { entrants: winners, ..*terms }, &tries, log);
        let tried: Vec<Tried> = sweep.searches.iter().map(|it| it.tried(sweep.tuning_seeds.len())).collect();
        let luck = || luck_in_trials(&tried, tuned.verdict.winner?, TRIALS_AHEAD, &terms.judge);
        if let Some(sentence) = self.search.too_few_trials().or_else(luck) {
            tuned.verdict = Verdict { winner: None, sentence };
        }
        let best = tuned.racers.iter().map(|racer| {
            let tuning_cost = search(&racer.entrant).and_then(Search::best_trial).map(|best| best.score);
            Best::new(
                subject,
                racer,
                tuning_cost,
                search(&racer.entrant).is_some_and(|search| search.at_edge),
            )
        });
        sweep.best = best.collect();
        JointSweep { tuned: Some(tuned), ..sweep }
    }
}
