//! The numbers that a lesson can take from its results.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::number::{excerpt, grouped};
use crate::race::Metric;
use crate::{Error, Result, refuse};

/// The measure that is each step's own training cost.
pub(super) const COST: &str = "cost";

/// Where a number comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[cfg_attr(feature = "web", tsify(type = "string | { path: string; is: string } | Measured"))]
#[serde(untagged, try_from = "Value")]
pub enum Quantity {
    /// A JSON pointer into what the command prints with `--json`. True and false are 1 and 0.
    Pointer(String),
    /// 1 if the results have a certain word at a pointer, and else 0.
    Is {
        /// The pointer.
        path: String,
        /// The word, such as `diverged`.
        is: String,
    },
    /// From the readings along a race.
    Measured(Measured),
}

/// A number from one racer's readings of one measure. With no `step` or `take`, it is the reading at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Measured {
    /// Counted from 1.
    pub racer: usize,
    /// The name of a measure, a name in the racer's rule, or `cost` for the training cost.
    pub measure: String,
    /// Counted from 1; nothing for the whole network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<usize>,
    /// The step of the one reading that is wanted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// What to make of many readings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub take: Option<Take>,
    /// The first step that `take` looks at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<u32>,
    /// The last step that `take` looks at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<u32>,
    /// For [`Take::FirstAbove`] and [`Take::FirstBelow`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<f64>,
}

/// One number from many readings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Take {
    /// The lowest.
    Min,
    /// The highest.
    Max,
    /// Their mean.
    Mean,
    /// The first step that has the lowest.
    StepOfMin,
    /// The first step that has the highest.
    StepOfMax,
    /// The first step at or above the level.
    FirstAbove,
    /// The first step at or below the level.
    FirstBelow,
}

/// A number, or the reason that the results have none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Found {
    Number(f64),
    Missing(String),
}

/// Each of a part's numbers, on one seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Values(pub(super) BTreeMap<String, Found>);

impl Values {
    pub fn of(numbers: &BTreeMap<String, Quantity>, results: &Value) -> Self {
        let find = |quantity: &Quantity| {
            quantity.read(results).map_or_else(|it| Found::Missing(it.message), Found::Number)
        };
        Self(numbers.iter().map(|(name, quantity)| (name.clone(), find(quantity))).collect())
    }
}

/// By hand, since serde's own message for an untagged enum does not say what is wrong.
impl TryFrom<Value> for Quantity {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match (&value, value["path"].as_str(), value["is"].as_str()) {
            (Value::String(pointer), ..) => Ok(Self::Pointer(pointer.clone())),
            (Value::Object(fields), Some(path), Some(is)) if fields.len() == 2 => {
                Ok(Self::Is { path: path.into(), is: is.into() })
            }
            (Value::Object(fields), ..) if !fields.contains_key("path") => {
                serde_json::from_value(value).map(Self::Measured).map_err(|error| error.to_string())
            }
            _ => Err("a number is a pointer such as \"/runs/0/score\", a `path` with `is`, or a `racer` with a `measure`".into()),
        }
    }
}

impl Quantity {
    pub(super) fn read(&self, results: &Value) -> Result<f64> {
        let missing = |path: &str| Error::new(format!("the results have no number at {}", excerpt(path)));
        match self {
            Self::Pointer(path) => match results.pointer(path) {
                Some(&Value::Bool(truth)) => Ok(truth.into()),
                Some(Value::Null) => worst_score(path, results).ok_or_else(|| missing(path)),
                value => value.and_then(Value::as_f64).ok_or_else(|| missing(path)),
            },
            Self::Is { path, is } => Ok((results.pointer(path).ok_or_else(|| missing(path))? == is).into()),
            Self::Measured(measured) => measured.read(results),
        }
    }
}

/// A racer that has no score, because it diverged or never reached the target, ranks last here as it does in a study.
fn worst_score(path: &str, results: &Value) -> Option<f64> {
    let is_score = path.split('/').any(|key| key == "score" || key == "scores");
    Metric::deserialize(&results["score"]).ok().filter(|_| is_score).map(Metric::worst)
}

impl Measured {
    /// Refuses fields that do not go together.
    pub(super) fn check_fields(&self) -> Result<()> {
        let needs_level = matches!(self.take, Some(Take::FirstAbove | Take::FirstBelow));
        if self.step.is_some() && self.take.is_some() {
            refuse!("it takes `step` or `take`, not both");
        } else if self.take.is_none() && self.from.or(self.to).is_some() {
            refuse!("`from` and `to` need a `take`");
        } else if needs_level != self.level.is_some() {
            refuse!("`first_above` and `first_below` need a `level`, and nothing else has one");
        } else if self.from.zip(self.to).is_some_and(|(from, to)| from > to) {
            refuse!("the first step comes after the last");
        }
        Ok(())
    }

    /// In `results`, a reading is its step, its value, and its value for each layer.
    fn read(&self, results: &Value) -> Result<f64> {
        let run = &results["runs"][self.racer.wrapping_sub(1)];
        let rows = run["measures"][&self.measure].as_array().into_iter().flatten();
        let column = self.layer.unwrap_or(0).saturating_add(1);
        let readings = rows.filter_map(|row| Some((row[0].as_u64()?, row[column].as_f64()?)));
        let (label, measure) = (run["label"].as_str().unwrap_or("the racer"), excerpt(&self.measure));

        let Some(take) = self.take else {
            let step = self
                .step
                .map(u64::from)
                .or(run["diverged_at"].as_u64())
                .or(run["steps"].as_u64())
                .unwrap_or(0);
            return match (
                readings.min_by_key(|reading| reading.0.abs_diff(step)),
                run["diverged_at"].as_u64(),
            ) {
                (Some((at, value)), _) if at == step => Ok(value),
                (_, Some(end)) if end <= step => refuse!("{label} diverged at step {}", grouped(end)),
                (Some((at, _)), _) => {
                    refuse!("{measure} is not read at step {}; the nearest is {}", grouped(step), grouped(at))
                }
                (None, _) => refuse!("{label} has no reading of {measure}"),
            };
        };
        let range = self.from.map_or(0, u64::from)..=self.to.map_or(u64::MAX, u64::from);
        let readings: Vec<(u64, f64)> = readings.filter(|reading| range.contains(&reading.0)).collect();
        let first_by =
            |sign: f64| readings.iter().min_by(|one, other| (sign * one.1).total_cmp(&(sign * other.1)));
        let (Some(lowest), Some(highest)) = (first_by(1.0), first_by(-1.0)) else {
            refuse!("{label} has no reading of {measure} in those steps")
        };
        let first_past = |sign: f64| {
            let level = self.level.unwrap_or_default();
            let found = readings.iter().find(|reading| sign * reading.1 >= sign * level);
            found
                .map(|it| it.0 as f64)
                .ok_or_else(|| Error::new(format!("{label}’s {measure} never reaches {level}")))
        };
        match take {
            Take::Min => Ok(lowest.1),
            Take::Max => Ok(highest.1),
            Take::Mean => Ok(readings.iter().map(|reading| reading.1).sum::<f64>() / readings.len() as f64),
            Take::StepOfMin => Ok(lowest.0 as f64),
            Take::StepOfMax => Ok(highest.0 as f64),
            Take::FirstAbove => first_past(1.0),
            Take::FirstBelow => first_past(-1.0),
        }
    }
}
