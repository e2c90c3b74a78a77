//! The ways in which the page changes the experiment. On an error, each leaves it as it was.

use magrad::experiment::{Entry, Experiment};
use magrad::number::{self, rounded};
use magrad::optimizer::OptimizerSpec;
use magrad::{Error, Result};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::session::{change, with};

fn edit(edit: impl FnOnce(&mut Experiment) -> Result<()>) -> Result<()> {
    change(|lab| lab.edit(edit))
}

/// Changes one racer's part of the experiment.
pub fn edit_racer(racer: usize, change: impl FnOnce(&mut Entry) -> Result<()>) -> Result<()> {
    edit(|experiment| change(experiment.racers.get_mut(racer).ok_or_else(no_such_racer)?))
}

pub fn no_such_racer() -> Error {
    Error::new("that racer has been removed")
}

#[wasm_bindgen]
pub fn set_settings(keys: Vec<String>, values: Vec<String>) -> Result<()> {
    edit(|experiment| {
        let before = experiment.problem.kind;
        keys.iter().zip(&values).try_for_each(|(key, value)| experiment.set(key, value))?;
        if experiment.problem.kind != before && !keys.iter().any(|key| key == "start") {
            experiment.problem.start = None;
        }
        Ok(())
    })
}

/// Picks another seed, short enough to read aloud.
#[wasm_bindgen]
pub fn new_seed() -> Result<()> {
    const SEEDS: u64 = 10_000;
    let random =
        getrandom::u64().map_err(|_| Error::new("this browser gives no random numbers; type a seed"))?;
    edit(|experiment| {
        experiment.seed = (experiment.seed + 1 + random % (SEEDS - 1)) % SEEDS;
        Ok(())
    })
}

#[wasm_bindgen]
pub fn add_racer(opt: &str) -> Result<()> {
    edit(|experiment| OptimizerSpec::parse(opt).map(|optimizer| experiment.racers.push(optimizer.into())))
}

#[wasm_bindgen]
pub fn duplicate_racer(racer: usize) -> Result<()> {
    edit(|experiment| {
        let twin = experiment.racers.get(racer).cloned();
        twin.map(|twin| experiment.racers.push(twin)).ok_or_else(no_such_racer)
    })
}

#[wasm_bindgen]
pub fn remove_racer(racer: usize) -> Result<()> {
    edit(|experiment| {
        let exists = racer < experiment.racers.len();
        exists.then(|| drop(experiment.racers.remove(racer))).ok_or_else(no_such_racer)
    })
}

/// Gives a racer another optimizer, with that one's own defaults.
#[wasm_bindgen]
pub fn set_optimizer(racer: usize, opt: &str) -> Result<()> {
    edit_racer(racer, |entry| OptimizerSpec::parse(opt).map(|optimizer| *entry = optimizer.into()))
}

/// Sets parameters for the whole race or, with `from_here`, for the steps after the current one.
#[wasm_bindgen]
pub fn tune(racer: usize, names: Vec<String>, values: Vec<String>, from_here: bool) -> Result<()> {
    let step = with(|lab| lab.playback.goal);
    edit_racer(racer, |entry| {
        names.iter().zip(&values).try_for_each(|(name, text)| {
            if entry.optimizer.get(name).is_none() {
                return entry.optimizer.apply(&format!("{name}={text}"));
            }
            let value = number::parse_alone(text).map_err(|error| error.within(name))?;
            if from_here { entry.edit(step, name, value) } else { entry.optimizer.set(name, value) }
        })
    })
}

#[wasm_bindgen]
pub fn clear_edits(racer: usize) -> Result<()> {
    edit_racer(racer, |entry| {
        entry.edits.clear();
        Ok(())
    })
}

/// Moves the step size to the next of 1, 2, 5, 10 and so on.
#[wasm_bindgen]
pub fn nudge_step_size(racer: usize, up: bool) -> Result<()> {
    edit_racer(racer, |Entry { optimizer, .. }| {
        optimizer.set("lr", next_rung(optimizer.get("lr").unwrap_or(0.0), up))
    })
}

fn next_rung(value: f64, up: bool) -> f64 {
    const AFTER_ZERO: f64 = 0.001;
    if value == 0.0 {
        return if up { AFTER_ZERO } else { 0.0 };
    }
    let decade = libm::exp10(libm::log10(value).floor());
    // Going through text gives the very number that typing it would.
    let rungs = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0]
        .map(|digit| number::parse(&rounded(digit * decade, 1)).unwrap_or(value));
    let mut rungs = rungs.into_iter();
    if up { rungs.find(|&rung| rung > value) } else { rungs.rfind(|&rung| rung < value) }.unwrap_or(value)
}
