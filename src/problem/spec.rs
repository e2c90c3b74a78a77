//! The settings that make a problem.

use super::{LANDSCAPES, NamedLandscape, NamedPattern, PATTERNS, PaintedPoint, Table};
use crate::network::{Activation, Init, Penalty};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProblemKind {
    Pattern(&'static NamedPattern),
    /// Points in the unit square, labelled by [`ProblemSpec::formula`].
    TypedPattern,
    Painted,
    Table,
    Landscape(&'static NamedLandscape),
    /// [`ProblemSpec::formula`] as a function of `x` and `y`.
    TypedLandscape,
}

impl ProblemKind {
    pub fn all() -> impl Iterator<Item = Self> {
        let patterns =
            PATTERNS.iter().map(Self::Pattern).chain([Self::TypedPattern, Self::Painted, Self::Table]);
        patterns.chain(LANDSCAPES.iter().map(Self::Landscape)).chain([Self::TypedLandscape])
    }

    /// Its name in a link, and its title on the page.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pattern(pattern) => (pattern.name, pattern.title),
            Self::TypedPattern => ("formula", "Typed pattern"),
            Self::Painted => ("painted", "Painted points"),
            Self::Table => ("table", "Table"),
            Self::Landscape(landscape) => (landscape.name, landscape.title),
            Self::TypedLandscape => ("landscape", "Typed landscape"),
        }
    }

    pub fn is_landscape(self) -> bool {
        matches!(self, Self::Landscape(_) | Self::TypedLandscape)
    }
}

/// The default is the paper's job. A field that does not apply to the kind is ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemSpec {
    pub kind: ProblemKind,
    pub formula: String,
    /// Multiplies the number of the zebra's stripes.
    pub stripes: f64,
    pub points: Vec<PaintedPoint>,
    pub table: Option<Table>,
    /// Extra inputs, as formulas of the scaled inputs `x1`, `x2`, ...
    pub features: Vec<String>,
    /// The chance that a training label is wrong, or the standard deviation added to a regression's target.
    pub noise: f64,
    /// The size of a fixed training set; 0 is fresh points, or all of a table's training rows.
    pub samples: usize,
    pub batch: usize,
    pub hidden: Vec<usize>,
    pub activation: Activation,
    pub init: Init,
    pub penalty: Penalty,
    /// Where racers start on a landscape, if not at its usual place.
    pub start: Option<[f64; 2]>,
    /// The standard deviation added to each part of a landscape's gradient.
    pub gradient_noise: f64,
}

impl Default for ProblemSpec {
    fn default() -> Self {
        Self {
            kind: ProblemKind::Pattern(&PATTERNS[0]),
            formula: String::new(),
            stripes: 1.0,
            points: Vec::new(),
            table: None,
            features: Vec::new(),
            noise: 0.0,
            samples: 0,
            batch: 100,
            hidden: vec![100],
            activation: Activation::Tanh,
            init: Init::Paper,
            penalty: Penalty::default(),
            start: None,
            gradient_noise: 0.0,
        }
    }
}
