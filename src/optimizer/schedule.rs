//! Step-size schedules and gradient clipping, as lines that run before any rule.

use super::param::{Allowed, Param};
use super::rule::{Line, Rule};
use crate::number::{excerpt, shortest};
use crate::{Result, refuse, suggestion};

/// The name and label of each way that the step size can fall.
pub const SHAPES: [(&str, &str); 4] =
    [("constant", "Constant"), ("step", "Step"), ("cosine", "Cosine"), ("inverse-sqrt", "1/√t")];

const SETTINGS: [(&str, f64, Allowed, &str); 4] = [
    ("drop_every", 0.0, Allowed::Steps, "Steps between drops of the step size; 0 is a third of the run."),
    ("drop_by", 0.1, Allowed::Fraction, "What the step size is multiplied by at each drop."),
    ("warmup", 0.0, Allowed::Steps, "Steps over which the step size rises from zero; 0 is none."),
    ("clip", 0.0, Allowed::FromZero, "A longer gradient is scaled down to this length; 0 is no clipping."),
];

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
    pub(super) const KEY: &str = "schedule";

    pub(super) fn has_key(name: &str) -> bool {
        name == Self::KEY || SETTINGS.iter().any(|setting| setting.0 == name)
    }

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

    pub fn params(&self) -> impl Iterator<Item = Param<'_>> {
        let param = |((name, default, allowed, help), value)| Param { name, value, default, allowed, help };
        SETTINGS.into_iter().zip(self.values).map(param)
    }

    pub(super) fn lines(&self, total_steps: u64) -> Vec<Line> {
        let [drop_every, _, warmup, clip] = self.values;
        let [_, drop_by, rise, longest] = self.values.map(shortest);
        let total = total_steps as f64;
        let every = shortest(if drop_every > 0.0 { drop_every } else { (total / 3.0).ceil().max(1.0) });
        let (peak, fall) = (shortest(warmup + 1.0), shortest((total - warmup).max(1.0)));
        let mut text = match self.shape {
            "step" => format!("lr = lr * {drop_by}^floor((t - 1) / {every})  # step schedule\n"),
            "cosine" => format!(
                "lr = lr * (1 + cos(pi * clamp((t - {peak}) / {fall}, 0, 1))) / 2  # cosine schedule\n"
            ),
            "inverse-sqrt" if warmup > 0.0 => {
                format!("lr = lr * sqrt(min(1, {rise} / t))  # 1/√t schedule\n")
            }
            "inverse-sqrt" => "lr = lr / sqrt(t)  # 1/√t schedule\n".into(),
            _ => String::new(),
        };
        if warmup > 0.0 {
            text += &format!("lr = lr * min(1, t / {rise})  # warm-up\n");
        }
        if clip > 0.0 {
            text += &format!("g = g * min(1, {longest} / norm_all(g))  # clipping\n");
        }
        Rule::own_lines(&text, &[])
    }
}
