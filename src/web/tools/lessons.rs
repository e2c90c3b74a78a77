//! Lessons, as the page's player and editor need them.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::Result;
use crate::classroom::{Course, LessonPart, MeasureOffer, Work, measure_offers};
use crate::experiment::Link;
use crate::number::grouped;
use crate::race::Measure;

/// A part that is expected to take longer than this asks before it starts. A phone may take several times as long.
const LONG_SECONDS: f64 = 60.0;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PartPlan {
    /// Opens its race, or starts its study on the right tab.
    link: String,
    /// As the page's state has it, until the reader changes the race.
    experiment_link: String,
    /// What it runs, in a line.
    description: String,
    study: Option<PlannedStudy>,
    estimate: String,
    is_long: bool,
    /// Whether it is about the second chart.
    is_about_measure: bool,
    /// The measures that its numbers are read from.
    measures: Vec<String>,
    /// A race's labels, and what can be read along it.
    racers: Vec<String>,
    offers: Vec<MeasureOffer>,
}

#[derive(Serialize, Tsify)]
struct PlannedStudy {
    /// The link that its results carry.
    link: String,
    /// As `PlanStudy` takes them.
    options: BTreeMap<String, String>,
}

impl PartPlan {
    pub fn of(part: &LessonPart, cores: usize) -> Result<Self> {
        let (mut link, estimate) = (part.link()?, part.estimate(cores)?);
        let (experiment, study, offers) = match Work::of(link.clone())? {
            Work::Race(race) => (race.experiment().clone(), None, measure_offers(&race)),
            Work::Study(study) => {
                let own = study.link();
                link.set_extra("view.tab", own.extra("view.tab"));
                let option = |(key, value): &(String, String)| {
                    Some((key.strip_prefix("study.")?.into(), value.clone()))
                };
                let options = own.extras.iter().filter_map(option).collect();
                (
                    study.experiment().clone(),
                    Some(PlannedStudy { link: own.to_fragment(), options }),
                    Vec::new(),
                )
            }
        };
        let racers = experiment.racer_labels();
        let kind = link.extra("study.kind").map_or("A race".into(), |kind| format!("A study ({kind})"));
        let (problem, steps) = (experiment.problem.kind.names().0, grouped(experiment.steps));
        Ok(Self {
            description: format!("{kind} of {} on {problem}, for {steps} steps", racers.join(", ")),
            is_about_measure: part.about_r || link.extra(Measure::KEY).is_some(),
            link: link.to_fragment(),
            experiment_link: Link::from(link.experiment).to_fragment(),
            study,
            estimate: estimate.to_string(),
            is_long: estimate.seconds > LONG_SECONDS,
            measures: part.measures().into_iter().map(Into::into).collect(),
            racers,
            offers,
        })
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CourseLink {
    link: String,
    /// Whether it carries a table, which anyone with the link can read.
    has_table: bool,
}

impl CourseLink {
    pub fn of(course: &Course) -> Result<Self> {
        let link = course.to_link()?.to_fragment();
        let mut parts = course.lessons.iter().flat_map(|lesson| &lesson.parts);
        let has_table =
            parts.any(|part| part.link().is_ok_and(|link| link.experiment.problem.table.is_some()));
        Ok(Self { link, has_table })
    }
}
