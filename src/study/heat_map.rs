//! One racer over two settings, with the best column of each row and a power law through them.

use std::sync::Arc;

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::fit::PowerLaw;
use super::grid::{Grid, Scale};
use super::job::Detail;
use super::options::Options;
use super::run_log::RunLog;
use super::sensitivity::{Probe, Sensitivity, Trial};
use super::subject::Subject;
use super::sweep::usual_grid;
use super::terms::Terms;
use crate::number::{excerpt, shortest};
use crate::race::Judge;
use crate::{Result, refuse};

/// How many times the columns may grow past an edge.
const MOST_EXTENSIONS: usize = 2;
/// With more values on a side, a map is a picture and not a table: it has no room for numbers, and fills in from coarse to fine.
const LONGEST_READABLE_SIDE: usize = 32;
/// How far apart the first cells of such a map are.
const COARSEST: usize = 32;
/// A zoom shows one part in this many of each side.
const ZOOM: usize = 4;

fn is_dense(columns: usize, rows: usize) -> bool {
    columns.max(rows) > LONGEST_READABLE_SIDE
}

/// The distances between the cells of each pass over a dense map, from the last pass to the first.
fn strides() -> impl DoubleEndedIterator<Item = usize> {
    (0..=COARSEST.ilog2()).map(|power| 1 << power)
}

/// One racer's median score over two settings.
#[derive(Clone, Debug, Serialize)]
pub struct HeatMap {
    /// The racer's place in the race.
    pub racer: usize,
    /// What charts call the racer.
    pub name: String,
    /// What the racer runs in every cell. It leaves out the two settings.
    pub opt: String,
    /// The setting along the columns.
    pub param: String,
    /// The setting along the rows.
    pub against: String,
    /// What the cells are ranked by.
    #[serde(flatten)]
    pub judge: Judge,
    /// The seeds of every cell.
    pub seeds: Vec<u64>,
    /// In order of value.
    pub rows: Vec<Row>,
    /// The best column as a power of the row, over the rows whose best beats both edges and guessing. It is
    /// fitted only against `samples` or `batch`, with positive columns, and once every cell has finished.
    pub power_law: Option<PowerLaw>,
}

/// One value of the second setting.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// That value.
    pub value: f64,
    /// Its cells.
    #[serde(flatten)]
    pub sensitivity: Sensitivity,
}

impl Row {
    /// Its value and its best column, unless that tells little.
    pub(crate) fn point_of_fit(&self) -> Option<(f64, f64)> {
        Some((self.value, self.sensitivity.best_trial().filter(|_| self.caveat().is_none())?.value))
    }

    /// Why it has no best column, or why that tells little.
    pub(crate) fn caveat(&self) -> Option<&'static str> {
        let Sensitivity { trials, at_edge, .. } = &self.sensitivity;
        let mut edges = trials.first().into_iter().chain(trials.last());
        self.sensitivity.shortfall().or(match () {
            _ if *at_edge => Some("at the edge of the grid"),
            _ if edges.any(|edge| edge.is_level_with_best) => Some("ties with an edge of the grid"),
            _ => None,
        })
    }
}

impl HeatMap {
    /// The cells of the first row, which give the columns' values.
    pub fn columns(&self) -> &[Trial] {
        &self.rows[0].sensitivity.trials
    }

    /// Whether it has too many cells to show their numbers.
    pub(crate) fn is_dense(&self) -> bool {
        is_dense(self.columns().len(), self.rows.len())
    }

    /// A cell if it has finished, or else the one that stands for it from a coarser pass.
    pub fn nearest_finished(&self, column: usize, row: usize) -> Option<&Trial> {
        let corner =
            |stride: usize| &self.rows[row - row % stride].sensitivity.trials[column - column % stride];
        strides().map(corner).find(|cell| cell.score.is_some())
    }

    /// The race of a cell on the first seed.
    pub fn opening(&self, column: usize, row: usize) -> Option<Opening> {
        let cells = &self.rows.get(row)?.sensitivity;
        Some(cells.opening(cells.trials.get(column)?, self.seeds[0]))
    }

