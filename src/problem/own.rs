//! The settings that a racer may have for itself, in place of the race's.

use super::MAX_SAMPLES;
use crate::network::{Activation, Init};
use crate::number::{self, excerpt, grouped};
use crate::{Result, refuse, suggestion};

/// A racer's own batch, initialisation and activation. None of them changes the data or the number of weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OwnSettings {
    /// How many samples each of its steps learns from.
    pub batch: Option<usize>,
    /// How its first weights are drawn.
    pub init: Option<Init>,
    /// The function that its hidden units apply.
    pub activation: Option<Activation>,
}

impl OwnSettings {
    /// Their names, which are those of the race's settings.
    pub(crate) const KEYS: [&str; 3] = ["batch", "init", "activation"];

    /// Whether the racer runs on the race's settings alone.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// A setting as a link spells it, if the racer has its own.
    pub fn get(self, key: &str) -> Option<String> {
        match key {
            "batch" => self.batch.map(|batch| batch.to_string()),
            "init" => self.init.map(|init| name_of(&Init::CHOICES, init)),
            "activation" => self.activation.map(|activation| name_of(&Activation::CHOICES, activation)),
            _ => None,
        }
    }

    /// `key=value` for each setting that it has.
    pub(crate) fn texts(self) -> impl Iterator<Item = String> {
        Self::KEYS.into_iter().filter_map(move |key| Some(format!("{key}={}", self.get(key)?)))
    }

    /// Sets one of [`Self::KEYS`]. Empty text gives it back to the race.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let text = Some(text).filter(|text| !text.is_empty());
        let done = match key {
            "batch" => text.map(batch).transpose().map(|batch| self.batch = batch),
            "init" => text.map(|text| choice(&Init::CHOICES, text)).transpose().map(|init| self.init = init),
            _ => {
                text.map(|text| choice(&Activation::CHOICES, text)).transpose().map(|it| self.activation = it)
            }
        };
        done.map_err(|error| error.within(key))
    }
}

/// The name in a link of one of some choices, each a name, a title and a value.
pub(crate) fn name_of<T: PartialEq>(choices: &[(&str, &str, T)], value: T) -> String {
    choices.iter().filter(|choice| choice.2 == value).map(|choice| choice.0).collect()
}

fn batch(text: &str) -> Result<usize> {
    match number::whole(text, 1..=MAX_SAMPLES) {
        Some(batch) => Ok(batch as usize),
        None => refuse!(
            "`{}` is not allowed; it takes a whole number from 1 to {}",
            excerpt(text),
            grouped(MAX_SAMPLES)
        ),
    }
}

fn choice<T: Copy>(choices: &[(&'static str, &str, T)], text: &str) -> Result<T> {
    if let Some(choice) = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)) {
        return Ok(choice.2);
    }
    let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
    let near = suggestion(text, names.iter().copied());
    refuse!("`{}` is not allowed; it takes one of {}.{near}", excerpt(text), names.join(", "))
}
