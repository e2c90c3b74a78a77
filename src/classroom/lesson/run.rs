//! A part's experiment: what it is, how long it takes, and running it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::conclusion::Conclusion;
use super::model::LessonPart;
use super::quantity::{COST, Measured, Quantity, Values};
use crate::experiment::{Experiment, Link};
use crate::number::{excerpt, grouped};
use crate::plot::view::ViewOptions;
use crate::race::{EXACT_STEPS, Measure, Race, Recording, ScoreChoice, test_steps};
use crate::study::{Estimate, Study, WORK_PER_CALL};
use crate::{Error, ErrorKind, Result, refuse, report};

/// Room for the largest table that a link carries.
const LONGEST_LINK: usize = 60_000;

/// What a part runs.
pub enum Work {
    /// It has not begun.
    Race(Box<Race>),
    Study(Box<Study>),
}

impl Work {
    pub fn of(link: Link) -> Result<Self> {
        ViewOptions::of(&link)?;
        if link.extra("study.kind").is_some() {
            return Ok(Self::Study(Study::from_link(link)?.into()));
        }
        let choice = ScoreChoice::from_link(&link)?;
        let race = Race::judged(link.experiment, Recording::Costs, choice)?;
        Ok(Self::Race(race.into()))
    }

    /// Refuses a number that this work cannot have.
    pub(super) fn check(&self, quantity: &Quantity) -> Result<()> {
        match (quantity, self) {
            (Quantity::Measured(measured), Self::Race(race)) => check_measured(measured, race),
            (Quantity::Measured(_), Self::Study(_)) => {
                refuse!("a measure is read from a race, and this is a study")
            }
            (Quantity::Pointer(path) | Quantity::Is { path, .. }, _) if !path.starts_with('/') => {
                refuse!("`{}` is not a pointer such as /runs/0/score", excerpt(path))
            }
            _ => Ok(()),
        }
    }
}

fn check_measured(measured: &Measured, race: &Race) -> Result<()> {
    measured.check_fields()?;
    let Experiment { racers, steps, .. } = race.experiment();
    let Some(racer) = racers.get(measured.racer.wrapping_sub(1)) else {
        refuse!("the race has no racer {}; they count from 1 to {}", measured.racer, racers.len())
    };
    let measure = measure_named(&measured.measure, race)?;
    if let Some(reason) = measure.as_ref().and_then(|it| it.why_missing(race.problem(), &racer.optimizer)) {
        refuse!("racer {} has no {}: {reason}", measured.racer, measured.measure);
    }
    let layers = race.problem().layers().len();
    let last = measured.step.or(measured.to).map_or(*steps, u64::from);
    match (measured.layer, &measure) {
        (Some(_), it) if it.as_ref().is_none_or(|it| !it.has_layers) => {
            refuse!("{} has no value for each layer", measured.measure)
        }
        (Some(layer), _) if !(1..=layers).contains(&layer) => refuse!("the layers count from 1 to {layers}"),
        _ if last > *steps => refuse!("step {} is past the last step, {}", grouped(last), grouped(*steps)),
        (_, None) if last > EXACT_STEPS => {
            refuse!(
                "each step's cost is kept only up to step {}, so end there or sooner",
                grouped(EXACT_STEPS)
            )
        }
        _ => Ok(()),
    }
}

/// Nothing for the training cost, which every race records.
fn measure_named(name: &str, race: &Race) -> Result<Option<Measure>> {
    (name != COST).then(|| Measure::find(name, &race.experiment().racers)).transpose()
}

impl LessonPart {
    /// Its experiment at step 0, with the keys that say how to score and show it and none that a reader owns.
    pub fn link(&self) -> Result<Link> {
        if self.link.len() > LONGEST_LINK {
            refuse!("it is longer than the limit of {} characters", grouped(LONGEST_LINK as u64));
        }
        without_reader(Link::parse(&self.link).map_err(|error| match error.kind {
            ErrorKind::NeedsFile => table_too_large(),
            _ => error,
        })?)
    }

    /// The `link` of a part about the race or study at `link`.
    pub(crate) fn link_for(link: Link) -> Result<String> {
        Ok(without_reader(link)?.to_fragment())
    }

    /// Whether `opened` names the part but brings no race, so that the part's own should be loaded.
    pub(crate) fn is_missing_from(&self, opened: &Link) -> Result<bool> {
        Ok(opened.experiment == Experiment::default() && self.link()?.experiment != opened.experiment)
    }

    /// The measures that its numbers are read from.
    pub(crate) fn measures(&self) -> BTreeSet<&str> {
        fn name(quantity: &Quantity) -> Option<&str> {
            if let Quantity::Measured(measured) = quantity { Some(&measured.measure) } else { None }
        }
        self.numbers.values().filter_map(name).collect()
    }

