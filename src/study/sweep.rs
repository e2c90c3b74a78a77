//! Equal tuning: every racer tries the same number of values on tuning seeds, then the winners meet on fresh ones.

use serde::Serialize;

use super::compare::{ComparePlan, Comparison};
use super::entrant::Entrant;
use super::field::{Field, variables};
use super::grid::{Grid, Scale};
use super::metric::Metric;
use super::options::Options;
use super::sensitivity::{Probe, Sensitivity};
use super::survey::Survey;
use crate::number::excerpt;
use crate::{Result, refuse, suggestion};

/// After the first grid, each round gives every racer this many more values.
const VALUES_PER_ROUND: usize = 2;
const FEWEST_ROUNDS: usize = 2;
/// Later rounds only fill gaps, so that the search ends even when the score improves without limit.
const ROUNDS_THAT_EXTEND: usize = 3;
const MOST_ROUNDS: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub param: String,
    #[serde(rename = "score")]
    pub metric: Metric,
    pub tuning_seeds: Vec<u64>,
    /// Whether values were added to the first grid.
    pub refined: bool,
    /// In racer order; empty until the search has ended.
    pub best: Vec<Best>,
    pub curves: Vec<Curve>,
    /// The winners, on seeds that had no part in choosing them.
    pub tuned: Option<Comparison>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Best {
    pub name: String,
    /// The racer with its best value in place.
    pub opt: String,
    pub lr: Option<f64>,
    /// The best value of the swept parameter; absent for a racer that has no such parameter.
    pub value: Option<f64>,
    /// The median score on the fresh seeds.
    pub cost: f64,
    /// The median score on the tuning seeds, which the choice flatters.
    pub tuning_cost: Option<f64>,
    pub at_edge: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    pub racer: usize,
    pub name: String,
    /// The value that the racer came with.
    pub untuned: f64,
    #[serde(flatten)]
    pub sensitivity: Sensitivity,
}

impl Sweep {
    pub fn has_results(&self) -> bool {
        self.curves.iter().any(|curve| curve.sensitivity.best.is_some())
    }
}

#[derive(Clone, Debug)]
pub(super) struct SweepPlan {
    pub entrants: Vec<Entrant>,
    pub param: String,
    pub grid: Grid,
    pub refines: bool,
    pub tuning_seeds: Vec<u64>,
    pub finale: ComparePlan,
}

impl SweepPlan {
    pub fn new(field: &Field, options: &Options, entrants: Vec<Entrant>, tuning_seeds: u64) -> Result<Self> {
        let (param, finale) = (options.text("param"), ComparePlan::new(field, options)?);
        let entrants: Vec<Entrant> =
            entrants.into_iter().map(|entrant| finale.handicapped(field, entrant)).collect();
        let swept: Vec<&Entrant> =
            entrants.iter().filter(|entrant| field.param(entrant, param).is_some()).collect();
        let Some(first) = swept.first() else {
            let known = variables(&field.experiment, false);
            let hint = suggestion(param, known.iter().map(String::as_str));
            refuse!("no racer has a parameter `{}`; they have {}.{hint}", excerpt(param), known.join(", "));
        };
        let grid = match options.parsed("grid", Grid::parse)? {
            Some(grid) => field.fitted(first, param, &grid, false)?,
            None => usual_grid(field, first, param)?,
        };
        for entrant in swept {
            field.check_effect(entrant, param)?;
            field.check_grid(entrant, param, &grid).map_err(|error| error.within("grid"))?;
        }
        let (refines, tuning_seeds) = (options.text("refine") == "yes", field.tuning_seeds(tuning_seeds));
        Ok(Self { entrants, param: param.to_owned(), grid, refines, tuning_seeds, finale })
    }

