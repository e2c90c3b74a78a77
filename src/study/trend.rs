//! Every racer's training cost and score against one setting, untuned.

use std::sync::Arc;

use serde::Serialize;

use super::grid::Grid;
use super::heat_map::axis;
use super::options::Options;
use super::run_log::RunLog;
use super::sensitivity::Probe;
use super::subject::Subject;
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
    pub fn new(subject: &Subject, options: &Options) -> Result<Self> {
        let over = options.text("over");
        let given =
            options.parsed("rows", |text| Grid::parse_with(text, VALUES_PER_DECADE, Grid::MOST_VALUES))?;
        let values = axis(subject, &subject.entrant(0), over, given)?;
        for entrant in (0..subject.names.len()).map(|racer| subject.entrant(racer)) {
            subject.value(&entrant, over).map_err(|error| error.within(&subject.names[entrant.racer]))?;
            subject.check_effect(&entrant, over)?;
            subject.check_grid(&entrant, over, &values)?;
        }
        Ok(Self { over: over.to_owned(), values, seeds: subject.seeds(options.seed_count("seeds", 5, 21)?) })
    }

    pub fn results(&self, subject: &Subject, terms: &Terms, log: &mut RunLog) -> Trend {
        let probe = Probe { setting: &self.over, seeds: &self.seeds, judge: terms.judge };
        let curves = terms.entrants.iter().map(|entrant| {
            let untuned = subject.value(entrant, &self.over).unwrap_or(0.0);
            let sensitivity = probe.results(entrant, &self.values, untuned, log);
            Curve { racer: entrant.racer, name: subject.names[entrant.racer].clone(), untuned, sensitivity }
        });
        Trend {
            over: self.over.clone(),
            judge: terms.judge,
            seeds: self.seeds.to_vec(),
            curves: curves.collect(),
        }
    }
}
