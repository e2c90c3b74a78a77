//! The score of a run that is stopped at its best step.
//!
//! The lowest point of a test curve flatters a noisy racer, since the same points choose the step and score it. So one
//! half of the test points chooses, the other half scores, and the two ways round are averaged.

use crate::race::TestPoint;

/// Nothing before the first test.
pub(super) fn score(tests: &[TestPoint]) -> Option<f64> {
    let scored_on = |half: usize| Some(lowest(tests, |test| test.score.halves[1 - half])?.score.halves[half]);
    Some((scored_on(0)? + scored_on(1)?) / 2.0)
}

/// The earliest of the tests with the lowest finite `cost`.
pub(super) fn lowest(tests: &[TestPoint], cost: impl Fn(&TestPoint) -> f64) -> Option<&TestPoint> {
    tests.iter().filter(|test| cost(test).is_finite()).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Score;

    #[test]
    fn each_half_is_scored_at_the_step_that_the_other_chose() {
        let halves = [[0.7, 0.7], [0.2, 0.6], [0.5, 0.3], [f64::NAN, f64::NAN]];
        let test = |(step, halves)| TestPoint { step, score: Score { halves, ..Score::default() } };
        let tests: Vec<TestPoint> = (0..).zip(halves).map(test).collect();
        assert_eq!(score(&tests), Some((0.5 + 0.6) / 2.0));
        assert_eq!(score(&[]), None);
    }
}
