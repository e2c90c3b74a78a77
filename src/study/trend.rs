//! Every racer's training cost and score against one setting, untuned.

use std::sync::Arc;

use serde::Serialize;

use super::field::Field;
use super::grid::Grid;
use super::heat_map::axis;
use super::options::Options;
use super::sensitivity::Probe;
use super::survey::Survey;
use super::sweep::Curve;
use super::terms::Terms;
use crate::Result;
use crate::race::Judge;

/// A peak such as double descent's is narrow, so a range without a count is filled more densely than in a sweep.
const VALUES_PER_DECADE: f64 = 6.0;

/// The racers as they are, at each value of one setting.
#[derive(Clone, Debug, Serialize)]
pub struct Trend {
    /// The setting or parameter.
    pub over: String,
    /// What the runs are scored by.
    #[serde(flatten)]
    pub judge: Judge,
    /// The seeds of every value.
    pub seeds: Vec<u64>,
    /// One for each racer.
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug)]
pub(super) struct TrendPlan {
    over: String,
    values: Grid,
    seeds: Arc<[u64]>,
}

impl TrendPlan {
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let over = options.text("over");
        let given =
            options.parsed("rows", |text| Grid::parse_with(text, VALUES_PER_DECADE, Grid::MOST_VALUES))?;
        let values = axis(field, &field.entrant(0), over, given)?;
        for entrant in (0..field.names.len()).map(|racer| field.entrant(racer)) {
            field.value(&entrant, over).map_err(|error| error.within(&field.names[entrant.racer]))?;
            field.check_effect(&entrant, over)?;
            field.check_grid(&entrant, over, &values)?;
        }
        Ok(Self { over: over.to_owned(), values, seeds: field.seeds(options.seed_count("seeds", 5, 21)?) })
    }

    pub fn survey(&self, field: &Field, terms: &Terms, survey: &mut Survey) -> Trend {
        let probe = Probe { setting: &self.over, seeds: &self.seeds, judge: terms.judge };
        let curves = terms.entrants.iter().map(|entrant| {
            let untuned = field.value(entrant, &self.over).unwrap_or(0.0);
            let sensitivity = probe.survey(entrant, &self.values, untuned, survey);
            Curve { racer: entrant.racer, name: field.names[entrant.racer].clone(), untuned, sensitivity }
        });
        Trend {
            over: self.over.clone(),
            judge: terms.judge,
            seeds: self.seeds.to_vec(),
            curves: curves.collect(),
        }
    }
}
