//! The cost and the accuracy on points that are never trained on.

use super::{Moment, Reading};

pub async fn cost(moment: &mut Moment<'_>) -> Option<Reading> {
    let score = moment.score().await?;
    Some(moment.reading(score.cost))
}

pub async fn accuracy(moment: &mut Moment<'_>) -> Option<Reading> {
    let score = moment.score().await?;
    Some(moment.reading(score.accuracy?))
}
