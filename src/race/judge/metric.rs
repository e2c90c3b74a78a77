//! The scores that a race can be judged by, and their names.

use serde::{Deserialize, Serialize};

use crate::experiment::Link;
use crate::number::{self, grouped, shortest};
use crate::{Result, place_among};

const SCORE_KEY: &str = "study.score";
const TARGET_KEY: &str = "study.target";

/// The one number by which a run is scored: `--score`, or `study.score` in a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Metric {
    /// The mean cost of the last 100 batches.
    Train,
    /// The cost on the test points, or the height of a landscape.
    Test,
    /// The test cost at the best step. One half of the test points chooses the step and the other scores it.
    EarlyStopped,
    /// The share of the test points that get the right class.
    Accuracy,
    /// The steps taken until the test cost first reaches a target.
    ToTarget,
}

impl Metric {
    /// Every metric, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 5] = [Self::Train, Self::Test, Self::EarlyStopped, Self::Accuracy, Self::ToTarget];
    /// What flags and links call them.
    pub const NAMES: [&str; 5] = ["train", "test", "early-stopped", "accuracy", "to-target"];

    /// What flags and links call it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Reads one of [`Self::NAMES`].
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::ALL[place_among(&text.trim().to_ascii_lowercase(), &Self::NAMES)?])
    }

    /// The score turned so that lower is better, whatever the metric. Turning it twice gives the score back.
    pub(crate) fn badness(self, score: f64) -> f64 {
        if self == Self::Accuracy { -score } else { score }
    }

    /// The infinite score that ranks last, which stands for a run that has none.
    pub fn worst(self) -> f64 {
        self.badness(f64::INFINITY)
    }

    /// The score that is drawn along the way, and that a target is set in. It needs only the step at hand.
    pub fn running(self) -> Self {
        if self.needs_test_curve() { Self::Test } else { self }
    }

    /// Whether the score depends on tests taken along the way.
    pub(crate) fn needs_test_curve(self) -> bool {
        matches!(self, Self::EarlyStopped | Self::ToTarget)
    }

    /// Whether the score is a cost, and not a share or a number of steps.
    pub(crate) fn is_cost(self) -> bool {
        matches!(self, Self::Train | Self::Test | Self::EarlyStopped)
    }

    /// Whether a run has no score until there is a target.
    pub fn needs_target(self) -> bool {
        self == Self::ToTarget
    }

    /// The difference between two scores: `0.0712`, `−1.25 points`.
    pub(crate) fn difference_text(self, difference: f64) -> String {
        match self {
            Self::Accuracy => format!("{} points", number::padded(100.0 * difference, 3)),
            _ => number::padded(difference, 3),
        }
    }

    /// A score as a table or a sentence shows it: `0.311`, `97.5%`, `1,200`, `diverged`.
    pub fn text(self, score: f64) -> String {
        self.text_with(score, 0)
    }

    /// Two scores, with as many digits as it takes to tell them apart.
    pub fn texts_apart(self, scores: [f64; 2]) -> [String; 2] {
        number::apart(scores, |score, extra| self.text_with(score, extra))
    }

    fn text_with(self, score: f64, extra_digits: usize) -> String {
        match self {
            _ if score.is_nan() => "–".into(),
            Self::ToTarget if score.is_infinite() => "not reached".into(),
            _ if score.is_infinite() => "diverged".into(),
            Self::ToTarget => grouped(score.round() as u64),
            Self::Accuracy => format!("{:.*}%", 1 + extra_digits, 100.0 * score),
            Self::Train | Self::Test | Self::EarlyStopped => number::padded(score, 3 + extra_digits),
        }
    }
}

/// What the user asked a race to be scored by. The default leaves it to the [`Judge`](super::Judge).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreChoice {
    /// The score, if not the one that suits the problem.
    pub metric: Option<Metric>,
    /// The cost that racers are timed to, if not one taken from their results.
    pub target: Option<f64>,
}

impl ScoreChoice {
    /// Reads a link's `study.score` and `study.target`.
    pub fn from_link(link: &Link) -> Result<Self> {
        let text = |key| link.extra(key).filter(|text| !text.trim().is_empty());
        let metric = text(SCORE_KEY).map(Metric::parse).transpose();
        let target = text(TARGET_KEY).map(number::parse).transpose();
        Ok(Self {
            metric: metric.map_err(|error| error.within("score"))?,
            target: target.map_err(|error| error.within("target"))?,
        })
    }

    /// Sets the keys that [`Self::from_link`] reads.
    pub fn write_to(self, link: &mut Link) {
        link.set_extra(SCORE_KEY, self.metric.map(Metric::name));
        link.set_extra(TARGET_KEY, self.target.map(shortest).as_deref());
    }
}
