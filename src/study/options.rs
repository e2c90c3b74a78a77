//! The one table of study options, which drives the link's `study.*` keys, the flags and the page's forms.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::space::ALL;
use crate::experiment::{Link, whole_in};
use crate::number::{self, excerpt};
use crate::race::{Metric, ScoreChoice};
use crate::{Error, Result, place_among, refuse, suggestion};

/// The limit on a study's seeds, and on its tuning seeds.
pub const MOST_SEEDS: u64 = 1000;
const MOST_TRIALS: u64 = 1000;
const LINK_PREFIX: &str = "study.";

/// The question that a study asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The racers over many seeds.
    Compare,
    /// The same after equal tuning, of one parameter or of several jointly.
    Sweep,
    /// A heat map over two settings.
    Map,
    /// The paper's claims.
    Paper,
    /// The score against one setting.
    Over,
    /// The racers on fixed workloads, with everything tuned.
    Suite,
    /// The suite, for MAGrad and five rivals.
    Beyond,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 7] =
        [Self::Compare, Self::Sweep, Self::Map, Self::Paper, Self::Over, Self::Suite, Self::Beyond];
    const NAMES: [&str; 7] = ["compare", "sweep", "map", "paper", "over", "suite", "beyond"];

    /// Whether it runs on the suite's workloads, and not on the race's problem.
    pub(crate) fn is_suite(self) -> bool {
        matches!(self, Self::Suite | Self::Beyond)
    }

    /// What `study.kind` calls it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Reads a [name](Self::name).
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self::ALL[place_among(text, &Self::NAMES).map_err(|error| error.within("study.kind"))?])
    }
}

/// One row of [`OPTIONS`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct StudyOption {
    /// Its flag, and its link key after `study.`.
    pub key: &'static str,
    /// What a form calls it.
    pub label: &'static str,
    /// What it means.
    pub help: &'static str,
    /// The studies that take it.
    pub kinds: &'static [Kind],
    /// Empty when the default depends on the study; `help` then says how.
    pub default: &'static str,
    /// Empty when the value is typed.
    pub choices: &'static [&'static str],
}

/// What each of the [`READINGS`] takes the paper's formula to mean.
pub(super) const MEANINGS: [&str; 5] = [
    "Mean over each layer",
    "Mean over the network",
    "Mean of v + g² together",
    "Mean over past steps",
    "Each layer, with momentum",
];

/// The readings of the paper's formula, as optimizer names. The first is ours.
pub const READINGS: [&str; 5] =
    ["magrad", "magrad-global", "magrad-norm", "magrad-history", "magrad-momentum"];

const fn option(
    key: &'static str,
    label: &'static str,
    kinds: &'static [Kind],
    default: &'static str,
    help: &'static str,
) -> StudyOption {
    StudyOption { key, label, help, kinds, default, choices: &[] }
}

/// An option whose first choice is its default.
const fn choice(
    key: &'static str,
    label: &'static str,
    kinds: &'static [Kind],
    choices: &'static [&'static str],
    help: &'static str,
) -> StudyOption {
    StudyOption { key, label, help, kinds, default: choices[0], choices }
}

