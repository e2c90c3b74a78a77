//! Which optimizer a racer uses and how it is set, and that choice as text.

use std::fmt;
use std::sync::Arc;

use super::builtins::BUILTINS;
use super::hyperparameters::Hyperparameters;
use super::method::{Code, Method};
use super::param::{Allowed, Param, conventional};
use super::rule::Rule;
use super::schedule::Schedule;
use crate::formula::Function;
use crate::number::{self, excerpt};
use crate::problem::OwnSettings;
use crate::{Result, refuse, suggestion};

const CUSTOM: &str = "custom";
const LONGEST_TITLE: usize = 24;

/// A method, its parameters' values, its schedule and clipping, and any settings that its racer has for itself.
///
/// ```
/// use magrad::optimizer::OptimizerSpec;
///
/// let mut adam = OptimizerSpec::parse("adam:beta1=0.8,schedule=cosine")?;
/// adam.set("lr", 0.1)?;
/// assert_eq!(adam.to_string(), "adam:lr=0.1,beta1=0.8,schedule=cosine");
/// # Ok::<(), magrad::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct OptimizerSpec {
    /// Nothing for a typed rule.
    method: Option<&'static Method>,
    text: Arc<str>,
    rule: Arc<Rule>,
    /// In the order of the rule's parameters.
    values: Vec<f64>,
    schedule: Schedule,
    own: OwnSettings,
}

