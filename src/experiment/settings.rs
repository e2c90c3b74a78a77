//! The one table of settings. It drives the link, the command's flags, validation and the page's controls.

use super::packing::{pack_points, unpack_points};
use super::{Experiment, Kind, MAX_STEPS};
use crate::network::{Activation, Init};
use crate::number::{excerpt, shortest};
use crate::problem::{MAX_SAMPLES, ProblemKind, name_of};
use crate::{Result, refuse, suggestion};

/// One row of [`SETTINGS`], which reads and writes a part of an experiment as text.
pub struct Setting {
    /// As written in a link, and after `--` in the command.
    pub key: &'static str,
    /// What the page calls its control.
    pub label: &'static str,
    /// Explains it, in the page and in `--help`.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: Kind,
    scope: fn(ProblemKind) -> bool,
    read: fn(&Experiment) -> String,
    write: fn(&mut Experiment, Kind, &str) -> Result<()>,
}

impl Setting {
    /// Finds a key in any letter case, and refuses an unknown one.
    pub fn named(key: &str) -> Result<&'static Self> {
        if let Some(setting) = SETTINGS.iter().find(|setting| setting.key.eq_ignore_ascii_case(key)) {
            return Ok(setting);
        }
        let keys: Vec<_> =
            SETTINGS.iter().map(|setting| setting.key).chain(["opt", "rule", "edit", "stop"]).collect();
        let hint = suggestion(key, keys.iter().copied());
        refuse!("unknown key `{}`.{hint} The keys are {}", excerpt(key), keys.join(", "))
    }

    /// Its value, spelt as in a link.
    pub fn get(&self, experiment: &Experiment) -> String {
        (self.read)(experiment)
    }

    /// Reads a value as a link spells it, and names the key in any error.
    pub fn set(&self, experiment: &mut Experiment, text: &str) -> Result<()> {
        (self.write)(experiment, self.kind, text.trim()).map_err(|error| error.within(self.key))
    }

    /// The value that it has when a link leaves it out.
    pub(crate) fn default_text(&self) -> String {
        self.get(&Experiment::without_racers())
    }

    /// Whether a link to `experiment` can leave it out.
    pub fn is_default(&self, experiment: &Experiment) -> bool {
        self.get(experiment) == self.default_text()
    }

    /// Whether it has any effect on the experiment's problem.
    pub(crate) fn applies(&self, experiment: &Experiment) -> bool {
        self.applies_to(experiment.problem.kind)
    }

    pub(crate) fn applies_to(&self, kind: ProblemKind) -> bool {
        (self.scope)(kind)
    }
}

impl Experiment {
    /// A setting as a link spells it.
    pub fn get(&self, key: &str) -> Result<String> {
        Ok(Setting::named(key)?.get(self))
    }

    /// Checks the value alone; [`Self::validate`] checks the settings against each other.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        Setting::named(key)?.set(self, text)
    }

    /// Sets typed `(key, value)` pairs, and refuses one that the problem would silently ignore.
    pub fn set_all<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<()> {
        let mut given: Vec<&Setting> = Vec::new();
        for (key, text) in pairs {
            let setting = Setting::named(key)?;
            setting.set(self, text)?;
            given.push(setting);
        }
        if let Some(idle) = given.iter().find(|setting| !setting.applies(self) && !setting.is_default(self)) {
            let users: Vec<_> =
                ProblemKind::all().filter(|&kind| idle.applies_to(kind)).map(|kind| kind.names().0).collect();
            let problem = self.problem.kind.names().0;
            refuse!("`{}` has no effect on problem={problem}; it is for {}", idle.key, users.join(", "));
        }
        Ok(())
    }
}

fn store<T>(field: &mut T, value: Result<T>) -> Result<()> {
    value.map(|value| *field = value)
}

fn always(_: ProblemKind) -> bool {
    true
}

fn with_network(kind: ProblemKind) -> bool {
    !kind.is_landscape()
}

/// The largest whole number that JavaScript holds exactly.
const MAX_SEED: u64 = (1 << 53) - 1;