    /// How long it takes on so many cores.
    pub fn estimate(&self, cores: usize) -> Result<Estimate> {
        /// A reading of sharpness takes some 30 products with the Hessian, each worth two gradients of its points.
        const SHARPNESS_GRADIENTS: u64 = 60;
        const SHARPNESS_POINTS: usize = 1024;
        self.check_seeds(None)?;
        let link = self.link()?;
        let race = match Work::of(link.clone())? {
            Work::Study(study) => return Ok(study.estimate(cores)),
            Work::Race(race) => race,
        };
        let (problem, Experiment { racers, steps, .. }) = (race.problem(), race.experiment());
        let mut measures = self.measures().into_iter().chain(link.extra(Measure::KEY));
        let has_sharpness = measures.any(|name| name.trim().eq_ignore_ascii_case("sharpness"));
        let sharpness = problem.learning().filter(|_| has_sharpness).map_or(0, |learning| {
            let points = learning.train_len().map_or(SHARPNESS_POINTS, |len| len.min(SHARPNESS_POINTS));
            SHARPNESS_GRADIENTS * points as u64 * learning.sample_work()
        });
        let testing = (problem.score_work() + sharpness) as f64 * test_steps(*steps).count() as f64;
        let work: f64 =
            (0..racers.len()).map(|racer| race.step_work(racer) as f64 * *steps as f64 + testing).sum();
        let seeds = self.seeds as usize;
        Ok(Estimate::new(seeds * racers.len(), work * seeds as f64, cores.min(seeds)))
    }

    /// Runs its race on the seed that is `later` than the link's. Gives what `magrad run --json` prints, with each
    /// reading of those `measures` that exist as its step, its value and its value for each layer.
    pub(crate) fn race_results<'a>(
        &self,
        later: u32,
        measures: impl IntoIterator<Item = &'a str>,
        threads: usize,
    ) -> Result<Value> {
        let mut link = self.link()?;
        link.experiment.seed = link.experiment.seed.saturating_add(later.into());
        let Work::Race(mut race) = Work::of(link)? else { refuse!("this part is a study") };
        let measures = measures.into_iter().map(|name| Some((name, measure_named(name, &race).ok()?)));
        let measures: Vec<_> = measures.flatten().collect();
        measures.iter().flat_map(|(_, measure)| measure).for_each(|measure| race.watch(measure));
        race.use_threads(threads);
        while !race.advance(u64::MAX, WORK_PER_CALL) {}

        let mut results = json!(race.report(false));
        for (place, history) in race.racers().iter().map(|racer| racer.history()).enumerate() {
            for (name, measure) in &measures {
                results["runs"][place]["measures"][name] = match measure {
                    None => (1..).zip(history.costs()).map(|(step, &cost)| json!([step, cost])).collect(),
                    Some(measure) => (history.readings(measure).iter())
                        .map(|it| {
                            [json!(it.step), json!(it.value)]
                                .into_iter()
                                .chain(it.layers.iter().map(|it| json!(it)))
                        })
                        .map(Value::from_iter)
                        .collect(),
                };
            }
        }
        Ok(results)
    }

    /// Its numbers on the seed that is `later` than the link's.
    pub(crate) fn race_values(&self, later: u32, threads: usize) -> Result<Values> {
        Ok(Values::of(&self.numbers, &self.race_results(later, self.measures(), threads)?))
    }

    /// Its numbers from its finished study.
    pub(crate) fn study_values(&self, study: &Study) -> Values {
        Values::of(&self.numbers, &serde_json::from_str(&report::json(study)).expect("it was just written"))
    }

    /// Runs it on this thread, and checks its claims.
    pub fn run(&self) -> Result<Conclusion> {
        let Work::Study(mut study) = Work::of(self.link()?)? else {
            let values: Vec<_> =
                (0..self.seeds).map(|later| self.race_values(later, 1)).collect::<Result<_>>()?;
            return Ok(self.conclude(&values));
        };
        while let Some(job) = study.next_job() {
            let run = job.run(study.experiment(), || 0.0)?;
            study.record(job, run);
        }
        Ok(self.conclude(&[self.study_values(&study)]))
    }
}

fn without_reader(mut link: Link) -> Result<Link> {
    if link.experiment.table_outside_link().is_some() {
        return Err(table_too_large());
    }
    link.replay = None;
    let is_readers = |key: &str| ["view.tab", "view.embed", "view.theme", "view.large"].contains(&key);
    link.extras.retain(|(key, _)| !key.starts_with("class.") && !is_readers(key));
    Ok(link)
}

fn table_too_large() -> Error {
    Error::new(
        "this race's table is too large to travel in a lesson, so no student could run it; import fewer of its \
         rows or columns, or use a built-in problem",
    )
}
