//! The lengths of the weights, of their gradient and of a step's change to them, layer by layer.

use super::{Moment, Reading};
use crate::pause::in_parts;

pub async fn weights(moment: &mut Moment<'_>) -> Option<Reading> {
    let weights = moment.weights;
    Some(norms(moment, |at| weights[at].into()).await)
}

pub async fn gradient(moment: &mut Moment<'_>) -> Option<Reading> {
    let gradient = (moment.step > 0).then_some(&moment.trainer.gradient[..])?;
    Some(norms(moment, |at| gradient[at].into()).await)
}

pub async fn update(moment: &mut Moment<'_>) -> Option<Reading> {
    let (before, after) =
        (moment.step > 0).then_some((&moment.trainer.spare[..], &moment.trainer.weights[..]))?;
    Some(norms(moment, |at| f64::from(after[at]) - f64::from(before[at])).await)
}

/// The step size with which plain SGD would have moved as far.
pub async fn effective_step_size(moment: &mut Moment<'_>) -> Option<Reading> {
    let (moved, slope) = (update(moment).await?, gradient(moment).await?);
    let size = |moved: f64, slope: f64| if slope > 0.0 { moved / slope } else { f64::NAN };
    let layers = moved.layers.iter().zip(&slope.layers).map(|(&moved, &slope)| size(moved, slope)).collect();
    (slope.value > 0.0).then(|| Reading { layers, ..moment.reading(moved.value / slope.value) })
}

/// Squares are summed in float64, where no float32's square overflows.
async fn norms(moment: &mut Moment<'_>, value_at: impl Fn(usize) -> f64) -> Reading {
    const WORK: usize = 30;
    let mut squares = Vec::new();
    for layer in moment.trainer.problem.layers() {
        let mut sum = 0.0;
        in_parts(layer.range().len(), WORK, |part| {
            sum += part.map(|at| value_at(layer.start + at)).map(|value| value * value).sum::<f64>();
        })
        .await;
        squares.push(sum);
    }
    let whole = moment.reading(squares.iter().sum::<f64>().sqrt());
    Reading { layers: squares.into_iter().map(f64::sqrt).collect(), ..whole }
}