impl OptimizerSpec {
    /// Reads `NAME[:param=value,...]`.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim();
        let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name)) else {
            if Self::custom_settings(text).is_some() {
                refuse!("The optimizer `{CUSTOM}` needs its `rule` next.");
            }
            let names: Vec<&str> = BUILTINS.iter().map(|builtin| builtin.name).collect();
            let near = suggestion(name, names.iter().copied());
            refuse!("Unknown optimizer `{}`.{near} The optimizers are {}.", excerpt(name), names.join(", "));
        };
        let mut spec = Self::of(builtin)?;
        spec.apply(settings)?;
        Ok(spec)
    }

    /// A method at its defaults. A link can name only a built-in one, so a race with your own has no link that opens.
    pub fn of(method: &'static Method) -> Result<Self> {
        let is_other = |builtin: &Method| builtin != method && builtin.name.eq_ignore_ascii_case(method.name);
        if BUILTINS.iter().any(is_other) || Self::custom_settings(method.name).is_some() {
            refuse!("The name `{}` is taken. Give your method another.", method.name);
        }
        // The reader of rules wants an update, even where only the declarations are used.
        let update = if method.has_update_rule() { "" } else { "\nw = w - lr * g" };
        Ok(Self { method: Some(method), ..Self::from_rule(&format!("{}{update}", method.rule))? })
    }

    /// The settings in `custom:param=value,...`, which are for a typed rule; `None` for any other name.
    pub(crate) fn custom_settings(text: &str) -> Option<&str> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        name.trim().eq_ignore_ascii_case(CUSTOM).then_some(settings)
    }

    /// A typed rule at its defaults, or the rule's first mistake.
    pub fn from_rule(text: &str) -> Result<Self> {
        let rule = Rule::parse(text)?;
        let values = rule.params().map(|(_, default, _)| default).collect();
        Ok(Self {
            method: None,
            text: text.into(),
            rule: rule.into(),
            values,
            schedule: Schedule::default(),
            own: OwnSettings::default(),
        })
    }

    /// This racer with its rule rewritten. The schedule and its own settings stay, and so does the value of each
    /// parameter whose `param` line is unchanged.
    pub fn with_rule(&self, text: &str) -> Result<Self> {
        if self.rule_text() == Some(text) {
            return Ok(self.clone());
        }
        let mut edited =
            Self { schedule: self.schedule.clone(), ..Self::from_rule(text)? }.with_own(self.own)?;
        for old in self.params() {
            let index = edited.rule.params().position(|new| (new.0, new.1) == (old.name, old.default));
            if let Some(index) = index {
                edited.values[index] = old.value;
            }
        }
        Ok(edited)
    }

    /// Takes `param=value,...`. On an error nothing changes.
    pub fn apply(&mut self, settings: &str) -> Result<()> {
        let (mut changed, names, mut given) = (self.clone(), self.setting_names(), Vec::new());
        for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let Some((name, value)) = setting.split_once('=') else {
                let setting = excerpt(setting);
                refuse!(
                    "`{setting}` is not of the form `name=value`, as in `lr=0.1`. Write decimals with a point."
                );
            };
            let (typed, value) = (name.trim(), value.trim());
            let in_other_case = names.iter().find(|name| name.eq_ignore_ascii_case(typed));
            let name = *in_other_case.filter(|_| !names.contains(&typed)).unwrap_or(&typed);
            if given.contains(&name) {
                refuse!("`{name}` is given twice.");
            }
            given.push(name);
            if name == Schedule::KEY && self.takes_schedule() {
                changed.schedule.set_shape(value)?;
            } else if self.own_keys().contains(&name) {
                changed.own.set(name, value)?;
            } else {
                changed.find(name)?;
                changed.set(name, number::parse(value).map_err(|error| error.within(name))?)?;
            }
        }
        *self = changed;
        Ok(())
    }

    /// A parameter of the rule, or a number of the schedule such as `warmup` or `clip`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.all_params().find(|param| param.name == name).map(|param| param.value)
    }

    /// Changes one parameter, and refuses an unknown name or a value out of range.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        if self.own_keys().contains(&name) {
            return self.own.set(name, &number::shortest(value));
        }
        let (index, allowed) = self.find(name)?;
        allowed.check(name, value)?;
        if let Some(kept) = self.values.iter_mut().chain(&mut self.schedule.values).nth(index) {
            // Adding zero turns -0 into 0, so that equal values have one spelling.
            *kept = value + 0.0;
        }
        Ok(())
    }

    /// What its racer has in place of the race's settings.
    pub fn own(&self) -> OwnSettings {
        self.own
    }

    /// The same optimizer, on the race's settings.
    pub(crate) fn without_own(&self) -> Self {
        Self { own: OwnSettings::default(), ..self.clone() }
    }

    /// The same with those of these settings whose names its rule leaves free.
    pub(crate) fn with_own(mut self, own: OwnSettings) -> Result<Self> {
        for key in self.own_keys() {
            self.own.set(key, &own.get(key).unwrap_or_default())?;
        }
        Ok(self)
    }

    /// The settings that its racer can have for itself. A rule's parameter of the same name comes first.
    pub(crate) fn own_keys(&self) -> Vec<&'static str> {
        OwnSettings::KEYS.into_iter().filter(|key| self.get(key).is_none()).collect()
    }

    /// Refuses a name that is one of the racer's own settings, which hold for the whole run.
    pub(crate) fn check_mid_run(&self, name: &str) -> Result<()> {
        let is_own = |key: &&str| key.eq_ignore_ascii_case(name) && self.get(name).is_none();
        if let Some(key) = self.own_keys().into_iter().find(is_own) {
            refuse!("A racer's `{key}` cannot change in mid-run. Set it for the racer's whole run.");
        }
        Ok(())
    }

    fn setting_names(&self) -> Vec<&str> {
        self.all_params()
            .map(|param| param.name)
            .chain(self.takes_schedule().then_some(Schedule::KEY))
            .chain(self.own_keys())
            .collect()
    }

    fn find(&self, name: &str) -> Result<(usize, Allowed)> {
        if let Some((index, param)) = self.all_params().enumerate().find(|(_, param)| param.name == name) {
            return Ok((index, param.allowed));
        }
        let names = self.setting_names();
        let near = suggestion(name, names.iter().copied());
        refuse!("{} has no parameter `{}`.{near} It has {}.", self.title(), excerpt(name), names.join(", "))
    }

    /// The rule's own parameters. A typed rule may give any name but `lr` a meaning of its own.
    pub fn params(&self) -> impl Iterator<Item = Param<'_>> {
        self.rule.params().zip(&self.values).map(|((name, default, comment), &value)| {
            let (allowed, usual) = conventional(name).unwrap_or((Allowed::Any, ""));
            let allowed = match self.method {
                None if self.rule.is_period(name) => Allowed::Period,
                None if name != "lr" => Allowed::Any,
                _ => allowed,
            };
            Param { name, value, default, allowed, help: if comment.is_empty() { usual } else { comment } }
        })
    }

    fn all_params(&self) -> impl Iterator<Item = Param<'_>> {
        self.params().chain(self.schedule.params().filter(|_| self.takes_schedule()))
    }

    /// Whether it can have a schedule and clipping, which are lines of a rule.
    pub(crate) fn takes_schedule(&self) -> bool {
        self.method.is_none_or(Method::has_update_rule)
    }

    /// How its step size changes over the run, and how its gradient is clipped.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Its row of [`BUILTINS`], if it has one.
    pub fn builtin(&self) -> Option<&'static Method> {
        self.method.filter(|method| BUILTINS.contains(method))
    }

    /// The method's name, or `custom`.
    pub fn name(&self) -> &'static str {
        self.method.map_or(CUSTOM, |method| method.name)
    }

    /// A typed rule is named by its first comment, up to any colon. A long one gives its first words.
    pub fn title(&self) -> String {
        let title = self.rule.heading().split(':').next().unwrap_or_default().trim();
        if title.is_empty() {
            "Custom".into()
        } else if title.chars().count() > LONGEST_TITLE {
            let start: String = title.chars().take(LONGEST_TITLE).collect();
            let whole_words = start.rsplit_once(' ').map_or(&*start, |(words, _)| words);
            format!("{}…", whole_words.trim_end_matches([' ', ',', '.', ';']))
        } else if self.method.is_none() && BUILTINS.iter().any(|builtin| builtin.title() == title) {
            format!("{title} (edited)")
        } else {
            title.into()
        }
    }

    /// The text of a typed rule, exactly as typed.
    pub fn custom_rule(&self) -> Option<&str> {
        self.method.is_none().then_some(&self.text)
    }

    /// The text of the rule, built in or typed. A method written in Rust has none.
    pub fn rule_text(&self) -> Option<&str> {
        self.code().is_none().then_some(&self.text)
    }

    /// Everything that runs in a step: the schedule and clipping, then the rule.
    pub(crate) fn whole_rule(&self, total_steps: u64) -> Rule {
        self.schedule.applied_to(&self.rule, total_steps)
    }

    pub(super) fn hyperparameters(&self) -> Hyperparameters<'_> {
        Hyperparameters { rule: &self.rule, values: &self.values, schedule: &self.schedule }
    }

    /// Whether its rule gives other weights to test than those that it trains.
    pub(crate) fn has_output(&self) -> bool {
        self.rule.has_output()
    }

    /// Whether it searches for its step size, so that one `lr` suits every problem.
    pub(crate) fn has_line_search(&self) -> bool {
        self.code().is_some_and(|code| code.searches)
    }

    /// The states of its rule, and the names that it assigns. A name may come more than once.
    pub(crate) fn assigned_names(&self) -> impl Iterator<Item = &str> {
        let names = self.rule.states().map(|state| state.0).chain(self.rule.assignments().map(|line| line.0));
        names.filter(|_| self.code().is_none())
    }

    /// Plain SGD, with this step size and schedule.
    pub(super) fn as_sgd(&self) -> Result<Self> {
        let mut sgd = Self { schedule: self.schedule.clone(), ..Self::parse("sgd")? };
        sgd.set("lr", self.hyperparameters().get("lr")).map(|()| sgd)
    }

    pub(super) fn code(&self) -> Option<Code> {
        self.method?.code
    }

    /// The usual number, for estimating how long a run will take. A racer's history counts the real ones.
    pub(crate) fn gradients_per_step(&self) -> u32 {
        let further = self.rule.nodes().filter(|node| node.calls(Function::GradientAt)).count();
        self.code().map_or(1 + further as u32, |code| code.gradients_per_step)
    }
}

/// The canonical text: `lr`, then whatever differs from its default.
impl fmt::Display for OptimizerSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let write = |out: &mut fmt::Formatter, param: Param| match param {
            Param { name, value, default, .. } if value != default && name != "lr" => {
                write!(out, ",{name}={}", number::shortest(value))
            }
            _ => Ok(()),
        };
        write!(out, "{}:lr={}", self.name(), number::shortest(self.hyperparameters().get("lr")))?;
        self.params().try_for_each(|param| write(out, param))?;
        if self.schedule.shape() != Schedule::default().shape() {
            write!(out, ",{}={}", Schedule::KEY, self.schedule.shape())?;
        }
        self.schedule.params().try_for_each(|param| write(out, param))?;
        self.own.texts().try_for_each(|text| write!(out, ",{text}"))
    }
}
