//! The rule editor's calls.

use magrad::Result;
use magrad::experiment::Entry;
use magrad::optimizer::Rule;
use magrad::web::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::editing::no_such_racer;
use crate::session::change;

/// The first mistake in a rule, as JSON; null if it has none.
#[wasm_bindgen]
pub fn check_rule(text: &str) -> String {
    json(&Rule::parse(text).err())
}

/// Rewrites a racer's rule or, with `as_rival`, adds the rewritten racer beside the rest.
#[wasm_bindgen]
pub fn set_rule(racer: usize, text: &str, as_rival: bool) -> Result<()> {
    change(|lab| {
        lab.edit(|experiment| {
            let mut entry = experiment.racers.get(racer).ok_or_else(no_such_racer)?.clone();
            let Entry { optimizer, edits, .. } = &mut entry;
            *optimizer = optimizer.with_rule(text)?;
            edits.retain(|edit| optimizer.get(&edit.param).is_some());
            if as_rival {
                experiment.racers.push(entry);
            } else {
                experiment.racers[racer] = entry;
            }
            Ok(())
        })
    })
}
