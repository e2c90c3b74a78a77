//! Assignments, as the page shows them.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::Result;
use crate::classroom::{Assignment, MEASURES, Marking, PAGE_PARTS, RACER_CONTROLS, Status};
use crate::experiment::{Experiment, Link, SETTINGS};
use crate::number::shortest;
use crate::web::js::from_json;

pub fn make(draft: &Link) -> Result<String> {
    Ok(Assignment::from_draft(draft)?.to_link().to_fragment())
}

/// Each control has its name and its title.
#[derive(Serialize, Tsify)]
pub struct AssignmentChoices {
    measures: Vec<GoalChoice>,
    racers: Vec<(&'static str, &'static str)>,
    settings: Vec<(&'static str, &'static str)>,
    page: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct GoalChoice {
    key: &'static str,
    title: &'static str,
    is_share: bool,
}

impl AssignmentChoices {
    pub fn of(experiment: &Experiment) -> Result<Self> {
        let problem = experiment.checked_problem()?;
        let measures = MEASURES.iter().filter(|measure| measure.exists_for(&problem));
        let settings = SETTINGS.iter().filter(|setting| setting.applies(experiment));
        Ok(Self {
            measures: measures
                .map(|it| GoalChoice { key: it.key, title: it.title, is_share: it.is_share })
                .collect(),
            racers: RACER_CONTROLS.into(),
            settings: settings.map(|setting| (setting.key, setting.label)).collect(),
            page: PAGE_PARTS.into(),
        })
    }
}

/// An assignment's race alone, and the value of each field in the form that would make it.
#[derive(Serialize, Tsify)]
pub struct AssignmentForm {
    race: String,
    fields: BTreeMap<&'static str, String>,
}

impl AssignmentForm {
    pub fn of(link: &Link) -> Result<Self> {
        let Assignment { experiment, task, goal, locked, hidden } = Assignment::from_link(link)?;
        let mut fields = BTreeMap::from([
            ("task", task),
            ("measure", goal.map(|goal| goal.measure.key.into()).unwrap_or_default()),
            ("threshold", goal.map(|goal| shortest(goal.threshold)).unwrap_or_default()),
        ]);
        let settings = SETTINGS.iter().map(|setting| (setting.key, setting.key != "seed"));
        let others = RACER_CONTROLS.into_iter().chain(PAGE_PARTS).map(|(name, _)| (name, false));
        for (name, is_in_setup) in settings.chain(others) {
            let is_in = |list: &[&str]| list.contains(&name) || (is_in_setup && list.contains(&"setup"));
            let access = [("hide", &hidden), ("lock", &locked)].into_iter().find(|(_, list)| is_in(list));
            fields.insert(name, access.map_or("free", |(access, _)| access).into());
        }
        Ok(Self { race: Link::from(experiment).to_fragment(), fields })
    }
}

#[derive(Serialize, Tsify)]
pub struct AssignmentView {
    /// The link that the lecturer gave out.
    link: String,
    task: String,
    goal: Option<String>,
    locked: Vec<&'static str>,
    hidden: Vec<&'static str>,
}

impl AssignmentView {
    pub fn of(link: &Link) -> Result<Self> {
        let assignment = Assignment::from_link(link)?;
        Ok(Self {
            link: assignment.to_link().to_fragment(),
            goal: assignment.goal.map(|goal| goal.in_words(assignment.experiment.steps)),
            locked: assignment.fixed(),
            hidden: assignment.hidden,
            task: assignment.task,
        })
    }
}

#[derive(Serialize, Tsify)]
pub struct Standing {
    status: Status,
    sentence: String,
}

impl Standing {
    pub fn of(link: Link, report: Option<&str>) -> Result<Self> {
        let assignment = Assignment::from_link(&link)?;
        let goal = assignment.goal;
        let row = Marking::preview(assignment, link.experiment, report.map(from_json).transpose()?)?;
        Ok(Self { status: row.status, sentence: row.standing(goal) })
    }
}
