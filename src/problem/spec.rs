//! The settings that make a problem.

use super::{LANDSCAPES, NamedLandscape, NamedPattern, PATTERNS, PaintedPoint, Table};
use crate::network::{Activation, Init, Penalty};
use crate::number::shortest;

/// What there is to learn or to descend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProblemKind {
    /// Points in the unit square, labelled by a built-in formula.
    Pattern(&'static NamedPattern),
    /// Points in the unit square, labelled by [`ProblemSpec::formula`].
    TypedPattern,
    /// [`ProblemSpec::points`].
    Painted,
    /// [`ProblemSpec::table`].
    Table,
    /// Handwritten digits of 8 × 8 pixels.
    Digits,
    /// MNIST-1D: generated signals of 40 values, in ten classes.
    Mnist1d,
    /// Sums modulo [`ProblemSpec::modulus`].
    Modular,
    /// A built-in function of `x` and `y`.
    Landscape(&'static NamedLandscape),
    /// [`ProblemSpec::formula`] as a function of `x` and `y`.
    TypedLandscape,
}

impl ProblemKind {
    /// Every kind, in the order of the page's picker.
    pub fn all() -> impl Iterator<Item = Self> {
        let data =
            [Self::TypedPattern, Self::Painted, Self::Digits, Self::Mnist1d, Self::Modular, Self::Table];
        let learnt = PATTERNS.iter().map(Self::Pattern).chain(data);
        learnt.chain(LANDSCAPES.iter().map(Self::Landscape)).chain([Self::TypedLandscape])
    }

    /// Its name in a link, and its title on the page.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pattern(pattern) => (pattern.name, pattern.title),
            Self::TypedPattern => ("formula", "Typed pattern"),
            Self::Painted => ("painted", "Painted points"),
            Self::Table => ("table", "Table"),
            Self::Digits => ("digits", "Digits"),
            Self::Mnist1d => ("mnist1d", "MNIST-1D"),
            Self::Modular => ("modular", "Modular sums"),
            Self::Landscape(landscape) => (landscape.name, landscape.title),
            Self::TypedLandscape => ("landscape", "Typed landscape"),
        }
    }

    /// Whether racers descend a function of two parameters, with no network.
    pub(crate) fn is_landscape(self) -> bool {
        matches!(self, Self::Landscape(_) | Self::TypedLandscape)
    }

    /// Whether it has a fixed number of rows, some of which are held out for testing.
    pub(crate) fn has_rows(self) -> bool {
        matches!(self, Self::Painted | Self::Table | Self::Digits | Self::Modular)
    }

    /// Whose work its data or its design is, as a sentence; nothing if it is ours or the user's.
    pub fn credit(self) -> Option<&'static str> {
        match self {
            Self::Digits => Some(
                "The digits are E. Alpaydin and C. Kaynak's, from the UCI Machine Learning Repository (CC BY 4.0).",
            ),
            Self::Mnist1d => Some("The signals follow the recipe of S. Greydanus and D. Kobak (ICML 2024)."),
            Self::Modular => Some("The task follows A. Power and others, who found grokking on it (2022)."),
            _ => None,
        }
    }
}

/// The default is the paper's job. A field that does not apply to the kind is ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemSpec {
    /// Which problem it is.
    pub kind: ProblemKind,
    /// A typed pattern's label, or a typed landscape's height.
    pub formula: String,
    /// Multiplies the number of the zebra's stripes.
    pub stripes: f64,
    /// The painted points.
    pub points: Vec<PaintedPoint>,
    /// The user's own table.
    pub table: Option<Table>,
    /// What modular sums are taken modulo.
    pub modulus: usize,
    /// The share of each class's rows that is held out for testing.
    pub test_share: f64,
    /// Extra inputs, as formulas of the scaled inputs `x1`, `x2`, ...
    pub features: Vec<String>,
    /// The chance that a training label is wrong, or the standard deviation added to a regression's target.
    pub noise: f64,
    /// The size of a fixed training set; 0 is fresh points, or all of a table's training rows.
    pub samples: usize,
    /// How many samples each step learns from.
    pub batch: usize,
    /// The width of each hidden layer.
    pub hidden: Vec<usize>,
    /// The function that each hidden unit applies.
    pub activation: Activation,
    /// How the first weights are drawn.
    pub init: Init,
    /// What the size of the weights adds to the training cost.
    pub penalty: Penalty,
    /// The ravine's curvature across its floor, over that along it.
    pub condition: f64,
    /// Where racers start on a landscape, if not at its usual place.
    pub start: Option<[f64; 2]>,
    /// The standard deviation added to each part of a landscape's gradient.
    pub gradient_noise: f64,
}

impl ProblemSpec {
    /// A landscape's height, as a formula of `x` and `y`.
    pub(crate) fn height_formula(&self) -> String {
        match self.kind {
            ProblemKind::Landscape(named) if named.has_condition() => {
                format!("(x^2 + {}*y^2) / 20", shortest(self.condition))
            }
            ProblemKind::Landscape(named) => named.formula.into(),
            _ => self.formula.clone(),
        }
    }
}

impl Default for ProblemSpec {
    fn default() -> Self {
        Self {
            kind: ProblemKind::Pattern(&PATTERNS[0]),
            formula: String::new(),
            stripes: 1.0,
            points: Vec::new(),
            table: None,
            modulus: 23,
            test_share: 0.2,
            features: Vec::new(),
            noise: 0.0,
            samples: 0,
            batch: 100,
            hidden: vec![100],
            activation: Activation::Tanh,
            init: Init::Paper,
            penalty: Penalty::default(),
            condition: 100.0,
            start: None,
            gradient_noise: 0.0,
        }
    }
}
