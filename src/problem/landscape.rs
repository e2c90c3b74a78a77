//! Functions of two parameters, where an optimizer's path can be seen.

use super::{ProblemKind, ProblemSpec};
use crate::formula::Formula;
use crate::network::Layer;
use crate::random::{self, Draws, Stream};
use crate::{Result, refuse};

/// A built-in landscape.
#[derive(Debug, PartialEq)]
pub struct NamedLandscape {
    /// As written in links.
    pub name: &'static str,
    /// As the page shows it.
    pub title: &'static str,
    /// Its height, in x and y.
    pub formula: &'static str,
    /// Where racers start by default.
    pub start: [f64; 2],
    /// The ranges of x and y worth drawing.
    pub view: [[f64; 2]; 2],
    /// Its lowest points.
    pub minima: &'static [[f64; 2]],
}

impl NamedLandscape {
    /// Whether [`ProblemSpec::condition`] shapes it.
    pub(crate) fn has_condition(&self) -> bool {
        self.name == "ravine"
    }
}

/// Every built-in landscape.
pub static LANDSCAPES: [NamedLandscape; 6] = [
    NamedLandscape {
        name: "ravine",
        title: "Ravine",
        formula: "(x^2 + 100*y^2) / 20",
        start: [-4.0, 1.0],
        view: [[-5.0, 3.0], [-2.0, 2.0]],
        minima: &[[0.0, 0.0]],
    },
    NamedLandscape {
        name: "rosenbrock",
        title: "Rosenbrock",
        formula: "(1 - x)^2 + 100*(y - x^2)^2",
        start: [-1.2, 1.0],
        view: [[-2.0, 2.0], [-1.0, 3.0]],
        minima: &[[1.0, 1.0]],
    },
    NamedLandscape {
        name: "beale",
        title: "Beale",
        formula: "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        start: [1.0, 1.5],
        view: [[-4.5, 4.5], [-4.5, 4.5]],
        minima: &[[3.0, 0.5]],
    },
    NamedLandscape {
        name: "himmelblau",
        title: "Himmelblau",
        formula: "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        start: [-0.5, -1.0],
        view: [[-5.0, 5.0], [-5.0, 5.0]],
        minima: &[[3.0, 2.0], [-2.805_118, 3.131_313], [-3.779_310, -3.283_186], [3.584_428, -1.848_127]],
    },
    NamedLandscape {
        name: "saddle",
        title: "Saddle",
        // The quartic term gives the slopes beside the saddle a floor, at -1.
        formula: "x^2 - y^2 + y^4/4",
        start: [-1.8, 0.001],
        view: [[-2.2, 2.2], [-2.2, 2.2]],
        minima: &[[0.0, std::f64::consts::SQRT_2], [0.0, -std::f64::consts::SQRT_2]],
    },
    NamedLandscape {
        name: "rastrigin",
        title: "Rastrigin",
        formula: "20 + x^2 + y^2 - 10*cos(2*pi*x) - 10*cos(2*pi*y)",
        start: [-3.3, 2.7],
        view: [[-5.12, 5.12], [-5.12, 5.12]],
        minima: &[[0.0, 0.0]],
    },
];

/// A height for each x and y, with a start and any noise on the gradient.
#[derive(Debug)]
pub struct Landscape {
    formula: Formula,
    start: [f32; 2],
    pub(super) noise: f32,
    draws: Draws,
}

impl Landscape {
    /// To an optimizer, x and y are one layer of two weights.
    pub(super) const LAYERS: [Layer; 1] = [Layer { inputs: 1, outputs: 1, start: 0, has_bias: false }];

    pub(super) fn new(spec: &ProblemSpec, seed: u64) -> Result<Self> {
        let usual_start = match spec.kind {
            ProblemKind::Landscape(named) => named.start,
            _ if spec.formula.is_empty() => {
                refuse!("`problem=landscape` needs a `formula` of x and y, such as x^2 + 10*y^2")
            }
            _ => [1.0, 1.0],
        };
        let landscape = Self {
            formula: Formula::parse(&spec.height_formula(), &["x", "y"])
                .map_err(|error| error.within("formula"))?,
            start: spec.start.unwrap_or(usual_start).map(|value| value as f32),
            noise: spec.gradient_noise as f32,
            draws: Draws::new(seed, Stream::GradientNoise),
        };
        let (height, [dx, dy]) = landscape.formula.value_and_gradient(landscape.start.map(f64::from));
        if ![height, dx, dy].iter().all(|&value| (value as f32).is_finite()) {
            let [x, y] = landscape.start.map(|value| crate::number::rounded(value.into(), 7));
            refuse!("the formula or its slope is not finite at the start ({x}, {y}); choose another `start`");
        }
        Ok(landscape)
    }

    /// Roughly the time that a step takes, in multiply-adds. Its arithmetic is on single numbers, not vectors.
    pub(super) fn work(&self) -> usize {
        1000 + 100 * self.formula.work()
    }

    /// Where every racer starts.
    pub fn start(&self) -> [f32; 2] {
        self.start
    }

    /// The cost at a point.
    pub fn height(&self, at: [f64; 2]) -> f64 {
        self.formula.value_and_gradient(at).0
    }

    /// The gradient at a point, without noise.
    pub(super) fn slopes(&self, at: [f64; 2]) -> [f64; 2] {
        self.formula.value_and_gradient(at).1
    }

    pub(super) fn evaluate(&self, step: u64, weights: &[f32], gradient: Option<&mut [f32]>) -> f64 {
        let (height, slopes) = self.formula.value_and_gradient([weights[0].into(), weights[1].into()]);
        for (axis, (total, slope)) in gradient.into_iter().flatten().zip(slopes).enumerate() {
            // Adding zero turns -0 into 0.
            *total = slope as f32 + 0.0;
            if self.noise > 0.0 {
                *total += self.noise
                    * random::normal_from(random::unit_pair(self.draws.at(2 * step + axis as u64)));
            }
        }
        height
    }
}
