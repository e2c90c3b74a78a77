//! The paper's claims as tests. The statistics, windows and thresholds are constants: no result can move them.

use serde::Serialize;

use super::racers::{ADAM, MAGRAD, RMSPROP};
use crate::race::Judge;
use crate::study::job::Run;
use crate::study::stats::{Evidence, difference, ratio, seeds_needed};

/// What the seeds say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    /// They are clearly on the claimed side.
    Holds,
    /// They are clearly on the other.
    DoesNotHold,
    /// Neither is clear.
    Inconclusive,
}

impl Ruling {
    /// In words.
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
    /// Under this value.
    Below(f64),
    /// Over this value.
    Above(f64),
}

/// One of the paper's claims, tested.
#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    /// Its name for programs.
    pub id: &'static str,
    /// What is claimed.
    pub claim: &'static str,
    /// What is measured on each seed.
    pub statistic: &'static str,
    /// In which part of the run.
    pub window: &'static str,
    /// Whether it rests on a clock, so that two readers of one link may see different verdicts.
    pub is_timing: bool,
    /// With fewer seeds it can only be inconclusive.
    pub seeds_needed: usize,
    /// It holds when every part does, and does not hold when any part clearly fails.
    pub verdict: Ruling,
    /// The tests that make it up.
    pub parts: Vec<ClaimPart>,
}

/// One value a seed, held against a threshold.
#[derive(Clone, Debug, Serialize)]
pub struct ClaimPart {
    /// What the value is.
    pub measure: &'static str,
    /// Where the claim puts it.
    pub threshold: Threshold,
    /// Where the seeds put it.
    pub evidence: Evidence,
    /// Whether they agree.
    pub verdict: Ruling,
}

/// The three methods' runs on one seed.
pub(super) struct SeedRuns<'a> {
    pub runs: [&'a Run; 3],
    pub judge: Judge,
}

impl SeedRuns<'_> {
    fn read(&self, method: usize, measure: fn(&Run) -> Option<f64>) -> f64 {
        self.runs[method].read(measure)
    }

    fn lead(&self, other: usize) -> f64 {
        let [own, theirs] = [MAGRAD, other].map(|method| self.runs[method].score(self.judge.metric));
        if self.judge.beats(own, theirs) || self.judge.beats(theirs, own) {
            difference(own, theirs)
        } else {
            0.0
        }
    }

    fn against_start(&self, measure: fn(&Run) -> Option<f64>) -> f64 {
        ratio(self.read(MAGRAD, measure), self.runs[MAGRAD].first_cost())
    }

    /// A run that diverged has neither a time nor a noise to compare.
    fn against(&self, other: usize, measure: fn(&Run) -> Option<f64>) -> f64 {
        let [own, theirs] = [MAGRAD, other].map(|method| self.read(method, measure));
        if own.is_finite() && theirs.is_finite() { ratio(own, theirs) } else { f64::NAN }
    }

    fn swing_growth(&self, method: usize) -> f64 {
        self.read(method, |run| {
            Some(ratio(run.measurements.as_ref()?.late_swing?, run.measurements.as_ref()?.early_swing?))
        })
    }
}

fn early_peak(run: &Run) -> Option<f64> {
    run.measurements.as_ref()?.early_peak
}

fn recovered_cost(run: &Run) -> Option<f64> {
    run.measurements.as_ref()?.recovered_cost
}

fn late_noise(run: &Run) -> Option<f64> {
    run.measurements.as_ref()?.late_noise
}

fn mean_r(run: &Run) -> Option<f64> {
    run.report.mean_r
}

fn seconds(run: &Run) -> Option<f64> {
    Some(run.seconds)
}

type Measure = (&'static str, fn(&SeedRuns) -> f64, Threshold);

struct Test {
    id: &'static str,
    claim: &'static str,
    statistic: &'static str,
    window: &'static str,
    measures: &'static [Measure],
}

const TIMING: &str = "comparable_time";

const TESTS: [Test; 6] = {
    use Threshold::{Above, Below};
    [
        Test {
            id: "lowest_cost",
            claim: "MAGrad reaches the lowest final cost",
            statistic: "MAGrad's score minus the other method's, on the same seed, or 0 if that is too small to matter",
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
            id: TIMING,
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

pub(super) fn judge(seeds: &[SeedRuns]) -> Vec<Claim> {
    TESTS.iter().map(|test| test.judge(seeds)).collect()
}

impl Test {
    fn judge(&self, seeds: &[SeedRuns]) -> Claim {
        let sample = |&(_, measure, threshold): &Measure| {
            let (Threshold::Below(value) | Threshold::Above(value)) = threshold;
            // A run that diverged, or a ratio to nothing, is no evidence that something is large.
            let is_void = |found: f64| found == f64::INFINITY && threshold == Threshold::Above(value);
            let values = seeds.iter().map(measure).map(|found| if is_void(found) { f64::NAN } else { found });
            (values.collect(), value)
        };
        let part = |(&(measure, _, threshold), evidence): (&Measure, Evidence)| {
            let verdict = match (threshold, evidence.is_clearly_below(), evidence.is_clearly_above()) {
                (_, false, false) => Ruling::Inconclusive,
                (Threshold::Below(_), true, _) | (Threshold::Above(_), _, true) => Ruling::Holds,
                _ => Ruling::DoesNotHold,
            };
            ClaimPart { measure, threshold, evidence, verdict }
        };
        let evidence = Evidence::of_family(&self.measures.iter().map(sample).collect::<Vec<_>>());
        let parts: Vec<ClaimPart> = self.measures.iter().zip(evidence).map(part).collect();
        let any_part = |ruling: &Ruling| parts.iter().any(|part| part.verdict == *ruling);
        let verdict =
            [Ruling::DoesNotHold, Ruling::Inconclusive].into_iter().find(any_part).unwrap_or(Ruling::Holds);
        Claim {
            id: self.id,
            claim: self.claim,
            statistic: self.statistic,
            window: self.window,
            is_timing: self.id == TIMING,
            seeds_needed: seeds_needed(parts.len()),
            verdict,
            parts,
        }
    }
}
