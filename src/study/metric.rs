//! The one number by which a run is scored.

use serde::Serialize;

use crate::problem::Problem;
use crate::race::Race;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    CostLast100,
    TestCost,
    /// The height of a landscape.
    FinalCost,
}

impl Metric {
    /// Batch costs are a fair score only while the batches are fresh; on a fixed set they reward memorising.
    pub fn of(problem: &Problem) -> Self {
        match problem.learning() {
            None => Self::FinalCost,
            Some(learning) if learning.train_len().is_some() && learning.test_len() > 0 => Self::TestCost,
            Some(_) => Self::CostLast100,
        }
    }

    /// The first racer's score where it stands, unless it has diverged.
    pub(super) fn read(self, race: &mut Race) -> Option<f64> {
        let racer = race.racers().first().filter(|racer| racer.diverged_at().is_none())?;
        let score = match self {
            Self::CostLast100 => racer.history().summary()?.cost_last100,
            Self::TestCost | Self::FinalCost => race.score(0)?.cost,
        };
        score.is_finite().then_some(score)
    }

    /// Before this step, one lucky batch could pass for reaching a target.
    pub(super) fn steps_to_settle(self) -> u64 {
        if self == Self::CostLast100 { 100 } else { 1 }
    }

    pub fn label(self) -> &'static str {
        if self == Self::TestCost { "test cost" } else { "cost" }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::CostLast100 => "A run's score is the mean cost of its last 100 batches.",
            Self::TestCost => "A run's score is its final cost on test points that it never trained on.",
            Self::FinalCost => "A run's score is the height of the landscape where it ends.",
        }
    }
}
