//! The numbers that the paper prints, beside ours.

use serde::Serialize;

use crate::study::job::Run;
use crate::study::measurements::Stretch;
use crate::study::standing::Standing;
use crate::study::stats::{Spread, mean, median};

pub const CITATION: &str = "Zulkifli, Abd Rahmin and Leong, “Improved Stochastic Gradient Descent Algorithm with \
    Mean-Gradient Adaptive Stepsize for Solving Large-Scale Optimization Problems”, Menemui Matematik 45(2), 2023";

// Each lists MAGrad, Adam and RMSProp. Table 1:
const FIRST_COST: [f64; 3] = [0.7403, 0.7541, 0.7621];
const LAST_COST: [f64; 3] = [0.3386, 0.4239, 0.4335];
// Table 2:
const MEAN_SECONDS: [f64; 3] = [9.961, 9.288, 9.705];
const LEAST_SECONDS: [f64; 3] = [9.266, 8.952, 9.234];

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Beside<Ours> {
    pub printed: f64,
    pub ours: Ours,
}

impl Beside<Spread> {
    pub fn is_inside(&self) -> bool {
        (self.ours.p05..=self.ours.p95).contains(&self.printed)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Method {
    pub racer: usize,
    pub name: String,
    pub opt: String,
    pub first_cost: Beside<Spread>,
    pub last_cost: Beside<Spread>,
    pub mean_seconds: Beside<f64>,
    pub least_seconds: Beside<f64>,
    // Medians over the seeds.
    pub mean_r: f64,
    pub geometric_r: f64,
    pub early_swing: f64,
    pub late_swing: f64,
    pub late_noise: f64,
    /// The first seed's run.
    #[serde(skip)]
    pub trace: Vec<Stretch>,
}

impl Method {
    pub(super) fn new(racer: usize, standing: &Standing, runs: &[&Run]) -> Self {
        let each = |measure: fn(&Run) -> Option<f64>| runs.iter().map(move |run| run.read(measure));
        let seconds: Vec<f64> = runs.iter().map(|run| run.seconds).collect();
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
