//! Measures: numbers that are observed along a run, and never change it.
//!
//! To add one, write its observer in a file beside this one, and give it a row in [`MEASURES`].

mod assigned;
mod moment;
mod norms;
mod pace;
mod ratio;
mod sharpness;
mod table;
mod test_score;

pub(super) use moment::Moment;
pub use moment::Reading;
pub(super) use pace::Pace;
pub use pace::is_test_step;
pub(crate) use pace::test_steps;
pub use table::MEASURES;
pub(super) use table::{FIRST_TEST, FIXED_SAMPLE_COST, TEST_COST};

use std::borrow::Cow;

use crate::experiment::{Entry, Link};
use crate::number::excerpt;
use crate::optimizer::OptimizerSpec;
use crate::pause::Task;
use crate::problem::Problem;
use crate::{Result, refuse, suggestion};

/// Before a name of a rule, where that name alone would mean something else.
const RULE_PREFIX: &str = "rule.";

/// Something that a race can record for each racer: see [`super::Race::watch`].
#[derive(Clone, Debug)]
pub struct Measure {
    /// As written in flags, links, CSV and JSON.
    pub name: Cow<'static, str>,
    /// As written on a chart.
    pub title: Cow<'static, str>,
    /// What it is, in one line.
    pub summary: &'static str,
    /// What else a reader should know.
    pub about: &'static str,
    /// Whether its readings have a value for each layer.
    pub has_layers: bool,
    /// Whether it runs from 0 to 1, and so is shown as a percentage.
    pub is_share: bool,
    /// The name of a measure that is recorded with it, and drawn beside it as its bound.
    bound: Option<&'static str>,
    /// The name in a rule whose value it needs. That is worked out before the step, from the state that it starts with.
    pub(super) rule_name: Option<Cow<'static, str>>,
    pub(super) pace: Pace,
    /// Whether [`super::Recording::Everything`] records it unasked.
    pub(super) is_usual: bool,
    /// Why a racer has no such measure, if it has none.
    why_missing: fn(&Self, &Problem, &OptimizerSpec) -> Option<&'static str>,
    /// Gives nothing at a step where the measure has no value.
    observer: for<'a> fn(&'a Self, &'a mut Moment) -> Task<'a, Option<Reading>>,
}

impl Measure {
    /// The key of a link that names the measure on the page's second chart.
    pub const KEY: &str = "view.measure";

    /// A row of [`MEASURES`]. Refuses an unknown name with the list of them.
    pub fn named(name: &str) -> Result<&'static Self> {
        Self::among(name, &MEASURES)
    }

    /// One of [`Self::offered`]. Refuses an unknown name with the list of them.
    pub fn find(name: &str, racers: &[Entry]) -> Result<Self> {
        Self::among(name.trim(), &Self::offered(racers)).cloned()
    }

    /// The measure that a link shows, if it names one.
    pub fn of_link(link: &Link) -> Result<Option<Self>> {
        let find = |name| Self::find(name, &link.experiment.racers).map_err(|error| error.within(Self::KEY));
        link.extra(Self::KEY).map(find).transpose()
    }

    /// [`MEASURES`], and then each name that a rule of these racers assigns.
    pub fn offered(racers: &[Entry]) -> Vec<Self> {
        let mut offered = MEASURES.to_vec();
        for name in racers.iter().flat_map(|racer| racer.optimizer.assigned_names()) {
            if offered.iter().all(|measure| measure.rule_name.as_deref() != Some(name)) {
                offered.push(Self::of_rule(name));
            }
        }
        offered
    }

    fn among<'a>(name: &str, measures: &'a [Self]) -> Result<&'a Self> {
        let in_rule = name.strip_prefix(RULE_PREFIX);
        let exact = |it: &&Self| it.name == name || (in_rule.is_some() && it.rule_name.as_deref() == in_rule);
        // A rule may have both `L` and `l`.
        let in_other_case = || measures.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let Some(measure) = measures.iter().find(exact).or_else(in_other_case) else {
            let names: Vec<&str> = measures.iter().map(|measure| &*measure.name).collect();
            let near = suggestion(name, names.iter().copied());
            refuse!("Unknown measure `{}`.{near} The measures are {}.", excerpt(name), names.join(", "));
        };
        Ok(measure)
    }

    fn of_rule(name: &str) -> Self {
        let prefix = if MEASURES.iter().any(|measure| measure.name == name) { RULE_PREFIX } else { "" };
        Self {
            name: format!("{prefix}{name}").into(),
            title: format!("{name} in the rule").into(),
            rule_name: Some(name.to_owned().into()),
            ..table::ASSIGNED
        }
    }

    /// Whether it is a name of some rule, and not a row of [`MEASURES`].
    pub fn is_of_rule(&self) -> bool {
        !MEASURES.contains(self)
    }

    /// Its name among columns that have `taken` other names. Nothing if one of those is this very measure.
    pub fn column_beside(&self, taken: &[&str]) -> Option<String> {
        match taken.contains(&&*self.name) {
            false => Some(self.name.to_string()),
            true => self.is_of_rule().then(|| format!("{RULE_PREFIX}{}", self.name)),
        }
    }

    /// The measure that is recorded with it, and drawn beside it.
    pub fn bound(&self) -> Option<&'static Self> {
        MEASURES.iter().find(|measure| Some(&*measure.name) == self.bound)
    }

    /// Why an optimizer on a problem has no such measure, if it has none.
    pub fn why_missing(&self, problem: &Problem, optimizer: &OptimizerSpec) -> Option<&'static str> {
        (self.why_missing)(self, problem, optimizer)
    }

    pub(super) async fn observe(&self, moment: &mut Moment<'_>) -> Option<Reading> {
        if self.why_missing(&moment.trainer.problem, moment.optimizer).is_some() {
            return None;
        }
        (self.observer)(self, moment).await
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