/// The one table behind links, flags, validation and the page's controls.
pub static SETTINGS: [Setting; 20] = [
    Setting {
        key: "seed",
        label: "Seed",
        help: "Decides the initial weights and every batch",
        kind: Kind::Whole { min: 0, max: MAX_SEED },
        scope: always,
        read: |it| it.seed.to_string(),
        write: |it, kind, text| store(&mut it.seed, kind.whole(text)),
    },
    Setting {
        key: "steps",
        label: "Steps",
        help: "How many times each optimizer updates the weights",
        kind: Kind::Whole { min: 1, max: MAX_STEPS },
        scope: always,
        read: |it| it.steps.to_string(),
        write: |it, kind, text| store(&mut it.steps, kind.whole(text)),
    },
    Setting {
        key: "problem",
        label: "Problem",
        help: "What there is to learn or to descend",
        kind: Kind::Choice(|| ProblemKind::all().map(ProblemKind::names).collect()),
        scope: always,
        read: |it| it.problem.kind.names().0.into(),
        write: |it, kind, text| {
            let kinds: Vec<_> = ProblemKind::all().collect();
            store(&mut it.problem.kind, kind.choice(text).map(|place| kinds[place]))
        },
    },
    Setting {
        key: "formula",
        label: "Formula",
        help: "A pattern's label from x1 and x2 (whole numbers 0 to 9 are classes), or a landscape's height from x and y",
        kind: Kind::Formula,
        scope: |kind| matches!(kind, ProblemKind::TypedPattern | ProblemKind::TypedLandscape),
        read: |it| it.problem.formula.clone(),
        write: |it, _, text| store(&mut it.problem.formula, Ok(text.into())),
    },
    Setting {
        key: "stripes",
        label: "Stripe density",
        help: "Multiplies the number of the zebra's stripes",
        kind: Kind::Real { min: 0.1, max: 10.0 },
        scope: |kind| matches!(kind, ProblemKind::Pattern(pattern) if pattern.is_striped()),
        read: |it| shortest(it.problem.stripes),
        write: |it, kind, text| store(&mut it.problem.stripes, kind.real(text)),
    },
    Setting {
        key: "points",
        label: "Painted points",
        help: "The points painted on the target",
        kind: Kind::Packed,
        scope: |kind| kind == ProblemKind::Painted,
        read: |it| pack_points(&it.problem.points),
        write: |it, _, text| store(&mut it.problem.points, unpack_points(text)),
    },
    Setting {
        key: "modulus",
        label: "Modulus",
        help: "The network learns (a + b) modulo this number",
        kind: Kind::Whole { min: 3, max: 128 },
        scope: |kind| kind == ProblemKind::Modular,
        read: |it| it.problem.modulus.to_string(),
        write: |it, kind, text| store(&mut it.problem.modulus, kind.whole(text).map(|count| count as usize)),
    },
    Setting {
        key: "condition",
        label: "Condition number",
        help: "How many times more sharply the ravine curves across its floor than along it",
        kind: Kind::Real { min: 1.0, max: 1e6 },
        scope: |kind| matches!(kind, ProblemKind::Landscape(landscape) if landscape.has_condition()),
        read: |it| shortest(it.problem.condition),
        write: |it, kind, text| store(&mut it.problem.condition, kind.real(text)),
    },
    Setting {
        key: "start",
        label: "Start",
        help: "Where the racers start on a landscape, as x,y",
        kind: Kind::Point,
        scope: ProblemKind::is_landscape,
        read: |it| it.problem.start.map_or_else(String::new, |start| start.map(shortest).join(",")),
        write: |it, kind, text| store(&mut it.problem.start, kind.point(text)),
    },
    Setting {
        key: "gradient-noise",
        label: "Gradient noise",
        help: "The standard deviation of noise added to a landscape's gradient",
        kind: Kind::Real { min: 0.0, max: 1000.0 },
        scope: ProblemKind::is_landscape,
        read: |it| shortest(it.problem.gradient_noise),
        write: |it, kind, text| store(&mut it.problem.gradient_noise, kind.real(text)),
    },
    Setting {
        key: "hidden",
        label: "Hidden units",
        help: "The width of each hidden layer: 100 for one layer, 64,64 for two",
        kind: Kind::Widths { max_width: 4096, max_layers: 8 },
        scope: with_network,
        read: |it| match it.problem.hidden.as_slice() {
            [] => "none".into(),
            widths => widths.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
        },
        write: |it, kind, text| store(&mut it.problem.hidden, kind.widths(text)),
    },
    Setting {
        key: "activation",
        label: "Activation",
        help: "The function that each hidden unit applies",
        kind: Kind::Choice(|| Activation::CHOICES.map(|(name, title, _)| (name, title)).into()),
        scope: with_network,
        read: |it| name_of(&Activation::CHOICES, it.problem.activation),
        write: |it, kind, text| {
            store(&mut it.problem.activation, kind.choice(text).map(|place| Activation::CHOICES[place].2))
        },
    },
    Setting {
        key: "init",
        label: "Initial weights",
        help: "How widely the weights are spread at the start",
        kind: Kind::Choice(|| Init::CHOICES.map(|(name, title, _)| (name, title)).into()),
        scope: with_network,
        read: |it| name_of(&Init::CHOICES, it.problem.init),
        write: |it, kind, text| {
            store(&mut it.problem.init, kind.choice(text).map(|place| Init::CHOICES[place].2))
        },
    },
    Setting {
        key: "batch",
        label: "Batch",
        help: "How many points each step learns from",
        kind: Kind::Whole { min: 1, max: MAX_SAMPLES },
        scope: with_network,
        read: |it| it.problem.batch.to_string(),
        write: |it, kind, text| store(&mut it.problem.batch, kind.whole(text).map(|count| count as usize)),
    },
    Setting {
        key: "samples",
        label: "Training points",
        help: "The size of a fixed training set; 0 is fresh points at every step, or all the rows that are not held out",
        kind: Kind::Whole { min: 0, max: MAX_SAMPLES },
        scope: with_network,
        read: |it| it.problem.samples.to_string(),
        write: |it, kind, text| store(&mut it.problem.samples, kind.whole(text).map(|count| count as usize)),
    },
    Setting {
        key: "test-share",
        label: "Test share",
        help: "The share of the rows that is held out for testing",
        kind: Kind::Real { min: 0.0, max: 0.95 },
        scope: ProblemKind::has_rows,
        read: |it| shortest(it.problem.test_share),
        write: |it, kind, text| store(&mut it.problem.test_share, kind.real(text)),
    },
    Setting {
        key: "noise",
        label: "Label noise",
        help: "The share of training labels made wrong; for a regression, the standard deviation added. Test labels stay true",
        kind: Kind::Real { min: 0.0, max: 1.0 },
        scope: with_network,
        read: |it| shortest(it.problem.noise),
        write: |it, kind, text| store(&mut it.problem.noise, kind.real(text)),
    },
    Setting {
        key: "features",
        label: "Extra inputs",
        help: "Formulas of the scaled inputs, such as x1^2; sin(x1)",
        kind: Kind::Formulas { max_count: 32 },
        scope: with_network,
        read: |it| it.problem.features.join(";"),
        write: |it, kind, text| store(&mut it.problem.features, kind.formulas(text)),
    },
    Setting {
        key: "l1",
        label: "L1 penalty",
        help: "Adds this times the sum of |w| to the training cost, biases left out",
        kind: Kind::Real { min: 0.0, max: 1000.0 },
        scope: with_network,
        read: |it| shortest(it.problem.penalty.l1),
        write: |it, kind, text| store(&mut it.problem.penalty.l1, kind.real(text)),
    },
    Setting {
        key: "l2",
        label: "L2 penalty",
        help: "Adds this times half the sum of w² to the training cost, biases left out",
        kind: Kind::Real { min: 0.0, max: 1000.0 },
        scope: with_network,
        read: |it| shortest(it.problem.penalty.l2),
        write: |it, kind, text| store(&mut it.problem.penalty.l2, kind.real(text)),
    },
];
