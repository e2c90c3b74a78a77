//! The cost and the accuracy on points that are never trained on, and what stands in where there are none.

use super::{Moment, Reading};

pub async fn cost(moment: &mut Moment<'_>) -> Option<Reading> {
    let score = moment.score().await?;
    Some(moment.reading(score.cost))
}

pub async fn fixed_sample_cost(moment: &mut Moment<'_>) -> Option<Reading> {
    let learning = moment.trainer.problem.learning()?;
    let cost = learning.cost_on(&learning.fixed_sample().await, moment.weights, moment.workspace).await;
    Some(moment.reading(cost))
}

pub async fn accuracy(moment: &mut Moment<'_>) -> Option<Reading> {
    let score = moment.score().await?;
    Some(moment.reading(score.accuracy?))
}
