//! An assignment is a link whose `class.*` keys give instructions, a goal, and controls to lock or hide.

use super::start::{pack_start, unpack_start};
use super::{Goal, MEASURES, Measure};
use crate::experiment::{Experiment, Link, Reading, SETTINGS};
use crate::number::{excerpt, grouped};
use crate::race::{Race, Recording, Report};
use crate::{Result, refuse, suggestion};

const TASK_KEY: &str = "class.task";
const GOAL_KEY: &str = "class.goal";
const LOCK_KEY: &str = "class.lock";
const HIDE_KEY: &str = "class.hide";
/// In a hand-in, the student's name.
pub const NAME_KEY: &str = "class.name";
/// The page's own: which lesson is open.
const LESSON_KEY: &str = "class.lesson";
/// In a student's copy, the lecturer's experiment.
pub const START_KEY: &str = "class.start";
const KEYS: [&str; 7] = [TASK_KEY, GOAL_KEY, LOCK_KEY, HIDE_KEY, NAME_KEY, LESSON_KEY, START_KEY];

const LONGEST_TASK: usize = 1000;

/// Names and titles of the controls on racers. Each setting's key is a control too, and `setup` is all but `seed`.
pub const RACER_CONTROLS: [(&str, &str); 5] = [
    ("lr", "Step sizes"),
    ("params", "Other parameters and schedules"),
    ("optimizer", "Choice of optimizer"),
    ("racers", "Adding and removing racers"),
    ("rule", "Writing a rule"),
];

/// Names and titles of what changes the view alone, and so is never checked.
pub const PAGE_PARTS: [(&str, &str); 5] = [
    ("tabs", "Compare, Paper and Lessons"),
    ("ratio", "The r chart"),
    ("verdict", "The verdict"),
    ("scrub", "The timeline"),
    ("speed", "The speed"),
];

/// A goal means something only on one problem and one budget, so it fixes these.
const FIXED_BY_A_GOAL: [&str; 8] =
    ["steps", "problem", "formula", "stripes", "points", "start", "gradient-noise", "noise"];

#[derive(Clone, Debug)]
pub struct Assignment {
    pub experiment: Experiment,
    pub task: String,
    pub goal: Option<Goal>,
    pub locked: Vec<&'static str>,
    pub hidden: Vec<&'static str>,
}

impl Assignment {
    /// Reads the assignment that a link carries, be it the lecturer's or a student's copy.
    pub fn from_link(link: &Link) -> Result<Self> {
        let mut keys = link.extras.iter().map(|(key, _)| key.as_str());
        if let Some(key) = keys.find(|key| key.starts_with("class.") && !KEYS.contains(key)) {
            refuse!(
                "unknown key `{}`.{} The class keys are {}",
                excerpt(key),
                suggestion(key, KEYS),
                KEYS.join(", ")
            );
        }
        let given = |key| link.extra(key).map(str::trim).filter(|text| !text.is_empty());
        if [TASK_KEY, GOAL_KEY, LOCK_KEY, HIDE_KEY].into_iter().all(|key| given(key).is_none()) {
            refuse!("this is not an assignment: it has no instructions, goal or locked controls");
        }
        let task = given(TASK_KEY).unwrap_or_default();
        if task.chars().count() > LONGEST_TASK {
            refuse!(
                "the instructions are longer than the limit of {} characters",
                grouped(LONGEST_TASK as u64)
            );
        }
        let goal = given(GOAL_KEY).map(Goal::parse).transpose().map_err(|error| error.within("the goal"))?;
        if let Some(Goal { measure, .. }) = goal
            && !measure.exists_for(&link.experiment.checked_problem()?)
        {
            refuse!("the goal: this problem has no {}", measure.title);
        }
        let controls = |key| read_controls(given(key).unwrap_or_default()).map_err(|error| error.within(key));
        let (locked, hidden) = (controls(LOCK_KEY)?, controls(HIDE_KEY)?);
        let experiment = match given(START_KEY) {
            Some(text) => unpack_start(text, &link.experiment).map_err(|error| error.within(START_KEY))?,
            None => link.experiment.clone(),
        };
        Ok(Self { experiment, task: task.into(), goal, locked, hidden })
    }

    /// The value of [`START_KEY`] that keeps a student's copy this assignment, whatever they change.
    pub fn start(&self) -> String {
        pack_start(&self.experiment)
    }

    /// Like [`Self::from_link`], for checking: a student's link must never be the standard.
    pub fn from_lecturers_link(link: &Link) -> Result<Self> {
        if let Some(name) = link.extra(NAME_KEY) {
            refuse!(
                "this is a hand-in from `{}`; check against the link that you gave the class",
                excerpt(name)
            );
        }
        Self::from_link(link)
    }

    /// The link to give out. It opens at step 0.
    pub fn to_link(&self) -> Link {
        let goal = self.goal.map(|goal| goal.to_string()).unwrap_or_default();
        let values = [self.task.clone(), goal, self.locked.join(","), self.hidden.join(",")];
        let extras = [TASK_KEY, GOAL_KEY, LOCK_KEY, HIDE_KEY].map(String::from).into_iter().zip(values);
        Link {
            extras: extras.filter(|(_, value)| !value.is_empty()).collect(),
            ..self.experiment.clone().into()
        }
    }

    /// Reads a student's link, which may name the assignment's table instead of carrying it.
    pub fn read(&self, link: &str) -> Result<Link> {
        Link::parse_with(
            link,
            Reading { tables: self.experiment.problem.table.as_slice(), ..Reading::default() },
        )
    }

    /// Runs a student's link to its last step.
    pub fn replay(&self, link: &str) -> Result<Report> {
        let mut race = Race::new(self.read(link)?.experiment, Recording::Costs)?;
        race.finish();
        Ok(race.report(false))
    }

    /// What racers are scored by: the goal's measure, or else the test cost.
    pub fn measure(&self) -> &'static Measure {
        self.goal.map_or(&MEASURES[0], |goal| goal.measure)
    }

    /// Every control that a student may not change: those locked or hidden, and what follows from them.
    pub fn fixed(&self) -> Vec<&'static str> {
        let named = |name: &str| self.locked.contains(&name) || self.hidden.contains(&name);
        let follows = |name: &str| match name {
            // A typed rule can write any step size or parameter as a plain number.
            "rule" if named("lr") || named("params") => true,
            // Either would bring in another optimizer.
            "racers" | "rule" => named("optimizer"),
            // These are part of what `problem` names.
            "formula" | "points" | "modulus" | "condition" | "test-share" if named("problem") => true,
            _ if self.goal.is_some() && FIXED_BY_A_GOAL.contains(&name) => true,
            _ => named("setup") && name != "seed" && SETTINGS.iter().any(|setting| setting.key == name),
        };
        control_names().filter(|name| named(name) || follows(name)).collect()
    }
}

fn control_names() -> impl Iterator<Item = &'static str> {
    let others = RACER_CONTROLS.into_iter().chain(PAGE_PARTS).map(|(name, _)| name);
    SETTINGS.iter().map(|setting| setting.key).chain(["setup"]).chain(others)
}

fn read_controls(text: &str) -> Result<Vec<&'static str>> {
    let typed = || text.split(',').map(str::trim).filter(|name| !name.is_empty());
    if let Some(unknown) = typed().find(|typed| control_names().all(|name| name != *typed)) {
        let (near, all) = (suggestion(unknown, control_names()), control_names().collect::<Vec<_>>());
        refuse!("no control is called `{}`.{near} The controls are {}", excerpt(unknown), all.join(", "));
    }
    Ok(control_names().filter(|name| typed().any(|typed| typed == *name)).collect())
}
