//! The paper's claims as tests. The statistics, windows and thresholds are constants: no result can move them.

use serde::Serialize;

use super::{ADAM, MAGRAD, RMSPROP};
use crate::study::job::Outcome;
use crate::study::metric::Metric;
use crate::study::stats::{Evidence, difference, ratio};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Holds,
    DoesNotHold,
    Inconclusive,
}

impl Ruling {
    pub fn text(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// The side of its threshold on which a claim puts a statistic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Threshold {
    Below(f64),
    Above(f64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    pub id: &'static str,
    pub claim: &'static str,
    pub statistic: &'static str,
    pub window: &'static str,
    /// It holds when every part does, and does not hold when any part clearly fails.
    pub verdict: Ruling,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Part {
    pub measure: &'static str,
    pub threshold: Threshold,
    pub evidence: Evidence,
    pub verdict: Ruling,
}

/// The three methods' runs on one seed.
pub(super) struct Trio<'a> {
    pub runs: [&'a Outcome; 3],
    pub metric: Metric,
}

impl Trio<'_> {
    fn read(&self, method: usize, measure: fn(&Outcome) -> Option<f64>) -> f64 {
        self.runs[method].read(measure)
    }

    fn lead(&self, other: usize) -> f64 {
        difference(self.runs[MAGRAD].score(self.metric), self.runs[other].score(self.metric))
    }

    fn against_start(&self, measure: fn(&Outcome) -> Option<f64>) -> f64 {
        ratio(self.read(MAGRAD, measure), self.runs[MAGRAD].first_cost())
    }

    fn against(&self, other: usize, measure: fn(&Outcome) -> Option<f64>) -> f64 {
        ratio(self.read(MAGRAD, measure), self.read(other, measure))
    }

    fn swing_growth(&self, method: usize) -> f64 {
        self.read(method, |run| {
            Some(ratio(run.course.as_ref()?.late_swing?, run.course.as_ref()?.early_swing?))
        })
    }
}

fn early_peak(run: &Outcome) -> Option<f64> {
    run.course.as_ref()?.early_peak
}

fn recovered_cost(run: &Outcome) -> Option<f64> {
    run.course.as_ref()?.recovered_cost
}

fn late_noise(run: &Outcome) -> Option<f64> {
    run.course.as_ref()?.late_noise
}

fn mean_r(run: &Outcome) -> Option<f64> {
    run.report.mean_r
}

fn seconds(run: &Outcome) -> Option<f64> {
    Some(run.seconds)
}

type Measure = (&'static str, fn(&Trio) -> f64, Threshold);

struct Test {
    id: &'static str,
    claim: &'static str,
    statistic: &'static str,
    window: &'static str,
    measures: &'static [Measure],
}

const TESTS: [Test; 6] = {
    use Threshold::{Above, Below};
    [
        Test {
            id: "lowest_cost",
            claim: "MAGrad reaches the lowest final cost",
            statistic: "MAGrad's score minus the other method's, on the same seed",
            window: "the end of the run",
            measures: &[
                ("MAGrad − Adam", |seed| seed.lead(ADAM), Below(0.0)),
                ("MAGrad − RMSProp", |seed| seed.lead(RMSPROP), Below(0.0)),
            ],
        },
        Test {
            id: "early_spike",
            claim: "MAGrad's cost spikes early, then recovers quickly",
            statistic: "the highest cost in the window, and the mean of its last 100 costs, each over the first cost",
            window: "the first tenth of the run",
            measures: &[
                ("Peak ÷ first cost", |seed| seed.against_start(early_peak), Above(2.0)),
                ("Recovered ÷ first cost", |seed| seed.against_start(recovered_cost), Below(1.0)),
            ],
        },
        Test {
            id: "late_noise",
            claim: "MAGrad is less noisy late in the run",
            statistic: "the standard deviation of the cost on fixed test points about its straight-line trend, \
                        since the noise of the batches would hide the optimizer's own",
            window: "20 evenly spaced steps in the last tenth of the run",
            measures: &[
                ("MAGrad ÷ Adam", |seed| seed.against(ADAM, late_noise), Below(1.0)),
                ("MAGrad ÷ RMSProp", |seed| seed.against(RMSPROP, late_noise), Below(1.0)),
            ],
        },
        Test {
            id: "r_grows",
            claim: "The size of r grows for Adam and RMSProp",
            statistic: "the mean distance of r from 1 late in the run, over the same early in the run",
            window: "the last tenth of the run against the first tenth",
            measures: &[
                ("Adam, late ÷ early", |seed| seed.swing_growth(ADAM), Above(1.0)),
                ("RMSProp, late ÷ early", |seed| seed.swing_growth(RMSPROP), Above(1.0)),
            ],
        },
        Test {
            id: "mean_r",
            claim: "The mean r is below 1, which shows convergence",
            statistic: "the mean of r, the ratio of each cost to the one before",
            window: "the whole run",
            measures: &[
                ("MAGrad", |seed| seed.read(MAGRAD, mean_r), Below(1.0)),
                ("Adam", |seed| seed.read(ADAM, mean_r), Below(1.0)),
                ("RMSProp", |seed| seed.read(RMSPROP, mean_r), Below(1.0)),
            ],
        },
        Test {
            id: "comparable_time",
            claim: "The three methods take comparable time",
            statistic: "MAGrad's training time over the other method's, on this machine",
            window: "the whole run",
            measures: &[
                ("MAGrad ÷ Adam", |seed| seed.against(ADAM, seconds), Below(1.25)),
                ("MAGrad ÷ Adam", |seed| seed.against(ADAM, seconds), Above(0.8)),
                ("MAGrad ÷ RMSProp", |seed| seed.against(RMSPROP, seconds), Below(1.25)),
                ("MAGrad ÷ RMSProp", |seed| seed.against(RMSPROP, seconds), Above(0.8)),
            ],
        },
    ]
};

pub(super) fn judge(seeds: &[Trio]) -> Vec<Claim> {
    TESTS.iter().map(|test| test.judge(seeds)).collect()
}

impl Test {
    fn judge(&self, seeds: &[Trio]) -> Claim {
        let sample = |&(_, measure, threshold): &Measure| {
            let (Threshold::Below(value) | Threshold::Above(value)) = threshold;
            (seeds.iter().map(measure).collect(), value)
        };
        let part = |(&(measure, _, threshold), evidence): (&Measure, Evidence)| {
            let verdict = match (threshold, evidence.is_clearly_below(), evidence.is_clearly_above()) {
                (_, false, false) => Ruling::Inconclusive,
                (Threshold::Below(_), true, _) | (Threshold::Above(_), _, true) => Ruling::Holds,
                _ => Ruling::DoesNotHold,
            };
            Part { measure, threshold, evidence, verdict }
        };
        let evidence = Evidence::of_family(&self.measures.iter().map(sample).collect::<Vec<_>>());
        let parts: Vec<Part> = self.measures.iter().zip(evidence).map(part).collect();
        let any_part = |ruling: &Ruling| parts.iter().any(|part| part.verdict == *ruling);
        let verdict =
            [Ruling::DoesNotHold, Ruling::Inconclusive].into_iter().find(any_part).unwrap_or(Ruling::Holds);
        Claim {
            id: self.id,
            claim: self.claim,
            statistic: self.statistic,
            window: self.window,
            verdict,
            parts,
        }
    }
}
