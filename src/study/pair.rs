//! Two racers set against each other, seed by seed.

use serde::Serialize;

use super::stats::{Evidence, LEVEL, difference, median, seeds_needed};
use crate::race::Judge;

/// What the differences between two racers show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// One is better, on more seeds than luck explains and by enough to matter.
    Better,
    /// The difference is too small to matter.
    Tie,
    /// The seeds disagree.
    TooClose,
    /// Not even a clean sweep of so few seeds would pass the test.
    TooFewSeeds,
    /// One had more values tried than the other.
    UnequalTuning,
}

impl Finding {
    /// As a table's cell.
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Tie => "a tie",
            Self::TooClose => "too close to call",
            Self::TooFewSeeds => "too few seeds",
            Self::UnequalTuning => "unequal tuning",
        }
    }
}

/// The first racer's score minus the second's, seed by seed.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Pair {
    /// The first racer's place among the comparison's racers.
    pub first: usize,
    /// The second racer's place.
    pub second: usize,
    /// The median difference, its interval and its test.
    #[serde(flatten)]
    pub difference: Evidence,
    /// What that shows.
    pub finding: Finding,
    /// The better of the two, if the finding is [`Finding::Better`].
    pub winner: Option<usize>,
}

impl Pair {
    /// Whether `racer` is one of the two.
    pub(crate) fn involves(&self, racer: usize) -> bool {
        self.first == racer || self.second == racer
    }

    /// The places of every two of `racers`.
    pub fn all_among(racers: usize) -> Vec<(usize, usize)> {
        (0..racers).flat_map(|first| (first + 1..racers).map(move |second| (first, second))).collect()
    }

    /// Tests the given pairs of racers as one family, from each racer's score on each seed.
    pub fn family(judge: &Judge, scores: &[&[f64]], pairs: &[(usize, usize)]) -> Vec<Self> {
        let differences = |&(first, second): &(usize, usize)| {
            (scores[first].iter().zip(scores[second]).map(|(&a, &b)| difference(a, b)).collect(), 0.0)
        };
        let medians: Vec<f64> = scores.iter().map(|scores| median(scores.iter().copied())).collect();
        let weigh = |(&(first, second), difference): (&(usize, usize), Evidence)| {
            let first_is_ahead = judge.metric.badness(difference.median) < 0.0;
            let (ahead, behind) = if first_is_ahead { (first, second) } else { (second, first) };
            let is_small =
                |lead: f64| medians[ahead].is_finite() && lead.abs() <= judge.tie_margin(medians[ahead]);
            let is_clear = difference.p_holm <= LEVEL;
            let finding = match () {
                _ if scores[first].len() < seeds_needed(pairs.len()) => Finding::TooFewSeeds,
                _ if is_clear && is_small(difference.median) => Finding::Tie,
                // The medians are what a reader sees, so they must show the lead too.
                _ if is_clear && judge.beats(medians[ahead], medians[behind]) => Finding::Better,
                _ if is_small(difference.interval.low) && is_small(difference.interval.high) => Finding::Tie,
                _ => Finding::TooClose,
            };
            Self { first, second, difference, finding, winner: (finding == Finding::Better).then_some(ahead) }
        };
        let evidence = Evidence::of_family(&pairs.iter().map(differences).collect::<Vec<_>>());
        pairs.iter().zip(evidence).map(weigh).collect()
    }
}
