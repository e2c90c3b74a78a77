//! The suite: every racer is tuned equally on each of some fixed workloads, then timed to its target on fresh seeds.

mod ranking;
mod results;

pub use results::{Contest, Effort, Overall, Suite};

use std::sync::Arc;

use super::entrant::{Entrant, Opening};
use super::field::Field;
use super::job::{Detail, Failures, Run};
use super::options::Options;
use super::search::SearchPlan;
use super::standing::{Standing, over_seeds};
use super::stats::median;
use super::survey::Survey;
use super::terms::{Count, Terms};
use super::workload::{WORKLOADS, Workload};
use crate::experiment::{Entry, Experiment};
use crate::optimizer::OptimizerSpec;
use crate::{Result, place_among};

/// On how many further seeds the best trials are tried, before one is chosen.
const PLAYOFF_SEEDS: u64 = 5;

/// Whom MAGrad meets beyond the zebra.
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
struct Venue {
    workload: &'static Workload,
    field: Field,
    /// For each racer, why it cannot take part.
    refusals: Vec<Option<String>>,
}

pub(super) struct SuitePlan {
    venues: Vec<Venue>,
    search: SearchPlan,
    seeds: Arc<[u64]>,
    count: Count,
}

impl SuitePlan {
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let search =
            SearchPlan::new(field, options, options.seed_count("tuning-seeds", 1, 3)?, PLAYOFF_SEEDS)?;
        // A mistake in a racer's ranges is the user's to mend, where a racer too large for one workload is a result.
        (0..field.names.len()).try_for_each(|racer| search.check(field, &field.entrant(racer)))?;
        let venue = |place: usize| {
            let field = field.on_workload(place)?;
            let refusal =
                |racer| search.check(&field, &field.entrant(racer)).err().map(|error| error.message);
            let refusals = (0..field.names.len()).map(refusal).collect();
            Ok(Venue { workload: &WORKLOADS[place], field, refusals })
        };
        Ok(Self {
            venues: chosen_workloads(options.text("workloads"))?
                .into_iter()
                .map(venue)
                .collect::<Result<_>>()?,
            seeds: field.seeds(options.seed_count("seeds", 15, 61)?),
            count: Count::named(options.text("count")),
            search,
        })
    }

    /// Why the suite cannot name a winner, however the runs go.
    pub fn caveat(&self, racers: usize) -> Option<String> {
        self.search
            .too_few_trials()
            .or_else(|| ranking::too_little(racers, self.venues.len(), self.seeds.len()))
    }

    pub fn survey(&self, field: &Field, survey: &mut Survey) -> Suite {
        // One workload at a time, so that the table fills in row by row.
        let workloads: Vec<Contest> =
            self.venues.iter().map_while(|venue| self.contest(venue, survey)).collect();
        for venue in self.venues.iter().skip(workloads.len() + 1) {
            let entrants: Vec<Entrant> = venue.racers().map(|racer| venue.field.entrant(racer)).collect();
            survey.expect(&entrants, self.search.runs_each() + self.seeds.len(), Detail::Final);
        }
        let racers = ranking::overall(&field.names, &workloads);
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
    fn contest(&self, venue: &Venue, survey: &mut Survey) -> Option<Contest> {
        let (field, Workload { name, title, settings, budget, .. }) = (&venue.field, *venue.workload);
        survey.choice = field.score_choice();
        let terms = Terms::settle(field, self.count, &venue.racers().collect::<Vec<_>>(), survey);
        let (searches, winners) = self.search.survey(field, &terms, survey);
        let Some(winners) = winners else {
            survey.expect(&terms.entrants, self.seeds.len(), Detail::Curve);
            return None;
        };
        let runs = Some(survey.ask(&winners, &self.seeds, Detail::Curve)).filter(|runs| runs.is_whole)?;
        let effort = |(racer, refusal): (usize, &Option<String>)| match winners
            .iter()
            .position(|it| it.racer == racer)
        {
            Some(place) => self.effort(field, &winners[place], &runs.by_entrant[place]),
            None => Effort {
                name: field.names[racer].clone(),
                effort: f64::INFINITY,
                lowest_test_cost: f64::INFINITY,
                reason: refusal.clone(),
                ..Effort::default()
            },
        };
        let mut racers: Vec<Effort> = venue.refusals.iter().enumerate().map(effort).collect();
        let judge = over_seeds(&terms.judge, runs.by_entrant.first().map_or(&[], Vec::as_slice));
        ranking::rank(&mut racers, &judge);
        Some(Contest { name, title, settings, budget, judge, racers, searches })
    }

    fn effort(&self, field: &Field, entrant: &Entrant, runs: &[&Run]) -> Effort {
        let (judge, failures, name) = (&field.judge, Failures::of(runs), &field.names[entrant.racer]);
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
            opt: field.describe(entrant).opt,
            rank: 0.0,
            effort: median(efforts.iter().copied()),
            efforts,
            lowest_test_cost: median(lowest_test_costs.iter().copied()),
            lowest_test_costs,
            reason: failures.are_usual(runs.len()).then(|| {
                format!("{name} {} on {} of {} seeds.", failures.words(), failures.total(), runs.len())
            }),
            opening: Some(Opening { seed: typical.seed, entrants: vec![entrant.lasting(typical.steps)] }),
        }
    }
}

impl Venue {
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