    /// The options that draw the part around a cell, with as many cells as this map has.
    pub fn zoomed(&self, column: usize, row: usize) -> [(&'static str, String); 4] {
        let around = |values: Vec<f64>, centre: usize| {
            let (last, span) = (values.len() - 1, values.len().div_ceil(ZOOM));
            let first = centre.saturating_sub(span / 2).min(last - span);
            let count = values.len().min(Grid::LONGEST_SIDE);
            format!("{}..{}:{count}", shortest(values[first]), shortest(values[first + span]))
        };
        [
            ("grid", around(self.columns().iter().map(|cell| cell.value).collect(), column)),
            ("rows", around(self.rows.iter().map(|row| row.value).collect(), row)),
            ("seeds", self.seeds.len().to_string()),
            ("refine", "no".into()),
        ]
    }

    /// Whether a power law means something: for a size, such as a step size, against an amount of data.
    pub(crate) fn asks_for_power_law(&self) -> bool {
        ["samples", "batch"].contains(&&*self.against) && self.rows[0].sensitivity.scale == Scale::Log
    }

    /// The sound cell with the best median, with its row.
    pub fn best_cell(&self) -> Option<(&Row, &Trial)> {
        let badness =
            |cell: &Trial| cell.score.map_or(f64::INFINITY, |it| self.judge.metric.badness(it.median));
        let bests = self.rows.iter().filter_map(|row| Some((row, row.sensitivity.best_trial()?)));
        bests.min_by(|a, b| badness(a.1).total_cmp(&badness(b.1)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct HeatMapPlan {
    pub entrant: Entrant,
    param: String,
    columns: Grid,
    against: String,
    rows: Grid,
    extends: bool,
    seeds: Arc<[u64]>,
}

impl HeatMapPlan {
    pub fn new(subject: &Subject, options: &Options) -> Result<Self> {
        let (param, against, racers) = (options.text("param"), options.text("against"), subject.names.len());
        let entrant = match options.text("racer").parse::<usize>() {
            Ok(number) if (1..=racers).contains(&number) => Entrant::new(number - 1),
            _ => refuse!("racer: `{}` is not a number from 1 to {racers}", excerpt(options.text("racer"))),
        };
        if param == against {
            refuse!("a heat map needs two different settings, but both are `{}`", excerpt(param));
        }
        [param, against].into_iter().try_for_each(|name| subject.check_effect(&entrant, name))?;
        let side = |text: &str| Grid::parse_with(text, 2.0, Grid::LONGEST_SIDE);
        let columns = axis(subject, &entrant, param, options.parsed("grid", side)?)?;
        let rows = axis(subject, &entrant, against, options.parsed("rows", side)?)?;
        // Limits grow with each setting, so a cell can only be too large if one on the rim is.
        for (name, grid, other, other_grid) in
            [(param, &columns, against, &rows), (against, &rows, param, &columns)]
        {
            other_grid
                .ends()
                .into_iter()
                .try_for_each(|end| subject.check_grid(&entrant.with(other, end), name, grid))?;
        }
        // The edge of trainability is a fine pattern on one seed, and a median over several would blur it.
        let is_large = columns.values.len().max(rows.values.len()) > Grid::MOST_VALUES;
        let seeds = subject.seeds(options.seed_count(
            "seeds",
            if is_large { 1 } else { 5 },
            if is_large { 5 } else { 21 },
        )?);
        let extends = options.text("refine") == "yes" && !is_large;
        Ok(Self {
            entrant,
            param: param.to_owned(),
            columns,
            against: against.to_owned(),
            rows,
            extends,
            seeds,
        })
    }

    pub fn results(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> HeatMap {
        let mut columns = self.columns.clone();
        let mut rows = self.rows(subject, terms, &columns, log);
        for _ in 0..if self.extends { MOST_EXTENSIONS } else { 0 } {
            if !rows.iter().all(|row| row.sensitivity.is_whole()) {
                break;
            }
            let outside =
                |row: &Row| columns.beyond(row.sensitivity.best.unwrap_or(0), self.columns.stride());
            let mut wanted: Vec<f64> = rows
                .iter()
                .flat_map(outside)
                .map(|value| subject.snap(&self.entrant, &self.param, value))
                .collect();
            wanted.sort_by(f64::total_cmp);
            wanted.dedup();
            wanted.retain(|&value| columns.is_new(value) && self.may_add(subject, value));
            wanted.into_iter().for_each(|value| columns.insert(value));
            rows = self.rows(subject, terms, &columns, log);
        }
        let varied = [&*self.param, &self.against];
        let mut map = HeatMap {
            racer: self.entrant.racer,
            name: subject.names[self.entrant.racer].clone(),
            opt: subject.experiment.describe_racers_without(varied)[self.entrant.racer]
                .recipe_without(&varied),
            param: self.param.clone(),
            against: self.against.clone(),
            judge: terms.judge,
            seeds: self.seeds.to_vec(),
            rows,
            power_law: None,
        };
        if map.asks_for_power_law() && map.rows.iter().all(|row| row.sensitivity.is_whole()) {
            map.power_law = PowerLaw::fit(map.rows.iter().filter_map(Row::point_of_fit));
        }
        map
    }

    /// Whether every row can take a new column. One that is more work than any planned would outgrow the estimate.
    fn may_add(&self, subject: &Subject, column: f64) -> bool {
        self.rows.ends().into_iter().all(|row| {
            let cell = |column| self.entrant.with(&self.against, row).with(&self.param, column);
            let work = |column| subject.size(&cell(column), Detail::Final).work;
            subject.allows(&cell(column))
                && self.columns.ends().into_iter().any(|end| work(column) <= work(end))
        })
    }

    fn rows(&self, subject: &Subject, terms: &Terms, columns: &Grid, log: &mut RunLog) -> Vec<Row> {
        let probe = Probe { setting: &self.param, seeds: &self.seeds, judge: terms.judge };
        let usual = subject.value(&self.entrant, &self.param).unwrap_or(0.0);
        let entrants: Vec<Entrant> =
            self.rows.values.iter().map(|&value| self.entrant.with(&self.against, value)).collect();
        let (width, height) = (columns.values.len(), entrants.len());
        let coarsest = if is_dense(width, height) { COARSEST } else { 1 };
        let mut runs = vec![vec![Vec::new(); width]; height];
        for stride in strides().rev().filter(|&stride| stride <= coarsest) {
            for row in (0..height).step_by(stride) {
                let is_new =
                    |column: &usize| stride == coarsest || !(column | row).is_multiple_of(2 * stride);
                let places: Vec<usize> = (0..width).step_by(stride).filter(is_new).collect();
                let values: Vec<f64> = places.iter().map(|&column| columns.values[column]).collect();
                for (column, found) in
                    places.into_iter().zip(log.ask_grid(&entrants[row], &self.param, &values, &self.seeds))
                {
                    runs[row][column] = found;
                }
            }
        }
        let row = |((&value, entrant), runs)| Row {
            value,
            sensitivity: probe.sensitivity(entrant, columns, usual, runs),
        };
        self.rows.values.iter().zip(&entrants).zip(runs).map(row).collect()
    }
}

/// The values of one setting: those given, or else a default that suits it.
pub(super) fn axis(subject: &Subject, entrant: &Entrant, setting: &str, given: Option<Grid>) -> Result<Grid> {
    let value = subject.value(entrant, setting)?;
    let is_given = given.is_some();
    let grid = match (given, setting) {
        (Some(grid), _) => grid,
        (None, "lr") if value > 0.0 => Grid::around(value, 2.0, 5)?,
        (None, _) if subject.param(entrant, setting).is_some() => {
            return usual_grid(subject, entrant, setting);
        }
        (None, "samples") => Grid::of(vec![300.0, 1e3, 3e3, 1e4, 3e4, 1e5])?,
        (None, "batch") => Grid::of(vec![10.0, 20.0, 50.0, 100.0, 200.0, 400.0])?,
        (None, _) => Grid::around(if value == 0.0 { 0.01 } else { value }, 2.0, 2)?,
    };
    // Rows past the end of the data would be copies of one another, and a fit would take them for evidence.
    let ceiling =
        subject.ceiling(setting).filter(|&ceiling| grid.values.iter().any(|&value| value > ceiling));
    let grid = match ceiling {
        Some(ceiling) if is_given => refuse!("{setting}: there are only {ceiling} training points"),
        Some(ceiling) => Grid::of((0..6).rev().map(|halvings| libm::ldexp(ceiling, -halvings)).collect())?,
        None => grid,
    };
    subject.fitted(entrant, setting, &grid, !is_given)
}