/// Every option of every kind of study. A key has a second row where another kind of study has another default.
#[rustfmt::skip]
pub const OPTIONS: &[StudyOption] = {
    use Kind::{Beyond, Compare, Map, Over, Paper, Suite, Sweep};
    &[
        choice("budget", "Budget", &Kind::ALL, &["standard", "thorough"],
            "A thorough study uses four to five times as many seeds."),
        option("seeds", "Seeds", &Kind::ALL, "",
            "How many seeds the results rest on: 20; 15 in the suite; 5 for each cell of a heat map or value of a setting."),
        option("tuning-seeds", "Tuning seeds", &[Sweep, Paper, Suite, Beyond], "",
            "How many other seeds choose the settings: 7 in a sweep, 3 in a joint search or for the paper, 1 in the suite."),
        StudyOption { choices: &Metric::NAMES, ..option("score", "Score", &[Compare, Sweep, Map, Paper, Over], "",
            "What runs are ranked by: by default, train on fresh batches and early-stopped on a fixed set or a table.") },
        choice("count", "Give each the same", &[Compare, Sweep], &["steps", "gradients", "seconds"],
            "What every racer gets equally: steps, gradient evaluations, or seconds on this machine."),
        choice("count", "Count effort in", &[Suite, Beyond], &["gradients", "steps", "seconds"],
            "What budgets and efforts are counted in: gradient evaluations, steps, or seconds on this machine."),
        option("workloads", "Workloads", &[Suite, Beyond], "",
            "Those to run, if not all: noisy, ill-conditioned, zebra, deep, full-batch, digits, modular, mnist1d."),
        option("over", "Setting", &[Over], "hidden", "The setting or parameter to draw the score against, untuned."),
        option("target", "Target", &[Compare, Sweep, Map, Over], "",
            "The cost or accuracy to time the racers to; by default, one that the good racers reach."),
        option("racer", "Racer", &[Map], "1", "The racer that a heat map is for."),
        option("param", "Parameter", &[Sweep, Map], "lr",
            "The parameter to vary. A sweep tunes a list, or all, jointly; a heat map takes a numeric setting too."),
        option("trials", "Trials", &[Sweep, Suite, Beyond], "",
            "How many quasi-random trials each racer gets in a joint search: 40, or 120 on a thorough budget."),
        option("grid", "Parameter's values", &[Sweep, Map], "",
            "The values to try: a list (0.1,0.3,1), a range (0.001..10) or a range and a count (0.001..10:5)."),
        option("against", "Against", &[Map], "samples",
            "The second setting of a heat map, such as samples or batch."),
        option("rows", "Second setting's values", &[Map], "", "The second setting's values, as a list or a range."),
        option("rows", "Its values", &[Over], "", "The setting's values, as a list or a range."),
        choice("refine", "Extend and refine", &[Sweep, Map], &["yes", "no"],
            "Whether the grid grows past an edge and, in a sweep, gets finer near the best."),
        choice("reading", "MAGrad's formula", &[Paper], &READINGS,
            "The paper does not say what its mean runs over, and mentions momentum only in its prose."),
        option("eps", "MAGrad's epsilon", &[Paper], "1e-8",
            "Not given. Summing the batch's gradients instead of averaging them only rescales it."),
        option("adam-lr", "Adam's step size", &[Paper], "0.01", "Not given. The paper gives 0.01 for RMSProp."),
        option("decay", "RMSProp's decay", &[Paper], "0.9", "Not given. 0.9 and 0.99 are both common."),
        choice("init", "Initial weights", &[Paper], &["paper", "zero", "xavier", "he"],
            "The prose describes random weights, but the algorithm starts from zero."),
        option("batch", "Batch size", &[Paper], "100", "Not given. The demo that the paper follows uses 100."),
        option("samples", "Training set", &[Paper], "0", "Not given. 0 draws fresh points at every step, as that demo does."),
        option("steps", "Steps", &[Paper], "10000", "The paper trains for 10,000 steps."),
        option("seed", "First seed", &[Paper], "1", "The paper's seed is unknown. Ours count up from this one."),
    ]
};

/// The options given for one study.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The question asked.
    pub kind: Kind,
    given: BTreeMap<&'static str, String>,
}

impl Options {
    /// With every option at its default.
    pub fn new(kind: Kind) -> Self {
        Self { kind, given: BTreeMap::new() }
    }

    /// The options in a link's `study.*` keys, for `kind` or else for the kind that it names.
    pub fn from_link(link: &Link, kind: Option<Kind>) -> Result<Self> {
        let keys = link
            .extras
            .iter()
            .filter_map(|(key, text)| Some((key.strip_prefix(LINK_PREFIX)?, text.as_str())));
        Self::from_pairs(keys, kind)
    }

