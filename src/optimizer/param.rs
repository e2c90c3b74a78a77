//! An optimizer's numeric settings, and the values that each may take.

use crate::number::{self, excerpt, shortest};
use crate::{Result, refuse};

/// The values that a parameter may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Allowed {
    /// Every finite number.
    Any,
    /// Zero or more.
    FromZero,
    /// From 0 up to, but not including, 1.
    Fraction,
    /// A whole number of steps, from 0 up.
    Steps,
    /// A whole number of steps, from 1 up.
    Period,
    /// A whole number from 1 to 100.
    Count,
}

impl Allowed {
    /// Whether it takes whole numbers only.
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Steps | Self::Period | Self::Count)
    }

    /// The largest value that it takes, where that is a whole number.
    pub(crate) fn most(self) -> f64 {
        if self == Self::Count { 100.0 } else { f64::MAX }
    }

    pub(super) fn check(self, name: &str, value: f64) -> Result<()> {
        let (holds, wanted) = match self {
            Self::Any => (true, "a finite number"),
            Self::FromZero => (value >= 0.0, "a finite number from 0 up"),
            Self::Fraction => ((0.0..1.0).contains(&value), "at least 0 and less than 1"),
            Self::Steps => (value >= 0.0 && value.fract() == 0.0, "a whole number of steps, from 0 up"),
            Self::Period => (value >= 1.0 && value.fract() == 0.0, "a whole number of steps, from 1 up"),
            Self::Count => {
                ((1.0..=100.0).contains(&value) && value.fract() == 0.0, "a whole number from 1 to 100")
            }
        };
        if !(holds && value.is_finite()) {
            refuse!("`{name}` must be {wanted}, not {}.", shortest(value));
        }
        Ok(())
    }
}

/// One number that tunes an optimizer, with what a control for it needs.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Param<'a> {
    /// As written in `NAME:param=value`.
    pub name: &'a str,
    /// The one in force.
    pub value: f64,
    /// The value that it has unless it is set.
    pub default: f64,
    /// What [`super::OptimizerSpec::set`] accepts for it.
    pub allowed: Allowed,
    /// The comment on its `param` line, or else the usual meaning of its name.
    pub help: &'a str,
}

impl Param<'_> {
    /// The range that its comment gives a joint search, as in `# tune 0.5..0.99`. With `# tune off`, both ends are its value.
    pub(crate) fn stated_range(&self) -> Result<Option<[f64; 2]>> {
        let text = self.help.to_lowercase().replace(" ..", "..").replace(".. ", "..");
        let words: Vec<&str> =
            text.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', ';', ':'])).collect();
        for stated in
            words.windows(2).filter(|pair| pair[0] == "tune").map(|pair| pair[1].trim_end_matches('.'))
        {
            if stated == "off" {
                return Ok(Some([self.value; 2]));
            }
            // "Tune this first" is a remark, but a number after the word was meant as a range.
            if !stated.contains("..") && !stated.contains(|letter: char| letter.is_ascii_digit()) {
                continue;
            }
            let (low, high) = stated.split_once("..").unwrap_or((stated, ""));
            match [low, high].map(number::parse) {
                [Ok(low), Ok(high)] if low < high && !stated.contains("...") => return Ok(Some([low, high])),
                _ => refuse!(
                    "`tune {}` is no range for `{}`. Join two numbers with `..`, the smaller first, as in `# tune 0.5..0.99`.",
                    excerpt(stated),
                    self.name
                ),
            }
        }
        Ok(None)
    }

    /// Whether the built-in rules keep a parameter of this name below 1.
    pub(crate) fn is_usually_a_fraction(&self) -> bool {
        self.allowed == Allowed::Fraction
            || conventional(self.name).is_some_and(|it| it.0 == Allowed::Fraction)
    }
}

/// The range and meaning of the parameters of the built-in rules.
pub(super) fn conventional(name: &str) -> Option<(Allowed, &'static str)> {
    Some(match name {
        "lr" => (Allowed::FromZero, "The step size, or learning rate: it multiplies every step."),
        "momentum" => (Allowed::Fraction, "The share of the velocity that is kept at each step."),
        "decay" => (Allowed::Fraction, "The share of the running mean square that is kept at each step."),
        "beta1" => (Allowed::Fraction, "The weight of the past in the direction of a step."),
        "beta2" => (Allowed::Fraction, "The weight of the past in the longer memory."),
        "eps" => (Allowed::FromZero, "A small number that prevents division by zero."),
        "weight_decay" => (Allowed::FromZero, "How strongly the weights are pulled towards zero."),
        "momentum_decay" => (Allowed::FromZero, "How fast the momentum rises to beta1."),
        "fit_rate" => (Allowed::Fraction, "How fast the preconditioner follows the curvature."),
        "beta3" => (Allowed::Fraction, "The weight of the past in the slow momentum."),
        "c1" => (Allowed::Fraction, "A step must get this share of the fall that the slope promises."),
        // The rules that have these say what each is for.
        "period" => (Allowed::Period, ""),
        "shrink" | "c2" => (Allowed::Fraction, ""),
        "history" | "iterations" => (Allowed::Count, ""),
        "alpha" | "rho" | "temperature" | "d0" | "eps_root" | "forgetting" | "least_scale" | "threshold"
        | "grow" | "min_step" | "max_step" | "max_size" | "damping" => (Allowed::FromZero, ""),
        _ => return None,
    })
}
