//! The suite: every racer is tuned equally on each of some fixed workloads, then timed to its target on fresh seeds.

mod ranking;
mod results;

pub use results::{Contest, Effort, Overall, Suite};

use std::sync::Arc;

use super::entrant::{Entrant, Opening};
use super::job::{Detail, Failures, Run};
use super::options::Options;
use super::run_log::RunLog;
use super::search::SearchPlan;
use super::standing::{Standing, over_seeds};
use super::stats::median;
use super::subject::Subject;
use super::terms::{Count, Terms};
use super::workload::{WORKLOADS, Workload};
use crate::experiment::{Entry, Experiment};
use crate::optimizer::OptimizerSpec;
use crate::{Result, place_among};

/// On how many further seeds the best trials are tried, before one is chosen.
const PLAYOFF_SEEDS: u64 = 5;

/// The racers of `magrad suite --paper`.
const PAPER_RACERS: [&str; 6] = ["magrad", "adagrad", "adamw", "muon", "soap", "schedule-free"];

/// The experiment that a suite's link holds: the seed, and the racers without their own settings and mid-run changes.
/// Each workload brings the rest.
pub(super) fn experiment(race: Experiment, is_papers: bool) -> Result<Experiment> {
    if is_papers {
        let racers = PAPER_RACERS.iter().map(|name| OptimizerSpec::parse(name).map(Entry::from));
        return Ok(Experiment { racers: racers.collect::<Result<_>>()?, ..Experiment::default() });
    }
    let racers = race.racers.iter().map(|entry| entry.optimizer.without_own().into()).collect();
    let mut experiment = Experiment { seed: race.seed, racers, ..Experiment::default() };
    // A racer that is too large for the default network may still fit some of the workloads.
    if experiment.validate().is_err() {
        experiment.problem.hidden.clear();
    }
    Ok(experiment)
}

/// One workload, ready to run.
struct Prepared {
    workload: &'static Workload,
    subject: Subject,
    /// For each racer, why it cannot take part.
    refusals: Vec<Option<String>>,
}

pub(super) struct SuitePlan {
    workloads: Vec<Prepared>,
    search: SearchPlan,
    seeds: Arc<[u64]>,
    count: Count,
}

impl SuitePlan {
    pub fn new(subject: &Subject, options: &Options) -> Result<Self> {
        let search =
            SearchPlan::new(subject, options, options.seed_count("tuning-seeds", 1, 3)?, PLAYOFF_SEEDS)?;
        // A mistake in a racer's ranges is the user's to mend, where a racer too large for one workload is a result.
        (0..subject.names.len()).try_for_each(|racer| search.check(subject, &subject.entrant(racer)))?;
        let prepared = |place: usize| {
            let subject = subject.on_workload(place)?;
            let refusal =
                |racer| search.check(&subject, &subject.entrant(racer)).err().map(|error| error.message);
            let refusals = (0..subject.names.len()).map(refusal).collect();
            Ok(Prepared { workload: &WORKLOADS[place], subject, refusals })
        };
        Ok(Self {
            workloads: chosen_workloads(options.text("workloads"))?
                .into_iter()
                .map(prepared)
                .collect::<Result<_>>()?,
            seeds: subject.seeds(options.seed_count("seeds", 15, 61)?),
            count: Count::named(options.text("count")),
            search,
        })
    }

    /// Why the suite cannot name a winner, however the runs go.
    pub fn caveat(&self, racers: usize) -> Option<String> {
        self.search
            .too_few_trials()
            .or_else(|| ranking::too_little(racers, self.workloads.len(), self.seeds.len()))
    }

    pub fn results(&self, subject: &Subject, log: &mut RunLog) -> Suite {
        // One workload at a time, so that the table fills in row by row.
        let workloads: Vec<Contest> =
            self.workloads.iter().map_while(|prepared| self.contest(prepared, log)).collect();
        for prepared in self.workloads.iter().skip(workloads.len() + 1) {
            let entrants: Vec<Entrant> =
                prepared.racers().map(|racer| prepared.subject.entrant(racer)).collect();
            log.expect(&entrants, self.search.runs_each() + self.seeds.len(), Detail::Final);
        }
        let racers = ranking::overall(&subject.names, &workloads);
        Suite {
            verdict: ranking::verdict(&racers, &workloads, self.count, self.caveat(racers.len())),
            count: self.count,
            trials: self.search.trials,
            tuning_seeds: self.search.tuning_seeds.to_vec(),
            playoff_seeds: self.search.playoff_seeds.to_vec(),
            seeds: self.seeds.to_vec(),
            racers,
            workloads,
        }
    }

