//! The settings of step-size schedules and gradient clipping. `schedule_lines` turns them into lines of a rule.

use super::param::{Allowed, Param};
use crate::number::excerpt;
use crate::{Result, refuse, suggestion};

/// The name and label of each way that the step size can fall.
pub const SHAPES: [(&str, &str); 6] = [
    ("constant", "Constant"),
    ("step", "Step"),
    ("linear", "Linear"),
    ("cosine", "Cosine"),
    ("wsd", "Warm-up, stable, decay"),
    ("inverse-sqrt", "1/√t"),
];

const SETTINGS: [(&str, f64, Allowed, &str); 4] = [
    ("drop_every", 0.0, Allowed::Steps, "Steps between drops of the step size; 0 is a third of the run."),
    ("drop_by", 0.1, Allowed::Fraction, "What the step size is multiplied by at each drop."),
    ("warmup", 0.0, Allowed::Steps, "Steps over which the step size rises from zero; 0 is none."),
    ("clip", 0.0, Allowed::FromZero, "A longer gradient is scaled down to this length; 0 is no clipping."),
];

/// How a racer's step size changes over the run, and how its gradient is clipped.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    shape: &'static str,
    /// In the order of `SETTINGS`.
    pub(super) values: [f64; 4],
}

impl Default for Schedule {
    fn default() -> Self {
        Self { shape: SHAPES[0].0, values: SETTINGS.map(|setting| setting.1) }
    }
}

impl Schedule {
    pub(crate) const KEY: &str = "schedule";

    pub(super) fn has_key(name: &str) -> bool {
        name == Self::KEY || SETTINGS.iter().any(|setting| setting.0 == name)
    }

    /// Its name in [`SHAPES`].
    pub fn shape(&self) -> &'static str {
        self.shape
    }

    /// Whether `name` is a setting that only another shape reads.
    pub fn ignores(&self, name: &str) -> bool {
        self.shape != "step" && ["drop_every", "drop_by"].contains(&name)
    }

    pub(super) fn set_shape(&mut self, name: &str) -> Result<()> {
        let names = SHAPES.map(|shape| shape.0);
        let Some(shape) = names.into_iter().find(|shape| shape.eq_ignore_ascii_case(name)) else {
            let near = suggestion(name, names);
            refuse!("Unknown schedule `{}`.{near} The schedules are {}.", excerpt(name), names.join(", "));
        };
        self.shape = shape;
        Ok(())
    }

    /// Its numeric settings.
    pub fn params(&self) -> impl Iterator<Item = Param<'_>> {
        let param = |((name, default, allowed, help), value)| Param { name, value, default, allowed, help };
        SETTINGS.into_iter().zip(self.values).map(param)
    }
}