    /// The same from keys without their `study.`.
    pub(crate) fn from_pairs<'a>(
        pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone,
        kind: Option<Kind>,
    ) -> Result<Self> {
        let named =
            pairs.clone().find(|(key, _)| *key == "kind").map(|(_, text)| Kind::parse(text)).transpose()?;
        let mut options = Self::new(kind.or(named).unwrap_or(Kind::Compare));
        pairs.filter(|(key, _)| *key != "kind").try_for_each(|(key, text)| options.set(key, text))?;
        Ok(options)
    }

    /// The link keys that name this study: its kind, and what differs from the defaults.
    pub(crate) fn extras(&self) -> Vec<(String, String)> {
        let pairs = [("kind", self.kind.name())]
            .into_iter()
            .chain(self.given.iter().map(|(key, text)| (*key, &**text)));
        pairs.map(|(key, text)| (format!("{LINK_PREFIX}{key}"), text.to_owned())).collect()
    }

    /// An option of another kind of study is passed over, so that one link serves them all.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let (option, text) = (find(key, self.kind)?, text.trim());
        if key == "score" && option.kinds.contains(&self.kind) {
            // A race reads this key too, so it is spelt by the same rules.
            let metric = (!text.is_empty()).then(|| Metric::parse(text)).transpose();
            self.given.remove(key);
            self.given
                .extend(metric.map_err(|error| error.within(key))?.map(|it| (option.key, it.name().into())));
            return Ok(());
        }
        if !option.choices.is_empty() {
            place_among(text, option.choices).map_err(|error| error.within(key))?;
        }
        if !option.default.is_empty() && text == option.default {
            self.given.remove(key);
        } else if option.kinds.contains(&self.kind) {
            self.given.insert(option.key, text.to_owned());
        }
        Ok(())
    }

    /// Whether the option differs from its default.
    pub(crate) fn is_given(&self, key: &str) -> bool {
        self.given.contains_key(key)
    }

    /// The option's text, or its default.
    pub fn text(&self, key: &str) -> &str {
        self.given
            .get(key)
            .map_or_else(|| find(key, self.kind).map_or("", |option| option.default), String::as_str)
    }

    pub(super) fn parsed<T>(&self, key: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        self.given.get(key).map(|text| parse(text).map_err(|error| error.within(key))).transpose()
    }

    /// The parameters and settings that the study sets itself.
    pub(crate) fn varied(&self) -> Vec<&str> {
        match self.kind {
            Kind::Sweep | Kind::Suite | Kind::Beyond => self.tuned(),
            Kind::Over => vec![self.text("over")],
            Kind::Map => vec![self.text("param"), self.text("against")],
            Kind::Compare | Kind::Paper => Vec::new(),
        }
    }

    /// The parameters that a sweep or the suite tunes.
    pub(super) fn tuned(&self) -> Vec<&str> {
        let names = self.text("param").split([',', ' ']).filter(|name| !name.is_empty());
        if self.kind.is_suite() { vec![ALL] } else { names.collect() }
    }

    /// Whether it is a sweep by quasi-random trials, and not along a grid.
    pub(crate) fn is_joint(&self) -> bool {
        let is_one_number = matches!(self.tuned()[..], [name] if name != ALL && name != "schedule");
        self.kind == Kind::Sweep && !self.tuned().is_empty() && (self.is_given("trials") || !is_one_number)
    }

    pub(super) fn trials(&self) -> Result<usize> {
        let given = self.parsed("trials", |text| whole_in(text, 1..=MOST_TRIALS))?;
        Ok(given.unwrap_or(if self.text("budget") == "thorough" { 120 } else { 40 }) as usize)
    }

    pub(super) fn score_choice(&self) -> Result<ScoreChoice> {
        let (metric, target) = (self.parsed("score", Metric::parse)?, self.parsed("target", number::parse)?);
        if metric == Some(Metric::Accuracy) && target.is_some_and(|target| !(0.0..=1.0).contains(&target)) {
            refuse!("target: an accuracy is from 0 to 1, such as 0.9 for 90%");
        }
        Ok(ScoreChoice { metric, target })
    }

    /// A number of seeds, from the option or else from the budget.
    pub(super) fn seed_count(&self, key: &str, standard: u64, thorough: u64) -> Result<u64> {
        let needs_two = key == "seeds" && !matches!(self.kind, Kind::Map | Kind::Over);
        let given = self.parsed(key, |text| match text {
            "1" if needs_two => refuse!(
                "one seed cannot tell a better optimizer from a lucky one; use at least 2, and 20 or so for a verdict"
            ),
            _ => whole_in(text, 1 + u64::from(needs_two)..=MOST_SEEDS),
        })?;
        Ok(given.unwrap_or(if self.text("budget") == "thorough" { thorough } else { standard }))
    }
}

/// The row for `kind`, or failing that any row with this key.
fn find(key: &str, kind: Kind) -> Result<&'static StudyOption> {
    let rows = OPTIONS.iter().filter(|option| option.key == key);
    rows.min_by_key(|option| !option.kinds.contains(&kind)).ok_or_else(|| {
        let hint = suggestion(key, OPTIONS.iter().map(|option| option.key));
        Error::new(format!("a study has no option `{}`.{hint}", excerpt(key)))
    })
}
