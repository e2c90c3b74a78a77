//! One racer over two settings, with the best column of each row and a power law through them.

use serde::Serialize;

use super::entrant::Entrant;
use super::field::Field;
use super::fit::PowerLaw;
use super::grid::Grid;
use super::metric::Metric;
use super::options::Options;
use super::sensitivity::{Probe, Sensitivity};
use super::survey::Survey;
use super::sweep::usual_grid;
use crate::number::excerpt;
use crate::{Result, refuse};

/// How many times the columns may grow past an edge.
const MOST_EXTENSIONS: usize = 2;

#[derive(Clone, Debug, Serialize)]
pub struct HeatMap {
    pub name: String,
    pub opt: String,
    /// The setting along the columns.
    pub param: String,
    /// The setting along the rows.
    pub against: String,
    #[serde(rename = "score")]
    pub metric: Metric,
    pub seeds: Vec<u64>,
    pub rows: Vec<Row>,
    /// The best column as a power of the row, over the rows whose best is not at an edge.
    pub power_law: Option<PowerLaw>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub value: f64,
    #[serde(flatten)]
    pub sensitivity: Sensitivity,
}

#[derive(Clone, Debug)]
pub(super) struct HeatMapPlan {
    entrant: Entrant,
    param: String,
    columns: Grid,
    against: String,
    rows: Grid,
    extends: bool,
    seeds: Vec<u64>,
    pub metric: Metric,
}

impl HeatMapPlan {
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let (param, against, racers) = (options.text("param"), options.text("against"), field.names.len());
        let entrant = match options.text("racer").parse::<usize>() {
            Ok(number) if (1..=racers).contains(&number) => Entrant::new(number - 1),
            _ => refuse!("racer: `{}` is not a number from 1 to {racers}", excerpt(options.text("racer"))),
        };
        if param == against {
            refuse!("a heat map needs two different settings, but both are `{}`", excerpt(param));
        }
        [param, against].into_iter().try_for_each(|name| field.check_effect(&entrant, name))?;
        let columns = axis(field, &entrant, param, options.parsed("grid", Grid::parse)?)?;
        let rows = axis(field, &entrant, against, options.parsed("rows", Grid::parse)?)?;
        for &row in &rows.values {
            field.check_grid(&entrant.with(against, row), param, &columns)?;
        }
        // Training cost on a small set says nothing beside training cost on a large one.
        let metric = if [param, against].contains(&"samples") { Metric::TestCost } else { field.metric };
        let problem = field.experiment.checked_problem()?;
        if metric == Metric::TestCost && problem.learning().is_some_and(|learning| learning.test_len() == 0) {
            refuse!(
                "a heat map over `samples` needs test points, and there are too few points to hold any out"
            );
        }
        let (extends, seeds) =
            (options.text("refine") == "yes", field.seeds(options.seed_count("seeds", 5, 21)?));
        Ok(Self {
            entrant,
            param: param.to_owned(),
            columns,
            against: against.to_owned(),
            rows,
            extends,
            seeds,
            metric,
        })
    }

    pub fn survey(&self, field: &Field, survey: &mut Survey) -> HeatMap {
        let mut columns = self.columns.clone();
        let mut rows = self.survey_rows(field, &columns, survey);
        for _ in 0..if self.extends { MOST_EXTENSIONS } else { 0 } {
            if !rows.iter().all(|row| row.sensitivity.is_whole()) {
                break;
            }
            let outside =
                |row: &Row| columns.beyond(row.sensitivity.best.unwrap_or(0), self.columns.stride());
            let mut wanted: Vec<f64> = rows
                .iter()
                .flat_map(outside)
                .map(|value| field.snap(&self.entrant, &self.param, value))
                .collect();
            let suits = |row: &Row, value| {
                field.allows(&self.entrant.with(&self.against, row.value).with(&self.param, value))
            };
            let allowed = |&value: &f64| columns.is_new(value) && rows.iter().all(|row| suits(row, value));
            wanted.retain(allowed);
            wanted.into_iter().for_each(|value| columns.insert(value));
            rows = self.survey_rows(field, &columns, survey);
        }
        let inner = rows.iter().filter(|row| row.sensitivity.is_whole() && !row.sensitivity.at_edge);
        HeatMap {
            name: field.names[self.entrant.racer].clone(),
            opt: field.optimizer(&self.entrant).to_string(),
            param: self.param.clone(),
            against: self.against.clone(),
            metric: self.metric,
            seeds: self.seeds.clone(),
            power_law: PowerLaw::fit(inner.filter_map(|row| Some((row.value, row.sensitivity.winner()?.0)))),
            rows,
        }
    }

    fn survey_rows(&self, field: &Field, columns: &Grid, survey: &mut Survey) -> Vec<Row> {
        let probe = Probe { setting: &self.param, seeds: &self.seeds, metric: self.metric };
        let usual = field.value(&self.entrant, &self.param).unwrap_or(0.0);
        let row = |&value: &f64| Row {
            value,
            sensitivity: probe.survey(&self.entrant.with(&self.against, value), columns, usual, survey),
        };
        self.rows.values.iter().map(row).collect()
    }
}

/// The values of one setting: those given, or else a default that suits it.
fn axis(field: &Field, entrant: &Entrant, setting: &str, given: Option<Grid>) -> Result<Grid> {
    let value = field.value(entrant, setting)?;
    let is_given = given.is_some();
    let grid = match (given, setting) {
        (Some(grid), _) => grid,
        (None, "lr") if value > 0.0 => Grid::around(value, 2.0, 5)?,
        (None, _) if field.param(entrant, setting).is_some() => return usual_grid(field, entrant, setting),
        (None, "samples") => Grid::of(vec![300.0, 1e3, 3e3, 1e4, 3e4, 1e5])?,
        (None, "batch") => Grid::of(vec![10.0, 20.0, 50.0, 100.0, 200.0, 400.0])?,
        (None, _) => Grid::around(if value == 0.0 { 0.01 } else { value }, 2.0, 2)?,
    };
    // Rows past the end of the data would be copies of one another, and a fit would take them for evidence.
    let ceiling = field.ceiling(setting).filter(|&ceiling| grid.values.iter().any(|&value| value > ceiling));
    let grid = match ceiling {
        Some(ceiling) if is_given => refuse!("{setting}: there are only {ceiling} training points"),
        Some(ceiling) => Grid::of((0..6).rev().map(|halvings| libm::ldexp(ceiling, -halvings)).collect())?,
        None => grid,
    };
    field.fitted(entrant, setting, &grid, !is_given)
}
