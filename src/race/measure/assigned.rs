//! What a racer's rule gave a name in the step just taken.

use super::{Moment, Reading};

pub async fn observe(moment: &mut Moment<'_>, name: &str) -> Option<Reading> {
    let (_, found) = moment.trainer.assigned.iter().find(|(assigned, _)| assigned == name)?;
    Some(Reading { layers: found.layers.clone(), ..moment.reading(found.whole) })
}

/// A method written in Rust has no rule, and no schedule.
pub async fn step_size(moment: &mut Moment<'_>) -> Option<Reading> {
    match moment.optimizer.rule_text() {
        Some(_) => observe(moment, "lr").await,
        None => Some(moment.reading(moment.optimizer.get("lr").filter(|_| moment.step > 0)?)),
    }
}
