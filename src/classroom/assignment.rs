//! An assignment is a link whose `class.*` keys give instructions, a goal, and controls to lock or hide.

use super::Goal;
use super::goal::GOAL_KEY;
use super::lesson::{COURSE_KEY, LESSON_KEY};
use super::start::{pack_start, unpack_start};
use crate::experiment::{Experiment, Link, Reading, SETTINGS};
use crate::number::{excerpt, grouped, rounded};
use crate::problem::ProblemKind;
use crate::race::{Race, Recording, Report};
use crate::{Result, refuse, suggestion};

const TASK_KEY: &str = "class.task";
const LOCK_KEY: &str = "class.lock";
const HIDE_KEY: &str = "class.hide";
/// In a hand-in, the student's name.
pub const NAME_KEY: &str = "class.name";
/// In a student's copy, the lecturer's experiment.
pub const START_KEY: &str = "class.start";
const KEYS: [&str; 8] = [TASK_KEY, GOAL_KEY, LOCK_KEY, HIDE_KEY, NAME_KEY, LESSON_KEY, COURSE_KEY, START_KEY];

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
    ("ratio", "The second chart"),
    ("verdict", "The verdict"),
    ("scrub", "The timeline"),
    ("speed", "The speed"),
];

/// A goal's score is defined by the problem, its data and the budget. So a goal locks every setting but the network,
const FREE_UNDER_ANY_GOAL: [&str; 3] = ["hidden", "activation", "init"];
/// and these, which are part of a training cost but not of a test score.
const FREE_UNDER_A_TEST_GOAL: [&str; 3] = ["batch", "l1", "l2"];

/// A race to start from, and what students are to do with it.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The lecturer's race.
    pub experiment: Experiment,
    /// The instructions.
    pub task: String,
    /// What a racer must reach.
    pub goal: Option<Goal>,
    /// Controls that students see but cannot change.
    pub locked: Vec<&'static str>,
    /// Controls that students do not see.
    pub hidden: Vec<&'static str>,
}

impl Assignment {
    /// Like [`Self::from_link`], for an assignment that is being made: it must ask for something that can be done.
    pub fn from_draft(link: &Link) -> Result<Self> {
        if [TASK_KEY, GOAL_KEY].iter().all(|key| link.extra(key).unwrap_or_default().trim().is_empty()) {
            refuse!("give instructions or a goal, so that students know what to do");
        }
        let assignment = Self::from_link(link)?;
        if let Some(Goal { measure, threshold }) = assignment.goal.filter(|goal| !goal.measure.is_share)
            && let Some(floor) = lowest_cost(&assignment.experiment)?.filter(|&floor| threshold <= floor)
        {
            refuse!("nobody can meet this goal: the {} is never under {}", measure.title, rounded(floor, 4));
        }
        Ok(assignment)
    }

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

    /// A student's link may name the assignment's table instead of carrying it.
    pub(super) fn reading(&self) -> Reading<'_> {
        Reading { tables: self.experiment.problem.table.as_slice(), ..Reading::default() }
    }

    /// What sets `other` apart from this assignment, in words. Their races are not compared.
    pub(super) fn differs_from(&self, other: &Self) -> Option<String> {
        if self.goal != other.goal {
            Some(other.goal.map_or("no goal".into(), |goal| format!("the goal {}", goal.target())))
        } else if self.task != other.task {
            Some("other instructions".into())
        } else {
            (self.fixed() != other.fixed()).then(|| "other locks".into())
        }
    }

    /// How the assignment that a student worked on differs from this one, if their link says which it was.
    pub(super) fn differs_from_carried(&self, handed: &Link) -> Option<String> {
        let carried = Self::from_link(handed).ok()?;
        let has_other_start = handed.extra(START_KEY).is_some() && carried.start() != self.start();
        self.differs_from(&carried).or_else(|| has_other_start.then(|| "another race to start from".into()))
    }

    /// Runs a student's link to its last step.
    pub fn replay(&self, link: &str) -> Result<Report> {
        let mut race = Race::new(Link::parse_with(link, self.reading())?.experiment, Recording::Costs)?;
        race.finish();
        Ok(race.report(false))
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
            _ if SETTINGS.iter().all(|setting| setting.key != name) => false,
            _ => {
                (named("setup") && name != "seed") || self.goal.is_some_and(|goal| defines_score(name, goal))
            }
        };
        control_names().filter(|name| named(name) || follows(name)).collect()
    }
}

/// The cost that no racer can get under, which is not known for a typed landscape.
fn lowest_cost(experiment: &Experiment) -> Result<Option<f64>> {
    Ok(match experiment.problem.kind {
        ProblemKind::TypedLandscape => None,
        ProblemKind::Landscape(named) => {
            experiment.checked_problem()?.landscape().map(|landscape| landscape.height(named.minima[0]))
        }
        _ => Some(0.0),
    })
}

fn defines_score(setting: &str, goal: Goal) -> bool {
    !(FREE_UNDER_ANY_GOAL.contains(&setting)
        || goal.measure.is_test() && FREE_UNDER_A_TEST_GOAL.contains(&setting))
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
