//! Running totals of the cost and of d'Alembert's ratio r.

use crate::optimizer::Counts;

/// r = cost / previous cost. Only positive costs have one: a zero would make every later mean infinite or zero.
pub fn ratio(previous: f32, cost: f32) -> Option<f64> {
    (previous > 0.0 && cost > 0.0).then(|| f64::from(cost) / f64::from(previous))
}

/// The least, the greatest and the sum of `count` values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Their sum.
    pub sum: f64,
    /// How many there are.
    pub count: u32,
}

impl Spread {
    fn of(value: f64) -> Self {
        Self { min: value, max: value, sum: value, count: 1 }
    }

    /// Their arithmetic mean.
    pub fn mean(&self) -> f64 {
        self.sum / f64::from(self.count)
    }

    /// Of both sets of values.
    pub(crate) fn merged(self, other: Self) -> Self {
        Self {
            min: if other.min < self.min { other.min } else { self.min },
            max: if other.max > self.max { other.max } else { self.max },
            sum: self.sum + other.sum,
            count: self.count + other.count,
        }
    }
}

/// The steps `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Counts from 1.
    pub first: u64,
    /// The same as `first` for a single step.
    pub last: u64,
    /// Their batch costs.
    pub cost: Spread,
    /// Their values of r, if any of them has one.
    pub ratio: Option<Spread>,
}

impl Span {
    pub(super) fn of(step: u64, cost: f32, ratio: Option<f64>) -> Self {
        Self { first: step, last: step, cost: Spread::of(cost.into()), ratio: ratio.map(Spread::of) }
    }

    /// This span and the one that follows it, as one.
    pub(crate) fn merged(self, next: Self) -> Self {
        let ratio = match (self.ratio, next.ratio) {
            (Some(mine), Some(theirs)) => Some(mine.merged(theirs)),
            (mine, theirs) => mine.or(theirs),
        };
        Self { first: self.first, last: next.last, cost: self.cost.merged(next.cost), ratio }
    }
}

/// A run so far, in a few numbers. Costs are batch costs, taken before each update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// At step 1.
    pub first_cost: f64,
    /// At the latest step.
    pub last_cost: f64,
    /// The mean of the last 100 costs, or of all while there are fewer.
    pub cost_last100: f64,
    /// The highest cost.
    pub peak_cost: f64,
    /// The first step that had it.
    pub peak_step: u64,
    /// At the latest step.
    pub last_r: Option<f64>,
    /// The arithmetic mean of r, over the steps that have one.
    pub mean_r: Option<f64>,
    /// Its geometric mean.
    pub geometric_r: Option<f64>,
}

const RECENT: usize = 100;

/// The part of a history that has a fixed size, and so goes in a checkpoint.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    steps: u64,
    first_cost: f32,
    peak: (f32, u64),
    /// A ring: step `s` is at `(s - 1) % RECENT`.
    recent: [f32; RECENT],
    pub counts: Counts,
    pub last_ratio: Option<f64>,
    ratios: u64,
    ratio_sum: f64,
    /// A run of ratios multiplies out to its last cost over its first, so only a run's ends take a logarithm.
    run_start: f32,
    earlier_runs_log: f64,
    /// The steps of a bucket that is not yet full.
    pub open_bucket: Option<Span>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            steps: 0,
            first_cost: 0.0,
            peak: (f32::NEG_INFINITY, 0),
            recent: [0.0; RECENT],
            counts: Counts::default(),
            last_ratio: None,
            ratios: 0,
            ratio_sum: 0.0,
            run_start: 0.0,
            earlier_runs_log: 0.0,
            open_bucket: None,
        }
    }
}

impl Tally {
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Before the first step this is 0, which has no ratio.
    fn last_cost(&self) -> f32 {
        self.recent[(self.steps as usize + RECENT - 1) % RECENT]
    }

    fn log_ratio_sum(&self) -> f64 {
        self.earlier_runs_log + ratio(self.run_start, self.last_cost()).map_or(0.0, libm::log)
    }

    /// Adds the next step, and gives its r.
    pub fn add(&mut self, cost: f32, counts: Counts) -> Option<f64> {
        self.counts += counts;
        self.last_ratio = ratio(self.last_cost(), cost);
        if let Some(r) = self.last_ratio {
            self.ratios += 1;
            self.ratio_sum += r;
        } else {
            (self.earlier_runs_log, self.run_start) = (self.log_ratio_sum(), cost);
        }
        self.recent[self.steps as usize % RECENT] = cost;
        self.steps += 1;
        if self.steps == 1 {
            self.first_cost = cost;
        }
        if cost > self.peak.0 {
            self.peak = (cost, self.steps);
        }
        self.last_ratio
    }

    pub fn summary(&self) -> Option<Summary> {
        let mean_of = |sum: f64| (self.ratios > 0).then(|| sum / self.ratios as f64);
        let recent_sum: f64 = self.recent.iter().copied().map(f64::from).sum();
        (self.steps > 0).then(|| Summary {
            first_cost: self.first_cost.into(),
            last_cost: self.last_cost().into(),
            cost_last100: recent_sum / self.steps.min(RECENT as u64) as f64,
            peak_cost: self.peak.0.into(),
            peak_step: self.peak.1,
            last_r: self.last_ratio,
            mean_r: mean_of(self.ratio_sum),
            geometric_r: mean_of(self.log_ratio_sum()).map(libm::exp),
        })
    }
}
