//! D'Alembert's ratio r: a step's cost over the cost of the step before.

use super::{Moment, Reading};

pub async fn observe(moment: &mut Moment<'_>) -> Option<Reading> {
    Some(moment.reading(moment.ratio?))
}
