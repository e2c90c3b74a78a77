//! The numbers that the paper prints, beside ours.

use serde::Serialize;

use crate::study::job::Run;
use crate::study::measurements::Stretch;
use crate::study::standing::Standing;
use crate::study::stats::{Spread, mean, median};

/// The paper, as a report cites it.
pub const CITATION: &str = "Zulkifli, Abd Rahmin and Leong, “Improved Stochastic Gradient Descent Algorithm with \
    Mean-Gradient Adaptive Stepsize for Solving Large-Scale Optimization Problems”, Menemui Matematik 45(2), 2023";

// Each lists MAGrad, Adam and RMSProp. Table 1:
const FIRST_COST: [f64; 3] = [0.7403, 0.7541, 0.7621];
const LAST_COST: [f64; 3] = [0.3386, 0.4239, 0.4335];
// Table 2:
const MEAN_SECONDS: [f64; 3] = [9.961, 9.288, 9.705];
const LEAST_SECONDS: [f64; 3] = [9.266, 8.952, 9.234];

/// A number from the paper, and our own.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Beside<Ours> {
    /// What the paper prints.
    pub printed: f64,
    /// What our seeds give.
    pub ours: Ours,
}

impl Beside<Spread> {
    /// Whether the printed value lies in the middle 90% of our seeds.
    pub(crate) fn is_inside(&self) -> bool {
        (self.ours.p05..=self.ours.p95).contains(&self.printed)
    }
}

/// One of the paper's three methods.
#[derive(Clone, Debug, Serialize)]
pub struct Method {
    /// Its place among the study's racers.
    pub racer: usize,
    /// What tables call it.
    pub name: String,
    /// As a link spells it.
    pub opt: String,
    /// The cost of the first batch.
    pub first_cost: Beside<Spread>,
    /// The cost of the last batch.
    pub last_cost: Beside<Spread>,
    /// The mean time of a run.
    pub mean_seconds: Beside<f64>,
    /// The time of the quickest run.
    pub least_seconds: Beside<f64>,
    /// The mean of r. This and those below are medians over the seeds.
    pub mean_r: f64,
    /// The geometric mean of r.
    pub geometric_r: f64,
    /// The mean of |r - 1| in the first tenth of the run.
    pub early_swing: f64,
    /// The same in the last tenth.
    pub late_swing: f64,
    /// The standard deviation of the late test cost about its trend.
    pub late_noise: f64,
    /// The first seed's run.
    #[serde(skip)]
    pub trace: Vec<Stretch>,
}

impl Method {
    pub(super) fn new(racer: usize, standing: &Standing, runs: &[&Run]) -> Self {
        let each = |measure: fn(&Run) -> Option<f64>| runs.iter().map(move |run| run.read(measure));
        // A run that diverged stopped early.
        let seconds: Vec<f64> = each(|run| Some(run.seconds)).filter(|seconds| seconds.is_finite()).collect();
        Self {
            racer,
            name: standing.name.clone(),
            opt: standing.opt.clone(),
            first_cost: Beside {
                printed: FIRST_COST[racer],
                ours: Spread::of(runs.iter().map(|run| run.first_cost())),
            },
            last_cost: Beside {
                printed: LAST_COST[racer],
                ours: Spread::of(each(|run| run.report.last_cost)),
            },
            mean_seconds: Beside { printed: MEAN_SECONDS[racer], ours: mean(&seconds) },
            least_seconds: Beside {
                printed: LEAST_SECONDS[racer],
                ours: seconds.into_iter().fold(f64::NAN, f64::min),
            },
            mean_r: median(each(|run| run.report.mean_r)),
            geometric_r: median(each(|run| run.report.geometric_r)),
            early_swing: median(each(|run| run.measurements.as_ref()?.early_swing)),
            late_swing: median(each(|run| run.measurements.as_ref()?.late_swing)),
            late_noise: median(each(|run| run.measurements.as_ref()?.late_noise)),
            trace: runs
                .first()
                .and_then(|run| run.measurements.as_ref())
                .map_or(Vec::new(), |measured| measured.trace.clone()),
        }
    }
}