    /// Nothing until all of its runs have finished.
    fn contest(&self, prepared: &Prepared, log: &mut RunLog) -> Option<Contest> {
        let (subject, Workload { name, title, settings, budget, .. }) =
            (&prepared.subject, *prepared.workload);
        log.choice = subject.score_choice();
        let terms = Terms::settle(subject, self.count, &prepared.racers().collect::<Vec<_>>(), log);
        let (searches, winners) = self.search.results(subject, &terms, log);
        let Some(winners) = winners else {
            log.expect(&terms.entrants, self.seeds.len(), Detail::Curve);
            return None;
        };
        let runs = Some(log.ask(&winners, &self.seeds, Detail::Curve)).filter(|runs| runs.is_whole)?;
        let effort = |(racer, refusal): (usize, &Option<String>)| match winners
            .iter()
            .position(|it| it.racer == racer)
        {
            Some(place) => self.effort(subject, &winners[place], &runs.by_entrant[place]),
            None => Effort {
                name: subject.names[racer].clone(),
                effort: f64::INFINITY,
                lowest_test_cost: f64::INFINITY,
                reason: refusal.clone(),
                ..Effort::default()
            },
        };
        let mut racers: Vec<Effort> = prepared.refusals.iter().enumerate().map(effort).collect();
        let judge = over_seeds(&terms.judge, runs.by_entrant.first().map_or(&[], Vec::as_slice));
        ranking::rank(&mut racers, &judge);
        Some(Contest { name, title, settings, budget, judge, racers, searches })
    }

    fn effort(&self, subject: &Subject, entrant: &Entrant, runs: &[&Run]) -> Effort {
        let (judge, failures, name) = (&subject.judge, Failures::of(runs), &subject.names[entrant.racer]);
        let effort = |run: &&Run| {
            let (steps, gradients) = Standing::effort(run, judge.target.unwrap_or(f64::NAN), judge.metric);
            match self.count {
                Count::Gradients => gradients,
                Count::Seconds if steps.is_finite() => steps * run.seconds_per_step(),
                Count::Steps | Count::Seconds => steps,
            }
        };
        let efforts: Vec<f64> = runs.iter().map(effort).collect();
        let lowest_test_costs: Vec<f64> = runs.iter().map(|run| run.lowest_test_cost()).collect();
        let mut order: Vec<usize> = (0..runs.len()).collect();
        order.sort_by(|&a, &b| {
            efforts[a].total_cmp(&efforts[b]).then(lowest_test_costs[a].total_cmp(&lowest_test_costs[b]))
        });
        let typical = runs[order[order.len() / 2]];
        Effort {
            name: name.clone(),
            opt: subject.describe(entrant).opt,
            rank: 0.0,
            effort: median(efforts.iter().copied()),
            efforts,
            lowest_test_cost: median(lowest_test_costs.iter().copied()),
            lowest_test_costs,
            reason: failures.are_usual(runs.len()).then(|| {
                let why = runs.iter().find_map(|run| run.report.stopped_because.as_ref());
                let why = why.map_or(String::new(), |why| format!(" {why}"));
                format!("{name} {} on {} of {} seeds.{why}", failures.words(), failures.total(), runs.len())
            }),
            opening: Some(Opening { seed: typical.seed, entrants: vec![entrant.lasting(typical.steps)] }),
        }
    }
}

impl Prepared {
    /// The racers that can take part.
    fn racers(&self) -> impl Iterator<Item = usize> {
        (0..self.refusals.len()).filter(|&racer| self.refusals[racer].is_none())
    }
}

/// The places of the workloads that `text` lists; all of them if it lists none.
fn chosen_workloads(text: &str) -> Result<Vec<usize>> {
    let known = WORKLOADS.map(|workload| workload.name);
    let names = text.split([',', ' ']).filter(|name| !name.is_empty());
    let places = names.map(|name| place_among(&name.to_lowercase(), &known)).collect::<Result<Vec<_>>>();
    let places = places.map_err(|error| error.within("workloads"))?;
    Ok((0..known.len()).filter(|place| places.is_empty() || places.contains(place)).collect())
}
