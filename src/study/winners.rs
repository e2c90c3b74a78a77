//! What a sweep of either kind chose for each racer.

use serde::Serialize;

use super::entrant::{Entrant, Opening};
use super::standing::Standing;
use super::subject::Subject;
use crate::experiment::Edit;
use crate::race::listed;

/// What a sweep found for one racer.
#[derive(Clone, Debug, Serialize)]
pub struct Best {
    /// What tables call the racer.
    pub name: String,
    /// The racer with its best value in place.
    pub opt: String,
    /// Its step size, whether or not that was swept.
    pub lr: Option<f64>,
    /// The best value of the swept parameter; absent for a racer that has no such parameter, and in a joint search.
    pub value: Option<f64>,
    /// The median score on the fresh seeds.
    pub cost: f64,
    /// The median score on the tuning seeds, which the choice flatters; absent if no value was chosen.
    pub tuning_cost: Option<f64>,
    /// Whether the best is the smallest or largest value tried.
    pub at_edge: bool,
    /// The racer's mid-run changes to the parameter, which the sweep leaves out.
    pub left_out: Vec<Edit>,
    #[serde(skip)]
    entrant: Entrant,
}

impl Best {
    /// For a racer as it ran on the fresh seeds.
    pub(super) fn new(subject: &Subject, tuned: &Standing, tuning_cost: Option<f64>, at_edge: bool) -> Self {
        let Entrant { racer, changes, .. } = tuned.entrant.clone();
        let mut left_out = subject.describe(&Entrant { changes: Default::default(), ..tuned.entrant }).edits;
        left_out.retain(|edit| changes.contains_key(&edit.param));
        Self {
            name: tuned.name.clone(),
            opt: tuned.opt.clone(),
            lr: subject.param(&tuned.entrant, "lr"),
            value: None,
            cost: tuned.score.median,
            tuning_cost,
            at_edge,
            left_out,
            entrant: Entrant {
                changes: tuning_cost.map(|_| changes).unwrap_or_default(),
                ..Entrant::new(racer)
            },
        }
    }
}

/// The race with each chosen value in place, and all else as it was. Nothing if no value was chosen.
pub(crate) fn race_of_winners(best: &[Best], seed: u64) -> Option<Opening> {
    let entrants = best.iter().map(|best| best.entrant.clone()).collect();
    best.iter().any(|best| best.tuning_cost.is_some()).then_some(Opening { seed, entrants })
}

/// A sentence on the mid-run changes that the winners of a sweep lack, since they would overwrite a chosen value.
pub fn removed_by_winners(best: &[Best]) -> Option<String> {
    let chosen = best.iter().filter(|best| best.tuning_cost.is_some());
    let of_racer =
        |best: &Best| best.left_out.iter().map(|edit| format!("{}'s {edit}", best.name)).collect::<Vec<_>>();
    let edits: Vec<String> = chosen.flat_map(of_racer).collect();
    (!edits.is_empty()).then(|| format!("The winners are applied without {}.", listed(&edits)))
}