    pub fn survey(&self, field: &Field, survey: &mut Survey) -> Sweep {
        let (curves, has_ended) = self.search(field, survey);
        let (param, tuning_seeds) = (self.param.clone(), self.tuning_seeds.clone());
        let mut sweep = Sweep {
            param,
            metric: field.metric,
            tuning_seeds,
            refined: self.refines,
            best: Vec::new(),
            curves,
            tuned: None,
        };
        if !has_ended {
            survey.expect(&self.entrants, self.finale.seeds.len());
            return sweep;
        }
        let sensitivity = |entrant: &Entrant| {
            sweep.curves.iter().find(|curve| curve.racer == entrant.racer).map(|curve| &curve.sensitivity)
        };
        let winner = |entrant: &Entrant| sensitivity(entrant).and_then(Sensitivity::winner);
        let tune = |entrant: &Entrant| {
            winner(entrant).map_or(entrant.clone(), |(value, _)| entrant.with(&self.param, value))
        };
        let tuned = self.finale.survey(field, &self.entrants.iter().map(tune).collect::<Vec<_>>(), survey);
        let best = tuned.racers.iter().map(|racer| Best {
            name: racer.name.clone(),
            opt: racer.opt.clone(),
            lr: field.param(&racer.entrant, "lr"),
            value: field.param(&racer.entrant, &self.param),
            cost: racer.score.median,
            tuning_cost: winner(&racer.entrant).map(|(_, cost)| cost),
            at_edge: sensitivity(&racer.entrant).is_some_and(|sensitivity| sensitivity.at_edge),
        });
        sweep.best = best.collect();
        Sweep { tuned: Some(tuned), ..sweep }
    }

    /// The sensitivity curves so far, and whether the search has ended.
    fn search(&self, field: &Field, survey: &mut Survey) -> (Vec<Curve>, bool) {
        let probe = Probe { setting: &self.param, seeds: &self.tuning_seeds, metric: field.metric };
        let start = |entrant| Some((entrant, field.param(entrant, &self.param)?, self.grid.clone()));
        let mut searches: Vec<(&Entrant, f64, Grid)> = self.entrants.iter().filter_map(start).collect();
        let (fewest_rounds, most_rounds) = if self.refines { (FEWEST_ROUNDS, MOST_ROUNDS) } else { (0, 0) };
        let mut round = 0;
        loop {
            let curve = |&(entrant, untuned, ref grid): &(&Entrant, f64, Grid)| Curve {
                racer: entrant.racer,
                name: field.names[entrant.racer].clone(),
                untuned,
                sensitivity: probe.survey(entrant, grid, untuned, survey),
            };
            let curves: Vec<Curve> = searches.iter().map(curve).collect();
            if !curves.iter().all(|curve| curve.sensitivity.is_whole()) {
                let values_left = fewest_rounds.saturating_sub(round) * VALUES_PER_ROUND;
                survey.expect(&self.entrants, values_left * self.tuning_seeds.len());
                return (curves, false);
            }
            let mut is_settled = round >= fewest_rounds;
            for ((entrant, _, grid), curve) in searches.iter_mut().zip(&curves) {
                let best = curve.sensitivity.best.unwrap_or(0);
                let mut values = if round < ROUNDS_THAT_EXTEND {
                    grid.beyond(best, self.grid.stride())
                } else {
                    Vec::new()
                };
                let allows = |value: &f64| field.allows(&entrant.with(&self.param, *value));
                values.retain(allows);
                is_settled &= values.is_empty() && grid.is_fine_around(best);
                let middles =
                    grid.between(best).into_iter().map(|value| field.snap(entrant, &self.param, value));
                values.extend(
                    middles.filter(|&value| grid.is_new(value)).filter(allows).take(VALUES_PER_ROUND),
                );
                values.into_iter().take(VALUES_PER_ROUND).for_each(|value| grid.insert(value));
            }
            if is_settled || round == most_rounds {
                return (curves, true);
            }
            round += 1;
        }
    }
}

/// The same wide grid of step sizes for everyone; for another parameter, one that suits its range.
pub(super) fn usual_grid(field: &Field, entrant: &Entrant, param: &str) -> Result<Grid> {
    let value = field.param(entrant, param).unwrap_or(0.0);
    let allows = |value| field.allows(&entrant.with(param, value));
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
        field.fitted(entrant, param, &grid, true)
    }
}
